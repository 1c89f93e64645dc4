"""The syntax tree. `str()` of any part is its canonical form, which parses to the same tree."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Die:
    name: str
    faces: range


D6 = Die("d6", range(1, 7))
FATE = Die("dF", range(-1, 2))


@dataclass(frozen=True)
class Number:
    value: int

    def __str__(self) -> str:
        return str(self.value)


@dataclass(frozen=True)
class Dice:
    """Like dice, thrown together and added up."""

    count: int
    die: Die

    def __str__(self) -> str:
        return f"{self.count}{self.die.name}"


@dataclass(frozen=True)
class D66:
    """Pairs of d6, each pair read as tens and units."""

    pairs: int
    die = D6

    @property
    def count(self) -> int:
        return 2 * self.pairs

    def __str__(self) -> str:
        return f"{self.pairs}d66"


@dataclass(frozen=True)
class Term:
    sign: int
    operand: Number | Dice | D66


@dataclass(frozen=True)
class Expression:
    terms: tuple[Term, ...]

    @property
    def throws(self) -> list[Dice | D66]:
        return [term.operand for term in self.terms if not isinstance(term.operand, Number)]

    def __str__(self) -> str:
        signed = (f"{'-' if term.sign < 0 else '+'}{term.operand}" for term in self.terms)
        return "".join(signed).removeprefix("+")
