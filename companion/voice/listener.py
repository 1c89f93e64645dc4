"""Listens to a microphone or a recording, and delivers what was meant for the companion.

One thread captures and segments, and another recognises, so that slow recognition loses no
speech. A recording differs from a microphone in one way: where a microphone runs ahead, or is
heard over the companion's speech, a recording waits.
"""

import threading
from collections import deque
from collections.abc import Callable
from contextlib import closing, suppress
from functools import partial
from pathlib import Path

from companion.errors import CompanionError
from companion.phrases import Answer, Command
from companion.ports import Deliver, Dictated, Ended, Heard, Listener, Listening, Notice, Speaker
from companion.settings import Settings
from companion.voice.capture import Capture
from companion.voice.interpreter import Verdict
from companion.voice.interruption import Speech, interrupts
from companion.voice.microphone import Microphone
from companion.voice.portaudio import device_names, missing, rescan
from companion.voice.recogniser import Recogniser
from companion.voice.recording import Recording
from companion.voice.speaker import DEFAULTS

_EARLY = 6.0  # seconds; longer speech pauses too often to be worth decoding at each breath
_MAY_GO_ON = 0.2  # seconds more of quiet after "roll two d six", which "plus one" may follow
_RETRY = 2.0
_ATTEMPTS = 5  # failures in a row, after which a thread is not started again
_LOST = "The microphone has stopped. Check its plug; typing still works."


def open_listener(
    models: Path,
    deliver: Deliver,
    speaker: Speaker | None,
    audio: Path | None,
    settings: Settings = DEFAULTS,
) -> Listener:
    return _Listener(models, deliver, speaker, audio, settings)


