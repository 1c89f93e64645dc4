"""Put models in place.

A model is put together and loaded in a scratch folder, and only then renamed into place, so an
interrupted or failed installation leaves what was there before.
"""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from companion.errors import BadInput, CompanionError
from companion.voice.install import sources, whisper_checkpoint
from companion.voice.install.download import download
from companion.voice.install.local import find_models
from companion.voice.install.trial import loads
from companion.voice.models import (
    CHOSEN_VOICE,
    DEFAULT_VOICE,
    has_library,
    holds,
    library_remedy,
    piper_voices,
)


class Installer:
    def __init__(self, models: Path, scratch: Path) -> None:
        self._models = models
        self._scratch = scratch

    def find(self, source: Path) -> dict[str, Path]:
        return find_models(source, self._scratch)

    def download(self, name: str) -> None:
        _require_library(name)
        files = {
            "vosk": (sources.VOSK,),
            "whisper": sources.WHISPER,
            "piper": sources.VOICES[DEFAULT_VOICE],
        }[name]
        folder = self._scratch / f"{name}-download"
        folder.mkdir()
        paths = [download(file, folder) for file in files]
        self.install(name, self.find(paths[-1])[name])

    def download_every_voice(self) -> None:
        """For tests and benchmarks. The chosen voice stays as it is."""
        folder = self._models / "piper"
        for name, files in sources.VOICES.items():
            if folder / f"{name}.onnx" not in piper_voices(folder):
                self._add_voice([download(file, self._scratch) for file in files])

    def install(self, name: str, source: Path) -> None:
        """Install what `find` found, in place of any model of that name."""
        _require_library(name)
        staged = self._scratch / name
        _stage(name, source, staged)
        if not loads(name, staged):
            raise BadInput(f"{source.name} does not load. Get a whole {name} model and try again.")
        if name == "piper":
            (staged / CHOSEN_VOICE).write_text(f"{source.stem}\n", "utf-8")
            self._add_voice(
                [staged / file for file in (f"{source.name}.json", source.name, CHOSEN_VOICE)]
            )
            return
        target = self._models / name
        if target.exists() or target.is_symlink():
            target.rename(self._scratch / f"{name}-replaced")
        staged.rename(target)

    def _add_voice(self, files: list[Path]) -> None:
        """Voices stand side by side, and one counts only once both its files are there."""
        folder = self._models / "piper"
        folder.mkdir(exist_ok=True)
        for file in files:
            file.replace(folder / file.name)


@contextmanager
def open_installer(models: Path) -> Iterator[Installer]:
    """One at a time for each models folder: a second waits for the first."""
    models.mkdir(parents=True, exist_ok=True)
    scratch = models / ".installing"
    with FileLock(models / ".lock"):
        shutil.rmtree(scratch, ignore_errors=True)  # left by a set-up that was killed
        scratch.mkdir()
        try:
            yield Installer(models, scratch)
        finally:
            shutil.rmtree(scratch, ignore_errors=True)


def _require_library(name: str) -> None:
    if not has_library(name):
        raise CompanionError(f"Its library is missing. {library_remedy(name)}")


def _stage(name: str, source: Path, staged: Path) -> None:
    if name == "piper":
        staged.mkdir()
        for file in (source, source.with_suffix(".onnx.json")):
            shutil.copyfile(file, staged / file.name)
    elif name == "whisper" and not holds(source, name):
        _convert(source, staged)
    elif name == "vosk" and not any(source.rglob("Gr.fst")):
        raise BadInput(
            f"{source.name} has no Gr.fst, so it cannot listen for given phrases. "
            "Use a Vosk model with 'small' or 'lgraph' in its name."
        )
    else:
        _copy(source, staged)


def _copy(source: Path, target: Path) -> None:
    """Copy contents but not permissions, so that a read-only source can be replaced later."""
    for file in list(source.rglob("*")):
        inner = file.relative_to(source)
        if file.is_file() and not any(part.startswith(".") for part in inner.parts):
            (target / inner).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, target / inner)


def _convert(checkpoint: Path, staged: Path) -> None:
    try:
        whisper_checkpoint.convert(checkpoint, staged)
    except ImportError as error:
        raise CompanionError(f"{error.name} is missing. {library_remedy('whisper')}") from error
    except OSError:
        raise
    except Exception as error:  # tokenizers and safetensors raise nothing narrower
        raise BadInput(
            f"{checkpoint.name} is not a whole Whisper checkpoint. Download it again."
        ) from error
