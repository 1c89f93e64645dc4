"""Makes fair copies in a child process, one at a time, and lets the process go when it is idle."""

import queue
import threading
from collections.abc import Sequence
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from pathlib import Path

from companion.errors import CompanionError
from companion.ports import Copied, Deliver, Notice
from companion.voice.audio.samples import RATE
from companion.voice.child import Child
from companion.voice.models.catalogue import has_library, installed

_IDLE = 20.0  # seconds after which its 600 MB are given back
_PATIENCE = 300.0  # seconds to start, or to hear a minute of sound
_FAILED = "A story keeps its first draft, since Whisper failed. Run: companion doctor"


class BackgroundCopier:
    def __init__(self, models: Path, deliver: Deliver = lambda event: None) -> None:
        self._models, self._deliver = models, deliver
        self._waiting: queue.SimpleQueue[Future[str] | None] = queue.SimpleQueue()
        self._sounds: dict[Future[str], tuple[bytes, Sequence[str]]] = {}
        self._child: Child | None = None
        self._in_hand: Future[str] | None = None
        self._has_failed = False
        threading.Thread(target=self._work, name="fair copies", daemon=True).start()

    @property
    def is_installed(self) -> bool:
        """It may become so during play."""
        return has_library("whisper") and installed(self._models, "whisper") is not None

    def copy(self, sound: bytes, names: Sequence[str]) -> Future[str]:
        job: Future[str] = Future()
        self._sounds[job] = sound, names
        job.add_done_callback(self._let_go)
        self._waiting.put(job)
        return job

    def close(self) -> None:
        for job in list(self._sounds):
            job.cancel()
        self._waiting.put(None)
        self._stop_child()

    def _let_go(self, job: Future[str]) -> None:
        del self._sounds[job]
        if job.cancelled() and job is self._in_hand:  # The child has its sound too.
            self._stop_child()

    def _stop_child(self) -> None:
        child, self._child = self._child, None
        if child:
            child.kill()

    def _work(self) -> None:
        while True:
            try:
                job = self._waiting.get(timeout=_IDLE if self._child else None)
            except queue.Empty:
                self._stop_child()
                continue
            if job is None:
                self._stop_child()
                return
            self._in_hand = job
            with suppress(InvalidStateError):  # It has been cancelled.
                job.set_result(self._written(job))
                self._deliver(Copied())

    def _written(self, job: Future[str]) -> str:
        try:
            if job in self._sounds and not self._child:
                maker = "companion.voice.hearing.whisper:in_the_background"
                self._child = Child(maker, self._models / "whisper", patience=_PATIENCE)
            if (child := self._child) and (given := self._sounds.get(job)):
                minutes = len(given[0]) / (2 * RATE * 60)
                return str(child.call("write", *given, patience=_PATIENCE * max(1, minutes)))
            self._stop_child()  # The job was cancelled while it started.
        except (CompanionError, OSError):
            self._stop_child()
            if not (job.cancelled() or self._has_failed):
                self._has_failed = True
                self._deliver(Notice(_FAILED))
        return ""
