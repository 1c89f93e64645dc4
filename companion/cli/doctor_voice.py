"""Try each part of hearing and speaking for real, for `companion doctor`."""

from collections.abc import Callable
from contextlib import closing
from functools import partial
from itertools import islice
from pathlib import Path

from companion.errors import CompanionError
from companion.settings import Settings
from companion.voice.audio.microphone import Microphone
from companion.voice.audio.playback import Playback
from companion.voice.audio.portaudio import Kind, device_names, missing
from companion.voice.hearing.detector import open_detector
from companion.voice.models.catalogue import (
    best_model,
    engine_in_use,
)
from companion.voice.speech.player import Player
from companion.voice.speech.renderer import open_renderer
from companion.voice.speech.voices import find_voice, voices


def voice_checks(models: Path, settings: Settings) -> dict[str, Callable[[], str]]:
    """Each says what it found, or raises an error that says how to mend it."""
    return {
        "Engine": partial(_engine, models, settings.engine),
        "Microphone": partial(_microphone, settings.microphone),
        "Microphones": partial(_listed, "microphone"),
        "Speaker": partial(_speaker, settings.speaker),
        "Speakers": partial(_listed, "speaker"),
        "Voice": partial(_voice, models, settings.voice),
        "Voices": lambda: ", ".join(voice.name for voice in voices(models)),
    }


def _engine(models: Path, wanted: str) -> str:
    open_detector()  # no engine hears without it
    if not (engine := engine_in_use(models, wanted)):
        raise CompanionError(f"None can hear here until you run `companion setup {best_model()}`.")
    if wanted not in ("", "whisper", engine):
        raise CompanionError(
            f'The settings name "{wanted}", which is not installed, so {engine} hears commands. '
            "To choose again, run `companion soundcheck`."
        )
    if engine == "pocketsphinx":
        return "pocketsphinx hears commands. It is only meant to serve until a model is installed."
    return f"{engine} hears commands. `companion soundcheck` compares the engines on your voice."


def _microphone(wanted: str) -> str:
    with closing(Microphone(wanted)) as microphone:
        name = microphone.stream.name
        # One that is muted, or that a Mac has denied, gives only zeros.
        if not any(chunk.any() for chunk in islice(microphone.chunks(), 60)):
            raise CompanionError(f"{name} is silent. Unmute it, allow its use, and make a noise.")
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
