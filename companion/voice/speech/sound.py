"""Samples: making the tones, and reading and writing the files that voices use."""

import io
import struct
import wave
from collections.abc import Iterable
from typing import IO

import numpy as np
import soxr
from numpy.typing import NDArray

from companion.ports import Tone

RATE = 22_050
PAUSE = 0.25  # seconds between one sentence or tone and the next
Samples = NDArray[np.float32]  # mono, at RATE unless said otherwise

# Pitch and length of each note: one high, two rising, two low and falling.
_NOTES = {
    Tone.LISTENING: ((880, 0.10),),
    Tone.SAVED: ((523, 0.07), (784, 0.12)),
    Tone.UNCLEAR: ((349, 0.11), (262, 0.17)),
}


def tone_samples(tone: Tone) -> Samples:
    notes = []
    for hertz, seconds in _NOTES[tone]:
        time = np.arange(int(RATE * seconds)) / RATE
        notes.append(0.15 * np.hanning(len(time)) * np.sin(2 * np.pi * hertz * time))
    return np.concatenate(notes).astype(np.float32)


def silence(seconds: float, rate: int = RATE) -> Samples:
    return np.zeros(int(seconds * rate), np.float32)


def resampled(samples: Samples, rate: int, wanted: int) -> Samples:
    return samples if rate == wanted else np.asarray(soxr.resample(samples, rate, wanted))


def trimmed(samples: Samples) -> Samples:
    """Without the silence that voices put around a sentence, which would delay the next step."""
    audible = np.flatnonzero(np.abs(samples) > 0.003)
    if not len(audible):
        return samples[:0]
    margin = RATE // 100
    return samples[max(0, audible[0] - margin) : audible[-1] + margin]


def decode(file: bytes) -> Samples:
    """A 16-bit WAV file, or the AIFF that a Mac writes whatever the file is called."""
    if file.startswith(b"FORM"):
        pcm, channels, rate = _aiff(file)
    else:
        with wave.open(io.BytesIO(file)) as wav:
            pcm = np.frombuffer(wav.readframes(wav.getnframes()), np.int16)
            channels, rate = wav.getnchannels(), wav.getframerate()
    return resampled(pcm[::channels].astype(np.float32) / np.float32(32768), rate, RATE)


def _aiff(file: bytes) -> tuple[NDArray[np.int16], int, int]:
    chunks = {}
    at = 12
    while at + 8 <= len(file):
        name, size = struct.unpack_from(">4sI", file, at)
        chunks[name] = file[at + 8 : at + 8 + size]
        at += 8 + size + size % 2
    channels, _, _, exponent, mantissa = struct.unpack_from(">hIhHQ", chunks[b"COMM"])
    rate = round(mantissa * 2.0 ** (exponent - 16383 - 63))  # an 80-bit float
    order = "<i2" if chunks[b"COMM"][18:22] == b"sowt" else ">i2"
    start = 8 + int.from_bytes(chunks[b"SSND"][:4])
    return np.frombuffer(chunks[b"SSND"][start:], order), channels, rate


def write_wav(file: IO[bytes], sentences: Iterable[Samples]) -> None:
    with wave.open(file, "wb") as wav:
        wav.setparams((1, 2, RATE, 0, "NONE", ""))
        for sentence in sentences:
            samples = np.concatenate([silence(PAUSE / 2), sentence, silence(PAUSE / 2)])
            wav.writeframesraw((np.clip(samples, -1, 1) * 32767).astype(np.int16).tobytes())
