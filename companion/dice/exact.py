"""The chance of every total, worked out without rolling."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import product
from math import comb, prod

from companion.dice.rolling import calculate
from companion.dice.tree import (
    D66,
    Chain,
    Dice,
    Expression,
    Group,
    Negative,
    Node,
    Number,
    Scoring,
    children,
)
from companion.errors import BadInput

Chances = dict[int, float]

# Work is counted in steps, not timed, so that every machine gives the same answer.
_MOST_STEPS = 1_500_000
_MOST_TO_KEEP_FROM = 500  # The ways to choose among many more dice overflow a float.
_NEGLIGIBLE = 1e-12  # Explosions are followed until they are this unlikely.


class _TooCostly(Exception):
    pass


def exact_chances(expression: Expression) -> Chances | None:
    """Each possible total with its chance, in order. None if that would take too long."""
    try:
        return dict(sorted(_Calculator().chances(expression.root).items()))
    except _TooCostly:
        return None


def can_explode(expression: Expression) -> bool:
    return any(isinstance(each, Dice) and each.explosion for each in expression.throws)


def totals(expression: Expression) -> Sequence[int] | None:
    """Every possible total, in order. None if they have no end or are too costly to list."""
    if can_explode(expression):
        return None
    if run := _unbroken_run(expression.root):
        return run
    try:
        return list(exact_chances(expression) or ()) or None
    except BadInput:  # Some rolls divide by zero.
        return None


def _unbroken_run(node: Node) -> range | None:
    """The totals of a plain sum of dice, which need no listing however large the dice are."""
    match node:
        case Number(value):
            return range(value, value + 1)
        case Dice(count, die) if node.is_plain:
            return range(count * die.faces[0], count * die.faces[-1] + 1)
        case Chain(operands, operators) if node.is_sum:
            low = high = 0
            for sign, run in zip(("+", *operators), map(_unbroken_run, operands), strict=True):
                if run is None:
                    return None
                low += run[0] if sign == "+" else -run[-1]
                high += run[-1] if sign == "+" else -run[0]
            return range(low, high + 1)
    return None


class _Calculator:
    steps = 0

    def chances(self, node: Node) -> Chances:
        parts = [self.chances(child) for child in children(node)]
        match node:
            case Number(value):
                return {value: 1.0}
            case Dice():
                return self._dice(node)
            case D66(pairs):
                faces = node.die.faces
                pair = {10 * tens + units: 1 / 36 for tens in faces for units in faces}
                return self._added([pair] * pairs)
            case Group():
                return self._group(parts, node.scoring)
            case Chain():
                result = parts[0]
                for sign, right in zip(node.operators, parts[1:], strict=True):
                    result = self._combined(result, sign, right)
                return result
            case Negative():
                return self._mapped(parts[0], lambda value: -value)
        return parts[0]

    def _spend(self, steps: int) -> None:
        self.steps += steps
        if self.steps > _MOST_STEPS:
            raise _TooCostly

    def _mapped(self, chances: Chances, change: Callable[[int], int]) -> Chances:
        self._spend(len(chances))
        result: Chances = defaultdict(float)
        for value, chance in chances.items():
            result[change(value)] += chance
        return result

    def _combined(self, left: Chances, sign: str, right: Chances) -> Chances:
        self._spend(len(left) * len(right))
        result: Chances = defaultdict(float)
        for (one, chance), (other, other_chance) in product(left.items(), right.items()):
            result[calculate(one, sign, other)] += chance * other_chance
        return result

    def _added(self, parts: Sequence[Chances]) -> Chances:
        result = {0: 1.0}
        for part in parts:
            result = self._combined(result, "+", part)
        return result

    def _group(self, members: Sequence[Chances], scoring: Scoring) -> Chances:
        if not scoring.keeps:
            return self._added([self._mapped(member, scoring.worth) for member in members])
        self._spend(prod(map(len, members)) * (len(members) + 10))
        result: Chances = defaultdict(float)
        for outcome in product(*(member.items() for member in members)):
            values, chances = zip(*outcome, strict=True)
            result[scoring.split(values)[0]] += prod(chances)
        return result

    def _dice(self, dice: Dice) -> Chances:
        scoring = dice.scoring
        if dice.explosion and not dice.compounds:
            if scoring.keeps:  # The number of dice to choose from varies.
                raise _TooCostly
            return self._added([self._with_explosions(dice, scoring.worth)] * dice.count)
        one = self._with_explosions(dice, lambda face: face)
        if scoring.keeps:
            return self._kept(one, dice.count, scoring)
        return self._added([self._mapped(one, scoring.worth)] * dice.count)

    def _with_rerolls(self, dice: Dice) -> Chances:
        faces = dice.die.faces
        self._spend(len(faces) * (3 + len(dice.rerolls)))
        standing = {face for face in faces if not dice.is_rerolled(face)}
        if not dice.reroll_once:
            return dict.fromkeys(standing, 1 / len(standing))
        again = 1 - len(standing) / len(faces)
        return {face: ((face in standing) + again) / len(faces) for face in faces}

    def _with_explosions(self, dice: Dice, worth: Callable[[int], int]) -> Chances:
        """What one die is worth, with all that it sets off."""
        faces = self._with_rerolls(dice)
        ended: Chances = defaultdict(float)
        going = {0: 1.0}
        while sum(going.values()) > _NEGLIGIBLE:
            self._spend(2 * len(going) * len(faces))
            before, going = going, defaultdict(float)
            for (so_far, chance), (face, face_chance) in product(before.items(), faces.items()):
                outcome = going if dice.explodes(face) else ended
                outcome[so_far + worth(face)] += chance * face_chance
        return ended

    def _kept(self, one: Chances, count: int, scoring: Scoring) -> Chances:
        """Go up through the values, trying each number of dice that could show the next."""
        if count > _MOST_TO_KEEP_FROM:
            raise _TooCostly
        kept = scoring.ranks(count)
        states = {(0, 0): 1.0}  # (dice placed, their score): chance
        for value, value_chance in sorted(one.items()):
            before, states, worth = states, defaultdict(float), scoring.worth(value)
            for (placed, score), chance in before.items():
                left = count - placed
                self._spend((left + 1) * (2 + left // 20))
                for showing in range(left + 1):
                    counting = max(0, min(placed + showing, kept.stop) - max(placed, kept.start))
                    ways = comb(left, showing) * value_chance**showing
                    states[placed + showing, score + counting * worth] += chance * ways
        return {score: chance for (placed, score), chance in states.items() if placed == count}
