"""The default microphone, through PortAudio."""

import queue
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from companion.errors import CompanionError
from companion.voice.samples import CHUNK_SECONDS, Samples, chunked

_STALLED = 3  # seconds without sound; a stalled device just stops calling back
_BUFFER = 0.5  # seconds that the device can hold while a recogniser has the interpreter lock
_REMEDY = "Plug one in, make it the default input in your sound settings, and allow its use."


def microphone_name() -> str:
    return str(_device()["name"])


class Microphone:
    def __init__(self) -> None:
        sounddevice = _library()
        self._rate = int(_device()["default_samplerate"])  # some devices refuse any other
        self._waiting: queue.SimpleQueue[Samples] = queue.SimpleQueue()
        try:
            self._stream = sounddevice.InputStream(
                samplerate=self._rate,
                blocksize=round(self._rate * CHUNK_SECONDS),
                channels=1,
                dtype="float32",
                latency=_BUFFER,
                callback=lambda block, *_: self._waiting.put(block[:, 0].copy()),
            )
            self._stream.start()
        except sounddevice.PortAudioError as error:
            raise CompanionError(f"The microphone will not open. {_REMEDY}") from error

    def chunks(self) -> Iterator[Samples]:
        """These end when the device stalls or is closed."""
        return chunked(self._blocks(), self._rate)

    def close(self) -> None:
        self._stream.abort()  # stop() hangs on a stalled device
        self._stream.close()

    def _blocks(self) -> Iterator[Samples]:
        with suppress(queue.Empty):
            while True:
                yield self._waiting.get(timeout=_STALLED)


def _device() -> Any:
    sounddevice = _library()
    try:
        return sounddevice.query_devices(kind="input")
    except (sounddevice.PortAudioError, ValueError) as error:
        raise CompanionError(f"There is no microphone. {_REMEDY}") from error


def _library() -> Any:
    try:
        import sounddevice
    except Exception as error:  # OSError, or its own PortAudioError, which cannot be imported
        raise CompanionError(
            "The microphone needs PortAudio, which is missing or will not start. "
            "On Debian or Ubuntu, run: sudo apt install libportaudio2"
        ) from error
    return sounddevice
