"""Synthetic voices, noise and room echo. Speech is rendered once and kept in the temp folder."""

import hashlib
import io
import json
import os
import subprocess
import tempfile
import wave
import zlib
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import soxr

from companion.voice.samples import RATE, Samples

_CACHE = Path(tempfile.gettempdir()) / "companion-benchmark-speech"
_MARGIN = RATE // 2  # of quiet or noise, before and after the speech
_MURMUR = (
    "The train was late again this morning, so we walked along the canal and talked about work.",
    "If the shop is still open, bring some milk, a loaf of bread and anything that looks fresh.",
    "Nobody knew where the keys had gone until somebody thought of looking under the sofa.",
)


class Voice(NamedTuple):
    name: str  # Piper's, such as en_US-john-medium, or espeak-ng's, such as en-us+m3
    speed: float = 1
    pitch: float = 1

    @property
    def is_piper(self) -> bool:
        return "_" in self.name


_JOHN, _LINDA, _CORI = "en_US-john-medium", "en_US-ljspeech-medium", "en_GB-cori-high"
TUNING_VOICES = (
    *(Voice(_JOHN), Voice(_LINDA), Voice("en-us"), Voice(_JOHN, 0.9, 1.08)),
    *(Voice(_LINDA, 1.1, 0.94), Voice("en-gb+f2"), Voice("en-us+m2", 1.1)),
)
HELD_OUT_VOICES = (
    *(Voice(_CORI), Voice(_JOHN, 1.05, 0.93), Voice("en-us+m3"), Voice(_LINDA, 0.92, 1.06)),
    *(Voice(_CORI, 0.95, 0.9), Voice("en-gb-x-rp+m1"), Voice(_JOHN, 0.85, 1.14)),
    *(Voice(_LINDA, 1.0, 0.88), Voice("en-us+f3", 0.95), Voice(_CORI, 1.1, 1.05)),
    Voice(_JOHN, 0.95, 1.03),
)


def speech(text: str, voice: Voice, models: Path) -> Samples:
    kept = _CACHE / f"{hashlib.sha256(f'{voice}{text}'.encode()).hexdigest()}.npy"
    if not kept.exists():
        samples, rate = _piper(text, voice, models) if voice.is_piper else _espeak(text, voice)
        _CACHE.mkdir(exist_ok=True)
        partial = kept.with_suffix(f".{os.getpid()}.npy")
        np.save(partial, soxr.resample(samples, rate * voice.pitch, RATE) * 0.6)
        partial.replace(kept)
    return np.asarray(np.load(kept), np.float32)


def in_room(samples: Samples, room: str, models: Path) -> Samples:
    """`room` is "quiet", "echo" or a ratio of speech to noise, such as "10 dB"."""
    random = np.random.default_rng(zlib.crc32(samples.tobytes()))
    padded = np.pad(samples, _MARGIN)
    if room == "echo":
        return _echoed(padded, random)
    if room == "quiet":
        return padded
    noise = _noise(len(padded), random, models)
    gain = samples.std() / noise.std() / 10 ** (int(room.split()[0]) / 20)
    return np.asarray(padded + gain * noise, np.float32)


def _noise(length: int, random: np.random.Generator, models: Path) -> Any:
    """White, pink, or the babble of six people."""
    kind, white = random.integers(3), random.normal(size=length)
    if kind == 0:
        return white
    if kind == 1:
        hertz = np.fft.rfftfreq(length, 1 / RATE)
        return np.fft.irfft(np.fft.rfft(white) / np.sqrt(np.maximum(hertz, 50)), length)
    talkers = [speech(line, Voice(name), models) for line in _MURMUR for name in (_JOHN, _LINDA)]
    return sum(np.resize(np.roll(t, random.integers(len(t))), length) / t.std() for t in talkers)


def _echoed(samples: Samples, random: np.random.Generator) -> Samples:
    """A living room: the sound rings for 0.4 s, with half the energy of the direct sound."""
    seconds = np.arange(round(0.4 * RATE)) / RATE
    response = random.normal(size=len(seconds)) * 10 ** (-3 * seconds / 0.4) * (seconds > 0.005)
    response *= np.sqrt(0.5 / np.square(response).sum())
    response[0] = 1
    size = len(samples) + len(response)
    echoed = np.fft.irfft(np.fft.rfft(samples, size) * np.fft.rfft(response, size), size)
    return np.asarray(echoed[: len(samples)] * 0.7, np.float32)


def _espeak(text: str, voice: Voice) -> tuple[Samples, int]:
    speed = str(round(155 * voice.speed))
    wav = subprocess.check_output(["espeak-ng", "-v", voice.name, "-s", speed, "--stdout", text])
    with wave.open(io.BytesIO(wav)) as file:
        samples = np.frombuffer(file.readframes(file.getnframes()), "<i2")
        return np.trim_zeros(samples).astype(np.float32) / 32768, file.getframerate()


def _piper(text: str, voice: Voice, models: Path) -> tuple[Samples, int]:
    engine = _piper_voice(models / "piper" / f"{voice.name}.onnx")
    from piper import SynthesisConfig

    # Without its random variation, a voice says the same thing in every run.
    length = 1.1 * voice.pitch / voice.speed
    steady = SynthesisConfig(noise_scale=0, noise_w_scale=0, length_scale=length)
    sentences = list(engine.synthesize(text, steady))
    return np.concatenate([s.audio_float_array for s in sentences]), sentences[0].sample_rate


@cache
def _piper_voice(path: Path) -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    from onnxruntime import InferenceSession, SessionOptions
    from piper import PiperConfig, PiperVoice

    options = SessionOptions()
    options.intra_op_num_threads = 1  # more threads only wait for each other on a busy machine
    config = PiperConfig.from_dict(json.loads(path.with_suffix(".onnx.json").read_text("utf-8")))
    return PiperVoice(session=InferenceSession(str(path), options), config=config)
