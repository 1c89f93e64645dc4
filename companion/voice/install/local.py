"""Find the models in a file or folder of the user's own."""

from pathlib import Path

from companion.errors import BadInput
from companion.voice.install.archive import unpack
from companion.voice.install.whisper_checkpoint import is_checkpoint
from companion.voice.models import NAMES, holds, piper_voices

_DEPTH = 3  # enough for an archive of a whole models folder


def find_models(source: Path, scratch: Path) -> dict[str, Path]:
    """Each model's folder, by name; for Piper, the voice's .onnx file."""
    if not source.exists():
        raise BadInput(f"{source} does not exist. Give a model's archive, file or folder.")
    if source.is_dir():
        return _search(source)
    if source.name.endswith((".onnx", ".onnx.json")):
        voice = source.with_name(source.name.removesuffix(".json"))
        if voice not in piper_voices(source.parent):
            raise BadInput(
                f"A Piper voice is two files. Put {voice.name} and {voice.name}.json side by side."
            )
        return {"piper": voice}
    if source.name in ("model.bin", "model.safetensors"):
        return {"whisper": source.parent} if _is_model(source.parent, "whisper") else {}
    unpack(source, scratch / "unpacked")
    return _search(scratch / "unpacked")


def _search(root: Path) -> dict[str, Path]:
    found: dict[str, Path] = {}
    level = [root]
    for _ in range(_DEPTH + 1):
        for folder in level:
            for name in NAMES:
                if name not in found and _is_model(folder, name):
                    found[name] = piper_voices(folder)[0] if name == "piper" else folder
        level = [
            inner
            for folder in level
            for inner in sorted(folder.glob("[!._]*"))  # not hidden folders, nor __MACOSX
            if inner.is_dir()
        ]
    return found


def _is_model(folder: Path, name: str) -> bool:
    try:
        return holds(folder, name) or (name == "whisper" and is_checkpoint(folder))
    except PermissionError:  # a stranger's folder beside the model
        return False
