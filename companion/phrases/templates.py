"""Spells out hassil templates as plain wordings, and matches a line against one.

hassil's own matcher strips the punctuation from free text and cannot leave a slot to the dice
parser, so only its template language is used.
"""

import re
from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

from hassil.parse_expression import parse_sentence
from hassil.sample import sample_sentence

from companion.phrases.model import Phrase
from companion.phrases.words import Word, words


class Slot(NamedTuple):
    name: str


Wording = tuple[str | Slot, ...]
Filler = Callable[[Slot, str], str | None]  # the typed form of the text, if it fits the slot
_MOST_WORDS = 40  # in a slot that more follows, so that matching takes time in step with the line
_words_in = cache(words)  # Templates use the same few words thousands of times.


@cache
def expanded(template: str) -> tuple[Wording, ...]:
    """Every wording that a template allows."""
    found: list[Wording] = []
    for sentence in sample_sentence(parse_sentence(" ".join(template.split())), expand_lists=False):
        parts: list[str | Slot] = []
        for index, piece in enumerate(re.split(r"\{(.*?)\}", sentence)):
            said = (word for token in piece.split() for word in _words_in(token))
            parts.extend([Slot(piece)] if index % 2 else said)
        found.append(tuple(parts))
    return tuple(dict.fromkeys(found))


def templates_of(phrase: Phrase) -> tuple[str, ...]:
    """The name of a command that takes no argument is a wording too."""
    return (
        phrase.templates if phrase.argument else (" ".join(words(phrase.name)), *phrase.templates)
    )


def match(
    wording: Wording, line: str, said: Sequence[Word], fill: Filler, start: int = 0
) -> tuple[str, ...] | None:
    """The filled slots, if the words `said`, which begin at `start` in the line, fit whole."""
    if not wording:
        return None if said else ()
    part, rest = wording[0], wording[1:]
    if not isinstance(part, Slot):
        if said and said[0].text == part:
            return match(rest, line, said[1:], fill, said[0].end)
        return None
    for length in range(min(len(said), _MOST_WORDS)) if rest else [len(said)]:
        if rest and not isinstance(rest[0], Slot) and said[length].text != rest[0]:
            continue
        end = said[length].start if rest else len(line)
        if rest and isinstance(rest[0], Slot):  # In "strike+1", the sign goes with what follows it.
            end = start + len(line[start:end].rstrip().rstrip("+-−"))
        value = fill(part, after_word(line[start:end]) if start else line[:end].strip())
        if (
            value is not None
            and (others := match(rest, line, said[length:], fill, end)) is not None
        ):
            return (value, *others)
    return None


def after_word(text: str) -> str:
    """What follows a word, without the punctuation that belongs to that word."""
    return text.lstrip(",.:;!?…").strip()


def without_opening(said: list[str], template: str) -> list[str]:
    """The words after the longest wording of the template that they start with."""
    fitting = (len(lead) for lead in expanded(template) if tuple(said[: len(lead)]) == lead)
    return said[max(fitting) :]


def sentences(text: str) -> tuple[str, ...]:
    """Examples are written as running text, each ending with a full stop or a question mark."""
    return tuple(filter(None, re.split(r"(?<=[.?])\s+", text.strip())))
