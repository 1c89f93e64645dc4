"""The one roll of the game, and its exact odds."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from math import comb

from companion.games.true_believer.state import (
    CROSSED_DIGITS_COUNT,
    ONE_LOSS_PER_ROLL,
    Soldier,
    War,
)


def target(soldier: Soldier, rules: Sequence[str]) -> int:
    """The lowest face that succeeds."""
    return min(soldier.serial if CROSSED_DIGITS_COUNT in rules else soldier.digits)


def act(soldier: Soldier, faces: Sequence[int], rules: Sequence[str]) -> tuple[bool, Soldier]:
    """Whether the action succeeds, and the soldier with the matched Digits crossed off."""
    success = max(faces) >= target(soldier, rules)
    crossed = list(soldier.crossed)
    for face in faces:
        matches = [
            p for p, digit in enumerate(soldier.serial) if digit == face and p not in crossed
        ]
        if matches:
            crossed.append(matches[0])
            if ONE_LOSS_PER_ROLL in rules:
                break
    return success, replace(soldier, crossed=tuple(crossed))


@dataclass(frozen=True)
class Odds:
    success: Fraction
    loss: Fraction  # of at least one Digit
    death: Fraction


def odds(war: War, soldier: Soldier, dice: int) -> Odds:
    failing = sum(face < target(soldier, war.rules) for face in war.faces)
    needed = Counter(soldier.digits)
    can_die = ONE_LOSS_PER_ROLL not in war.rules or len(soldier.digits) == 1
    return Odds(
        success=1 - Fraction(failing, 10) ** dice,
        loss=1 - Fraction(10 - len(needed), 10) ** dice,
        death=Fraction(_fatal_throws(list(needed.values()), dice) if can_die else 0, 10**dice),
    )


def _fatal_throws(needed: list[int], dice: int) -> int:
    """How many throws show each live value at least as often as the soldier has it."""
    ways: list[int] = [(10 - len(needed)) ** count for count in range(dice + 1)]
    for least in needed:
        ways = [
            sum(comb(count, shown) * ways[count - shown] for shown in range(least, count + 1))
            for count in range(dice + 1)
        ]
    return ways[dice]
