"""The rows that are heard from recordings, on held-out lines and voices."""

import re
import tempfile
from collections.abc import Callable, Sequence
from functools import cache
from itertools import cycle
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.voice import lines
from benchmarks.voice.peers import Meanings, peer
from benchmarks.voice.sounds import HELD_OUT_VOICES, in_room, speech
from companion.cli.hear import TakenAs, listening_for
from companion.home import Home
from companion.phrases import Answer, Command, dice_from_speech
from companion.phrases.words import spoken
from companion.ports import Dictated, Listening
from companion.voice.recording import Recording
from companion.voice.samples import Samples

COUNT = 300
ROOMS = ("quiet", "20 dB", "10 dB", "echo")


class Case(NamedTuple):
    samples: Samples
    wanted: str | None


class Trial(NamedTuple):
    """Some rows: what is played for them, and how the outcome is told."""

    cases: Callable[[Path], list[Case]]
    listening: Listening
    score: Callable[[Sequence[Case], Sequence[Meanings]], dict[str, str]]
    others_hear_one_in: int = 1  # to save time, in every column but the first


def trials(recordings: Path | None) -> dict[str, Trial]:
    found = {room: _commands(room) for room in ROOMS}
    found["talk"] = Trial(_talk, _listening(TakenAs.COMMAND), _talk_score)
    if recordings:
        found["digits"] = Trial(
            lambda _: _digits(recordings),
            _listening(TakenAs.NUMBER),
            _right_and_wrong("Real digits"),
        )
    story = Listening(0, _listening(TakenAs.STORY).vocabulary, "story", names=lines.story_names())
    return {**found, "stories": Trial(_stories, story, _story_score)}


def hear(column: str, models: Path, listening: Listening, samples: Samples) -> Meanings:
    return peer(column, models)(samples, listening)


@cache
def _listening(taken_as: TakenAs) -> Listening:
    with tempfile.TemporaryDirectory() as empty:  # the user's own tables would change the lines
        return listening_for(taken_as, Home(Path(empty), Path(empty)))


def _voiced(said: Sequence[lines.Line], rooms: Sequence[str], models: Path) -> list[Case]:
    return [
        Case(in_room(speech(line.text, voice, models), room, models), line.meaning)
        for line, voice, room in zip(said, cycle(HELD_OUT_VOICES), cycle(rooms))
    ]


def _commands(room: str) -> Trial:
    listening = _listening(TakenAs.COMMAND)
    said = lines.commands(listening.vocabulary, COUNT, held_out=True)
    score = _right_and_wrong(f"Commands, {room}")
    one_in = 1 if room == "quiet" else 3
    return Trial(lambda models: _voiced(said, [room], models), listening, score, one_in)


def _talk(models: Path) -> list[Case]:
    said = lines.table_talk(_listening(TakenAs.COMMAND).vocabulary, COUNT, held_out=True)
    return _voiced(said, ROOMS, models)


def _stories(models: Path) -> list[Case]:
    said = [lines.Line(text, text) for text in lines.stories(held_out=True)]
    return _voiced(said, ["quiet", "20 dB"], models)


def digit_files(folder: Path) -> list[Path]:
    """The first speaker by name was used in tuning, and is left out."""
    files = sorted(folder.rglob("[0-9]_*_*.wav"))
    tuned = min((file.name.split("_")[1] for file in files), default="")
    return [file for file in files if file.name.split("_")[1] != tuned]


def _digits(folder: Path) -> list[Case]:
    return [
        Case(np.pad(np.concatenate(list(Recording(f).chunks())), 8000), str(int(f.name[0]) or 10))
        for f in digit_files(folder)
    ]


def _action(meaning: Command | Answer | Dictated | str | None) -> str:
    """In one spelling, so that "roll D20" is "roll 1d20"."""
    text = meaning.text if isinstance(meaning, Answer | Dictated) else str(meaning)
    dice = text.startswith("roll ") and dice_from_speech(text.removeprefix("roll "))
    return dice or " ".join(spoken(re.sub(r"(?<=\d)-", " minus ", text)))


def _right_and_wrong(row: str) -> Callable[[Sequence[Case], Sequence[Meanings]], dict[str, str]]:
    def score(cases: Sequence[Case], heard: Sequence[Meanings]) -> dict[str, str]:
        outcomes = [
            [_action(meaning) == _action(case.wanted) for meaning in meanings]
            for case, meanings in zip(cases, heard, strict=True)
        ]
        right, wrong = outcomes.count([True]), sum(not all(each) for each in outcomes)
        shares = f"{right / len(cases):.1%} / {wrong / len(cases):.1%}"
        return {f"{row}: right / wrong": f"{shares} of {len(cases)}"}

    return score


def _talk_score(cases: Sequence[Case], heard: Sequence[Meanings]) -> dict[str, str]:
    return {"Actions or stored words from table talk": f"{sum(map(bool, heard))} of {len(cases)}"}


def _story_score(cases: Sequence[Case], heard: Sequence[Meanings]) -> dict[str, str]:
    names = {name.lower() for name in lines.story_names()}
    errors = total = missed = named = 0
    for case, meanings in zip(cases, heard, strict=True):
        told = spoken(case.wanted or "")
        written = spoken(" ".join(m.text for m in meanings if isinstance(m, Dictated)))
        errors, total = errors + _edits(told, written), total + len(told)
        named += len(names.intersection(told))
        missed += len(names.intersection(told).difference(written))
    return {
        "Word errors in stories": f"{errors / total:.1%} of {total}",
        "Campaign names missed": f"{missed} of {named}",
    }


def _edits(first: Sequence[str], second: Sequence[str]) -> int:
    row = list(range(len(second) + 1))
    for index, one in enumerate(first, 1):
        above, row = row, [index]
        for place, other in enumerate(second):
            row.append(min(above[place] + (one != other), above[place + 1] + 1, row[place] + 1))
    return row[-1]
