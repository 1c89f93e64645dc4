"""Text to syntax tree. Every character is either understood or refused, never passed over.

expression = sum, [ " for" | " #", reason ]
sum        = term, { ( "+" | "-" ), term }
term       = signs, factor, { ( "*" | "/" ), signs, factor }
factor     = ( number | dice | "(", sum, ")" | "{", sum, { ",", sum }, "}", scoring ), [ label ]
dice       = [ number ], "d", ( number | "%" | "F" ), modifiers
"""

from companion.dice.modifiers import modified, scored
from companion.dice.scanner import EXAMPLE, Scanner
from companion.dice.tree import (
    D66,
    FATE,
    Bracket,
    Chain,
    Dice,
    Die,
    Expression,
    Group,
    Labelled,
    Negative,
    Node,
    Number,
    Scoring,
)
from companion.errors import BadInput
from companion.text import printable

MAX_CHARACTERS = 1_000
MAX_DICE = 10_000
MAX_DEPTH = 50


def parse(text: str) -> Expression:
    if len(text) > MAX_CHARACTERS:
        raise BadInput(f"A roll may have at most {MAX_CHARACTERS:,} characters. Shorten it.")
    if not text.strip():
        raise BadInput(f"There is nothing to roll. {EXAMPLE}")
    return _Parser(text).expression()


class _Parser(Scanner):
    depth = 0
    thrown = 0

    def expression(self) -> Expression:
        root = self._sum()
        if self.take(r"(?<= )(for\b|#)"):
            if not self.rest:
                raise self.expected("a reason")
            return Expression(root, printable(self.rest))
        if self.sees("[<>=≤≥]"):
            sentence = "Only dice can be compared, to count successes, like 5d10>=7."
            raise self.refusal(sentence, self.place)
        if self.rest:
            raise self.expected("a sign such as plus or minus")
        return Expression(root)

    def _sum(self) -> Node:
        negative = self._is_negative()
        first = self._product()
        operands, operators = [Negative(first) if negative else first], []
        while self.sees("[-+]"):
            operators.append("-" if self._is_negative() else "+")
            operands.append(self._product())
        return Chain(tuple(operands), tuple(operators)) if operators else operands[0]

    def _product(self) -> Node:
        operands, operators = [self._factor()], []
        while mark := self.take("[*x/]"):
            start, negative, factor = self.place, self._is_negative(), self._factor()
            if mark == "/" and factor == Number(0):
                raise self.refusal("That divides by zero. Divide by something else.", start)
            operators.append(mark.replace("x", "*"))
            operands.append(Negative(factor) if negative else factor)
        return Chain(tuple(operands), tuple(operators)) if operators else operands[0]

    def _is_negative(self) -> bool:
        return self.take("[-+][-+ ]*").count("-") % 2 == 1

    def _factor(self) -> Node:
        node = self._enclosed() if self.sees("[({]") else self._dice_or_number()
        if not self.sees(r"\["):
            return node
        start = self.place
        written = self.take(r"\[[^][]*\]")
        label = self.text[start : start + len(written)][1:-1].strip()
        if not label:
            raise self.refusal("A label is some words in square brackets, like 2d6[fire].", start)
        return Labelled(node, printable(label))

    def _enclosed(self) -> Bracket | Group:
        start, is_group = self.place, self.take("[({]") == "{"
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise self.refusal(f"Brackets may be at most {MAX_DEPTH} deep. Use fewer.", start)
        members = [self._sum()]
        while is_group and self.take(","):
            members.append(self._sum())
        if not self.rest:
            raise self.refusal("A bracket is never closed. Close it, or leave it out.", start)
        if not self.take(r"\}" if is_group else r"\)"):
            raise self.expected("a sign or the closing bracket")
        self.depth -= 1
        if not is_group:
            return Bracket(members[0])
        if len(members) == 1 and self.sees("[kdc<>=≤≥]|- ?[hl]"):
            # Some rollers take this to mean each die, and others the total.
            sentence = "A group needs commas between its rolls, like {1d8,1d6}kh1."
            raise self.refusal(sentence, start)
        return Group(tuple(members), scored(self, Scoring(), len(members)))

    def _dice_or_number(self) -> Number | Dice | D66:
        start, count = self.place, self.number()
        if not self.take("[dwt](?![a-eg-z])"):
            if count is None:
                raise self.expected("dice or a number")
            return Number(count)
        if count == 0:
            raise self.refusal("Roll at least one die.", start)
        count = count or 1
        dice = D66(count) if self.take("66(?![0-9])") else Dice(count, self._die())
        self.thrown += dice.count
        if self.thrown > MAX_DICE:
            raise self.refusal(f"That is too many dice. Roll at most {MAX_DICE:,} at once.", start)
        return modified(self, dice) if isinstance(dice, Dice) else dice

    def _die(self) -> Die:
        if self.take("f"):
            return FATE
        start, sides = self.place, 100 if self.take("%") else self.number()
        if sides is None:
            raise self.expected("the number of sides")
        if sides == 0:
            raise self.refusal("A die needs at least one side.", start)
        return Die("d066" if sides == 66 else f"d{sides}", range(1, sides + 1))
