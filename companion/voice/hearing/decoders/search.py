"""One beam search that finds both the free reading and the grammar's best sentences.

A path is a run of tokens and a place in the grammar that they reach. Paths with the same tokens
share a row of the model's batch, so while the free reading is valid, guiding it costs nothing.
"""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from companion.evidence import Hearing, Reading
from companion.phrases.grammar import ANY, END, Grammar
from companion.voice.hearing.decoders.tokens import SPACE, Tokens, letters

START_TOKEN, END_TOKEN = 1, 2
Scores = NDArray[np.float32]  # log probabilities: a row for each reading, a column for each token
Step = Callable[[list[int], list[int]], Scores]  # takes rows of the last step, and their new tokens

# The model has read old novels: "to-night", "good-by", "any one".
_OLD_GAP = re.compile(
    r"(?i)(?<=\bto)-(?=day|night|morrow)|(?<=\bgood)-(?=bye?\b)|,(?=,)"
    r"|(?:(?<=\bany)|(?<=\bsome)|(?<=\bevery)) (?=one\b(?! of))"
)
_UNGUIDED = -1  # the state of the free reading


class Beam(NamedTuple):
    reach: float  # how far a path may fall behind the free reading, and 1 more for each word
    # How far behind the best path that is on the grammar's own words. The best one to have finished
    # a word stays too, as half a word may lead nowhere: the model is sure of "car", and of no "d".
    width: float
    rows: int  # the most readings that the model carries at once


QUICK, THOROUGH = Beam(8, 3.5, 8), Beam(12, 12, 16)


class _Path(NamedTuple):
    score: float
    row: int
    token: int
    state: int
    rest: str = ""  # the letters that its last word still lacks
    in_any: bool = False  # it is among words that the grammar leaves open
    words: tuple[str, ...] = ()  # the grammar's own
    pieces: tuple[tuple[str, float], ...] = ()  # all of its text, each piece with its doubt


def search(step: Step, most_tokens: int, tokens: Tokens, grammar: Grammar, beam: Beam) -> Hearing:
    paths = [_Path(0, 0, START_TOKEN, 0), _Path(0, 0, START_TOKEN, _UNGUIDED, in_any=True)]
    ended: list[_Path] = []
    for left in reversed(range(most_tokens)):
        rows = list(dict.fromkeys((path.row, path.token) for path in paths))
        scores = step([row for row, _ in rows], [token for _, token in rows])
        # Where the model is unsure of every token, a reading is only half to blame. Without this,
        # stopping early would be the cheapest way through a noisy sentence.
        scores -= scores.max(axis=1, keepdims=True) / 2
        grown: list[_Path] = []
        for path in paths:
            path = path._replace(row=rows.index((path.row, path.token)))
            chances = scores[path.row]
            # Open words go on for as long as the model does, so that none is lost.
            is_over = path.in_any and (chances.argmax() == END_TOKEN or not left)
            if END in _next_words(path, grammar) and (is_over or not path.in_any):
                ending = chances.max() if is_over else chances[END_TOKEN]
                ended.append(path._replace(score=path.score + float(ending)))
            grown += _guided(path, chances, tokens, grammar, beam)
            grown += () if is_over else _open(path, chances, tokens, grammar)
        if not (paths := _pruned(grown, ended, beam)):
            break
    ended.sort(key=lambda path: (path.state != _UNGUIDED, -path.score))
    best: dict[object, _Path] = {}
    for path in ended:
        best.setdefault((path.in_any, path.words, path.state), path)
    return [_reading(path, ended[0], tokens, grammar) for path in best.values()]


def _next_words(path: _Path, grammar: Grammar) -> dict[str, int]:
    return {} if path.rest else {END: -1} if path.state == _UNGUIDED else grammar.step(path.state)


def _guided(
    path: _Path, chances: Scores, tokens: Tokens, grammar: Grammar, beam: Beam
) -> Iterator[_Path]:
    """The likely ways to go on along the grammar's words, or with a mark between them."""
    if not path.in_any:
        mark = int(tokens.marks[chances[tokens.marks].argmax()])
        yield path._replace(score=path.score + float(chances[mark]), token=mark)
    if path.state == _UNGUIDED:
        return
    allowed, moves, ends_word = tokens.moves(grammar, path.state, path.rest, path.in_any)
    scores = chances[allowed]
    is_best_whole = ends_word & (scores == scores[ends_word].max(initial=-np.inf))
    likely = np.flatnonzero(is_best_whole | (scores > scores.max(initial=-np.inf) - beam.width))
    for index in likely[np.argsort(-scores[likely])[: 3 * beam.rows]]:
        score, (state, rest, begun) = path.score + float(scores[index]), moves[index]
        pieces = (*path.pieces, *((SPACE + word, 0) for word in begun))
        yield _Path(
            score, path.row, int(allowed[index]), state, rest, False, path.words + begun, pieces
        )


def _open(path: _Path, chances: Scores, tokens: Tokens, grammar: Grammar) -> Iterator[_Path]:
    """The model's own choice, where the grammar allows any words."""
    state = path.state if path.in_any else _next_words(path, grammar).get(ANY)
    if state is not None:
        token = int(
            chances.argmax() if path.in_any else tokens.openers[chances[tokens.openers].argmax()]
        )
        piece, chance = tokens.pieces[token], float(chances[token])
        pieces = (*path.pieces, (piece, -chance if letters(piece) else 0))
        yield _Path(path.score + chance, path.row, token, state, "", True, path.words, pieces)


def _pruned(grown: list[_Path], ended: list[_Path], beam: Beam) -> list[_Path]:
    """The best path to each place, as far as the rows go. The free reading always has one."""
    floor = max(path.score for path in (*grown, *ended)) - beam.reach
    guided = [path for path in (*grown, *ended) if not path.in_any]
    leader = max((path.score for path in guided), default=floor)
    best_whole = max((p for p in guided if not p.rest), key=lambda p: p.score, default=None)
    best: dict[object, _Path] = {}
    rows: set[tuple[int, int]] = set()
    for path in sorted(grown, key=lambda path: -path.score):
        place, row = (path.state, path.rest, path.in_any, path.words), (path.row, path.token)
        is_near = path.score + len(path.words) > floor and len(rows) < beam.rows
        is_near = is_near and (
            path.in_any or path is best_whole or path.score > leader - beam.width
        )
        if place not in best and (is_near or row in rows or path.state == _UNGUIDED):
            best[place] = path
            rows.add(row)
    return list(best.values())


def _reading(path: _Path, free: _Path, tokens: Tokens, grammar: Grammar) -> Reading:
    doubts: list[float] = []
    for piece, doubt in path.pieces:
        doubts += [0] if piece.startswith(SPACE) or not doubts else []
        doubts[-1] += doubt
    return Reading(
        text=_OLD_GAP.sub("", tokens.joined([piece for piece, _ in path.pieces]).strip()),
        gap=free.score - path.score,
        guided=len(path.words),
        has_any=len(path.pieces) > len(path.words),
        may_go_on=path.in_any or grammar.may_go_on(path.state),
        doubts=tuple(doubts),
    )
