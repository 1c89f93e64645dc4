"""Syntax tree to rolled result. The faces always come from outside."""

import operator
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from companion.dice.parser import MAX_DICE
from companion.dice.tree import (
    D66,
    Chain,
    Condition,
    Dice,
    Die,
    Expression,
    Group,
    Negative,
    Node,
    Number,
    children,
)
from companion.errors import BadInput
from companion.text import counted

MAX_TOTAL = 10**15  # Any reader of JSON holds this exactly.
VERDICTS = ("failure", "success")
ACTION_VERDICTS = ("miss", "weak hit", "strong hit")  # by the number of challenge dice beaten
BEST_SCORE = 10  # of an action roll

# Called once for each throw: a term's dice, then all that it rerolls, then all that explode.
# It may raise, to go and ask the player.
Source = Callable[[int, Die], Sequence[int]]

# The faces that one die showed in turn. All but the last were rerolled.
Landing = list[int]

_OPERATORS: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.floordiv,
}


class Rolled(NamedTuple):
    """One part of the tree, as it fell."""

    node: Node
    value: int
    parts: Sequence["Rolled"] = ()
    dice: Sequence[Sequence[Landing]] = ()  # Only a die that compounds has several landings.
    dropped: Sequence[int] = ()


@dataclass(frozen=True)
class Roll:
    expression: Expression
    root: Rolled
    faces: tuple[int, ...]  # in the order thrown
    challenge: tuple[int, ...] = ()  # the faces of the two d10s in an action roll

    @property
    def total(self) -> int:
        return scored(self.expression, self.root.value)

    @property
    def verdict(self) -> str:
        """One of VERDICTS or ACTION_VERDICTS, or "" for a roll that is against nothing."""
        return verdict(self.expression, self.total, self.challenge)


def verdict(expression: Expression, total: int, challenge: Sequence[int]) -> str:
    if isinstance(expression.against, Condition):
        return VERDICTS[expression.against.holds(total)]
    return action_verdict(scored(expression, total), challenge) if challenge else ""


def action_verdict(score: int, challenge: Sequence[int]) -> str:
    return ACTION_VERDICTS[sum(score > face for face in challenge)]


def is_action_roll(expression: Expression) -> bool:
    """1d6 and any adds, against 2d10."""
    return [str(each) for each in expression.throws] == ["1d6", "2d10"] and bool(expression.against)


def scored(expression: Expression, total: int) -> int:
    return min(total, BEST_SCORE) if is_action_roll(expression) else total


def random_source(seed: int | None = None) -> Source:
    generator = random.Random(seed)
    return lambda count, die: [generator.choice(die.faces) for _ in range(count)]


def roll(expression: Expression, source: Source) -> Roll:
    roller = _Roller(source)
    root = roller.roll(expression.root)
    thrown = len(roller.faces)
    if isinstance(expression.against, Dice):
        roller.roll(expression.against)
    return Roll(expression, root, tuple(roller.faces), tuple(roller.faces[thrown:]))


def calculate(left: int, sign: str, right: int) -> int:
    if sign == "/" and right == 0:
        raise BadInput("That divides by zero. Divide by something that cannot be zero.")
    result = _OPERATORS[sign](left, right)
    if abs(result) > MAX_TOTAL:
        raise BadInput(f"A total may be at most {MAX_TOTAL:,}. Use smaller numbers.")
    return result


class _Roller:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.faces: list[int] = []

    def roll(self, node: Node) -> Rolled:
        parts = [self.roll(child) for child in children(node)]
        values = [part.value for part in parts]
        match node:
            case Number(value):
                return Rolled(node, value)
            case Dice():
                return self._dice(node)
            case D66():
                faces = self._throw(node.count, node.die)
                value = 10 * sum(faces[::2]) + sum(faces[1::2])
                return Rolled(node, value, dice=[[[face]] for face in faces])
            case Group():
                value, dropped = node.scoring.split(values)
                return Rolled(node, value, parts, dropped=dropped)
            case Chain():
                value = values[0]
                for sign, right in zip(node.operators, values[1:], strict=True):
                    value = calculate(value, sign, right)
                return Rolled(node, value, parts)
        return Rolled(node, -values[0] if isinstance(node, Negative) else values[0], parts)

    def _dice(self, node: Dice) -> Rolled:
        dice = [[landing] for landing in self._land(node.count, node)]
        latest = dice
        while exploding := [die for die in latest if node.explodes(die[-1][-1])]:
            landings = self._land(len(exploding), node)
            if node.compounds:
                latest = exploding
                for die, landing in zip(exploding, landings, strict=True):
                    die.append(landing)
            else:
                latest = [[landing] for landing in landings]
                dice += latest
        value, dropped = node.scoring.split([sum(faces[-1] for faces in die) for die in dice])
        return Rolled(node, value, dice=dice, dropped=dropped)

    def _land(self, count: int, node: Dice) -> list[Landing]:
        landings = [[face] for face in self._throw(count, node.die)]
        again = landings if node.rerolls else []
        while again := [landing for landing in again if node.is_rerolled(landing[-1])]:
            for landing, face in zip(again, self._throw(len(again), node.die), strict=True):
                landing.append(face)
            if node.reroll_once:
                break
        return landings

    def _throw(self, count: int, die: Die) -> Sequence[int]:
        if len(self.faces) + count > MAX_DICE:
            raise BadInput(
                f"With its rerolls and explosions, that is more than {MAX_DICE:,} dice. Roll fewer."
            )
        faces = self.source(count, die)
        if len(faces) != count:
            needed = counted(count, "face")
            raise BadInput(f"{count}{die.name} needs {needed}, not {len(faces):,}.")
        for face in faces:
            if face not in die.faces:
                low, high = die.faces[0], die.faces[-1]
                raise BadInput(f"A {die.name} has no {face}. Give a face from {low} to {high}.")
        self.faces += faces
        return faces
