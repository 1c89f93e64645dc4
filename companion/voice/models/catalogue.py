"""Where the models live, and whether they are there. Light to import."""

from importlib.util import find_spec
from pathlib import Path

from companion.errors import how_to_install

NAMES = ("moonshine", "vosk", "whisper", "piper", "meanings")
ENGINES = ("moonshine", "vosk", "pocketsphinx")  # recognisers, the preferred first
MOONSHINE_FILES = (
    "encoder_model_quantized.onnx",
    "decoder_model_merged_quantized.onnx",
    "tokenizer.json",
)
MEANINGS_FILES = ("model_quantized.onnx", "tokenizer.json")
ONNX_FILES = {"moonshine": MOONSHINE_FILES, "meanings": MEANINGS_FILES}
DEFAULT_VOICE = "en_US-ljspeech-medium"
CHOSEN_VOICE = "voice.txt"  # in models/piper: the name of the voice that `setup` installed last
_LIBRARIES = {  # the modules to import, and the packages that pip knows them by
    "moonshine": (["onnx", "onnxruntime", "tokenizers"], "onnx onnxruntime tokenizers"),
    "vosk": (["vosk"], "vosk"),
    "whisper": (["faster_whisper", "onnxruntime"], "faster-whisper safetensors"),
    "piper": (["piper"], "piper-tts"),
    "meanings": (["onnxruntime", "tokenizers"], "onnxruntime tokenizers"),
    "pocketsphinx": (["pocketsphinx"], "pocketsphinx"),
}


def usable_engines(models: Path) -> list[str]:
    """Those with a model and a library. PocketSphinx's model comes inside its library."""
    return [e for e in ENGINES if (e == "pocketsphinx" or installed(models, e)) and has_library(e)]


def engine_in_use(models: Path, wanted: str) -> str | None:
    usable = usable_engines(models)
    return wanted if wanted in usable else next(iter(usable), None)


def installed(models: Path, name: str) -> Path | None:
    """The folder of the model, if it holds the files that its engine needs."""
    folder = models / name
    return folder if holds(folder, name) else None


def holds(folder: Path, name: str) -> bool:
    if name in ONNX_FILES:
        return all((folder / file).is_file() for file in ONNX_FILES[name])
    if name == "vosk":  # older models keep all their files in one folder
        return (folder / "am" / "final.mdl").is_file() or (folder / "final.mdl").is_file()
    if name == "whisper":  # without its tokenizer, faster-whisper would go online for one
        return (folder / "model.bin").is_file() and (folder / "tokenizer.json").is_file()
    return name == "piper" and bool(piper_voices(folder))


def has_library(name: str) -> bool:
    return all(find_spec(module) for module in _LIBRARIES[name][0])


def best_model() -> str:
    """The one to download first. Moonshine's library has no wheel for Intel Macs on Python 3.14."""
    return "moonshine" if has_library("moonshine") else "vosk"


def recommended() -> list[str]:
    """What the first run offers, and `doctor` misses."""
    return [best_model(), *filter(has_library, ("meanings", "whisper"))]


def is_lesser_whisper(folder: Path) -> bool:
    """Such as Whisper base, which earlier releases installed. Whisper small takes 250 MB."""
    return (folder / "model.bin").stat().st_size < 200_000_000


def library_remedy(name: str) -> str:
    if name == "pocketsphinx" or (name != "vosk" and best_model() == "vosk"):
        return "It needs another Python on this machine, such as 3.13."
    return how_to_install(_LIBRARIES[name][1])


def piper_voices(folder: Path) -> list[Path]:
    """Every complete voice in the folder, the chosen one first and then the default."""
    note = folder / CHOSEN_VOICE
    chosen = note.read_text("utf-8", errors="replace").strip() if note.is_file() else ""
    voices = [v for v in folder.glob("*.onnx") if v.with_suffix(".onnx.json").is_file()]
    return sorted(
        voices, key=lambda voice: (voice.stem != chosen, voice.stem != DEFAULT_VOICE, voice)
    )
