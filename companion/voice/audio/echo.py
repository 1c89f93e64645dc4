"""Takes the companion's own sound out of what the microphone hears.

Cross-correlation finds where in the played sound the microphone is. From there a Kalman filter, in
the frequency domain, learns the room's echo, which is subtracted. The filter slows by itself
while a player talks, so their words survive. A gate then silences what is no louder than the
usual remains, since the recognisers would gladly understand even a faint echo.

WebRTC's canceller garbles a player who talks over the speech: see benchmarks/voice/echo.py.
"""

from collections import deque

import numpy as np
from numpy.fft import irfft, rfft
from numpy.typing import NDArray

from companion.voice.audio.samples import CHUNK, RATE, Samples, chunks_in

_SILENT = 1e-7  # as a power, like the other levels
_PARTS = chunks_in(0.25)  # how long an echo the filter can learn
_EARLY = 96  # samples of the filter that come before the strongest echo
_FURTHEST = round(1.3 * RATE)  # how far the microphone may be behind the speaker
_COMPARED = chunks_in(0.5)
_TAPE = 11 * RATE // 2
_SEARCH = 1 << 15  # holds _FURTHEST and _COMPARED
_CLEAR_PEAK = 12  # standard deviations
_CHANGE = 0.002  # the share of the room's echo that may change with each chunk
_MISFIT = 0.55  # correlation between the echo and what is left, above which the filter is wrong
_COPY = 0.5  # correlation; two people saying the same words stay well below it
_FADE = 0.65  # of an echo with each chunk, in a room that rings for a second
_ABOVE_REMAINS = 20
_BESIDE_ECHO = (0.02, 0.25)  # as shares of the echo: never a player, and always one
_RADIANS = np.linspace(0, np.pi, CHUNK + 1)  # a sample, at each frequency
_HOLD_OPEN = chunks_in(0.4)
_LOOK_AHEAD = chunks_in(0.1)  # so that the soft start of a word is let through too


