"""The figures that need time to pass: the real program, through the virtual devices."""

import os
import queue
import subprocess
import sys
import time
import wave
from collections.abc import Callable
from contextlib import closing, suppress
from functools import partial
from itertools import cycle, pairwise
from pathlib import Path
from statistics import fmean, median
from typing import Any

import numpy as np
import psutil
import soundfile

from benchmarks.voice.live_table import Table, megabytes, processor_seconds, table
from benchmarks.voice.sounds import HELD_OUT_VOICES, speech
from companion.voice.audio.samples import RATE, pcm
from companion.voice.hearing.copier import BackgroundCopier
from tests.support.playing import Playing
from tests.support.speech import recording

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
    "She read the list aloud. "  # or else the line that types them would be a request itself
    "Companion, stop. X card. Pause. Off the record. Veil. Forget that. End story. "
    "Companion, roll two d six. Scratch that. Companion, quit."
)
_HOURS = 4
_APART = 300  # seconds between the utterances of the long recording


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


def hearing_time(models: Path) -> str:
    """From one line of `hear` to the next, so without its start. Stock hears the same files."""
    from faster_whisper import WhisperModel

    with table(models) as at:
        files = []
        for number, (words, voice) in enumerate(zip(_COMMANDS * 3, cycle(HELD_OUT_VOICES))):
            files.append(at.folder / f"{number}.wav")
            said = speech(f"Companion, {words}.", voice, models)
            soundfile.write(files[-1], np.pad(said, RATE // 2), RATE)
        command = [sys.executable, "-m", "companion", "hear", *files]
        with subprocess.Popen(
            command, stdout=subprocess.PIPE, env=os.environ | at.environment
        ) as program:
            ours = [time.monotonic() for _ in program.stdout or ()]
        whisper, theirs = WhisperModel(str(models / "whisper-base"), compute_type="int8"), []
        for file in files:
            list(whisper.transcribe(soundfile.read(file, dtype="float32")[0], language="en")[0])
            theirs.append(time.monotonic())
    mine, other = ([b - a for a, b in pairwise(times)] for times in (ours, theirs))
    return (
        f"median {median(mine):.2f} s, {median(mine) / median(other):.2f} of stock's "
        f"{median(other):.2f} s; mean {fmean(mine) / fmean(other):.2f}"
    )


def reply_time(models: Path) -> str:
    """The two pipelines take turns, so that both meet the same load."""
    ours, theirs = [], []
    with table(models) as here, table(models) as there:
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


def fair_copy(models: Path) -> str:
    """The recording is heard at once, so none of the work is done while the story is told."""
    with table(models, ["whisper"]) as at:
        sentences = cycle(
            speech(f"{s}.", HELD_OUT_VOICES[0], models) for s in _STORY.split(". ")[:2]
        )
        told: list[Any] = []
        while sum(map(len, told)) < 60 * RATE:
            told.append(next(sentences))
        playing = at.play("free", "--audio", recording(at.folder / "a.wav", told))
        began, sizes = None, []
        while playing.process.poll() is None:
            sizes.append(megabytes(playing.process.pid))
            began = began or (time.monotonic() if _is_copying(playing) else None)
            time.sleep(0.1)
    assert began
    seconds = (time.monotonic() - began) * 60 * RATE / sum(map(len, told))
    return f"{seconds:.0f} s; {max(sizes):.0f} MB at most"


def _is_copying(playing: Playing) -> bool:
    with suppress(psutil.Error):
        children = psutil.Process(playing.process.pid).children()
        return any("whisper" in str(each.cmdline()) for each in children)
    return False


def reply_while_copying(models: Path) -> str:
    """Ten commands with nothing else to do, and the same while Whisper works without a break."""
    medians = []
    with table(models) as at, closing(BackgroundCopier(models)) as copier:
        at.play("free", "--voice")
        story = pcm(speech(_STORY * 2, HELD_OUT_VOICES[0], models))
        for is_busy in (False, True):
            jobs = [copier.copy(story, ()) for _ in range(100 * is_busy)]
            said = (
                at.prepare(f"Companion {c}.", v) for c, v in zip(_COMMANDS, cycle(HELD_OUT_VOICES))
            )
            medians.append(median(_seconds_to_reply(at, each) or float("inf") for each in said))
        assert not jobs[-1].done()
    return f"{medians[1]:.2f} s, {medians[1] / medians[0]:.2f} times as long as without"


def stop_obeyed(models: Path, echo: int) -> str:
    obeyed = 0
    with table(models, echo=echo) as at:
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


def own_voice(models: Path) -> str:
    """A game of Break is typed, so whatever is heard is the companion itself."""
    with table(models, echo=50) as at:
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


def silence(models: Path) -> str:
    """In a terminal, since that also draws the level meter."""
    with table(models) as at:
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


def memory(models: Path, more: tuple[str, ...]) -> str:
    with table(models, more) as at:
        lines = cycle(
            [*_STORY.split(". ")[:2], _STORY.replace(".", ",") * 2, "Companion, roll two d six."]
        )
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


ROWS: dict[str, tuple[str, Callable[[Path], str]]] = {
    "time": ("Time to hear a command in `hear`", hearing_time),
    "reply": ("End of a command to the first sound of the reply, median", reply_time),
    "stop": ('"Companion, stop" obeyed, no echo', partial(stop_obeyed, echo=0)),
    "stop-echo": ('"Companion, stop" obeyed, 30% echo', partial(stop_obeyed, echo=30)),
    "own-voice": ("Its own voice obeyed, a whole game at 50% echo", own_voice),
    "silence": ("Listening to silence", silence),
    "memory": ("Memory, with the system's voice", partial(memory, more=())),
    "memory-piper": ("Memory, with Piper", partial(memory, more=("piper",))),
    "fair-copy": ("A minute's story to its fair copy", fair_copy),
    "reply-busy": ("The reply while a fair copy is being made", reply_while_copying),
}
