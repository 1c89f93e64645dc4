"""Syntax tree to rolled result. The faces always come from outside."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice

from companion.dice.tree import D66, Die, Expression, Number, Term
from companion.errors import BadInput
from companion.text import counted

# Called once for each throw. It may raise, to go and ask the player.
Source = Callable[[int, Die], Sequence[int]]


@dataclass(frozen=True)
class RolledTerm:
    term: Term
    faces: tuple[int, ...]
    value: int


@dataclass(frozen=True)
class Roll:
    expression: Expression
    terms: tuple[RolledTerm, ...]

    @property
    def total(self) -> int:
        return sum(rolled.term.sign * rolled.value for rolled in self.terms)

    @property
    def faces(self) -> tuple[int, ...]:
        return tuple(face for rolled in self.terms for face in rolled.faces)


def random_source() -> Source:
    generator = random.Random()
    return lambda count, die: [generator.choice(die.faces) for _ in range(count)]


def roll(expression: Expression, source: Source) -> Roll:
    return Roll(expression, tuple(_roll_term(term, source) for term in expression.terms))


def score(expression: Expression, faces: Sequence[int]) -> Roll:
    """The roll that these faces make, taken from left to right."""
    _check_count(str(expression), sum(throw.count for throw in expression.throws), faces)
    remaining = iter(faces)
    return roll(expression, lambda count, _: list(islice(remaining, count)))


def _roll_term(term: Term, source: Source) -> RolledTerm:
    operand = term.operand
    if isinstance(operand, Number):
        return RolledTerm(term, (), operand.value)
    die = operand.die
    faces = tuple(source(operand.count, die))
    _check_count(str(operand), operand.count, faces)
    for face in faces:
        if face not in die.faces:
            raise BadInput(
                f"A {die.name} has no {face}. Give a face from {die.faces[0]} to {die.faces[-1]}."
            )
    if isinstance(operand, D66):
        return RolledTerm(term, faces, 10 * sum(faces[::2]) + sum(faces[1::2]))
    return RolledTerm(term, faces, sum(faces))


def _check_count(dice: str, count: int, faces: Sequence[int]) -> None:
    if len(faces) != count:
        raise BadInput(
            f"{dice} needs {counted(count, 'face')}, not {len(faces):,}. Give one for each die."
        )
