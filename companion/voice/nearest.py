"""The sentences of a grammar that sound most like what a recogniser wrote."""

from collections.abc import Iterable, Sequence
from heapq import nsmallest
from typing import NamedTuple

from companion.phrases.grammar import Grammar
from companion.phrases.model import Phrase
from companion.phrases.templates import Slot, wordings
from companion.phrases.words import located_words
from companion.voice.phonetics import Phones, extended, pronounced, unlikeness

_BEAM = 10  # openings that are kept after each word
_LONGEST_OPENING = 4  # words
_PROGRESS = 0.5  # the credit for each sound that an opening accounts for


class _Opening(NamedTuple):
    words: tuple[str, ...]
    state: int
    distances: Sequence[float]  # from each opening of what was heard

    @property
    def shortfall(self) -> float:
        return min(apart - _PROGRESS * place for place, apart in enumerate(self.distances))


def nearest(grammar: Grammar, heard: Phones, within: float) -> list[tuple[float, str]]:
    """Sentences at most `within` sounds away, with their distances, the nearest first."""
    found: list[tuple[float, str]] = []
    beam = [_Opening((), 0, range(len(heard) + 1))]
    while beam:
        longer = []
        for opening in beam:
            for word, state in grammar.steps[opening.state].items():
                distances = extended(opening.distances, pronounced(word) if word else (), heard)
                if word and min(distances) <= within:
                    longer.append(_Opening((*opening.words, word), state, distances))
                elif not word and distances[-1] <= within:
                    found.append((distances[-1], " ".join(opening.words)))
        beam = nsmallest(_BEAM, longer, key=lambda opening: opening.shortfall)
    return sorted(found)


def with_nearest_opening(phrases: Iterable[Phrase], heard: str, within: float) -> list[str]:
    """No grammar holds "new scene" and any words, so only the start of the speech is matched."""
    openings = {
        " ".join(map(str, wording[:-1]))
        for phrase in phrases
        for wording in wordings(phrase)
        if wording[-1:] == (Slot("text"),) and all(isinstance(part, str) for part in wording[:-1])
    }
    ends = [word.end for word in located_words(heard)[:-1][:_LONGEST_OPENING]]
    found = sorted(
        (unlikeness(opening, heard[:end]), opening + heard[end:])
        for opening in openings
        for end in ends
    )
    return [text for apart, text in found[:1] if apart <= within]
