"""A microphone, as a source of sound."""

import queue
from collections.abc import Iterator

from companion.voice.portaudio import open_stream
from companion.voice.samples import Samples, chunked

_BUFFER = 0.5  # seconds that the device can hold while a recogniser has the interpreter lock


class Microphone:
    def __init__(self, device: str = "") -> None:
        self._waiting: queue.SimpleQueue[Samples] = queue.SimpleQueue()
        self.stream = open_stream(
            "microphone", device, _BUFFER, lambda block: self._waiting.put(block[:, 0].copy())
        )

    def chunks(self) -> Iterator[Samples]:
        """These end when the device stalls or is closed."""
        return chunked(self._blocks(), self.stream.rate)

    def close(self) -> None:
        self.stream.close()

    def _blocks(self) -> Iterator[Samples]:
        while not (self.stream.stalled and self._waiting.empty()):
            try:
                yield self._waiting.get(timeout=0.1)
            except queue.Empty:
                continue
