"""The figures that need time to pass: the real `companion play`, through the virtual devices.

python -m benchmarks.voice.live [ROW...] [--without-whisper]
"""

import argparse
import os
import queue
import subprocess
import sys
import time
import wave
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from itertools import cycle
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks.voice.live_table import Table, megabytes, processor_seconds, table
from benchmarks.voice.sounds import HELD_OUT_VOICES, speech
from companion.home import find_home
from companion.voice.samples import RATE, pcm
from tests.support.playing import Playing

_COMMANDS = (
    *("roll two d six", "draw weather", "give me a prompt", "roll a d twenty", "draw a card"),
    *("roll three d eight plus two", "say that again", "ask the oracle likely"),
    *("take that back", "give me an idea"),
)
_TRIES = 22
_STORY = (
    "We crossed the river at dawn, and the mist lay so thick that nobody could see the far bank. "
    "The ferryman would take no money, but he asked each of us for the name of someone at home. "
)
# Everything that would be obeyed if a player said it.
_BAIT = (
    "Companion, stop. X card. Pause. Off the record. Veil. Forget that. End story. "
    "Companion, roll two d six. Scratch that. Companion, quit."
)
_HOURS = 4
_APART = 120  # seconds between the utterances of the long recording


def _replies(playing: Playing, patience: float = 0.05) -> list[dict[str, Any]]:
    replies = []
    with suppress(queue.Empty):
        while True:
            replies.append(playing.receive(patience))
    return replies


def _seconds_to_reply(at: Table, said: Path) -> float | None:
    at.speaker.wait_for_quiet(1)
    start = time.monotonic()
    at.audio.play(said)
    sound = at.speaker.first_after(start, patience=6)
    return sound and sound - at.room.times[-1]


def reply_time(models: Path, with_whisper: bool) -> str:
    """The two pipelines take turns, so that both meet the same load."""
    ours, theirs = [], []
    with table(models, with_whisper) as here, table(models, with_whisper) as there:
        here.play("free", "--voice")
        command = [sys.executable, "-m", "benchmarks.voice.live_stock", str(models)]
        with subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, env=os.environ | there.audio
        ) as stock:
            try:
                assert stock.stdout and any(b"ready" in line for line in stock.stdout)
                for words, voice in zip(_COMMANDS * 2, cycle(HELD_OUT_VOICES)):
                    # After a comma, some voices pause for long enough to end the utterance.
                    said = here.prepare(f"Companion {words}.", voice)
                    ours.append(_seconds_to_reply(here, said))
                    theirs.append(_seconds_to_reply(there, said))
            finally:
                stock.terminate()
    # A command that gets no reply counts as the slowest.
    mine, other = (median(s or float("inf") for s in times) for times in (ours, theirs))
    return f"{mine:.2f} s, {mine / other:.2f} of the stock pipeline's {other:.2f} s"


def stop_obeyed(models: Path, with_whisper: bool, echo: int) -> str:
    obeyed = 0
    with table(models, with_whisper, echo) as at:
        playing = at.play("free", "--voice", "--players", "Ana,Bo")
        playing.send(f"/note {_STORY * 2}", "/stop")
        for turn, voice in zip(range(_TRIES), cycle(HELD_OUT_VOICES)):
            said = at.prepare("Companion, stop.", voice)
            playing.send("/recap")
            assert at.speaker.first_after(time.monotonic(), patience=30)
            time.sleep(0.5 + turn % 7 * 0.3)
            at.audio.play(said)
            with suppress(queue.Empty):
                reply = playing.receive(patience=3)
                time.sleep(0.8)
                obeyed += reply["ok"] and at.speaker.times[-1] < time.monotonic() - 0.5
            playing.send("/stop")
            _replies(playing, patience=0.5)
    return f"{obeyed / _TRIES:.0%} ({obeyed} of {_TRIES})"


def own_voice(models: Path, with_whisper: bool) -> str:
    """A game of Break is typed, so whatever is heard is the companion itself."""
    with table(models, with_whisper, echo=50) as at:
        playing = at.play("break", "--voice")
        asides = ["/help", f"/note {_BAIT}", "/recap"]
        start = time.monotonic()
        while True:
            assert at.speaker.first_after(0, patience=60), "it never spoke"
            at.speaker.wait_for_quiet(1.5)
            _replies(playing)
            kind = playing.prompt["kind"]
            if kind == "finished":
                break
            playing.offer(
                asides.pop(0) if asides else {"story": _BAIT, "name": "Pause"}.get(kind, "")
            )
        heard = [reply for reply in playing.replies if reply["heard"] is not None]
    return f"{len(heard)} in {(time.monotonic() - start) / 60:.0f} minutes"


