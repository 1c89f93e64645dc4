"""Find the models in a file or folder of the user's own."""

from itertools import chain
from pathlib import Path

from companion.errors import BadInput
from companion.voice.models.archive import unpack
from companion.voice.models.catalogue import NAMES, ONNX_FILES, holds, piper_voices
from companion.voice.models.whisper_checkpoint import is_checkpoint


def find_models(source: Path, scratch: Path) -> dict[str, Path]:
    """Each model's folder, by name; for Piper, the voice's .onnx file."""
    if not source.exists():
        raise BadInput(f"{source} does not exist. Give a model's archive, file or folder.")
    if source.is_dir():
        return _search(source)
    if source.name in (*chain(*ONNX_FILES.values()), "model.bin", "model.safetensors"):
        return _search(source.parents[1 if source.parent.name == "onnx" else 0], depth=0)
    if source.name.endswith((".onnx", ".onnx.json")):
        voice = source.with_name(source.name.removesuffix(".json"))
        if voice not in piper_voices(source.parent):
            raise BadInput(
                f"A Piper voice is two files. Put {voice.name} and {voice.name}.json side by side."
            )
        return {"piper": voice}
    unpack(source, scratch / "unpacked")
    return _search(scratch / "unpacked")


def onnx_files(folder: Path, name: str) -> list[Path]:
    """Whichever of them are there: side by side, or with the networks in onnx/ as on the hub."""
    places = ((folder / file, folder / "onnx" / file) for file in ONNX_FILES[name])
    return [file for each in places if (file := next(filter(Path.is_file, each), None))]


def _search(root: Path, depth: int = 3) -> dict[str, Path]:
    """The default depth is enough for an archive of a whole models folder."""
    found: dict[str, Path] = {}
    for level in range(depth + 1):  # not hidden folders, nor __MACOSX
        for folder in sorted(root.glob("[!._]*/" * level)) if level else [root]:
            for name in NAMES:
                if name not in found and _is_model(folder, name):
                    found[name] = piper_voices(folder)[0] if name == "piper" else folder
    return found


def _is_model(folder: Path, name: str) -> bool:
    try:
        if name in ONNX_FILES:
            return len(onnx_files(folder, name)) == len(ONNX_FILES[name])
        return holds(folder, name) or (name == "whisper" and is_checkpoint(folder))
    except PermissionError:  # a stranger's folder beside the model
        return False
