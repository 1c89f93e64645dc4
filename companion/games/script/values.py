"""Values and conditions: how they are written in a rule, and what they come to in play.

They are read into small trees and worked out here. None of a game's text is ever run as Python.
"""

import operator
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple, Protocol

from companion.dice.rolling import calculate
from companion.errors import BadInput
from companion.phrases.words import words_and_signs
from companion.text import excerpt, folded, listed

MAX_PARTS = 200  # names, numbers and signs in one rule
MAX_TEXT = 100_000  # characters in a line, once it is filled in
OWN = "player's "  # starts a name of which each player has their own

NAME = r"(?:player['’]s )?[^\W\d_]\w*"
QUOTES = '"“”'
_BLANK = re.compile(rf"\{{({NAME})\}}", re.IGNORECASE)
_KEYWORDS = r"(?:and|or|not|is)\b"
_ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_SPELLINGS = {"==": "=", "is": "=", "≠": "!=", "≤": "<=", "≥": ">=", "=<": "<=", "=>": ">="}
_SPELLINGS |= {"×": "*", "−": "-", "–": "-"}
_CONDITIONS = ("=", "!=", *_ORDERS, "odd", "in", "and", "or", "not")

Value = int | str


class Node(NamedTuple):
    """`kind` is a sign or a word, such as "+", "and" or "count". A leaf has a `value`."""

    kind: str
    parts: tuple["Node", ...] = ()
    value: Any = None


class Scope(Protocol):
    def value(self, name: str) -> Value: ...

    def items(self, name: str) -> Sequence[str] | None:
        """None if the name is not a list's."""

    def left_in(self, table: str) -> int: ...


def name_key(name: str) -> str:
    """The form in which two spellings of a name or a heading are equal."""
    return folded(name).replace("’", "'")


def likeness_key(text: Value) -> str:
    """The form in which texts that a person would call the same are equal."""
    return " ".join(words_and_signs(str(text))) or folded(str(text))


def is_computed(name: str) -> bool:
    """Whether a list's name is text in quotation marks, to be filled in play."""
    return name.startswith('"')


def list_parts(name: str) -> tuple[Node, ...]:
    return (with_blanks(name[1:-1]),) if is_computed(name) else ()


def plain(text: str) -> Node:
    return Node("words", (Node("literal", value=text),))


def with_blanks(text: str) -> Node:
    """Words in which each {name} is to be filled in."""
    pieces = enumerate(_BLANK.split(text))
    parts = (
        Node("blank", value=name_key(p)) if n % 2 else Node("literal", value=p) for n, p in pieces
    )
    return Node("words", tuple(parts))


def as_written(words: Node) -> str:
    return "".join(f"{{{p.value}}}" if p.kind == "blank" else p.value for p in words.parts)


def walk(node: Node) -> Iterator[Node]:
    yield node
    for part in node.parts:
        yield from walk(part)


def affixes_in(nodes: Iterable[Node]) -> tuple[list[str], list[str]]:
    """See `Game.affixes`."""
    before, after = set(), set()
    for words in (node for whole in nodes for node in walk(whole) if node.kind == "words"):
        literals = [part.value for part in words.parts if part.kind == "literal"]
        for place, (one, other) in enumerate(pairwise(literals)):
            if letters := re.match(r"\w+", one[::-1]):
                before.add(letters[0][::-1])
            if letters := re.match(r"\w+", other):
                after.add(letters[0])
            if place and not one:
                before.add("")
                after.add("")
    return sorted(before), sorted(after)


