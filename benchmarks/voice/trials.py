"""What is played for each row, and what would be right. Nothing is in both parts: real people are
split by speaker or by take, and synthetic speech by voice and by line."""

import json
import zlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import cycle
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.voice import lines
from benchmarks.voice.moments import CHOICES, moment
from benchmarks.voice.scores import (
    Case,
    Score,
    acts,
    meant,
    orders_right,
    right_and_wrong,
    story_errors,
)
from benchmarks.voice.sounds import HELD_OUT_VOICES, TUNING_VOICES, in_room, read_sound, speech
from benchmarks.voice.wordings import Wordings
from companion.phrases import Vocabulary
from companion.phrases.numbers import spelled
from companion.voice.audio.samples import RATE, Samples

_DIGITS = {spelled(digit): str(digit or 10) for digit in range(10)}  # a d10's zero is ten
_BARE = (
    *("X card", "Off the record", "Veil", "Forget that entry", "Replace cattle with kettle"),
    *("Spell it", "Start story", "End story", "Scratch that", "Read that back", "New paragraph"),
)
_TUNED_ON = ("george", "nicolas")  # of the speakers in digits/
_MOST_VOICED = 300  # lines of one row, spread evenly


class Trial(NamedTuple):
    row: str
    cases: Callable[[], list[Case]]
    where: str  # see `peers.hear`
    score: Score


def worded_rows(of: Wordings) -> dict[str, tuple[str, Callable[[], list[lines.Line]], str, Score]]:
    """The rows that have a text, and so can also be read with no sound."""
    return {
        "requests": ("Real wordings of requests", of.requests, "table", meant),
        "yes-no": ("Real wordings of yes and no", of.yes_and_no, "yes or no", meant),
        "unsure": ("Real wordings of maybe, acted on", of.unsure, "yes or no", acts),
        "impossible": ("Requests that it cannot do, acted on", of.impossible, "table", acts),
        "real-talk": ("Actions from real table talk", of.talk, "table", acts),
        "held-talk": ("The same while a story is held", of.talk, "conferring", acts),
        "steering": ("Safety and closing words in a story", of.steering, "dictating", meant),
        "sentences": (
            "Sentences of a story taken for a command",
            of.sentences,
            "dictating alone",
            acts,
        ),
    }


