"""Synthetic voices, and noise. Speech is rendered once and kept in the temp folder."""

import hashlib
import io
import json
import os
import shutil
import subprocess
import tempfile
import wave
import zlib
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import soxr

from companion.voice.audio.recording import Recording
from companion.voice.audio.samples import CHUNK, RATE, Samples
from companion.voice.models.catalogue import installed
from companion.voice.models.download import download
from companion.voice.models.installer import open_installer
from companion.voice.models.sources import PIPER_VOICES, pins
from companion.voice.models.whisper_checkpoint import convert
from tests.support.voices import PLAYERS, download_voices

_CACHE = Path(tempfile.gettempdir()) / "companion-benchmark-speech"
_MARGIN = RATE // 2  # of quiet or noise, before and after the speech
_MORE_VOICES = pins(
    PIPER_VOICES,
    """en_US/bryce/medium/en_US-bryce-medium.onnx 63_531_379
        dc9caa6c313199ffb5ac698b6e542fa6cba388aeaf2731e25262e33b9810aef1
    en_US/bryce/medium/en_US-bryce-medium.onnx.json 4_966
        7ceb1bc4af6d4e41b6d1edbb86c67e91e01eaa71f66db4cd0ae92ac704d415be
    en_US/kristin/medium/en_US-kristin-medium.onnx 63_531_379
        5849957f929cbf720c258f8458692d6103fff2f0e3d3b19c8259474bb06a18d4
    en_US/kristin/medium/en_US-kristin-medium.onnx.json 4_968
        5681426d4aead22195de70531eeeeddb46493cfaffc5764b2ea3db73428b651c
    en_US/norman/medium/en_US-norman-medium.onnx 63_531_379
        b9739443232a80a59c7d18810dd856899bf16a7964725f5ab81ea49b1351cb71
    en_US/norman/medium/en_US-norman-medium.onnx.json 4_968
        6c2db7f558a4a8deb9fe822583c1c5105f6c4e834dd0f9de8ad17a888ee9fe1d""",
)


class Voice(NamedTuple):
    name: str  # Piper's, such as en_US-john-medium, or espeak-ng's, such as en-us+m3
    speed: float = 1
    pitch: float = 1

    @property
    def is_piper(self) -> bool:
        return "_" in self.name


_JOHN, _LINDA, _CORI = "en_US-john-medium", "en_US-ljspeech-medium", "en_GB-cori-high"
_BRYCE, _KRISTIN, _NORMAN = (f"en_US-{name}-medium" for name in ("bryce", "kristin", "norman"))
TUNING_VOICES = (
    *(Voice(_JOHN), Voice(_LINDA), Voice("en-us"), Voice(_BRYCE, 1.2)),
    *(Voice(_JOHN, 0.9, 1.08), Voice(_LINDA, 1.1, 0.94), Voice(_BRYCE, 1.3, 1.06)),
)
HELD_OUT_VOICES = (
    *(Voice(_KRISTIN), Voice(_NORMAN), Voice(_CORI), Voice("en-us+m3")),
    *(Voice(_KRISTIN, 1.1, 0.94), Voice(_NORMAN, 0.95, 1.06), Voice(_CORI, 1.1, 0.9)),
)


_WHISPER_BASE = pins(
    "openai/whisper-base/resolve/e37978b90ca9030d5170a5c07aadb050351a65bb",
    """config.json 1_983 a153c53883a6799b6f056b4a8d1a515c9926d03994682ba88a7616618d7da0c1
    generation_config.json 3_807
        444b3f636d2fff89dd9ecf549e2a085b61f7ff0fa0246d4628bac6a3b8cc9ba4
    tokenizer.json 2_480_466 27fc476bfe7f17299480be2273fc0608e4d5a99aba2ab5dec5374b4482d1a566
    model.safetensors 290_403_936
        07cadb9f25677c8d50df603e66a98fbd842cce45047139baeb16e6219a1e807b""",
)


def install_stock_whisper(models: Path) -> None:
    """Whisper base, which the companion itself does not install."""
    if not (models / "whisper-base").is_dir():
        files = [download(file, models / ".downloads" / "whisper-base") for file in _WHISPER_BASE]
        convert(files[0].parent, models / "whisper-base")
        shutil.rmtree(files[0].parent)


def install(models: Path, *names: str) -> None:
    with open_installer(models) as installer:
        for name in names:
            if not installed(models, name):
                installer.download(name)


def install_voices(models: Path) -> None:
    install(models, "piper")
    download_voices(models / "piper", (*PLAYERS, *_MORE_VOICES))


def read_sound(file: Path) -> Samples:
    return np.concatenate(list(Recording(file).chunks()))


def speech(text: str, voice: Voice, models: Path) -> Samples:
    kept = _CACHE / f"{hashlib.sha256(f'{voice}{text}'.encode()).hexdigest()}.npy"
    if not kept.exists():
        samples, rate = _piper(text, voice, models) if voice.is_piper else _espeak(text, voice)
        _CACHE.mkdir(exist_ok=True)
        partial = kept.with_suffix(f".{os.getpid()}.npy")
        np.save(partial, soxr.resample(samples, rate * voice.pitch, RATE) * 0.6)
        partial.replace(kept)
    return np.asarray(np.load(kept), np.float32)


def in_room(samples: Samples, noise: Samples | None, room: Samples | None = None) -> Samples:
    """With a margin on each side, and any noise 10 dB below the speech. From across a `room`, which
    is an impulse response, the noise is 20 dB below.

    The speech's level is that of its 32 ms frames that are within 20 dB of the loudest.
    """
    padded = np.pad(samples, _MARGIN)
    if noise is None:
        return padded
    if room is not None:
        size = len(padded) + len(room)
        echoing = np.fft.irfft(np.fft.rfft(padded, size) * np.fft.rfft(room, size))[: len(padded)]
        padded = echoing * np.abs(padded).max() / np.abs(echoing).max() / 2
    start = zlib.crc32(samples.tobytes()) % len(noise)
    stretch = np.resize(np.roll(noise, -start), len(padded))
    heard = samples if room is None else padded
    power = np.square(heard[: len(heard) // CHUNK * CHUNK]).reshape(-1, CHUNK).mean(axis=1)
    level = power[power > power.max() / 100].mean()
    return np.asarray(
        padded
        + np.sqrt(level / (10 if room is None else 100) / np.square(stretch).mean()) * stretch,
        np.float32,
    )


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
