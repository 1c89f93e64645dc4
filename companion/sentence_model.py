"""The sentence model, which gives lines of like meaning vectors that are near each other."""

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

_MOST_TOKENS = 128  # what it was trained on; above 512 it fails


class SentenceModel:
    def __init__(self, folder: Path) -> None:
        import onnxruntime  # the package's __init__ has set ORT_DISABLE_TELEMETRY
        from tokenizers import Tokenizer

        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_MOST_TOKENS)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.enable_cpu_mem_arena = False
        self._session = onnxruntime.InferenceSession(
            str(folder / "model_quantized.onnx"), options, providers=["CPUExecutionProvider"]
        )

    def vector(self, line: str) -> "NDArray[np.float32]":
        """Of unit length, so the dot product of two is their likeness."""
        import numpy as np

        ids = np.array([self._tokenizer.encode(line).ids], dtype=np.int64)
        given = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": 0 * ids}
        mean = self._session.run(None, given)[0][0].mean(axis=0)
        return np.asarray(mean / np.linalg.norm(mean), dtype=np.float32)
