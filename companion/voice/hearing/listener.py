"""Listens to a microphone or a recording, and delivers the evidence of whatever is not mere talk.

One thread captures and segments, and another recognises, so that slow recognition loses no
speech. A recording differs from a microphone in one way: where a microphone runs ahead, or is
heard over the companion's speech, a recording waits.
"""

import threading
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from companion.errors import BadInput, CompanionError
from companion.evidence import Heard
from companion.ports import Deliver, Ended, Listening, Lull, Notice, Speaker, Weight
from companion.settings import Settings
from companion.voice.audio.microphone import Microphone
from companion.voice.audio.portaudio import device_names, missing, rescan
from companion.voice.audio.recording import Recording
from companion.voice.child import Child
from companion.voice.hearing.capture import Capture
from companion.voice.hearing.speech import Ask, Speech, gather
from companion.voice.speech.speaker import DEFAULTS

_EARLY = 6.0  # seconds; longer speech pauses too often to be worth decoding at each breath
_CAPTION_EVERY = 0.25  # seconds
_PATIENCE = 300.0  # seconds; far more than a slow machine needs for the longest utterance
_RETRY = 2.0
_ATTEMPTS = 5  # failures in a row, after which a thread is not started again
_LOST = "The microphone has stopped. Check its plug; typing still works."
_STOPPED = "Listening has stopped for good: {}. Run: companion doctor"


class ThreadedListener:
    def __init__(
        self,
        models: Path,
        deliver: Deliver,
        speaker: Speaker | None,
        audio: Path | None,
        settings: Settings = DEFAULTS,
    ) -> None:
        self._models, self._deliver, self._speaker = models, deliver, speaker
        self._settings, self._device = settings, settings.microphone
        self._is_live = audio is None
        self.caption = ""
        self._captioned = (0.0, 0)  # when that speech began, and how many of its chunks are done
        self._missed = ""  # the device whose absence has been announced
        self._capture = Capture(speaker)
        self._failures = {"capturing": 0, "recognising": 0}
        # `_changed` guards the rest.
        self._changed = threading.Condition()
        self._listening: Listening | None = None
        self._checked: Listening | None = None  # the last that the recogniser has looked over
        self._session_ready = self._closed = self._source_ended = False
        self._finished: deque[Speech | Lull] = deque()  # each stays until it is dealt with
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
        if self._speaker:
            self._speaker.stop()  # or it would take the closing of its stream for a fault
        rescan(at_once=True)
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
                        self._deliver(Notice(_STOPPED.format(error)))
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

        try:
            for chunk in recording.chunks():
                while not wanted() and self._wait(wanted, timeout=0.02):
                    pass
                if self._closed:
                    return
                self._queue(self._capture.take(chunk))
        except BadInput as error:  # it breaks off, and what came before still counts
            self._deliver(Notice(str(error)))
        self._queue(self._capture.end(broken_off=False))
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
            self._queue(self._capture.end(broken_off=True))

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

    def _queue(self, finished: Sequence[Speech | Lull]) -> None:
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
        maker = "companion.voice.hearing.recogniser:Recogniser"
        child = Child(maker, self._models, self._settings, self._is_live, patience=_PATIENCE)
        with closing(child):
            self._recognise_with(partial(child.call, patience=_PATIENCE))

    def _recognise_with(self, ask: Ask) -> None:
        before: Heard | None = None  # the last that was delivered
        last: tuple[Speech, Listening, Heard, Weight] | None = None
        while self._wait_for_speech(ask):
            with self._changed:
                listening, finished = self._listening, bool(self._finished)
                speech = self._finished[0] if finished else self._unfinished
                self._unfinished = self._unfinished if finished else None
            if speech is None or listening is None:
                if self._source_ended and not self._finished:
                    self._deliver(Ended())
                    return
                continue
            if isinstance(speech, Lull):
                self._conclude(speech)
                continue
            if not (last and last[0] == speech and last[1] is listening):
                goes_on = before.written if before and before.question == speech.question else None
                last = speech, listening, *gather(ask, speech, listening, goes_on)
                self._failures["recognising"] = 0
            heard, weight = last[2:]
            if not finished and weight.settles_after is not None:
                self._capture.settle(speech.utterance, weight.settles_after)
            elif finished and listening is self._listening and not self._closed:
                before = heard if weight.matters else before
                self._conclude(heard if weight.matters else None)
        if self._session_ready or (before and before.written):
            self._deliver_last_words(ask)

    def _wait_for_speech(self, ask: Ask) -> bool:
        """Meanwhile, gives the recogniser's notices and keeps the caption. False once closed."""
        every = _CAPTION_EVERY if ask("has_captions") else None
        while self._wait(lambda: self._has_work() or self._listening is not self._checked, every):
            if (listening := self._listening) and listening is not self._checked:
                self._checked = listening
                for text in ask("notices", replace(listening.guide, rules={})):
                    self._deliver(Notice(text))
            if self._has_work():
                return True
            self.caption = self._next_caption(ask) if every else ""
        return False

    def _has_work(self) -> bool:
        waiting = self._finished or self._unfinished or self._source_ended
        return self._session_ready and bool(waiting)

    def _next_caption(self, ask: Ask) -> str:
        (began, chunks), (before, done) = self._capture.so_far, self._captioned
        if not (chunks and self._listening and self._listening.captions) or self._capture.speaking:
            return ""
        self._captioned, done = (began, len(chunks)), done if began == before else 0
        new = chunks[done:]
        return str(ask("caption", np.concatenate(new), not done)) if new else self.caption

    def _conclude(self, line: Heard | Lull | None) -> None:
        with self._changed:
            self._session_ready = line is None
            self._finished.popleft()
        if line:
            self._deliver(line)

    def _deliver_last_words(self, ask: Ask) -> None:
        self._capturing.join(timeout=10)
        for speech in list(self._finished):
            if isinstance(speech, Speech) and self._listening and self._listening.takes_story:
                heard, weight = gather(ask, speech, self._listening)
                if weight.matters and not weight.is_prose:
                    return
                if weight.is_prose:
                    self._deliver(heard)
