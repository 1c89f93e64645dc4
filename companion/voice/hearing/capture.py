"""Turns chunks of sound into speech, noting for each utterance what the companion was doing."""

from collections import deque

import numpy as np

from companion.evidence import Overlap
from companion.ports import Listening, Lull, Speaker
from companion.voice.audio.echo import EchoCanceller
from companion.voice.audio.playback import RECORDING, Playback
from companion.voice.audio.samples import CHUNK, CHUNK_SECONDS, Samples, loudness
from companion.voice.hearing.segmenter import PAUSE, TAIL, Segmenter, Utterance
from companion.voice.hearing.speech import Speech
from companion.voice.speech.speaker import QueuedSpeaker

# All times are seconds of sound.
_RINGING = 0.3  # the room still rings after the companion has spoken
_USUAL_DELAY, _LATEST_ECHO = 0.2, 1.5
_LATEST_COPY = 3.0
_NOTICED = 0.6  # an echo may get through for this long before the canceller knows
_PAUSE_AMONG_FACES = 1.0  # people look from one die to the next, and think between letters
_NEVER = -1e9


class Capture:
    """`listen` and `settle` may come from any thread, and the rest from one."""

    def __init__(self, speaker: Speaker | None) -> None:
        self.level = 0.0
        self.likely: Speech | None = None  # the speech in hand, as it will be if no more follows
        self._speaker = speaker
        self._playback = speaker.playback if isinstance(speaker, QueuedSpeaker) else None
        self._canceller = EchoCanceller()
        self._segmenter = Segmenter()
        self._settled: tuple[Utterance, float] | None = None
        self._question: int | None = None
        self._question_in_silence: int | None = None
        self._onset = (0, 0.0, 0.0)  # the question; time since the last reply; since its speech
        self._skips = self._replies = 0
        self._asked_at = self._remains = self._heard_at = 0.0
        self._lull: float | None = None
        self._spoke_at = self._unsure_at = _NEVER
        self._said: deque[tuple[str, float]] = deque(maxlen=50)  # and when each last sounded

    @property
    def speaking(self) -> bool:
        return self._speaker is not None and self._speaker.busy

    @property
    def so_far(self) -> tuple[float, list[Samples]]:
        return self._segmenter.so_far

    def listen(self, listening: Listening) -> None:
        if (listening.question, listening.replies) != (self._question, self._replies):
            self._asked_at = self._segmenter.now
        self._question, self._replies = listening.question, listening.replies
        self._lull = listening.lull
        self._segmenter.pause = _PAUSE_AMONG_FACES if listening.is_halting else PAUSE

    def settle(self, utterance: Utterance, seconds: float) -> None:
        """If this is still the speech in hand that long after its end, it is over."""
        self._settled = utterance, utterance.ended + seconds

    def overhear(self, chunk: Samples) -> list[Speech | Lull]:
        """Take a chunk from a microphone, which hears the speaker too."""
        chunks = self._without_echo(chunk, self._playback) if self._playback else [chunk]
        if self.speaking:
            late = max(0, self._canceller.delay - _USUAL_DELAY)
            self._spoke_at, self._remains = self._segmenter.now + late, self._canceller.remains
        else:
            self._question_in_silence = self._question
        return [speech for chunk in chunks for speech in self.take(chunk)]

    def _without_echo(self, chunk: Samples, playback: Playback) -> list[Samples]:
        now = self._segmenter.now
        played, sentences = playback.take()
        for sentence in sentences:
            if self._said and self._said[-1][0] == sentence:
                self._said.pop()
            self._said.append((sentence, now))
        chunks = self._canceller.clean(chunk, played)
        skipped, self._skips = self._skips != playback.skips, playback.skips
        if self._canceller.unsure or (skipped and self._canceller.remains):
            self._unsure_at = now
            if self._said and now - self._said[-1][1] < _LATEST_ECHO:  # it may be on its way still
                self._spoke_at = max(self._spoke_at, now)
        return chunks

    def take(self, chunk: Samples) -> list[Speech | Lull]:
        segmenter, self.level = self._segmenter, loudness(chunk)
        if self._question is None:
            return []
        if not segmenter.in_speech:
            waited = segmenter.now - max(self._asked_at, self._spoke_at)
            self._onset = self._question, waited, segmenter.now - self._spoke_at
        utterance = segmenter.feed(chunk)
        settled = self._settled
        if settled and settled[0] is segmenter.likely and segmenter.now >= settled[1]:
            utterance = segmenter.flush()
        finished: list[Speech | Lull] = [self._speech(utterance)] if utterance else []
        if segmenter.in_speech:
            self._heard_at = segmenter.now
        quiet = segmenter.now - max(self._heard_at, self._asked_at, self._spoke_at)
        if self._lull and quiet >= self._lull:
            self._lull = None
            finished.append(Lull())
        self.likely = self._speech(segmenter.likely) if segmenter.likely else None
        return finished

    def end(self, broken_off: bool) -> list[Speech]:
        """The sound is over. If it was `broken_off`, that may be in the middle of a word."""
        utterance = self._segmenter.interrupt() if broken_off else self._segmenter.flush()
        self.level, self.likely = 0.0, None
        return [self._speech(utterance)] if utterance else []

    def _speech(self, utterance: Utterance) -> Speech:
        # Reuse the cached Speech unless playback has ended or echo is newly suspected. A new one
        # forces another decode.
        if self.likely and self.likely.utterance is utterance:
            known = self.likely.overlap
            has_finished = known and known.still_speaking and not self.speaking
            in_doubt = self._unsure_at >= utterance.ended and not (known and known.unsure)
            if not has_finished and not in_doubt:
                return self.likely
        question, waited, since_speech = self._onset
        if utterance.began - self._spoke_at >= _RINGING:
            # A speaker on the network, such as AirPlay, is later than the canceller can follow.
            may_be_late = utterance.began - self._spoke_at < _LATEST_COPY
            is_echo = may_be_late and self._canceller.is_copy(utterance.samples)
            return Speech(utterance, question, waited, is_echo=is_echo)
        # The detector takes even a faint echo for speech, so go by loudness as well.
        power = np.square(utterance.samples[::-1]).reshape(-1, CHUNK).mean(axis=1)
        quiet = float(np.argmax(np.append(power > self._remains, True))) * CHUNK_SECONDS
        last_word = utterance.ended - max(quiet, TAIL)
        unsure = self._unsure_at > utterance.began - _NOTICED
        faint = utterance.ended - quiet <= utterance.began and since_speech < _RINGING
        said = tuple(text for text, at in self._said if at > utterance.began - _LATEST_ECHO)
        overlap = Overlap(
            said,
            unsure=unsure,
            came_first=since_speech >= (_LATEST_ECHO if unsure else _RINGING),
            outlasts=last_word - self._spoke_at > (_NOTICED if unsure else _RINGING - TAIL),
            still_speaking=self.speaking,
            aside=self._question_in_silence == self._question,
            replaying=RECORDING in said,
        )
        if since_speech < _RINGING:
            waited = utterance.began - self._spoke_at
        is_echo = faint or self._canceller.is_copy(utterance.samples)
        return Speech(utterance, question, waited, overlap, is_echo)