class EchoCanceller:
    def __init__(self) -> None:
        self.unsure = False  # whether the companion's own voice may just have got through
        self.remains = 0.0  # a power that what is left of the latest echo stays below
        self._tape: Samples = np.zeros(_TAPE, np.float32)  # what was played, the newest last
        self._behind: int | None = None  # samples from the microphone's place to the tape's end
        self._heard: deque[Samples] = deque(maxlen=_COMPARED)
        self._count = 0
        self._loudest = 0.0
        self._filter = _Filter()
        self._gate = _Gate()

    @property
    def delay(self) -> float:
        """Seconds from handing sound to the speaker to hearing it, or 0 if it is not heard."""
        return (self._behind or 0) / RATE

    def clean(self, chunk: Samples, played: Samples) -> list[Samples]:
        """Give a chunk, and what was played since the last. Chunks may come out a little late."""
        self._tape = np.concatenate([self._tape, played])[-_TAPE:]
        self._heard.append(chunk)
        self._count += 1
        self.unsure = False
        if self._behind is not None:
            self._behind += len(played) - CHUNK + self._filter.drift()
            if not -RATE // 10 < self._behind < _FURTHEST:  # a device stalled or was changed
                self._behind = None
        reach = round(0.7 * RATE) if self._behind is None else self._behind + _PARTS * CHUNK
        recent = self._tape[-(reach // CHUNK + 1) * CHUNK :]
        loudest = float(np.square(recent).reshape(-1, CHUNK).mean(axis=1).max())
        loudest = self._loudest = max(loudest, _FADE * self._loudest)
        self.remains = max(0.97 * self.remains, _BESIDE_ECHO[0] * self._filter.gain * loudest)
        if loudest < _SILENT:
            self._filter.rest()
            return self._gate.release(chunk)
        if self._count % (2 if self._filter.misfits else 6) == 0:
            self._locate()
        if self._behind is None:
            return self._gate.judge(chunk, loudest, None)
        left = self._filter.subtract(chunk, self._source(0))
        if self._filter.misfits:
            self.unsure = True
            return self._gate.shut()
        return self._gate.judge(left, loudest, self._filter.gain)

    def is_copy(self, samples: Samples) -> bool:
        """Whether sound that got through is, wave for wave, mostly something just played."""
        heard, tape = np.diff(samples[-5 * RATE // 2 :]), np.diff(self._tape)
        size = 4 * _SEARCH
        shared = irfft(rfft(tape, size) * rfft(heard, size).conj())
        # Only where the gate was open can the two agree.
        played = irfft(rfft(tape**2, size) * rfft(heard != 0, size).conj())
        fit = shared**2 / (np.maximum(played, 0.01 * played.max()) * (heard @ heard) + 1e-12)
        return bool(fit.max() > _COPY**2)

    def _source(self, chunks_ago: int) -> Samples:
        """The two chunks of the tape that end where the microphone's chunk did."""
        assert self._behind is not None
        end = _TAPE - self._behind - chunks_ago * CHUNK + _EARLY
        source = self._tape[end - 2 * CHUNK : end]
        return np.pad(source, (0, 2 * CHUNK - len(source)))

    def _locate(self) -> None:
        heard = np.concatenate(self._heard)
        tape = self._tape[-_FURTHEST - len(heard) :]
        sounding = np.square(tape[: len(tape) // CHUNK * CHUNK]).reshape(-1, CHUNK).mean(axis=1)
        if (sounding > _SILENT).sum() < chunks_in(0.35):  # a tone alone fits in many places
            return
        newest = np.hanning(len(heard)) ** 0.25 * np.linspace(0.1, 1, len(heard))
        cross = rfft(tape, _SEARCH) * rfft(heard * newest, _SEARCH).conj()
        size = np.abs(cross)
        fit = np.abs(irfft(cross / (size + 0.01 * size.mean() + 1e-12))[_FURTHEST::-1])
        behind = int(fit.argmax())
        if fit[behind] <= _CLEAR_PEAK * np.sqrt(np.mean(np.square(fit))):
            return
        if self._behind is not None:
            near = fit[max(0, self._behind - _EARLY // 3) : max(1, self._behind + _EARLY // 3)]
            if near.max() > 0.5 * fit[behind]:
                return
        self._behind, self.unsure = behind, True
        self._filter.rest()
        known = self._filter.recall()  # a device that skipped has changed only the delay
        if not known:
            source = tape[: -behind or None][-len(heard) :]
            self._filter.doubt(float(np.mean(heard**2) / (np.mean(source**2) + _SILENT)))
        for ago in [*range(_COMPARED + _PARTS, 0, -1)] * 2:
            if known or ago >= len(self._heard):
                self._filter.shift(self._source(ago))
            else:  # learn from what has been heard, rather than from what is to come
                self._filter.subtract(self._heard[-1 - ago], self._source(ago))


class _Filter:
    """A partitioned-block frequency-domain Kalman filter, with diagonal covariance."""

    def __init__(self) -> None:
        self._weights = np.zeros((_PARTS, CHUNK + 1), np.complex128)
        self._sources = np.zeros_like(self._weights)
        self._variance = np.zeros(self._weights.shape)
        self._noise = np.zeros(CHUNK + 1)
        self._recent: deque[tuple[float, float, float]] = deque(maxlen=chunks_in(0.25))
        self._echo_power = self._source_power = 0.0
        self._lag = self._lag_rate = 0.0
        self._best: tuple[NDArray[np.complex128], NDArray[np.float64]] | None = None
        self.misfits = False

    @property
    def gain(self) -> float:
        """The power of the echo, as a share of what is played."""
        return self._echo_power / (self._source_power + _SILENT)

    def doubt(self, gain: float) -> None:
        """Be ready to learn afresh an echo of about this gain."""
        self._variance[:] = min(2 * gain, 10) * 0.3 ** np.arange(_PARTS)[:, np.newaxis]

    def drift(self) -> int:
        """Whole samples by which the echo has come to lag. No two devices keep the same time."""
        self._lag += self._lag_rate
        whole = round(self._lag)
        self._lag -= whole
        return whole

    def recall(self) -> bool:
        """Go back to when the filter last fitted well, unless that has just been tried."""
        if not self._best:
            return False
        (self._weights, self._variance), self._best = self._best, None
        self._variance += 0.05 * np.abs(self._weights) ** 2
        return True

    def rest(self) -> None:
        self._sources.fill(0)
        self._recent.clear()
        self.misfits = False

    def shift(self, source: Samples) -> None:
        self._sources[1:] = self._sources[:-1]
        self._sources[0] = rfft(source) * np.exp(-1j * _RADIANS * self._lag)

    def subtract(self, chunk: Samples, source: Samples) -> Samples:
        self.shift(source)
        echo = irfft((self._weights * self._sources).sum(axis=0))[CHUNK:]
        left = (chunk - echo).astype(np.float32)
        self._echo_power += 0.02 * (float(np.mean(echo**2)) - self._echo_power)
        self._source_power += 0.02 * (float(np.mean(source**2)) - self._source_power)
        self._check(np.diff(left), np.diff(echo))  # this weakens the pitch, which voices share
        self._follow(left, np.asarray(np.gradient(echo)))
        self._learn(left)
        return left

    def _check(self, left: Samples, echo: Samples) -> None:
        """What is left resembles the echo when the volume, the room or the delay has changed."""
        self._recent.append((float(left @ echo), float(left @ left), float(echo @ echo)))
        shared, left_power, echo_power = np.sum(self._recent, axis=0)
        alike = shared**2 > _MISFIT**2 * left_power * echo_power
        misfits = bool(alike and left_power > 0.05 * echo_power > _SILENT * CHUNK)
        if misfits and not self.misfits:
            self.doubt(self.gain * min(max(1, left_power / echo_power), 10))
        elif left_power < 0.03 * echo_power and len(self._recent) == self._recent.maxlen:
            self._best = self._weights.copy(), self._variance.copy()
        self.misfits = misfits

    def _follow(self, left: Samples, slope: Samples) -> None:
        """An echo that comes a little late leaves its own slope behind."""
        late = -float(left @ slope) / float(slope @ slope + 2 * left @ left + _SILENT * CHUNK)
        self._lag += 0.5 * late
        self._lag_rate = float(np.clip(self._lag_rate + 0.02 * late, -0.15, 0.15))

    def _learn(self, left: Samples) -> None:
        error = rfft(np.concatenate([np.zeros(CHUNK), left]))
        self._noise += 0.5 * (np.abs(error) ** 2 - self._noise)
        power = np.abs(self._sources) ** 2
        expected = (self._variance * power).sum(axis=0)
        # A strong frequency spills into its neighbours, which must not learn from that.
        expected = np.maximum(expected, np.convolve(expected, np.full(5, 0.2), "same"))
        step = self._variance / (expected + 2 * self._noise + 1e-6)
        change = irfft(step * self._sources.conj() * error)
        self._weights += rfft(change[:, :CHUNK], 2 * CHUNK)
        self._variance *= 1 - 0.25 * step * power
        self._variance += _CHANGE * (np.abs(self._weights) ** 2 - self._variance)


class _Gate:
    def __init__(self) -> None:
        self._remains: deque[float] = deque(maxlen=chunks_in(8))  # as shares of what was played
        self._held: deque[Samples] = deque()
        self._open_for = 0

    def release(self, chunk: Samples) -> list[Samples]:
        chunks = [*self._held, chunk]
        self._held.clear()
        return chunks

    def shut(self) -> list[Samples]:
        self._open_for = 0
        return [np.zeros_like(chunk) for chunk in self.release(np.zeros(CHUNK, np.float32))]

    def judge(self, chunk: Samples, played: float, gain: float | None) -> list[Samples]:
        share = float(np.mean(np.square(chunk))) / played
        self._remains.append(share)
        known = len(self._remains) >= chunks_in(0.8)
        usual = _ABOVE_REMAINS * float(np.median(self._remains)) if known else np.inf
        if gain is not None and known:  # long talk over the speech must not count as remains
            usual = min(max(usual, _BESIDE_ECHO[0] * gain), _BESIDE_ECHO[1] * gain)
        self._open_for = _HOLD_OPEN if share > max(usual, 1e-4) else self._open_for - 1
        if self._open_for > 0:
            return self.release(chunk)
        self._held.append(chunk)
        return [np.zeros_like(self._held.popleft())] if len(self._held) > _LOOK_AHEAD else []