class _Listener:
    def __init__(
        self,
        models: Path,
        deliver: Deliver,
        speaker: Speaker | None,
        audio: Path | None,
        settings: Settings,
    ) -> None:
        self._models, self._deliver, self._speaker = models, deliver, speaker
        self._device = settings.microphone
        self._missed = ""  # the device whose absence has been announced
        self._capture = Capture(speaker)
        self._failures = {"capturing": 0, "recognising": 0}
        # `_changed` guards the rest.
        self._changed = threading.Condition()
        self._listening: Listening | None = None
        self._session_ready = self._closed = self._source_ended = False
        self._finished: deque[Speech] = deque()  # each stays until it has been dealt with
        self._unfinished: Speech | None = None
        capture: Callable[[], None]
        if audio:
            capture = partial(self._follow_recording, Recording(audio))
        else:
            self._microphone: Microphone | None = self._open_microphone()
            capture = self._follow_microphones
        self._capturing = self._start("capturing", capture, 1 if audio else _ATTEMPTS)
        self._recognising = self._start("recognising", self._recognise, _ATTEMPTS)

    @property
    def level(self) -> float:
        return self._capture.level

    def listen(self, listening: Listening) -> None:
        with self._changed:
            self._listening, self._session_ready = listening, True
            self._capture.listen(listening)
            self._changed.notify_all()

    def devices(self) -> list[str]:
        return device_names("microphone")

    def configure(self, settings: Settings) -> None:
        self._device = settings.microphone

    def close(self) -> None:
        """What was being dictated is still delivered, before this returns."""
        self._stop()
        for thread in (self._capturing, self._recognising):
            thread.join(timeout=30)

    def _stop(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()

    def _start(self, name: str, work: Callable[[], None], attempts: int) -> threading.Thread:
        def persist() -> None:
            while not self._closed:
                try:
                    work()
                    return
                except Exception as error:  # the session must never wait for a dead thread
                    self._failures[name] += 1
                    if self._failures[name] >= attempts:
                        self._stop()
                        self._deliver(
                            Notice(
                                f"Listening has stopped for good: {error}. Run: companion doctor"
                            )
                        )
                        self._deliver(Ended(only_listening=True))
                    elif self._failures[name] == 1:
                        self._deliver(Notice("Listening failed and was started again."))

        thread = threading.Thread(target=persist, name=name, daemon=True)
        thread.start()
        return thread

    def _wait(self, until: Callable[[], object], timeout: float | None = None) -> bool:
        """False once closed."""
        with self._changed:
            self._changed.wait_for(lambda: self._closed or until(), timeout)
            return not self._closed

    # The capturing thread.

    def _follow_recording(self, recording: Recording) -> None:
        def wanted() -> bool:
            return self._session_ready and not self._finished and not self._capture.speaking

        for chunk in recording.chunks():
            while not wanted() and self._wait(wanted, timeout=0.02):
                pass
            if self._closed:
                return
            self._queue(self._capture.take(chunk))
        self._queue(self._capture.flush())
        with self._changed:
            self._source_ended = True
            self._changed.notify_all()

    def _follow_microphones(self) -> None:
        while not self._closed:
            microphone, self._microphone = self._microphone or self._working_microphone(), None
            if microphone:
                with closing(microphone):
                    self._follow(microphone)
                    let_go = microphone.stream.closed or microphone.wanted != self._device
                if self._closed or let_go:
                    continue
            self._deliver(Notice(_LOST))
            while not self._microphone and self._wait(lambda: False, timeout=_RETRY):
                if not self._capture.speaking:
                    rescan()
                self._microphone = self._working_microphone()
            if self._microphone:
                self._deliver(Notice("The microphone is back."))
        if self._microphone:
            self._microphone.close()

    def _follow(self, microphone: Microphone) -> None:
        likely = None
        try:
            for chunk in microphone.chunks():
                if self._closed or microphone.wanted != self._device:
                    return
                if finished := self._capture.overhear(chunk):
                    self._failures["capturing"] = 0
                    self._queue(finished)
                if likely is not self._capture.likely:
                    likely = self._capture.likely
                    short = likely and likely.utterance.ended - likely.utterance.began < _EARLY
                    with self._changed:
                        self._unfinished = likely if short else None
                        self._changed.notify_all()
        finally:
            self._queue(self._capture.break_off())

    def _open_microphone(self) -> Microphone:
        microphone = Microphone(self._device)
        if microphone.wanted not in ("", microphone.stream.name, self._missed):
            self._missed = microphone.wanted
            self._deliver(Notice(missing("microphone", microphone.wanted)))
        return microphone

    def _working_microphone(self) -> Microphone | None:
        with suppress(CompanionError):
            microphone = self._open_microphone()
            if microphone.works():
                return microphone
            microphone.close()
        return None

    def _queue(self, finished: list[Speech]) -> None:
        if finished:
            with self._changed:
                self._finished += finished
                self._unfinished = None
                self._changed.notify_all()

    # The recognising thread.

    def _recognise(self) -> None:
        if self._failures["recognising"] > 1 and self._finished:  # it has had a second try
            self._finished.popleft()
            self._deliver(Notice("What was just said could not be recognised. Say it again."))
        with closing(Recogniser(self._models, lambda text: self._deliver(Notice(text)))) as ears:
            self._recognise_with(ears)

    def _recognise_with(self, ears: Recogniser) -> None:
        previous: Verdict | None = None
        last: tuple[Speech, Listening, Verdict] | None = None
        while self._wait(self._has_work):
            with self._changed:
                listening, finished = self._listening, bool(self._finished)
                speech = self._finished[0] if finished else self._unfinished
                self._unfinished = self._unfinished if finished else None
            if speech is None or listening is None:
                if self._source_ended and not self._finished:
                    self._deliver(Ended())
                    return
                continue
            if not (last and last[0] == speech and last[1] is listening):
                last = speech, listening, ears.understand(speech, listening, previous)
                self._failures["recognising"] = 0
            if not finished:
                self._hurry(*last)
            elif listening is self._listening and not self._closed:
                previous = last[2]
                self._conclude(speech, previous)
        if self._session_ready or (previous and isinstance(previous.meaning, Dictated)):
            self._deliver_last_words(ears)

    def _has_work(self) -> bool:
        waiting = self._finished or self._unfinished or self._source_ended
        return self._session_ready and bool(waiting)

    def _hurry(self, speech: Speech, listening: Listening, verdict: Verdict) -> None:
        """Once a whole request is understood, the rest of the pause need not be waited out."""
        meaning = verdict.meaning
        if isinstance(meaning, Answer):
            self._capture.settle(speech.utterance, _MAY_GO_ON * meaning.text[0].isdigit())
        elif isinstance(meaning, Command) and meaning.arguments:
            self._capture.settle(speech.utterance, _MAY_GO_ON)
        # In a story, "Pause" may go on "...he said".
        elif isinstance(meaning, Command) and (
            verdict.woken or speech.overlap or not listening.dictation
        ):
            self._capture.settle(speech.utterance, 0)

    def _conclude(self, speech: Speech, verdict: Verdict) -> None:
        with self._changed:
            self._session_ready = not verdict.addressed
            self._finished.popleft()
        if self._speaker and interrupts(verdict):
            self._speaker.stop()
        if verdict.addressed:
            self._deliver(Heard(speech.question, verdict.words, verdict.meaning, verdict.woken))

    def _deliver_last_words(self, ears: Recogniser) -> None:
        self._capturing.join(timeout=10)
        if self._listening and self._listening.dictation == "story":
            for speech in list(self._finished):
                verdict = ears.understand(speech, self._listening, None)
                if isinstance(verdict.meaning, Command):
                    return
                if isinstance(verdict.meaning, Dictated):
                    self._deliver(Heard(speech.question, verdict.words, verdict.meaning))