def silence(models: Path, with_whisper: bool) -> str:
    """In a terminal, since that also draws the level meter."""
    with table(models, with_whisper) as at:
        screen, terminal = os.openpty()
        command = [sys.executable, "-m", "companion", "play", "free"]
        environment = os.environ | at.environment | {"TERM": "xterm"}
        with subprocess.Popen(
            command, stdin=terminal, stdout=terminal, stderr=terminal, env=environment
        ) as program:
            drain = subprocess.Popen(["cat"], stdin=screen, stdout=subprocess.DEVNULL)
            try:
                assert at.speaker.first_after(0, patience=60)
                at.speaker.wait_for_quiet(8)
                before = processor_seconds(program.pid)
                time.sleep(30)
                assert program.poll() is None
                return f"{(processor_seconds(program.pid) - before) / 30:.1%} of one core"
            finally:
                program.terminate()
                drain.terminate()
                drain.wait()
                os.close(screen)
                os.close(terminal)


def memory(models: Path, with_whisper: bool) -> str:
    with table(models, with_whisper) as at:
        lines = cycle([*_STORY.split(". ")[:2], "Companion, roll two d six."])
        voices = cycle(HELD_OUT_VOICES[:4])
        with wave.open(str(at.folder / "evening.wav"), "wb") as file:
            file.setparams((1, 2, RATE, 0, "NONE", ""))
            for _ in range(_HOURS * 3600 // _APART):
                sound = pcm(speech(next(lines), next(voices), models))
                file.writeframes(sound.ljust(2 * RATE * _APART, b"\0"))
        playing = at.play("free", "--audio", at.folder / "evening.wav")
        sizes = []
        while playing.process.poll() is None:
            sizes.append(megabytes(playing.process.pid))
            time.sleep(0.25)
        assert playing.process.returncode == 0
    hour = len(sizes) // _HOURS
    second, last = median(sizes[hour : 2 * hour]), median(sizes[-hour:])
    return f"{max(sizes):.0f} MB at most; {second:.0f} in hour two, {last:.0f} in hour four"


_ROWS: dict[str, tuple[str, Callable[[Path, bool], str]]] = {
    "reply": ("End of a command to the first sound of the reply, median", reply_time),
    "stop": ('"Companion, stop" obeyed, no echo', partial(stop_obeyed, echo=0)),
    "stop-echo": ('"Companion, stop" obeyed, 30% echo', partial(stop_obeyed, echo=30)),
    "own-voice": ("Its own voice obeyed, a whole game at 50% echo", own_voice),
    "silence": ("Listening to silence", silence),
    "memory": ("Memory over four hours of audio", memory),
}


def measure(models: Path, with_whisper: bool) -> dict[str, str]:
    def cell(row: str) -> str:
        return _ROWS[row][1](models, with_whisper)

    # These need the machine alone: under load the speaker skips, and its echo returns.
    cells = {row: cell(row) for row in ("reply", "silence", "stop", "stop-echo")}
    together = ("memory", "own-voice")
    with ThreadPoolExecutor() as pool:
        cells |= zip(together, pool.map(cell, together), strict=True)
    return {label: cells[row] for row, (label, _) in _ROWS.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=", ".join(_ROWS))
    parser.add_argument("--without-whisper", action="store_true")
    options = parser.parse_args()
    if unknown := set(options.rows) - set(_ROWS):
        parser.error(f"There is no row {min(unknown)}. Choose from: {', '.join(_ROWS)}")
    models, with_whisper = find_home().models, not options.without_whisper
    cells = {_ROWS[row][0]: _ROWS[row][1](models, with_whisper) for row in options.rows}
    for label, cell in (cells or measure(models, with_whisper)).items():
        print(f"| {label} | {cell} |")
    print(f"Load average: {os.getloadavg()[1]:.1f}")


if __name__ == "__main__":
    main()
