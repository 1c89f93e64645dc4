"""Render sentences through the child process of `engines`, never waiting on it for ever."""

import json
import shutil
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import numpy as np

from companion.errors import CompanionError
from companion.ports import Deliver, Notice
from companion.voice.speech.sound import Samples
from companion.voice.speech.voices import ENGINES, SYSTEM, Voice, find_voice, voices

START_SECONDS = 60.0
RENDER_SECONDS = 15.0
_REMEMBERED, _SHORT = 64, 45  # pieces, and their characters: about 10 MB in all


class Renderer:
    def __init__(self, voice: Voice) -> None:
        self.voice = voice
        self._remembered = lru_cache(_REMEMBERED)(self._render)
        self._scratch = tempfile.mkdtemp(prefix="companion-voice-")
        self._child = subprocess.Popen(
            [*ENGINES, self._scratch, str(voice.model or ""), voice.system_id],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,  # Ctrl-C is for the game
        )
        try:
            self._ask(b"", START_SECONDS)
        except CompanionError as error:
            raise CompanionError(_cannot_start(voice.model)) from error

    @property
    def name(self) -> str:
        model = self.voice.model
        return f"Piper, {model.stem}" if model else "the system's own, through pyttsx3"

    def render(self, piece: str, speed: float = 1) -> Samples:
        """Render one of `wording.pieces`. After a failure, the renderer is closed."""
        return (self._remembered if len(piece) <= _SHORT else self._render)(piece, speed)

    def _render(self, piece: str, speed: float) -> Samples:
        request = json.dumps([piece, speed]).encode() + b"\n"
        return np.frombuffer(self._ask(request, RENDER_SECONDS), np.float32)

    def close(self) -> None:
        self._child.kill()
        self._child.wait()
        for pipe in (self._child.stdin, self._child.stdout):
            with suppress(OSError):
                if pipe:
                    pipe.close()
        shutil.rmtree(self._scratch, ignore_errors=True)

    def _ask(self, request: bytes, seconds: float) -> bytes:
        requests, replies = self._child.stdin, self._child.stdout
        assert requests and replies
        deadline = threading.Timer(seconds, self._child.kill)  # which ends the read
        deadline.daemon = True
        deadline.start()
        try:
            with suppress(OSError, ValueError):  # a broken or closed pipe
                requests.write(request)
                requests.flush()
                header = replies.read(4)
                reply = replies.read(int.from_bytes(header))
                if header == len(reply).to_bytes(4):
                    return reply
        finally:
            deadline.cancel()
        self.close()
        raise CompanionError("The voice stopped working. Run `companion doctor` to check it.")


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
        return "The system's voice does not work. Add a voice in the system's speech settings."
    return (
        "There is no voice to speak with: espeak-ng is missing or does not work. "
        "Install it (on Debian or Ubuntu: sudo apt-get install espeak-ng)."
    )