@dataclass
class Trials:
    recordings: Path
    wordings: Wordings
    models: Path
    held_out: bool

    def by_name(self) -> dict[str, Trial]:
        once, twice, right = self._once, self._twice, right_and_wrong
        orders = (self.recordings / "orders" / "phrases.txt").read_text("utf-8")
        bare = "Synthetic safety and dictation words, with no wake word"
        far, word = self._far, "snowboy" if self.held_out else "alexa"
        other, other_wake = 'Another wake word, then "stop"', partial(self._wake, f"{word}_*", 1)
        accents = "Word errors, English as a second language"
        trials = {
            **twice("digits", "Real digits", self._digits, "face", right),
            **once("others", "Other real words taken for a digit", self._others, "face", acts),
            **once("choices", "Real one-word choices", self._choices, "choices", right),
            **twice("orders", "Real long orders", self._orders, orders, orders_right),
            **twice("wake", 'A real wake word, then "stop"', self._wake, "computer", right),
            **far("digits", "Real digits", self._digits, "face", right),
            **far("choices", "Real one-word choices", self._choices, "choices", right),
            **once("other-wake", f"{other}, close", other_wake, word, right),
            **far("other-wake", other, other_wake, word, right),
            **once("accents", f"{accents}, close", self._accents, "plain story", story_errors),
            **far("accents", accents, self._accents, "plain story", story_errors),
            **far("commands", "Synthetic commands", self._commands, "table", right),
            **twice("commands", "Synthetic commands", self._commands, "table", right),
            **once("bare", bare, self._bare, "dictating", right),
            **once("talk", "Actions from synthetic table talk", self._talk, "table", acts),
            **once("stories", "Word errors; names missed", self._stories, "story", story_errors),
            **once("meetings", "Actions from real meetings", self._meetings, "conferring", acts),
        }
        for name, (row, said, where, score) in worded_rows(self.wordings).items():
            trials |= once(name, row, partial(self._voiced_share, said), where, score)
        return trials

    def _voiced_share(self, said: Callable[[], list[lines.Line]]) -> list[Case]:
        every = said()
        count = min(len(every), _MOST_VOICED)
        return self._voiced(every[number * len(every) // count] for number in range(count))

    def _once(
        self,
        name: str,
        row: str,
        cases: Callable[[], list[Case]],
        where: str,
        score: Score,
        noisy: bool = False,
    ) -> dict[str, Trial]:
        def played() -> list[Case]:
            noise = self._noise if noisy else None
            return [Case(in_room(case.samples, noise), case.wanted) for case in cases()]

        return {name: Trial(row, played, where, score)}

    def _twice(
        self,
        name: str,
        row: str,
        cases: Callable[[], list[Case]],
        where: str,
        score: Score,
    ) -> dict[str, Trial]:
        quiet = self._once(name, f"{row}, quiet", cases, where, score)
        return quiet | self._once(f"{name}-noise", f"{row}, 10 dB", cases, where, score, True)

    def _far(
        self, name: str, row: str, cases: Callable[[], list[Case]], where: str, score: Score
    ) -> dict[str, Trial]:
        def played() -> list[Case]:
            names = ("kitchen", "hall") if self.held_out else ("living-room",)
            rooms = cycle(
                [read_sound(self.recordings / "rooms" / f"{each}-far.wav") for each in names]
            )
            return [
                Case(in_room(said, self._noise, next(rooms)), wanted) for said, wanted in cases()
            ]

        return {f"{name}-far": Trial(f"{row}, across a table", played, where, score)}

    def _accents(self) -> list[Case]:
        said = json.loads((self.recordings / "stories" / "said.json").read_bytes())
        return [Case(read_sound(file), said[file.name]) for file in self._takes("stories/*.flac")]

    @cached_property
    def _noise(self) -> Samples:
        return np.array_split(read_sound(self.recordings / "noise" / "kitchen.flac"), 2)[
            self.held_out
        ]

    def _words(self, wanted: Callable[[str], bool]) -> list[Case]:
        named = (
            (file, *file.stem.split("_")) for file in sorted(self.recordings.glob("words/*_*"))
        )
        return [
            Case(read_sound(file), word)
            for file, word, speaker, *_ in named
            if wanted(word) and zlib.crc32(speaker.encode()) % 2 == self.held_out
        ]

    def _takes(self, pattern: str, every: int = 2) -> list[Path]:
        return sorted(self.recordings.glob(pattern))[self.held_out % every :: every]

    def _digits(self) -> list[Case]:
        files = sorted(self.recordings.glob("digits/[0-9]_*_*.wav"))
        return [
            *(
                Case(case.samples, _DIGITS[case.wanted])
                for case in self._words(_DIGITS.__contains__)
            ),
            *(
                Case(read_sound(file), str(int(file.name[0]) or 10))
                for file in files
                if (file.name.split("_")[1] not in _TUNED_ON) == self.held_out
            ),
        ]

    def _others(self) -> list[Case]:
        return self._words(lambda word: word not in _DIGITS)

    def _choices(self) -> list[Case]:
        return self._words(CHOICES.__contains__)

    def _orders(self) -> list[Case]:
        said = json.loads((self.recordings / "orders" / "said.json").read_bytes())
        return [
            Case(read_sound(file), " ".join(said[file.name]))
            for file in self._takes("orders/*.flac")
        ]

    def _wake(self, takes: str = "computer_*", every: int = 2) -> list[Case]:
        """Two people's recordings, with a short breath between."""
        stops, breath = cycle(self._words("stop".__eq__)), np.zeros(RATE // 5, np.float32)
        return [
            Case(
                np.concatenate([_trimmed(read_sound(file)), breath, _trimmed(stop.samples)]), "stop"
            )
            for file, stop in zip(self._takes(f"wake/{takes}.flac", every), stops, strict=False)
        ]

    def _voiced(self, said: Iterable[lines.Line]) -> list[Case]:
        voices = cycle(HELD_OUT_VOICES if self.held_out else TUNING_VOICES)
        return [
            Case(speech(line.text, voice, self.models), line.meaning or line.text)
            for line, voice in zip(said, voices, strict=False)
        ]

    def _commands(self) -> list[Case]:
        vocabulary = self._vocabulary("table")
        return self._voiced(lines.commands(vocabulary, self._count, self.held_out))

    def _bare(self) -> list[Case]:
        vocabulary = self._vocabulary("dictating")
        said = [lines.Line(f"{each}.", lines.command_in(each, vocabulary)) for each in _BARE]
        return self._voiced(said * len(HELD_OUT_VOICES))

    def _meetings(self) -> list[Case]:
        return [Case(read_sound(file), "") for file in sorted(self.recordings.glob("talk/*.flac"))]

    def _vocabulary(self, where: str) -> Vocabulary:
        context = moment(where, self.models)
        assert context
        return context.vocabulary

    def _talk(self) -> list[Case]:
        vocabulary = self._vocabulary("table")
        return self._voiced(lines.table_talk(vocabulary, self._count, self.held_out))

    def _stories(self) -> list[Case]:
        return self._voiced(lines.Line(text) for text in lines.stories(self.held_out) * 3)

    @property
    def _count(self) -> int:
        return 300 if self.held_out else 150


def _trimmed(samples: Samples) -> Samples:
    """Without the quiet at its ends, and at one loudness."""
    loud = np.flatnonzero(np.abs(samples) > np.abs(samples).max() / 15)
    return (
        samples[max(0, loud[0] - RATE // 10) : loud[-1] + RATE // 10] * 0.5 / np.abs(samples).max()
    )
