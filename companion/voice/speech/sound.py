"""Sound as the speaker takes it, mono at RATE: silence, resampling, trimming and volume."""

import numpy as np
import soxr
from numpy.lib.stride_tricks import sliding_window_view

from companion.voice.audio.samples import Samples

RATE = 22_050
PAUSE = 0.25  # seconds between one sentence or tone and the next
_CEILING = 0.95  # of full scale; resampling for the device overshoots a little
_EASING = RATE // 200  # samples on each side of a peak: together, a period of a low voice


def silence(seconds: float) -> Samples:
    return np.zeros(int(seconds * RATE), np.float32)


def resampled(samples: Samples, rate: int, wanted: int) -> Samples:
    return samples if rate == wanted else np.asarray(soxr.resample(samples, rate, wanted))


def at_volume(samples: Samples, volume: float) -> Samples:
    """The voices already peak near full scale, so the gain eases off around each peak."""
    if volume <= 1 or not len(samples):
        return samples * np.float32(volume)
    allowed = _CEILING / np.maximum(np.abs(samples), _CEILING / volume)
    window = 2 * _EASING + 1
    lowest = sliding_window_view(np.pad(allowed, window - 1, "symmetric"), window).min(axis=1)
    # Every value in a mean has that sample in its window, so the mean is never more than allowed.
    gain = np.convolve(lowest, np.full(window, 1 / window), "valid")
    return np.asarray(samples * gain, np.float32)


def trimmed(samples: Samples) -> Samples:
    """Without the silence that voices put around a sentence, which would delay the next step."""
    audible = np.flatnonzero(np.abs(samples) > 0.003)
    if not len(audible):
        return samples[:0]
    margin = RATE // 100
    return samples[max(0, audible[0] - margin) : audible[-1] + margin]