class Reader:
    """Reads one rule from left to right. BadInput says what is wrong with it."""

    def __init__(self, text: str, is_heading: Callable[[str], bool]) -> None:
        self.rest = text
        self._is_heading = is_heading
        self._parts = 0

    def take(self, pattern: str) -> str:
        match = re.match(pattern, self.rest, re.IGNORECASE)
        if not match:
            return ""
        self._parts += 1
        if self._parts > MAX_PARTS:
            raise BadInput(f"A rule can have {MAX_PARTS} parts. Split it in two.")
        self.rest = self.rest[match.end() :].lstrip()
        return match[0]

    def expected(self, what: str) -> BadInput:
        where = f'at "{excerpt(self.rest, 30)}"' if self.rest else "at the end"
        return BadInput(f"It needs {what} {where}.")

    def name(self) -> str:
        if name := self.take(f"(?!{_KEYWORDS}){NAME}"):
            return name_key(name)
        raise self.expected("a name, which is one word that starts with a letter,")

    def list_name(self) -> str:
        if text := self.take(rf'["“][^"“”]+["”]|\{{{NAME}\}}'):
            return f'"{name_key(text).strip(QUOTES)}"'
        return self.name()

    def _of_list(self, kind: str, *parts: Node) -> Node:
        name = self.list_name()
        return Node(kind, (*parts, *list_parts(name)), name)

    def headings(self) -> Iterator[str]:
        """Each heading that the rest starts with, longest first."""
        ends = [match.end() for match in re.finditer(r"\w+|\S", self.rest)]
        return filter(self._is_heading, (self.rest[:end] for end in reversed(ends)))

    def value(self) -> Node:
        return self._of_type(self._sum(), is_condition=False)

    def condition(self) -> Node:
        return self._of_type(self._either(), is_condition=True)

    def _of_type(self, node: Node, is_condition: bool) -> Node:
        if is_condition and node.kind not in _CONDITIONS:
            raise self.expected("a comparison, such as > 0 or is odd,")
        if not is_condition and node.kind in _CONDITIONS:
            raise BadInput("A comparison stands where a number or text is needed.")
        return node

    def _chain(self, signs: str, operand: Callable[[], Node]) -> Node:
        node = operand()
        while sign := self.take(signs).lower():
            parts = (self._of_type(each, sign in _CONDITIONS) for each in (node, operand()))
            node = Node(_SPELLINGS.get(sign, sign), tuple(parts))
        return node

    def _either(self) -> Node:
        return self._chain(r"or\b", lambda: self._chain(r"and\b", self._comparison))

    def _comparison(self) -> Node:
        if self.take(r"not\b"):
            return Node("not", (self._of_type(self._comparison(), is_condition=True),))
        left = self._sum()
        sign = self.take(r"[<>!=]=|=[<>]|[<>=≤≥≠]|is\b|(?=(not )?in\b)").lower()
        denied = bool(sign in ("is", "") and self.take(r"not\b"))
        if sign == "is" and (parity := self.take(r"(odd|even)\b").lower()):
            node, denied = Node("odd", (left,)), denied != (parity == "even")
        elif sign in ("is", "") and self.take(r"in\b"):
            node = self._of_list("in", left)
        elif sign:
            node = Node(_SPELLINGS.get(sign, sign), (left, self.value()))
        elif denied:
            raise self.expected('"in" and a list')
        else:
            return left
        self._of_type(left, is_condition=False)
        return Node("not", (node,)) if denied else node

    def _sum(self) -> Node:
        return self._chain("[-+−–]", lambda: self._chain("[*/×]", self._operand))

    def _operand(self) -> Node:
        if sign := self.take("[-+−–]"):
            operand = self._of_type(self._operand(), is_condition=False)
            return Node(_SPELLINGS.get(sign, sign), (Node("literal", value=0), operand))
        if self.take(r"\("):
            node = self._either()
            if not self.take(r"\)"):
                raise self.expected("a closing bracket")
            return node
        if dice := self.take(r"[0-9]+d[0-9]+\b"):
            raise BadInput(f"Dice need a rule of their own: `roll {dice} as result`.")
        if digits := self.take(r"[0-9]{1,15}(?![\w.])"):
            return Node("literal", value=int(digits))
        if text := self.take('["“][^"“”]*["”]'):
            return with_blanks(text[1:-1])
        if kind := self.take(r"(count|items) of\b"):
            return self._of_list(kind.lower().split()[0])
        if self.take(r"left in\b"):
            return Node("left", value=self._table())
        if re.match(NAME, self.rest):
            return Node("name", value=self.name())
        raise self.expected('a whole number, a name or "text"')

    def _table(self) -> str:
        """A heading, or else the words up to the next sign, which may name a user's table."""
        heading = next(self.headings(), None)
        words = rf"(?:(?!{_KEYWORDS}|(?:to|from|in|times)\b)\w[\w'’]*(?:-(?=\w\w)| |$)?)+"
        if table := self.take(re.escape(heading) if heading else words):
            return table.strip()
        raise self.expected("the name of a table")


def evaluate(node: Node, scope: Scope) -> Value:
    match node.kind:
        case "literal":
            value: Value = node.value
            return value
        case "name":
            return scope.value(node.value)
        case "words":
            return filled(node, scope)
        case "count":
            return len(scope.items(node.value) or ())
        case "items":
            return listed(scope.items(node.value) or ()) or "nothing"
        case "left":
            return scope.left_in(node.value)
    return calculate(number(node.parts[0], scope), node.kind, number(node.parts[1], scope))


def number(node: Node, scope: Scope) -> int:
    value = as_value(evaluate(node, scope))
    if isinstance(value, str):
        what = f"{node.value} holds text" if node.kind == "name" else "this is text"
        raise BadInput(f"A number is needed, but {what}.")
    return value


def as_value(text: Value) -> Value:
    """Text that is all digits counts as a number."""
    return int(text) if isinstance(text, str) and re.fullmatch("-?[0-9]{1,15}", text) else text


def holds(node: Node, scope: Scope) -> bool:
    parts = node.parts
    match node.kind:
        case "and" | "or":
            return (all if node.kind == "and" else any)(holds(part, scope) for part in parts)
        case "not":
            return not holds(parts[0], scope)
        case "odd":
            return number(parts[0], scope) % 2 == 1
        case "in":
            items = scope.items(node.value) or ()
            return likeness_key(evaluate(parts[0], scope)) in map(likeness_key, items)
        case "=" | "!=":
            left, right = (likeness_key(evaluate(part, scope)) for part in parts)
            return (left == right) == (node.kind == "=")
    return bool(_ORDERS[node.kind](number(parts[0], scope), number(parts[1], scope)))


def filled(words: Node, scope: Scope) -> str:
    text = ""
    for part in words.parts:
        if part.kind == "literal":
            text += part.value
        elif (items := scope.items(part.value)) is not None:
            text += listed(items) or "nothing"
        else:
            text += str(scope.value(part.value))
        if len(text) > MAX_TEXT:
            raise BadInput(f"These words have grown past the limit of {MAX_TEXT:,} characters.")
    return text
