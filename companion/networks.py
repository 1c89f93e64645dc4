"""Opens a neural network with onnxruntime, set to spare memory and the other cores."""

from pathlib import Path
from typing import Any


def open_network(model: Path, threads: int = 1, **session: str) -> Any:
    """More than one thread gains nothing on small steps. With 0, it takes one for each core."""
    import onnxruntime  # the package's __init__ has set ORT_DISABLE_TELEMETRY

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 4
    # These would keep the memory that the longest input needed.
    options.enable_cpu_mem_arena = options.enable_mem_pattern = False
    # Idle threads would spin, and take the processor from recognition.
    for name, value in {"intra_op.allow_spinning": "0", **session}.items():
        options.add_session_config_entry(f"session.{name}", value)
    return onnxruntime.InferenceSession(str(model), options, ["CPUExecutionProvider"])
