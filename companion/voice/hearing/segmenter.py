"""Cuts a stream of sound into utterances, so that recognisers are given only speech."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from companion.voice.audio.samples import CHUNK_SECONDS, Samples, chunks_in
from companion.voice.hearing.detector import open_detector

PAUSE = 0.6  # seconds of quiet that end an utterance

_STARTS, _GOES_ON = 0.5, 0.3  # the detector's belief that a chunk is speech
_LEAD = chunks_in(0.35)  # the detector notices speech a little late
TAIL = 0.16  # seconds of quiet that an utterance ends with
_TAIL = chunks_in(TAIL)
_SHORTEST = chunks_in(0.09)
_LONGEST = chunks_in(12)  # the model's memory grows with the square of this
_CUT_WITHIN = chunks_in(5)
_GAP = chunks_in(0.15)  # longer than the silence inside a word


@dataclass(frozen=True, eq=False)
class Utterance:
    samples: Samples
    began: float  # seconds into the stream
    ended: float
    whole: bool = True  # False if it was cut from longer speech, and so cannot be a command


class Segmenter:
    def __init__(self) -> None:
        self.pause = PAUSE
        # The utterance as it will be if no more follows, so that decoding can start early.
        self.likely: Utterance | None = None
        self._detector = open_detector()
        self._count = 0
        self._lead: deque[Samples] = deque(maxlen=_LEAD)
        self._held: list[Samples] = []
        self._began = 0.0
        self._voiced = self._quiet = 0
        self._whole = True

    @property
    def now(self) -> float:
        """Seconds of sound so far."""
        return self._count * CHUNK_SECONDS

    @property
    def in_speech(self) -> bool:
        return bool(self._held)

    @property
    def so_far(self) -> tuple[float, list[Samples]]:
        """When the speech in hand began, and its chunks."""
        return self._began, self._held[:]

    def feed(self, chunk: Samples) -> Utterance | None:
        """Take one chunk, and return the utterance that it completes."""
        belief = self._detector.process(chunk.astype(np.float32))
        if not self._held and belief >= _STARTS:
            self._held, self._began = [*self._lead, chunk], self.now
        elif self._held:
            self._held.append(chunk)
        self._lead.append(chunk)
        self._count += 1
        if not self._held:
            return None
        if belief >= _GOES_ON:
            self._voiced, self._quiet, self.likely = self._voiced + 1, 0, None
            return self._cut() if len(self._held) >= _LONGEST - _TAIL else None
        self._quiet += 1
        if self._quiet == _TAIL:
            self.likely = self._utterance()
        return self.flush() if self._quiet >= chunks_in(self.pause) else None

    def flush(self) -> Utterance | None:
        """End the utterance here, as at the end of a recording."""
        utterance = self.likely or self._utterance()
        self._held, self.likely, self._whole = [], None, True
        self._voiced = self._quiet = 0
        # Left alone, the detector grows deaf to a short word after long speech or silence.
        self._detector.reset()
        return utterance

    def interrupt(self) -> Utterance | None:
        """The sound breaks off here, perhaps in the middle of a word."""
        self._lead.clear()
        if not self._held:
            return None
        self._whole = False
        return self.flush()

    def _utterance(self) -> Utterance | None:
        if self._voiced < _SHORTEST:
            return None
        return Utterance(np.concatenate(self._held), self._began, self.now, self._whole)

    def _cut(self) -> Utterance:
        """Split unbroken speech at its quietest recent moment."""
        power = np.square(self._held[-_CUT_WITHIN:]).mean(axis=1)
        quietest = int(np.convolve(power, np.ones(_GAP), "valid").argmin()) + _GAP // 2
        place = len(self._held) - _CUT_WITHIN + quietest
        first, self._held = self._held[:place], self._held[place:]
        began, self._began = self._began, self.now - len(self._held) * CHUNK_SECONDS
        self._whole = False
        return Utterance(np.concatenate(first), began, self._began, whole=False)


def utterances(chunks: Iterable[Samples]) -> Iterator[Utterance]:
    segmenter = Segmenter()
    yield from filter(None, map(segmenter.feed, chunks))
    if last := segmenter.flush():
        yield last
