"""Try each part of hearing and speaking for real, for `companion doctor`."""

from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import NamedTuple

from companion.errors import CompanionError
from companion.voice.install.trial import loads
from companion.voice.microphone import microphone_name
from companion.voice.models import NAMES, has_library, installed, library_remedy
from companion.voice.speech.player import Player
from companion.voice.speech.renderer import open_renderer

_WITHOUT = {
    "vosk": "PocketSphinx hears commands instead",
    "whisper": "dictated stories will have many more errors",
    "piper": "the system's voice speaks instead",
}


class Finding(NamedTuple):
    subject: str
    ok: bool
    detail: str  # what was found, or how to mend it


def voice_findings(models: Path) -> Iterator[Finding]:
    checks: dict[str, Callable[[], str]] = {
        **{name.capitalize(): partial(_model, models, name) for name in NAMES},
        "Microphone": microphone_name,
        "Speaker": _speaker,
        "Voice": partial(_voice, models),
    }
    for subject, check in checks.items():
        try:
            yield Finding(subject, True, check())
        except (CompanionError, OSError) as error:
            yield Finding(subject, False, str(error))


def _model(models: Path, name: str) -> str:
    folder = installed(models, name)
    setup = f"`companion setup {name}`"
    if not has_library(name):
        then = "" if folder else f", then run {setup}."
        raise CompanionError(f"No library, so {_WITHOUT[name]}. {library_remedy(name)}{then}")
    if not folder:
        raise CompanionError(f"Not installed, so {_WITHOUT[name]}. Run {setup}.")
    if not loads(name, folder):
        raise CompanionError(f"{folder} does not load. Delete it and run {setup}.")
    return str(folder)


def _speaker() -> str:
    with closing(Player()) as player:
        return f'{player.name}. To hear it, run `companion say "Hold the line."`'


def _voice(models: Path) -> str:
    # A Piper voice that does not load has its own finding.
    with closing(open_renderer(models, lambda notice: None)) as renderer:
        return renderer.name
