"""Try each part of hearing and speaking for real, for `companion doctor`."""

from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import NamedTuple

from companion.errors import CompanionError
from companion.settings import Settings
from companion.voice.install.trial import loads
from companion.voice.microphone import Microphone
from companion.voice.models import NAMES, has_library, installed, library_remedy
from companion.voice.playback import Playback
from companion.voice.portaudio import Kind, device_names, missing
from companion.voice.speech.player import Player
from companion.voice.speech.renderer import open_renderer
from companion.voice.speech.voices import find_voice, voices

_WITHOUT = {
    "vosk": "PocketSphinx hears commands instead",
    "whisper": "dictated stories will have many more errors",
    "piper": "the system's voice speaks instead",
}


class Finding(NamedTuple):
    subject: str
    ok: bool
    detail: str  # what was found, or how to mend it


def voice_findings(models: Path, settings: Settings) -> Iterator[Finding]:
    checks: dict[str, Callable[[], str]] = {
        **{name.capitalize(): partial(_model, models, name) for name in NAMES},
        "Microphone": partial(_microphone, settings.microphone),
        "Microphones": partial(_listed, "microphone"),
        "Speaker": partial(_speaker, settings.speaker),
        "Speakers": partial(_listed, "speaker"),
        "Voice": partial(_voice, models, settings.voice),
        "Voices": lambda: ", ".join(voice.name for voice in voices(models)),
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


def _microphone(wanted: str) -> str:
    with closing(Microphone(wanted)) as microphone:
        name = microphone.stream.name
        if not microphone.works():
            raise CompanionError(f"{name} gives no sound. Check its plug, and allow its use.")
    if wanted not in ("", name):
        raise CompanionError(missing("microphone", wanted))
    return name


def _speaker(wanted: str) -> str:
    with closing(Player(wanted, Playback())) as player:
        if wanted not in ("", player.stream.name):
            raise CompanionError(missing("speaker", wanted))
        return f'{player.stream.name}. To hear it, run `companion say "Hold the line."`'


def _listed(kind: Kind) -> str:
    if names := device_names(kind):
        return "; ".join(names)
    raise CompanionError("None.")


def _voice(models: Path, wanted: str) -> str:
    if not find_voice(models, wanted):
        raise CompanionError(f'"{wanted}" is not installed, so the default speaks. Choose another.')
    # A Piper voice that does not load has its own finding.
    with closing(open_renderer(models, lambda notice: None, wanted)) as renderer:
        return renderer.name
