"""Put models in place.

A model is put together and loaded in a scratch folder, and only then renamed into place, so an
interrupted or failed installation leaves what was there before. Downloads wait in a folder of
their own until their model is in place, so that a later run can finish them.
"""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from companion.errors import BadInput, CompanionError
from companion.voice.models import whisper_checkpoint
from companion.voice.models.catalogue import (
    CHOSEN_VOICE,
    DEFAULT_VOICE,
    ONNX_FILES,
    has_library,
    holds,
    library_remedy,
)
from companion.voice.models.download import download
from companion.voice.models.health import CHECKSUMS, loads, sha256
from companion.voice.models.local import find_models, onnx_files
from companion.voice.models.sources import DOWNLOADS


class Installer:
    def __init__(self, models: Path, scratch: Path) -> None:
        self._models = models
        self._scratch = scratch

    def find(self, source: Path) -> dict[str, Path]:
        return find_models(source, self._scratch)

    def download(self, name: str) -> None:
        _require_library(name)
        folder = self._models / ".downloads" / name
        paths = [download(file, folder) for file in DOWNLOADS[name]]
        self.install(name, self.find(paths[-1])[name], downloaded=True)
        shutil.rmtree(folder)

    def install(self, name: str, source: Path, downloaded: bool = False) -> None:
        """Install what `find` found, in place of any model of that name."""
        _require_library(name)
        staged, target = self._scratch / name, self._models / name
        _stage(name, source, staged)
        if not loads(name, staged):
            raise BadInput(f"{source.name} does not load. Get a whole {name} model and try again.")
        if name != "piper" or source.stem == DEFAULT_VOICE:
            _record_checksums(name, staged, downloaded)
        if name == "piper" and target.is_dir():  # voices stand side by side
            keeps_choice = downloaded and loads(name, target)
            for file in sorted(staged.iterdir()):
                file.replace(target / file.name)
        else:
            keeps_choice = False
            if target.exists() or target.is_symlink():
                target.rename(self._scratch / f"{name}-replaced")
            staged.rename(target)
        if name == "piper" and not keeps_choice:
            (target / CHOSEN_VOICE).write_text(f"{source.stem}\n", "utf-8")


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
            for folder in (*models.glob(".downloads/*"), models / ".downloads"):
                with suppress(OSError):  # it holds an unfinished download
                    folder.rmdir()


def _record_checksums(name: str, staged: Path, downloaded: bool) -> None:
    """Only for the files that a download can put back, so never for a user's own model."""
    files = (each for each in staged.rglob("[!.]*") if each.is_file())
    sums = {file.relative_to(staged).as_posix(): sha256(file) for file in files}
    is_pinned = downloaded or set(sums.values()) == {file.sha256 for file in DOWNLOADS[name]}
    lines = [f"{digest}  {path}\n" for path, digest in sums.items() if is_pinned]
    (staged / CHECKSUMS).write_text("".join(lines), "utf-8")


def _require_library(name: str) -> None:
    if not has_library(name):
        raise CompanionError(f"Its library is missing. {library_remedy(name)}")


def _stage(name: str, source: Path, staged: Path) -> None:
    if name in (*ONNX_FILES, "piper"):
        staged.mkdir()
        voice = (source, Path(f"{source}.json"))
        for file in voice if name == "piper" else onnx_files(source, name):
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
