"""Dice notation. Reading (parser), rolling (rolling) and telling (wording) are kept apart."""

from companion.dice.exact import totals
from companion.dice.parser import parse
from companion.dice.rolling import Roll, Source, random_source, roll, score
from companion.dice.tree import Die, Expression
from companion.dice.wording import describe

__all__ = [
    "Die",
    "Expression",
    "Roll",
    "Source",
    "describe",
    "parse",
    "random_source",
    "roll",
    "score",
    "totals",
]
