"""Listens to a microphone or a recording, and delivers what was meant for the companion.

One thread captures and segments, and another recognises, so that slow recognition loses no
speech. A recording differs from a microphone in one way: where a microphone is ignored or runs
ahead, a recording waits.
"""

import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

from companion.errors import CompanionError
from companion.ports import Deliver, Ended, Heard, Listener, Listening, Notice, Speaker
from companion.settings import Settings
from companion.voice.ears import open_ears
from companion.voice.interpreter import Interpreter, Verdict
from companion.voice.microphone import Microphone
from companion.voice.portaudio import device_names, missing
from companion.voice.recording import Recording
from companion.voice.samples import CHUNK_SECONDS, Samples, loudness
from companion.voice.segmenter import PAUSE, Segmenter, Utterance
from companion.voice.speaker import DEFAULTS

_FOLLOW_UP = 8.0  # seconds after a question in which an answer needs no wake word
_ECHO = 0.3  # seconds that the room still rings after the companion has spoken
_PAUSE_AMONG_FACES = 1.0  # people look from one die to the next
_EARLY = 6.0  # seconds; longer speech pauses too often to be worth decoding at each breath
_RETRY = 2.0


class _Speech(NamedTuple):
    utterance: Utterance
    question: int
    follows_up: bool


def open_listener(
    models: Path,
    deliver: Deliver,
    speaker: Speaker | None,
    audio: Path | None,
    settings: Settings = DEFAULTS,
) -> Listener:
    return _Listener(
        models,
        deliver,
        speaker,
        Recording(audio) if audio else Microphone(settings.microphone),
        settings,
    )


