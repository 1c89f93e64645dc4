"""Sound devices, through PortAudio. Any of them may stall or vanish, so nothing waits for ever."""

import atexit
import ctypes
import platform
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from functools import cache
from typing import Any, Literal, TypeVar

from companion.errors import CompanionError
from companion.voice.audio.samples import Samples

Kind = Literal["microphone", "speaker"]
Result = TypeVar("Result")

STALL_SECONDS = 3.0
_OPEN_SECONDS = 10.0
_CLOSE_SECONDS = 2.0
_BLOCK_SECONDS = 0.02
_RESCAN_SECONDS = 10.0
_DIRECTION = {"microphone": "input", "speaker": "output"}
_TROUBLE = {
    "microphone": "There is no microphone that opens. "
    "Plug one in, make it the default input in your sound settings, and allow its use.",
    "speaker": "No speaker could be opened. "
    "Connect one, or choose one in the system's sound settings.",
}

_lock = threading.RLock()  # PortAudio is not safe to call from two threads
_streams: set["Stream"] = set()
_stuck = threading.Event()  # a call into PortAudio has never returned
_scanned_at = time.monotonic()


def device_names(kind: Kind) -> list[str]:
    with _lock:
        return list(_devices(kind))


class Stream:
    """The device of that name, or else the default. `on_block` is given its samples to read or
    fill, a column for each channel, at `rate`."""

    def __init__(
        self, kind: Kind, wanted: str, buffer: float, on_block: Callable[[Samples], None]
    ) -> None:
        self._on_block = on_block
        self.skipped = False  # whether sound was lost just before the latest block
        with _lock:
            sounddevice, index = _library(), _devices(kind).get(wanted)
            try:
                self._stream = _within(_OPEN_SECONDS, lambda: self._open(kind, index, buffer))
            except (sounddevice.PortAudioError, ValueError, TimeoutError) as error:
                raise CompanionError(_TROUBLE[kind]) from error
            self._last_call = time.monotonic()
            _streams.add(self)

    @property
    def closed(self) -> bool:
        return self not in _streams

    @property
    def stalled(self) -> bool:
        """A device that has stalled or gone just stops calling back."""
        return self.closed or time.monotonic() - self._last_call > STALL_SECONDS

    def close(self) -> None:
        with _lock, suppress(TimeoutError):
            if self in _streams:
                _streams.remove(self)
                _within(_CLOSE_SECONDS, self._stream.close)  # which aborts; stop() would hang

    def _open(self, kind: Kind, index: int | None, buffer: float) -> Any:
        sounddevice = _library()
        device = sounddevice.query_devices(index, _DIRECTION[kind])
        self.name = str(device["name"])
        self.rate = int(device["default_samplerate"])  # some refuse any other
        _use_short_periods(buffer)
        plays = kind == "speaker"
        stream = (sounddevice.OutputStream if plays else sounddevice.InputStream)(
            device=index,
            samplerate=self.rate,
            channels=min(2, device["max_output_channels"]) if plays else 1,
            dtype="float32",
            blocksize=round(self.rate * _BLOCK_SECONDS),
            latency=buffer,
            callback=self._called,
        )
        self.latency = float(stream.latency)
        stream.start()
        return stream

    def _called(self, block: Samples, frames: int, times: object, trouble: object) -> None:
        self.skipped = bool(trouble)
        self._last_call = time.monotonic()
        self._on_block(block)


def open_stream(
    kind: Kind, wanted: str, buffer: float, on_block: Callable[[Samples], None]
) -> Stream:
    """A device that is listed but will not open is as good as gone."""
    if wanted:
        with suppress(CompanionError):
            return Stream(kind, wanted, buffer, on_block)
    return Stream(kind, "", buffer, on_block)


def rescan(at_once: bool = False) -> None:
    """PortAudio learns of a device that was plugged in only by starting again, which closes every
    stream. Their owners find them stalled, and open new ones."""
    global _scanned_at
    with _lock:
        if _stuck.is_set() or not (at_once or time.monotonic() - _scanned_at > _RESCAN_SECONDS):
            return
        for stream in list(_streams):
            stream.close()
        sounddevice = _library()
        for step in (sounddevice._terminate, sounddevice._initialize):
            with suppress(sounddevice.PortAudioError, TimeoutError):
                if not _stuck.is_set():
                    _within(_OPEN_SECONDS, step)
        _scanned_at = time.monotonic()


def missing(kind: Kind, wanted: str) -> str:
    return f'The {kind} "{wanted}" is not there. Using the default one.'


def _devices(kind: Kind) -> dict[str, int]:
    """Windows lists each device in every sound system, under differing names. One is enough."""
    found: dict[str, int] = {}
    with suppress(_library().PortAudioError):
        for device in _library().query_devices():
            is_repeat = sys.platform == "win32" and device["hostapi"] != _library().default.hostapi
            if device[f"max_{_DIRECTION[kind]}_channels"] and not is_repeat:
                found.setdefault(str(device["name"]), int(device["index"]))
    return found


def _within(seconds: float, call: Callable[[], Result]) -> Result:
    outcome: Future[Result] = Future()

    def attempt() -> None:
        try:
            outcome.set_result(call())
        except Exception as error:
            outcome.set_exception(error)

    threading.Thread(target=attempt, daemon=True).start()
    try:
        return outcome.result(seconds)
    except TimeoutError:
        _stuck.set()
        atexit.unregister(_library()._exit_handler)  # it would wait for the stuck call
        raise


@cache
def _library() -> Any:
    _silence_c_errors()
    try:
        import sounddevice
    except Exception as error:  # OSError, or its own PortAudioError, which cannot be imported
        raise CompanionError(
            "Sound needs PortAudio, which is missing or will not start. "
            "Install it (on Debian or Ubuntu: sudo apt-get install libportaudio2)."
        ) from error
    return sounddevice


def _use_short_periods(buffer: float) -> None:
    """ALSA would hand sound over a third of a buffer at a time, and so that much late."""
    with suppress(OSError, AttributeError):  # there is no ALSA
        periods = max(4, round(buffer / _BLOCK_SECONDS))
        ctypes.CDLL(_library()._libname).PaAlsa_SetNumPeriods(periods)


def _silence_c_errors() -> None:
    """PortAudio and ALSA print each mishap over the game. Python's own errors do not pass
    through C's `stderr`, which glibc lets a program reassign."""
    if platform.libc_ver()[0] == "glibc":
        libc = ctypes.CDLL(None)
        libc.fopen.restype = ctypes.c_void_p
        if nowhere := libc.fopen(b"/dev/null", b"we"):
            ctypes.c_void_p.in_dll(libc, "stderr").value = nowhere
