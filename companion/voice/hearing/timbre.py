"""Roughly what a voice sounds like: enough to guess that two breaths came from different people."""

import numpy as np

from companion.evidence import Timbre
from companion.voice.audio.samples import RATE, Samples

_FRAME, _STEP, _PADDED = 640, 320, 1024  # samples
_LOUD = 1 / 30  # of the loudest frame's power; a quieter frame is mostly the room
_PERIODS = slice(RATE // 400, RATE // 64)  # of a speaking voice, in samples
_BANDS = 24
_HERTZ = np.fft.rfftfreq(_PADDED, 1 / RATE)
_EDGES = 700 * ((1 + 7600 / 700) ** np.linspace(0.04, 1, _BANDS + 2) - 1)  # on the mel scale
_FILTERS = np.stack([np.interp(_HERTZ, _EDGES[n : n + 3], [0, 1, 0]) for n in range(_BANDS)])
# The first cosine is left out, since it is only loudness.
_COSINES = np.cos(np.pi * np.outer(np.arange(_BANDS) + 0.5, np.arange(1, _BANDS)) / _BANDS)


def timbre_of(samples: Samples) -> Timbre:
    frames = np.lib.stride_tricks.sliding_window_view(np.pad(samples, _FRAME), _FRAME)[::_STEP]
    spectra = np.abs(np.fft.rfft(frames * np.hanning(_FRAME), _PADDED)) + 1e-6
    power = np.square(spectra[:, _HERTZ > 75]).sum(axis=1)
    spectra = spectra[power >= _LOUD * power.max()]
    cepstra = np.log(np.square(spectra) @ _FILTERS.T) @ _COSINES
    # A sound is most like itself one period later. The half that is most so has a clear pitch.
    likeness = np.fft.irfft(spectra * ((_HERTZ > 60) & (_HERTZ < 1200)))
    likeness = likeness[:, _PERIODS] / likeness[:, :1]
    is_clear = likeness.max(axis=1) >= np.median(likeness.max(axis=1))
    period = np.median(_PERIODS.start + likeness[is_clear].argmax(axis=1))
    means, variances = cepstra.mean(axis=0), cepstra.var(axis=0) + 1e-6
    return Timbre(float(np.log2(RATE / period)), (*means.tolist(),), (*variances.tolist(),))
