"""Text to syntax tree. Every character is either understood or refused, never passed over.

expression = term, { sign, term }
term       = { sign }, ( number | [ number ], "d", ( number | "%" | "F" ) )
"""

import re

from companion.dice.tree import D66, FATE, Dice, Die, Expression, Number, Term
from companion.errors import BadInput
from companion.text import printable

MAX_CHARACTERS = 1_000
MAX_DICE = 10_000
MAX_NUMBER = 1_000_000_000

_MINUS = "-−–—"
_SIGN = re.compile(f"[{_MINUS}+]")
_NUMBER = re.compile("[0-9]+")
_D = re.compile("[dD]")
_SIDES = re.compile("[0-9]+|[%fF]")
_EXAMPLE = "Write dice like 2d6+1."


def parse(text: str) -> Expression:
    if len(text) > MAX_CHARACTERS:
        raise BadInput(f"A roll may have at most {MAX_CHARACTERS:,} characters. Shorten it.")
    if not text.strip():
        raise BadInput(f"There is nothing to roll. {_EXAMPLE}")
    expression = _Parser(" ".join(text.split())).expression()
    if sum(throw.count for throw in expression.throws) > MAX_DICE:
        raise BadInput(f"That is too many dice. Roll at most {MAX_DICE:,} at once.")
    return expression


class _Parser:
    def __init__(self, text: str) -> None:
        self.text = text
        self.place = 0

    def expression(self) -> Expression:
        terms = [self._term()]
        while self.place < len(self.text):
            if not _SIGN.match(self.text, self.place):
                raise self._expected("a plus or a minus")
            terms.append(self._term())
        return Expression(tuple(terms))

    def _term(self) -> Term:
        sign = 1
        while mark := self._take(_SIGN):
            sign *= -1 if mark in _MINUS else 1
        return Term(sign, self._operand())

    def _operand(self) -> Number | Dice | D66:
        start = self.place
        digits = self._take(_NUMBER)
        if self._take(_D):
            count = int(digits or 1)
            if count == 0:
                raise self._refusal("Roll at least one die.", start)
            return self._dice(count)
        if not digits:
            raise self._expected("dice or a number")
        return Number(self._bounded(digits, start))

    def _dice(self, count: int) -> Dice | D66:
        start = self.place
        written = self._take(_SIDES).upper()
        if not written:
            raise self._expected("the number of sides")
        if written == "F":
            return Dice(count, FATE)
        if written == "66":
            return D66(count)
        sides = 100 if written == "%" else self._bounded(written, start)
        if sides == 0:
            raise self._refusal("A die needs at least one side.", start)
        name = "d066" if sides == 66 else f"d{sides}"
        return Dice(count, Die(name, range(1, sides + 1)))

    def _bounded(self, digits: str, start: int) -> int:
        if int(digits) > MAX_NUMBER:
            raise self._refusal(f"A number may be at most {MAX_NUMBER:,}.", start)
        return int(digits)

    def _take(self, token: re.Pattern[str]) -> str:
        match = token.match(self.text, self.place)
        if not match:
            return ""
        self.place = match.end() + self.text.startswith(" ", match.end())
        return match[0]

    def _expected(self, wanted: str) -> BadInput:
        rest = self.text[self.place :]
        where = f'at "{rest}"' if rest else "at the end"
        return self._refusal(f"Expected {wanted} {where}. {_EXAMPLE}", self.place)

    def _refusal(self, sentence: str, place: int) -> BadInput:
        """The first line stands alone, for speech; the pointer below it is for the eye."""
        return BadInput(printable(f"{sentence}\n  {self.text}\n  {' ' * place}^"))