class _Listener:
    def __init__(
        self,
        models: Path,
        deliver: Deliver,
        speaker: Speaker | None,
        source: Recording | Microphone,
        settings: Settings,
    ) -> None:
        self._device = wanted = settings.microphone
        if isinstance(source, Microphone) and wanted not in ("", source.stream.name):
            deliver(Notice(missing("microphone", wanted)))
        self.level = 0.0
        self._deliver, self._speaker = deliver, speaker
        self._segmenter = Segmenter()
        self._asked_at = 0.0  # this and all other times are seconds of sound
        self._onset = (0, False)  # the question, and whether the speech in hand follows it up
        # `_changed` guards the rest.
        self._changed = threading.Condition()
        self._listening: Listening | None = None
        self._session_ready = self._closed = self._source_ended = False
        self._finished: deque[_Speech] = deque()  # each stays until it has been dealt with
        self._unfinished: _Speech | None = None
        self._threads = [
            threading.Thread(target=self._guarded, args=[work], daemon=True)
            for work in (lambda: self._capture(source), lambda: self._recognise(models))
        ]
        for thread in self._threads:
            thread.start()

    def listen(self, listening: Listening) -> None:
        with self._changed:
            self._listening, self._session_ready = listening, True
            self._asked_at = self._segmenter.now
            several = listening.vocabulary.answers.count > 1
            self._segmenter.pause = _PAUSE_AMONG_FACES if several else PAUSE
            self._changed.notify_all()

    def devices(self) -> list[str]:
        return device_names("microphone")

    def configure(self, settings: Settings) -> None:
        self._device = settings.microphone

    def close(self) -> None:
        self._stop()
        for thread in self._threads:  # a recogniser still at work would crash the exit
            if thread is not threading.current_thread():
                thread.join(timeout=15)

    def _stop(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()

    def _guarded(self, work: Callable[[], None]) -> None:
        try:
            work()
        except Exception as error:  # the session must never wait for a thread that has died
            self._stop()
            self._deliver(Notice(f"Listening has stopped: {error}. Run: companion doctor"))
            self._deliver(Ended())

    def _wait(self, until: Callable[[], object], timeout: float | None = None) -> bool:
        """False once closed."""
        with self._changed:
            self._changed.wait_for(lambda: self._closed or until(), timeout)
            return not self._closed

    def _speaking(self) -> bool:
        return self._speaker is not None and self._speaker.busy

    # The capturing thread.

    def _capture(self, source: Recording | Microphone) -> None:
        if isinstance(source, Recording):
            self._follow_recording(source.chunks())
            return
        microphone: Microphone | None = source
        while microphone:
            device = self._device
            with closing(microphone):
                self._follow_microphone(microphone.chunks())
            if device != self._device:
                microphone = Microphone(self._device)
                continue
            microphone = None if self._closed else self._reopen()

    def _follow_recording(self, chunks: Iterator[Samples]) -> None:
        for chunk in chunks:
            while self._speaking() or not self._session_ready or self._finished:
                if not self._wait(lambda: False, timeout=0.01):
                    return
            if self._closed:
                return
            self._take(chunk, decode_early=False)
        self._queue(self._segmenter.flush())
        with self._changed:
            self._source_ended = True
            self._changed.notify_all()

    def _follow_microphone(self, chunks: Iterator[Samples]) -> None:
        deaf, device = 0.0, self._device
        for chunk in chunks:
            if self._closed or device != self._device:
                return
            if self._speaking():
                deaf = _ECHO
            if deaf > 0 or self._listening is None:
                deaf, self.level = deaf - CHUNK_SECONDS, 0.0
                self._queue(self._segmenter.interrupt())
            else:
                self._take(chunk, decode_early=True)
        self.level = 0.0
        self._queue(self._segmenter.interrupt())

    def _reopen(self) -> Microphone | None:
        self._deliver(Notice("The microphone has stopped. Check its plug; typing still works."))
        while self._wait(lambda: False, timeout=_RETRY):
            with suppress(CompanionError):
                microphone = Microphone(self._device)
                if next(microphone.chunks(), None) is not None:
                    self._deliver(Notice("The microphone is back."))
                    return microphone
                microphone.close()
        return None

    def _take(self, chunk: Samples, decode_early: bool) -> None:
        segmenter, self.level = self._segmenter, loudness(chunk)
        if self._listening and not segmenter.in_speech:
            self._onset = self._listening.question, segmenter.now - self._asked_at <= _FOLLOW_UP
        before = segmenter.likely
        self._queue(segmenter.feed(chunk))
        if decode_early and (likely := segmenter.likely) is not before:
            with self._changed:
                self._unfinished = None
                if likely and likely.ended - likely.began < _EARLY:
                    self._unfinished = _Speech(likely, *self._onset)
                self._changed.notify_all()

    def _queue(self, utterance: Utterance | None) -> None:
        if utterance:
            with self._changed:
                self._finished.append(_Speech(utterance, *self._onset))
                self._unfinished = None
                self._changed.notify_all()

    # The recognising thread.

    def _recognise(self, models: Path) -> None:
        interpreter = Interpreter(open_ears(models, lambda text: self._deliver(Notice(text))))
        previous: Verdict | None = None
        last: tuple[Utterance, Listening, Verdict] | None = None
        while self._wait(self._has_work):
            with self._changed:
                listening, finished = self._listening, bool(self._finished)
                speech = self._finished[0] if finished else self._unfinished
                self._unfinished = self._unfinished if finished else None
                if speech is None and self._source_ended:
                    break
            if speech is None or listening is None:
                continue
            utterance = speech.utterance
            if not (last and last[0] is utterance and last[1] is listening):
                verdict = interpreter.interpret(utterance, listening, speech.follows_up, previous)
                last = utterance, listening, verdict
            if finished and listening is self._listening:
                previous = last[2]
                self._conclude(speech, last[2])
        if not self._closed:
            self._deliver(Ended())

    def _has_work(self) -> bool:
        waiting = self._finished or self._unfinished or self._source_ended
        return self._session_ready and bool(waiting)

    def _conclude(self, speech: _Speech, verdict: Verdict) -> None:
        with self._changed:
            self._session_ready = not verdict.addressed
            self._finished.popleft()
        if verdict.addressed and not self._closed:
            self._deliver(Heard(speech.question, verdict.words, verdict.meaning, verdict.woken))
