"""A private virtual microphone and speaker for subprocesses."""

import json
import os
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np

SCRIPT = Path(__file__).with_name("virtual-audio")
VARIABLES = [
    "PULSE_SERVER",
    "PULSE_CLIENTCONFIG",
    "ALSA_CONFIG_PATH",
    "VIRTUAL_MIC",
    "VIRTUAL_SPEAKER",
]
# The devices last as long as this program does, and it ends with its input.
HOLD = f"""
import json, os, sys
print(json.dumps({{name: os.environ[name] for name in {VARIABLES}}}), flush=True)
sys.stdin.read()
"""


class VirtualAudio(dict):
    """The variables that select the devices: `companion(..., **audio)` or `os.environ | audio`."""

    def __init__(self, echo=0):
        leak = ["--echo", str(echo)] if echo else []
        self._holder = subprocess.Popen(
            [SCRIPT, *leak, sys.executable, "-c", HOLD],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        variables = self._holder.stdout.readline()
        assert variables, "the virtual audio devices did not start"
        super().__init__(json.loads(variables))

    def play(self, wav):
        """Say a WAV file into the microphone, and return when it has been said."""
        self._run("paplay", "-d", self["VIRTUAL_MIC"], "--latency-msec=50", wav)

    def pactl(self, *arguments):
        return self._run("pactl", *arguments)

    @contextmanager
    def record(self):
        """Yield a `Recording` of the speaker, which grows until the block ends."""
        options = f"--raw --format=s16le --channels=1 --rate={Recording.RATE} --latency-msec=20"
        command = ["parec", "-d", self["VIRTUAL_SPEAKER"], *options.split()]
        with subprocess.Popen(command, stdout=subprocess.PIPE, env=self._environment()) as parec:
            recording = Recording(parec.stdout)
            try:
                assert recording.started.wait(20), "the speaker could not be recorded"
                yield recording
                time.sleep(0.2)  # the last sound is still on its way
            finally:
                parec.terminate()
                recording.join()

    def close(self):
        if self._holder.returncode is None:
            self._holder.communicate(timeout=20)

    def _run(self, *command):
        return subprocess.check_output(command, env=self._environment(), text=True, timeout=900)

    def _environment(self):
        return os.environ | self


class Recording(threading.Thread):
    RATE = 16_000

    def __init__(self, stream):
        super().__init__(daemon=True)
        self.started = threading.Event()
        self._stream = stream
        self._blocks = []
        self.start()

    def run(self):
        while block := self._stream.read(640):
            self._blocks.append(block)
            self.started.set()

    @property
    def samples(self):
        """Everything so far, as mono float32."""
        return np.frombuffer(b"".join(self._blocks), "<i2").astype(np.float32) / 32768

    @property
    def seconds_of_sound(self):
        samples = self.samples
        frames = samples[: len(samples) // 160 * 160].reshape(-1, 160)
        return float((np.abs(frames).max(axis=1) > 0.01).sum() * 160 / self.RATE)

    def wait_for_quiet(self, seconds=1.0, patience=120):
        """Return once the speaker has been silent for a while, as a polite player waits."""
        blocks = round(seconds * self.RATE / 320)
        enough, deadline = len(self._blocks) + blocks, time.monotonic() + patience
        while time.monotonic() < deadline:
            last = np.frombuffer(b"".join(self._blocks[-blocks:]), "<i2")
            if len(self._blocks) >= enough and np.abs(last).max() < 100:
                return
            time.sleep(0.05)
        raise AssertionError("the speaker never fell silent")
