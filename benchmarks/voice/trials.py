"""What is played for each row, and what would be right. Nothing is in both parts: real people are
split by speaker or by take, and synthetic speech by voice and by line."""

import json
import re
import tempfile
import zlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import cycle
from pathlib import Path
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein

from benchmarks.voice import lines
from benchmarks.voice.sounds import HELD_OUT_VOICES, TUNING_VOICES, in_room, speech
from companion.cli.hear import TakenAs, listening_for
from companion.home import Home
from companion.phrases import Answers, Vocabulary, dice_from_speech
from companion.phrases.numbers import spelled
from companion.phrases.words import spoken
from companion.ports import Listening
from companion.session.commands import ROWS
from companion.session.rows import phrases_in
from companion.session.state import DICTATING
from companion.voice.audio.recording import Recording
from companion.voice.audio.samples import RATE, Samples

_DIGITS = {spelled(digit): str(digit or 10) for digit in range(10)}  # a d10's zero is ten
_IN_A_STORY = phrases_in(DICTATING, ROWS.values())
_CHOICES = ("yes", "no", "up", "down", "left", "right", "on", "off", "stop", "go")
_TUNED_ON = ("george", "nicolas")  # of the speakers in digits/
_AROUND_AN_ORDER = re.compile(r"^.*?\ban? |\b(?:with|and)\b")


class Case(NamedTuple):
    samples: Samples
    wanted: str


Heard = Sequence[Sequence[str]]  # for each case, whatever would be done or stored
Score = Callable[[Sequence[Case], Heard], str]


class Trial(NamedTuple):
    row: str
    cases: Callable[[], list[Case]]
    listening: Listening
    score: Score


