"""A sound file as a source of sound. It is read piece by piece, so it may be of any length."""

import shlex
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

import numpy as np
from soundfile import LibsndfileError, SoundFile

from companion.errors import BadInput
from companion.voice.audio.samples import Samples, chunked

_FORMATS = "WAV, FLAC, Ogg or MP3"
_BLOCK_FRAMES = 4096
_RATES = range(1000, 1_000_001)  # any other is a damaged header, and could take hours to resample


class _Stream(SoundFile):  # type: ignore[misc]
    def seekable(self) -> bool:
        """Otherwise soundfile seeks after every read, which garbles an MP3 at each block's edge."""
        return False


class Recording:
    def __init__(self, path: Path) -> None:
        self._path = path
        next(self.chunks(), None)  # refuses a bad file at once

    def chunks(self) -> Iterator[Samples]:
        path = self._path
        try:
            with ExitStack() as opened:
                sound = _open(path, opened)
                yield from chunked(_blocks(sound), sound.samplerate)
        except OSError as error:
            raise BadInput(
                f"Cannot read {path}: {error.strerror}. Name a {_FORMATS} file."
            ) from error
        except (LibsndfileError, TypeError, ValueError) as error:  # TypeError is for NAME.raw
            raise BadInput(
                f"{path} is damaged, or is not a {_FORMATS} recording. "
                f"To convert it, run: ffmpeg -i {shlex.quote(str(path))} converted.wav"
            ) from error


def _open(path: Path, opened: ExitStack) -> SoundFile:
    file = opened.enter_context(path.open("rb"))
    if not path.is_file() or not file.peek(1):
        raise BadInput(f"{path} is empty, or is not a file. Name a {_FORMATS} recording.")
    sound = opened.enter_context(_Stream(file))
    if sound.samplerate not in _RATES:
        raise ValueError("not a sample rate")
    if sound.frames or sound.format not in ("WAV", "WAVEX"):
        return sound
    # A recorder that was cut off leaves the size at zero. The samples still follow the header.
    rest = opened.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
    shutil.copyfileobj(file, rest)
    rest.seek(0)
    raw = _Stream(rest, "r", sound.samplerate, sound.channels, sound.subtype, "LITTLE", "RAW")
    return opened.enter_context(raw)


def _blocks(sound: SoundFile) -> Iterator[Samples]:
    while len(block := sound.read(_BLOCK_FRAMES, "float32", always_2d=True)):
        channels = np.nan_to_num(block).clip(-1, 1)
        mixed, powers = channels.mean(axis=1), np.square(channels).sum(axis=0)
        # Channels in opposite phase cancel. Ones that are merely silent leave twice this much.
        is_cancelled = mixed @ mixed < powers.max() / len(powers) ** 2 / 2
        yield channels[:, powers.argmax()] if is_cancelled else mixed
