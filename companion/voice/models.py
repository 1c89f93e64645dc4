"""Where the speech models live, and whether they are there. Light to import."""

from importlib.util import find_spec
from pathlib import Path

NAMES = ("vosk", "whisper", "piper")
DEFAULT_VOICE = "en_US-ljspeech-medium"
CHOSEN_VOICE = "voice.txt"  # in models/piper: the name of the voice that `setup` installed last
_LIBRARIES = {"vosk": "vosk", "whisper": "faster_whisper", "piper": "piper"}


def installed(models: Path, name: str) -> Path | None:
    """The folder of the model, if it holds the files that its engine needs."""
    folder = models / name
    return folder if holds(folder, name) else None


def holds(folder: Path, name: str) -> bool:
    if name == "vosk":  # older models keep all their files in one folder
        return (folder / "am" / "final.mdl").is_file() or (folder / "final.mdl").is_file()
    if name == "whisper":  # without its tokenizer, faster-whisper would go online for one
        return (folder / "model.bin").is_file() and (folder / "tokenizer.json").is_file()
    return bool(piper_voices(folder))


def has_library(name: str) -> bool:
    return find_spec(_LIBRARIES[name]) is not None


def library_remedy(name: str) -> str:
    import sys

    package = {"vosk": "vosk", "whisper": "faster-whisper safetensors", "piper": "piper-tts"}[name]
    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    return f"Install it with: {python} -m pip install {package}"


def piper_voices(folder: Path) -> list[Path]:
    """Every complete voice in the folder, the chosen one first and then the default."""
    note = folder / CHOSEN_VOICE
    chosen = note.read_text("utf-8", errors="replace").strip() if note.is_file() else ""
    voices = [v for v in folder.glob("*.onnx") if v.with_suffix(".onnx.json").is_file()]
    return sorted(
        voices, key=lambda voice: (voice.stem != chosen, voice.stem != DEFAULT_VOICE, voice)
    )
