"""What is said. A line is for tuning or held out, by its checksum, and never both."""

import random
import zlib
from collections.abc import Iterable
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

from companion.phrases import Vocabulary
from companion.phrases.grammar import wordings_of
from companion.phrases.numbers import spelled
from companion.phrases.templates import Slot
from companion.understanding.commands import commands_in

_FREE_SLOTS = {
    "name": ("Margaret", "Thomas", "water", "winter", "morale", "Peter"),
    "Name": ("Margaret", "Thomas", "Peter", "Alice"),
    "text": ("the bridge", "the old tower", "morning", "the river"),
}
_NOT_THE_WAKE_WORD = ("Company", "Champion", "Come on then", "Captain", "Compassion", "Canyon")


class Line(NamedTuple):
    text: str
    meaning: str | None = None  # the typed form of the command


def command_in(text: str, vocabulary: Vocabulary) -> str | None:
    return next(map(str, commands_in(text, tuple(vocabulary.phrases), vocabulary.lists)), None)


def commands(vocabulary: Vocabulary, count: int, held_out: bool) -> list[Line]:
    """Two fifths are rolls. The rest go round the phrase table, in any of each one's wordings."""
    chance = random.Random(held_out)
    rolls = (f"roll {_dice(chance)}" for _ in range(10 * count))
    said = share(rolls, held_out)[: count * 2 // 5]
    groups = [share(each, held_out) for each in _wordings(vocabulary, chance)]
    said += map(chance.choice, islice(cycle(filter(None, groups)), count - len(said)))
    chance.shuffle(said)
    return [Line(f"Companion, {text}.", command_in(text, vocabulary)) for text in said]


def table_talk(vocabulary: Vocabulary, count: int, held_out: bool) -> list[Line]:
    """A third are near misses: written ones, and commands with a wrong wake word or none."""
    chance = random.Random(held_out)
    near = share(read_lines("near_misses.txt"), held_out)[: count // 6]
    unprompted = replace(
        vocabulary, phrases=[each for each in vocabulary.phrases if each.unprompted]
    )
    orders = (line.text.removeprefix("Companion, ") for line in commands(vocabulary, 300, held_out))
    openings = cycle((*(f"{word}, " for word in _NOT_THE_WAKE_WORD), "", "", "My companion, "))
    misses = (next(openings) + order for order in orders if not command_in(order, unprompted))
    near += islice(misses, count // 3 - len(near))
    said = near + list(
        islice(cycle(share(read_lines("table_talk.txt"), held_out)), count - len(near))
    )
    chance.shuffle(said)
    return [Line(text[0].upper() + text[1:]) for text in said]


def stories(held_out: bool) -> list[str]:
    return share(read_lines("stories.txt"), held_out)


def story_names() -> tuple[str, ...]:
    return tuple(read_lines("names.txt"))


def read_lines(name: str) -> list[str]:
    return (Path(__file__).parent / "text" / name).read_text("utf-8").splitlines()


def share(lines: Iterable[str], held_out: bool) -> list[str]:
    return [line for line in lines if (zlib.crc32(line.encode()) % 3 > 0) == held_out]


def _dice(chance: random.Random) -> str:
    count = chance.choice(
        ["a", "one", "two", "two", "three", "four", "five", "six", "eight", "ten"]
    )
    sides = spelled(chance.choice([4, 6, 6, 6, 8, 10, 10, 12, 20, 20, 100]))
    extra = chance.choice(["", "", " plus {}", " plus {}", " minus {}"])
    return f"{count} d {sides}{extra.format(spelled(chance.choice([1, 1, 2, 2, *range(3, 13)])))}"


def _wordings(vocabulary: Vocabulary, chance: random.Random) -> list[list[str]]:
    """For each command but the roll, its wordings with their slots filled."""
    fillers = {**_FREE_SLOTS, **vocabulary.lists, "number": [spelled(n) for n in range(1, 10)]}

    def fill(part: str | Slot) -> str:
        return chance.choice(fillers[part.name]) if isinstance(part, Slot) else part

    groups = [
        [
            " ".join(map(fill, wording))
            for wording in wordings_of([phrase])
            if all(isinstance(part, str) or fillers.get(part.name) for part in wording)
        ]
        for phrase in vocabulary.phrases
    ]
    chance.shuffle(groups)
    return [[text for text in group if command_in(text, vocabulary)] for group in groups]
