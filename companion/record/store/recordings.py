"""The sound of dictated stories, kept with --keep-audio: one WAV file for each entry."""

import io
import wave
from collections.abc import Sequence
from pathlib import Path

from companion.files import write_whole
from companion.record.store.records import number_in

_RATE = 16_000
_BREATH = bytes(_RATE // 2)  # a quarter of a second between phrases


class Recordings:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def path(self, mark: str) -> Path:
        return self._folder / f"entry-{number_in(mark)}.wav"

    def keep(self, mark: str, sound: bytes) -> None:
        file = io.BytesIO()
        with wave.open(file, "wb") as wav:
            wav.setparams((1, 2, _RATE, 0, "NONE", ""))
            wav.writeframes(sound)
        write_whole(self.path(mark), file.getvalue())

    def sound(self, mark: str) -> bytes:
        return _sound(self.path(mark))

    def join(self, first: str, rest: Sequence[str]) -> None:
        paths = [path for path in map(self.path, (first, *rest)) if path.exists()]
        if paths:
            self.keep(first, _BREATH.join(map(_sound, paths)))
            self.erase(rest)

    def erase(self, marks: Sequence[str]) -> None:
        for mark in marks:
            self.path(mark).unlink(missing_ok=True)


def _sound(path: Path) -> bytes:
    with wave.open(str(path)) as wav:
        return bytes(wav.readframes(wav.getnframes()))
