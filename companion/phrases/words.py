"""Splitting a line into words, so that case and punctuation make no difference."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import combinations, groupby
from typing import NamedTuple

from companion.phrases.numbers import is_digits, spelled
from companion.text import folded

_APOSTROPHES = "'’"
_WITHOUT_APOSTROPHES = str.maketrans("", "", _APOSTROPHES)
_SIGNS = {"+": "+", "-": "-", "−": "-", "–": "-"}
_SLIGHT = {"a", "an", "the", "my", "our", "of", "to", "in", "on", "for", "with", "and", "from"}
_MOST_WORDS_IN_A_TITLE = 16


class Word(NamedTuple):
    text: str  # folded
    start: int
    end: int


def _kind(character: str) -> str:
    if character.isdecimal():
        return "digit"
    if character in _APOSTROPHES or unicodedata.category(character)[0] in "LMN":
        return "letter"
    return "other"


@lru_cache(maxsize=32)  # Each step of understanding asks again for the same few lines.
def located_words(line: str) -> Sequence[Word]:
    """The runs of letters and the runs of digits, with where each stands."""
    found, start = [], 0
    for kind, run in groupby(line, _kind):
        end = start + len(list(run))
        text = folded(line[start:end]).translate(_WITHOUT_APOSTROPHES)
        if kind != "other" and text:
            found.append(Word(text, start, end))
        start = end
    return found


def words(line: str) -> list[str]:
    return [word.text for word in located_words(line)]


def words_and_signs(line: str) -> list[str]:
    """The words, with every + and - that is not a hyphen after a letter."""
    found = [(word.start, word.text) for word in located_words(line)]
    for place, character in enumerate(line):
        is_hyphen = character == "-" and line[place - 1 : place].isalpha()
        if character in _SIGNS and not is_hyphen:
            found.append((place, _SIGNS[character]))
    return [text for _, text in sorted(found)]


def spoken(line: str) -> tuple[str, ...]:
    """The words as they are said: 'Loot (d6)' is loot, d, six."""
    said = (spelled(int(word)) if is_digits(word) else word for word in words(line))
    return tuple(" ".join(said).split())


@lru_cache(maxsize=64)
def parts_of(title: str) -> tuple[str, ...]:
    """The runs of its words that someone might call it by."""
    said = words(title)[:_MOST_WORDS_IN_A_TITLE]
    runs = (said[start:stop] for start, stop in combinations(range(len(said) + 1), 2))
    return tuple(" ".join(run) for run in runs if _SLIGHT.isdisjoint((run[0], run[-1])))


def said_once(text: str) -> str:
    """Speech engines often write a short phrase several times over."""
    repeated = re.fullmatch(r"(.+?)(?:[\s,.!?]+\1)+\W*", text, re.IGNORECASE)
    return repeated[1] if repeated else text


class Names:
    """Finds a name however it is spaced or punctuated, unless two names would then be alike."""

    def __init__(self, wordings: Iterable[tuple[str, str]]) -> None:
        """Takes pairs of a wording and the name that it stands for."""
        self._as_given: dict[str, str] = {}
        self._folded: dict[str, set[str]] = {}
        self._said: dict[str, set[str]] = {}
        for wording, name in wordings:
            self._as_given.setdefault(wording, name)
            self._folded.setdefault(folded(wording), set()).add(name)
            if said := "".join(spoken(wording)):
                self._said.setdefault(said, set()).add(name)

    def find(self, text: str) -> str | None:
        if text in self._as_given:
            return self._as_given[text]
        names = self._folded.get(folded(text)) or self._said.get("".join(spoken(text)), set())
        return next(iter(names)) if len(names) == 1 else None
