"""Which of a model's tokens may come next at a place in a grammar.

The model writes "2d6", "two D six" or "to d 6" as it likes. So tokens are matched by their letters
alone, against every way to spell a word: in figures, and as any word that sounds the same.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from companion.phrases.grammar import ANY, END, Grammar
from companion.phrases.numbers import spelled
from companion.phrases.phonetics import homophones
from companion.phrases.words import spoken

SPACE = "▁"  # how a token says that it starts a word
_SIZE = 32_768
_SIGNS = {"plus": "+", "minus": "-"}
_FIGURES: dict[str, list[tuple[str, tuple[str, ...]]]] = defaultdict(list)  # by their first word
for _number in range(1000):
    _FIGURES[spoken(str(_number))[0]].append((str(_number), tuple(spelled(_number).split())))
_FIGURES["hundred"].append(("100", ("hundred",)))


class Move(NamedTuple):
    state: int
    rest: str  # the letters that the last word still lacks
    words: tuple[str, ...]  # those that the token begins


class Moves(NamedTuple):
    tokens: NDArray[np.intp]
    moves: list[Move]  # one for each token
    ends_word: NDArray[np.bool_]  # likewise


class Tokens:
    def __init__(self, tokenizer: Any) -> None:
        self.pieces: list[str] = [tokenizer.id_to_token(n) or "" for n in range(_SIZE)]
        self.joined = tokenizer.decoder.decode
        self._by_letters: dict[str, list[int]] = defaultdict(list)
        for token, piece in enumerate(self.pieces):
            if re.fullmatch(rf"[{SPACE}A-Za-z0-9+.,:?!'-]+", piece):
                self._by_letters[letters(piece)].append(token)
        self.marks = np.array([*self._by_letters.pop(""), *self._by_letters["-"]])
        self.openers = np.flatnonzero([piece.startswith(SPACE) for piece in self.pieces])
        self._prefixes = {text[:n] for text in self._by_letters for n in range(1, len(text) + 1)}
        self.moves = lru_cache(maxsize=4096)(self._moves)

    def _moves(self, grammar: Grammar, state: int, rest: str, needs_space: bool) -> Moves:
        """One token may end a word and begin the next, or be a small part of one."""
        tokens: list[int] = []
        moves: list[Move] = []
        pending = [("", Move(state, rest, ()))]
        while pending:
            text, move = pending.pop()
            if not move.rest:
                pending += [
                    (text, Move(after, spelling, move.words + words))
                    for spelling, words, after in _spellings(grammar, move.state)
                    if text + spelling[0] in self._prefixes
                ]
            elif (text := text + move.rest[0]) in self._prefixes:
                move = move._replace(rest=move.rest[1:])
                pending.append((text, move))
                for token in self._by_letters.get(text, ()):
                    if not needs_space or self.pieces[token].startswith(SPACE):
                        tokens.append(token)
                        moves.append(move)
        return Moves(np.array(tokens, np.intp), moves, np.array([not m.rest for m in moves], bool))


def letters(text: str) -> str:
    return re.sub(r"[^a-z0-9+-]", "", unicodedata.normalize("NFKD", text.lower()))


@lru_cache(maxsize=1024)
def _spellings(grammar: Grammar, state: int) -> list[tuple[str, tuple[str, ...], int]]:
    """Each run of letters that may come next, the words that it spells, and where they lead."""

    def found() -> Iterator[tuple[str, tuple[str, ...], int]]:
        for word, after in grammar.step(state).items():
            if word in (END, ANY):
                continue
            forms = (word, "".join(spoken(word)), _SIGNS.get(word, ""), *homophones(word.lower()))
            yield from ((form, (word,), after) for form in dict.fromkeys(map(letters, forms)))
            for figures, words in _FIGURES.get(word, ()):
                if (end := grammar.follow(words, state)) is not None:
                    yield figures, words, end

    return [each for each in found() if each[0]]