@dataclass
class Trials:
    recordings: Path
    models: Path
    held_out: bool

    def by_name(self) -> dict[str, Trial]:
        table, face = _listening(TakenAs.COMMAND), _listening(TakenAs.NUMBER)
        choices = Listening(0, Vocabulary((), Answers(dict.fromkeys(_CHOICES, ()))))
        templates = (self.recordings / "orders" / "phrases.txt").read_text("utf-8")
        orders = Listening(0, Vocabulary(()), templates=templates)
        story = replace(_listening(TakenAs.STORY), names=lines.story_names())
        dictating = Listening(0, Vocabulary(_IN_A_STORY), "story", needs_wake=True)
        computer = replace(table, wake_word="computer")
        return {
            **self._twice("digits", "Real digits", self._digits, face, right_and_wrong),
            **self._once("others", "Other real words taken for a digit", self._others, face, acts),
            **self._once(
                "choices", "Real one-word choices", self._choices, choices, right_and_wrong
            ),
            **self._twice("orders", "Real long orders", self._orders, orders, _orders_right),
            **self._twice(
                "wake", 'A real wake word, then "stop"', self._wake, computer, right_and_wrong
            ),
            **self._twice("commands", "Synthetic commands", self._commands, table, right_and_wrong),
            **self._once(
                "bare",
                "Synthetic safety and dictation words, with no wake word",
                self._bare,
                dictating,
                right_and_wrong,
            ),
            **self._once("talk", "Actions from table talk", self._talk, table, acts),
            **self._once(
                "stories",
                "Word errors in stories; names missed",
                self._stories,
                story,
                _story_errors,
            ),
        }

    def _once(
        self,
        name: str,
        row: str,
        cases: Callable[[], list[Case]],
        listening: Listening,
        score: Score,
        noisy: bool = False,
    ) -> dict[str, Trial]:
        def played() -> list[Case]:
            noise = self._noise if noisy else None
            return [Case(in_room(case.samples, noise), case.wanted) for case in cases()]

        return {name: Trial(row, played, listening, score)}

    def _twice(
        self,
        name: str,
        row: str,
        cases: Callable[[], list[Case]],
        listening: Listening,
        score: Score,
    ) -> dict[str, Trial]:
        quiet = self._once(name, f"{row}, quiet", cases, listening, score)
        return quiet | self._once(f"{name}-noise", f"{row}, 10 dB", cases, listening, score, True)

    @cached_property
    def _noise(self) -> Samples:
        return np.array_split(_read(self.recordings / "noise" / "kitchen.flac"), 2)[self.held_out]

    def _words(self, wanted: Callable[[str], bool]) -> list[Case]:
        named = (
            (file, *file.stem.split("_")) for file in sorted(self.recordings.glob("words/*_*"))
        )
        return [
            Case(_read(file), word)
            for file, word, speaker, *_ in named
            if wanted(word) and zlib.crc32(speaker.encode()) % 2 == self.held_out
        ]

    def _takes(self, pattern: str) -> list[Path]:
        return sorted(self.recordings.glob(pattern))[self.held_out :: 2]

    def _digits(self) -> list[Case]:
        files = sorted(self.recordings.glob("digits/[0-9]_*_*.wav"))
        return [
            *(
                Case(case.samples, _DIGITS[case.wanted])
                for case in self._words(_DIGITS.__contains__)
            ),
            *(
                Case(_read(file), str(int(file.name[0]) or 10))
                for file in files
                if (file.name.split("_")[1] not in _TUNED_ON) == self.held_out
            ),
        ]

    def _others(self) -> list[Case]:
        return self._words(lambda word: word not in _DIGITS)

    def _choices(self) -> list[Case]:
        return self._words(_CHOICES.__contains__)

    def _orders(self) -> list[Case]:
        said = json.loads((self.recordings / "orders" / "said.json").read_bytes())
        return [
            Case(_read(file), " ".join(said[file.name])) for file in self._takes("orders/*.flac")
        ]

    def _wake(self) -> list[Case]:
        """Two people's recordings, with a short breath between."""
        stops, breath = cycle(self._words("stop".__eq__)), np.zeros(RATE // 5, np.float32)
        return [
            Case(np.concatenate([_trimmed(_read(file)), breath, _trimmed(stop.samples)]), "stop")
            for file, stop in zip(self._takes("wake/*.flac"), stops, strict=False)
        ]

    def _voiced(self, said: Iterable[lines.Line]) -> list[Case]:
        voices = cycle(HELD_OUT_VOICES if self.held_out else TUNING_VOICES)
        return [
            Case(speech(line.text, voice, self.models), line.meaning or line.text)
            for line, voice in zip(said, voices, strict=False)
        ]

    def _commands(self) -> list[Case]:
        vocabulary = _listening(TakenAs.COMMAND).vocabulary
        return self._voiced(lines.commands(vocabulary, self._count, self.held_out))

    def _bare(self) -> list[Case]:
        phrases = [each for each in _IN_A_STORY if each.unprompted]
        meaning = Vocabulary(phrases).command
        said = [lines.Line(f"{p.example.capitalize()}.", str(meaning(p.example))) for p in phrases]
        return self._voiced(said * len(HELD_OUT_VOICES))

    def _talk(self) -> list[Case]:
        vocabulary = _listening(TakenAs.COMMAND).vocabulary
        return self._voiced(lines.table_talk(vocabulary, self._count, self.held_out))

    def _stories(self) -> list[Case]:
        return self._voiced(lines.Line(text) for text in lines.stories(self.held_out) * 3)

    @property
    def _count(self) -> int:
        return 300 if self.held_out else 150


def _listening(taken_as: TakenAs) -> Listening:
    with tempfile.TemporaryDirectory() as empty:  # the user's own tables would change the lines
        return listening_for(Home(Path(empty), Path(empty)), taken_as)


def _read(file: Path) -> Samples:
    return np.concatenate(list(Recording(file).chunks()))


def _trimmed(samples: Samples) -> Samples:
    """Without the quiet at its ends, and at one loudness."""
    loud = np.flatnonzero(np.abs(samples) > np.abs(samples).max() / 15)
    return (
        samples[max(0, loud[0] - RATE // 10) : loud[-1] + RATE // 10] * 0.5 / np.abs(samples).max()
    )


def in_one_spelling(action: str) -> str:
    """So that "roll D20" is "roll 1d20"."""
    dice = action.startswith("roll ") and dice_from_speech(action.removeprefix("roll "))
    return (dice or " ".join(spoken(re.sub(r"(?<=\d)-", " minus ", action)))).lower()


def right_and_wrong(
    cases: Sequence[Case],
    heard: Heard,
    is_right: Callable[[str, str], bool] = lambda a, b: in_one_spelling(a) == in_one_spelling(b),
) -> str:
    outcomes = [
        [is_right(action, case.wanted) for action in actions]
        for case, actions in zip(cases, heard, strict=True)
    ]
    right, wrong = outcomes.count([True]), sum(not all(each) for each in outcomes)
    return f"{right / len(cases):.1%} / {wrong / len(cases):.1%} of {len(cases)}"


def _has_just(order: str, things: str) -> bool:
    return sorted(_AROUND_AN_ORDER.sub("", order).split()) == sorted(things.split())


_orders_right = partial(right_and_wrong, is_right=_has_just)


def acts(cases: Sequence[Case], heard: Heard) -> str:
    return f"{sum(map(bool, heard))} of {len(cases)}"


def _story_errors(cases: Sequence[Case], heard: Heard) -> str:
    names = {name.lower() for name in lines.story_names()}
    errors = total = missed = named = 0
    for case, phrases in zip(cases, heard, strict=True):
        told, written = spoken(case.wanted), spoken(" ".join(phrases))
        errors, total = errors + Levenshtein.distance(told, written), total + len(told)
        named += len(names.intersection(told))
        missed += len(names.intersection(told).difference(written))
    return f"{errors / total:.1%} of {total}; {missed} of {named}"
