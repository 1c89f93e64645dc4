"""Play samples on the default output device, which may stall or vanish at any time."""

import atexit
import ctypes
import sys
import threading
import time
from collections import deque
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from companion.errors import CompanionError
from companion.voice.speech.sound import PAUSE, RATE, Samples, resampled, silence

STALL_SECONDS = 3.0
_OPEN_SECONDS = 10.0
_CLOSE_SECONDS = 2.0
_NO_SPEAKER = "Connect one, or choose one in the system's sound settings."


@dataclass
class _Clip:
    samples: Samples  # what is left of it, at the device's rate
    is_speech: bool


class Player:
    """The stream stays open and plays silence, so that a sound starts without delay."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._clips: deque[_Clip] = deque()
        self._speech_ends = self._sound_ends = 0.0
        self._latency = 0.0
        self.spoke_at = 0.0  # when the device last took the end of a sentence
        opened: Future[Any] = Future()
        threading.Thread(target=self._open, args=(opened,), daemon=True).start()
        try:
            self._stream = opened.result(_OPEN_SECONDS)
        except TimeoutError:
            _skip_portaudio_shutdown()
            raise CompanionError(f"The speaker does not answer. {_NO_SPEAKER}") from None
        self._last_call = time.monotonic()

    @property
    def speaking(self) -> bool:
        with self._lock:
            return any(c.is_speech for c in self._clips) or time.monotonic() < self._speech_ends

    @property
    def sounding(self) -> bool:
        with self._lock:
            return bool(self._clips) or time.monotonic() < self._sound_ends

    @property
    def seconds_queued(self) -> float:
        with self._lock:
            return sum(len(clip.samples) for clip in self._clips) / self._rate

    @property
    def stalled(self) -> bool:
        """A device that has stalled or gone just stops asking for samples."""
        return time.monotonic() - self._last_call > STALL_SECONDS

    def play(self, samples: Samples, is_speech: bool) -> None:
        samples = resampled(samples, RATE, self._rate)
        if self.speaking:
            samples = np.concatenate(
                [silence(PAUSE if is_speech else PAUSE / 3, self._rate), samples]
            )
        with self._lock:
            self._clips.append(_Clip(samples, is_speech))

    def clear(self) -> None:
        with self._lock:
            self._clips.clear()
            self._speech_ends = self._sound_ends = 0.0

    def close(self) -> None:
        self.clear()
        closing = threading.Thread(target=self._stream.close, daemon=True)  # aborts the stream
        closing.start()
        closing.join(_CLOSE_SECONDS)
        if closing.is_alive():
            _skip_portaudio_shutdown()

    def _open(self, opened: Future[Any]) -> None:
        try:
            import sounddevice
        except Exception:  # OSError, or its own PortAudioError, which cannot be imported
            opened.set_exception(
                CompanionError(
                    "Nothing can be played: PortAudio is missing or will not start. "
                    "Install it (on Debian or Ubuntu: sudo apt-get install libportaudio2)."
                )
            )
            return
        _quieten_alsa()
        try:
            device = sounddevice.query_devices(kind="output")
            self.name = str(device["name"])
            self._rate = int(device["default_samplerate"])  # some refuse any other
            stream = sounddevice.OutputStream(
                samplerate=self._rate,
                channels=min(2, device["max_output_channels"]),
                dtype="float32",
                blocksize=self._rate // 50,
                latency=0.08,  # less breaks up while the recognisers are busy
                callback=self._fill,
            )
            self._latency = float(stream.latency)
            stream.start()
        except (sounddevice.PortAudioError, ValueError):
            opened.set_exception(CompanionError(f"No speaker could be opened. {_NO_SPEAKER}"))
        else:
            opened.set_result(stream)

    def _fill(self, out: Samples, frames: int, *_: object) -> None:
        self._last_call = time.monotonic()
        out.fill(0)
        filled = 0
        with self._lock:
            while self._clips and filled < frames:
                clip = self._clips[0]
                block, clip.samples = np.split(clip.samples, [frames - filled])
                out[filled : filled + len(block)] = block[:, np.newaxis]
                filled += len(block)
                self._sound_ends = self._last_call + self._latency + filled / self._rate
                if clip.is_speech:
                    self._speech_ends = self._sound_ends
                if not len(clip.samples):
                    self._clips.popleft()
                    if clip.is_speech:
                        self.spoke_at = self._last_call


def _skip_portaudio_shutdown() -> None:
    """PortAudio's shutdown would wait for ever on a stream that is stuck."""
    if sounddevice := sys.modules.get("sounddevice"):
        atexit.unregister(sounddevice._exit_handler)


def _quieten_alsa() -> None:
    """ALSA prints each underrun over the game. Give it a harmless C function to call instead."""
    if sys.platform == "linux":
        with suppress(OSError):
            ctypes.CDLL("libasound.so.2").snd_lib_error_set_handler(ctypes.CDLL(None).getpid)
