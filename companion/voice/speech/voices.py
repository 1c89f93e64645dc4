"""The voices to choose from, by names that a player can say."""

import re
import sys
from collections.abc import Iterator
from contextlib import closing
from functools import cache
from pathlib import Path
from typing import NamedTuple

from companion.errors import CompanionError
from companion.voice.child import Child
from companion.voice.models.catalogue import has_library, installed, piper_voices

_MOST_SYSTEM_VOICES = 4
_SAYABLE = {"ljspeech": "linda"}  # the reader of that corpus
_ESPEAK = {"gmw/en-us": "american", "gmw/en": "british", "gmw/en-gb-scotland": "scottish"}
_MAC = ("samantha", "daniel", "karen", "moira", "alex")  # among dozens of novelties


class Voice(NamedTuple):
    name: str
    model: Path | None = None  # of Piper
    system_id: str = ""  # of pyttsx3; empty is its default


SYSTEM = Voice("system")


def voices(models: Path) -> Iterator[Voice]:
    """The default first. The system is asked for its own only if the caller reads that far."""
    folder = installed(models, "piper")
    taken: set[str] = set()
    for model in piper_voices(folder) if folder and has_library("piper") else ():
        words = re.findall(r"[^\W_]+", re.sub(r"^[a-z]{2,3}_[A-Z]{2}-", "", model.stem).lower())
        short = " ".join(_SAYABLE.get(w, w) for w in words if w not in ("low", "medium", "high"))
        name = short if short and short not in {*taken, SYSTEM.name} else model.stem
        taken.add(name)
        yield Voice(name, model)
    yield SYSTEM
    yield from (voice for voice in _system_voices() if voice.name not in taken)


def find_voice(models: Path, name: str) -> Voice | None:
    """With no name, the default."""
    return next((v for v in voices(models) if name.lower() in ("", v.name.lower())), None)


@cache
def _system_voices() -> list[Voice]:
    try:
        maker = "companion.voice.speech.engines:SystemEngine"
        with closing(Child(maker, Path(), "", patience=10)) as engine:
            listed = engine.call("voices", patience=10)
    except CompanionError:
        return []
    named = {_short_name(*voice): voice[0] for voice in listed}
    found = [Voice(name, None, system_id) for name, system_id in sorted(named.items()) if name]
    return found[:_MOST_SYSTEM_VOICES]


def _short_name(system_id: str, title: str) -> str:
    """Empty for a voice that is not offered."""
    if sys.platform == "win32":  # such as "Microsoft Zira Desktop - English (United States)"
        return title.removeprefix("Microsoft ").split()[0].lower()
    if sys.platform == "darwin":
        return title.lower() if title.lower() in _MAC else ""
    return _ESPEAK.get(system_id.lower(), "")
