"""Render sentences in a child process, never waiting on it for ever."""

import shutil
import sys
import tempfile
from functools import lru_cache
from pathlib import Path

from companion.errors import CompanionError, Unloadable
from companion.ports import Deliver, Notice
from companion.voice.audio.samples import Samples
from companion.voice.child import Child
from companion.voice.speech.sound import trimmed
from companion.voice.speech.voices import SYSTEM, Voice, find_voice, voices

START_SECONDS = 60.0
RENDER_SECONDS = 15.0
_REMEMBERED, _SHORT = 64, 45  # pieces, and their characters: about 10 MB in all


class Renderer:
    def __init__(self, voice: Voice) -> None:
        self.voice = voice
        self._remembered = lru_cache(_REMEMBERED)(self._render)
        self._scratch = Path(tempfile.mkdtemp(prefix="companion-voice-"))
        try:
            self._child = Child(
                "companion.voice.speech.engines:open_engine",
                *(self._scratch, voice.model, voice.system_id),
                patience=START_SECONDS,
            )
        except CompanionError as error:
            shutil.rmtree(self._scratch, ignore_errors=True)
            is_a_library = isinstance(error, Unloadable) and voice.model
            raise CompanionError(error if is_a_library else _cannot_start(voice.model)) from error

    @property
    def name(self) -> str:
        model = self.voice.model
        return f"Piper, {model.stem}" if model else "the system's own, through pyttsx3"

    def render(self, piece: str, speed: float = 1) -> Samples:
        """Render one of `wording.pieces`. After a failure, the renderer is closed."""
        return (self._remembered if len(piece) <= _SHORT else self._render)(piece, speed)

    def _render(self, piece: str, speed: float) -> Samples:
        try:
            return trimmed(self._child.call("render", piece, speed, patience=RENDER_SECONDS))
        except CompanionError as error:
            self.close()
            advice = "Run `companion doctor` to check it."
            raise CompanionError(f"The voice stopped working. {advice}") from error

    def close(self) -> None:
        self._child.close()
        shutil.rmtree(self._scratch, ignore_errors=True)


def open_renderer(models: Path, deliver: Deliver, name: str = "") -> Renderer:
    """The voice of that name, or else the default, or else the system's own."""
    voice = find_voice(models, name)
    if voice is None:
        voice = next(voices(models))
        deliver(Notice(f'The voice "{name}" is not installed. Using {voice.name}.'))
    if voice != SYSTEM:
        try:
            return Renderer(voice)
        except CompanionError as error:
            deliver(Notice(f"{error} Using the system's voice."))
    return Renderer(SYSTEM)


def _cannot_start(voice: Path | None) -> str:
    if voice:
        return (
            f"The Piper voice {voice.stem} does not load. "
            f"Delete {voice.parent} and run `companion setup piper`."
        )
    if sys.platform in ("win32", "darwin"):
        return "The system has no English voice that works. Add one in its speech settings."
    return (
        "There is no voice to speak with: espeak-ng is missing or does not work. "
        "Install it (on Debian or Ubuntu: sudo apt-get install espeak-ng)."
    )
