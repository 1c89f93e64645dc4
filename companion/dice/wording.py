"""Rolled result to a sentence that reads as well aloud as on the screen."""

from companion.dice.rolling import Roll, RolledTerm
from companion.text import listed


def describe(roll: Roll) -> str:
    """'2d6+1: 3 and 5, plus 1. Total 9.'"""
    if roll.faces == (roll.total,) and len(roll.terms) == 1:
        return f"{roll.expression}: {_number(roll.total)}."
    parts = ", ".join(_part(rolled) for rolled in roll.terms).removeprefix("plus ")
    return f"{roll.expression}: {parts}. Total {_number(roll.total)}."


def _part(rolled: RolledTerm) -> str:
    numbers = listed(map(_number, rolled.faces or [rolled.value]))
    return f"{'minus' if rolled.term.sign < 0 else 'plus'} {numbers}"


def _number(value: int) -> str:
    return f"minus {-value}" if value < 0 else str(value)
