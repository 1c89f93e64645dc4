"""Where the speech models live, and whether they are there. Light to import."""

from pathlib import Path

NAMES = ("vosk", "whisper", "piper")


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


def piper_voices(folder: Path) -> list[Path]:
    return sorted(v for v in folder.glob("*.onnx") if v.with_suffix(".onnx.json").is_file())
