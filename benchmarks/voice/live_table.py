"""A virtual table: the devices, a synthetic player, and a timed ear on each side."""

import os
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import numpy as np

from benchmarks.voice.sounds import Voice, speech
from companion.voice.audio.samples import RATE
from tests.support.devices import VirtualAudio
from tests.support.playing import Playing
from tests.support.speech import recording

_FRAME = RATE // 100
_AUDIBLE = 0.01
_TONES = np.array([262, 349, 523, 784, 880])  # hertz


class Tap(threading.Thread):
    """Notes the times at which a device carries sound other than the companion's tones."""

    def __init__(self, audio: VirtualAudio, device: str) -> None:
        super().__init__(daemon=True)
        options = f"--raw --format=float32le --channels=1 --rate={RATE} --latency-msec=10"
        self._parec = subprocess.Popen(
            ["parec", "-d", device, *options.split()],
            stdout=subprocess.PIPE,
            env=os.environ | audio,
        )
        self.times = [0.0]
        self.start()

    def run(self) -> None:
        assert self._parec.stdout
        window = np.zeros(2 * _FRAME)
        hertz = np.fft.rfftfreq(len(window), 1 / RATE)
        near_tone = np.abs(hertz[:, np.newaxis] - _TONES) <= 150
        while len(frame := self._parec.stdout.read(4 * _FRAME)) == 4 * _FRAME:
            window = np.concatenate([window[_FRAME:], np.frombuffer(frame, "<f4")])
            if np.abs(window[_FRAME:]).max() > _AUDIBLE:
                power = np.abs(np.fft.rfft(window * np.hanning(len(window)))) ** 2
                if (power @ near_tone).max() < 0.98 * power.sum():
                    self.times.append(time.monotonic())

    def first_after(self, moment: float, patience: float) -> float | None:
        deadline = time.monotonic() + patience
        while self.times[-1] <= moment and time.monotonic() < deadline:
            time.sleep(0.02)
        return next((at for at in self.times if at > moment), None)

    def wait_for_quiet(self, seconds: float) -> None:
        start = time.monotonic()
        while time.monotonic() - max(start, self.times[-1]) < seconds:
            time.sleep(0.05)

    def close(self) -> None:
        self._parec.terminate()
        self.join()
        self._parec.communicate()


class Table:
    def __init__(self, models: Path, more: Sequence[str], echo: int, opened: ExitStack) -> None:
        self.folder = Path(opened.enter_context(tempfile.TemporaryDirectory()))
        self.audio = opened.enter_context(closing(VirtualAudio(echo)))
        self.speaker = opened.enter_context(closing(Tap(self.audio, "speaker.monitor")))
        self.room = opened.enter_context(closing(Tap(self.audio, "room.monitor")))
        self.home = self.folder / "home"
        self._models, self._opened = models, opened
        (self.home / "models").mkdir(parents=True)
        for name in ("moonshine", "meanings", *more):
            if (models / name).is_dir():
                (self.home / "models" / name).symlink_to((models / name).resolve())
        places = {"COMPANION_HOME": self.home, "COMPANION_MODELS": self.home / "models"}
        self.environment = self.audio | {name: str(path) for name, path in places.items()}

    def play(self, *arguments: object) -> Playing:
        playing = Playing(*arguments, "--speak", "--seed", 3, fresh=True, **self.environment)
        self._opened.callback(playing.kill)
        return playing

    def prepare(self, text: str, voice: Voice) -> Path:
        return recording(self.folder / "said.wav", [speech(text, voice, self._models)], gap=0.05)


@contextmanager
def table(models: Path, more: Sequence[str] = (), echo: int = 0) -> Iterator[Table]:
    with ExitStack() as opened:
        yield Table(models, more, echo, opened)


def family(pid: int) -> list[int]:
    """A process and its descendants."""
    lists = Path(f"/proc/{pid}/task").glob("*/children")
    children = []
    for path in lists:
        try:
            children += path.read_text().split()
        except OSError:  # the thread has ended
            continue
    return [pid, *(each for child in children for each in family(int(child)))]


def megabytes(pid: int) -> float:
    pages = sum(int(field) for each in family(pid) for field in _fields(each, "statm")[1:2])
    return pages * os.sysconf("SC_PAGE_SIZE") / 1e6


def processor_seconds(pid: int) -> float:
    ticks = sum(int(field) for each in family(pid) for field in _fields(each, "stat")[11:15])
    return ticks / os.sysconf("SC_CLK_TCK")


def _fields(pid: int, name: str) -> list[str]:
    try:
        return Path(f"/proc/{pid}/{name}").read_text().rpartition(")")[2].split()
    except OSError:  # it has ended
        return []
