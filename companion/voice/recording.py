"""A WAV file as a source of sound. It is read piece by piece, so it may be of any length.

The standard `wave` module refuses floating-point and most 24-bit files.
"""

import struct
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO, NamedTuple

import numpy as np

from companion.errors import BadInput
from companion.voice.samples import Samples, chunked

_INTEGER, _FLOAT, _EXTENSIBLE = 1, 3, 0xFFFE
_WIDTHS = {_INTEGER: (1, 2, 3, 4), _FLOAT: (4, 8)}
_BLOCK_BYTES = 1 << 16


class _Layout(NamedTuple):
    encoding: int
    channels: int
    rate: int
    width: int  # bytes in one sample
    start: int
    size: int


class Recording:
    def __init__(self, path: Path) -> None:
        self._path = path
        try:
            with path.open("rb") as file:
                self._layout = _layout(file)
        except OSError as error:
            raise BadInput(f"Cannot read {path}: {error.strerror}. Name a WAV file.") from error
        except (ValueError, struct.error) as error:
            raise BadInput(
                f"{path} is not an uncompressed WAV recording. Save it as one and try again."
            ) from error

    def chunks(self) -> Iterator[Samples]:
        return chunked(self._blocks(), self._layout.rate)

    def _blocks(self) -> Iterator[Samples]:
        layout = self._layout
        frame, left = layout.channels * layout.width, layout.size
        with self._path.open("rb") as file:
            file.seek(layout.start)
            while data := file.read(min(left, (_BLOCK_BYTES // frame + 1) * frame)):
                left -= len(data)
                values = _decoded(data[: len(data) - len(data) % frame], layout)
                yield values.reshape(-1, layout.channels).mean(axis=1)


def _layout(file: BinaryIO) -> _Layout:
    if struct.unpack("<4s4x4s", file.read(12)) != (b"RIFF", b"WAVE"):
        raise ValueError("not RIFF")
    description = b""
    while True:
        name, size = struct.unpack("<4sI", file.read(8))
        start = file.tell()
        if name == b"data":
            break
        if name == b"fmt ":
            description = file.read(min(size, 40))
        file.seek(start + size + size % 2)
    encoding, channels, rate, bits = struct.unpack_from("<HHI6xH", description)
    if encoding == _EXTENSIBLE:
        (encoding,) = struct.unpack_from("<H", description, 24)
    width = (bits + 7) // 8
    if width not in _WIDTHS.get(encoding, ()) or not channels or not 1000 <= rate <= 1_000_000:
        raise ValueError("not plain samples")
    # A recorder that was cut off leaves the size at zero.
    return _Layout(encoding, channels, rate, width, start, size or 1 << 62)


def _decoded(data: bytes, layout: _Layout) -> Samples:
    if layout.encoding == _FLOAT:
        values = np.nan_to_num(np.frombuffer(data, f"<f{layout.width}"))
        return np.asarray(values.clip(-1, 1), np.float32)
    if layout.width == 1:
        return (np.frombuffer(data, np.uint8) / 128 - 1).astype(np.float32)
    widened = np.zeros((len(data) // layout.width, 4), np.uint8)
    widened[:, -layout.width :] = np.frombuffer(data, np.uint8).reshape(-1, layout.width)
    return np.asarray(widened.view("<i4")[:, 0] / 2**31, np.float32)
