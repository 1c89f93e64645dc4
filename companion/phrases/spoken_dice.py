"""Dice as people say them: "two d six plus one" is 2d6+1."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from companion.dice.parser import MAX_CHARACTERS, parse_line
from companion.dice.tree import Expression
from companion.errors import BadInput
from companion.phrases.numbers import leading_numbers, whole_number
from companion.phrases.words import words

# The speech grammar of `{dice}`. Every wording here is one more that a command can be mistaken for,
# so rarer rolls are left to free recognition.
DICE_RULES = {
    "dice": "{dice_roll} [for {text}]",
    "dice_roll": "({dice_first} {dice_extra} [{dice_against}] | {dice_named})",
    "dice_first": "({dice_term} | [a] d twenty {dice_edge} | {dice_plain})",
    "dice_plain": "(a [{dice_sides} sided] die | (two|three|four|five|six) dice)",
    "dice_against": "(against|versus) ({number} | two d ten)",
    "dice_term": "{dice_count} d {dice_sides}",
    "dice_count": "[a|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|fifteen]",
    "dice_sides": "(two|three|four|six|eight|ten|twelve|twenty|thirty|hundred|one hundred)",
    "dice_extra": "[plus {number} | minus {small_number} | plus {dice_term} | {dice_counter}]",
    "dice_counter": "(plus|minus) {counter}",
    "dice_edge": "with (advantage|disadvantage)",
    "dice_named": "(percentile | four d six drop the lowest | {counter} {dice_against})",
}

# Words alone would lose these, and so change the roll.
_NOTATION = re.compile(r"[^a-zA-Z0-9\s,.'’-]|[.,][0-9]")
_BETWEEN_ROLLS = re.compile(r"((?:[,;]|\band\b|\bthen\b)(?:\s|\band\b|\bthen\b)*)", re.I)
_NAMES_DICE = re.compile(r"\b(?:\d*d(?:\b|[\df])|dee|die|dice|percentile)", re.I)
_REASON = re.compile(r"\s(?:for|#)\s+(?=\S)", re.I)
_VERSUS = r"\b(?:against|versus|vs\b\.?|dc\b)"
_AGAINST = re.compile(rf"{_VERSUS}(?: (?:an? )?(?:dc|difficulty|target)\b(?: of)?)?", re.I)
_AFTER_REASON = re.compile(rf"\b(?:plus|minus|with (?:dis)?advantage)\b|{_VERSUS}", re.I)
_OPERATOR = re.compile(
    r"(\+|[−–]|(?<![a-z])-|\b(?:plus|minus|times|multiplied by|divided by)\b"
    r"|\b(?:and )?(?:add|subtract|take away)\b)",
    re.I,
)
_SIGNS = {"plus": "+", "add": "+", "times": "*", "multiplied by": "*", "divided by": "/"}
_SIGNS |= dict.fromkeys(("minus", "subtract", "take away", "−", "–"), "-")
_MODIFIER = re.compile(
    r"\b(?:and )?(with (?:dis)?advantage|(?:dis)?advantage|keep|drop|explod|re ?roll)(?:p?ing|e)?\b"
)
_KEEP = re.compile(r"(?:the )?(.*?) ?(highest|best|lowest|worst) ?(.*?)(?: ?(?:die|dice))?")
_FACES = re.compile(r"(?:on )?(?:an? )?(.*?)(?: ?s|(?<=x)es)?( or more| or less)?")
_EDGES = {"advantage": "kh1", "disadvantage": "kl1"}
_NAMED_SIDES = {"percentile": "100", "d percent": "100", "fate": "F", "fudge": "F", "d f": "F"}


@dataclass
class _Term:
    sign: str
    written: str = ""  # a number, or dice that were already in notation
    count: int = 0
    sides: str = ""
    modifiers: str = ""
    edge: str = ""  # how advantage or disadvantage chooses

    def __str__(self) -> str:
        if not self.sides:
            return f"{self.sign}{self.written}"
        dice = f"{self.count}d{self.sides}{self.modifiers}"
        if not self.edge:
            return self.sign + dice
        if dice in (f"1d{self.sides}", "2d20") and self.sides != "66":
            return f"{self.sign}2d{self.sides}{self.edge}"
        return f"{self.sign}{{{dice},{dice}}}{self.edge}"


def dice_from_speech(text: str) -> str | None:
    """The notation for a line of rolls in words, notation or both. None if a word is left over."""
    if len(text) > MAX_CHARACTERS:
        return None
    first, *others = _BETWEEN_ROLLS.split(text)
    said = [first]
    for gap, piece in zip(others[::2], others[1::2], strict=True):
        # A comma or an "and" may also stand inside a roll: "four d six, and drop the lowest".
        if _NAMES_DICE.search(piece) and _roll(piece) and _roll(said[-1]):
            said.append(piece)
        else:
            said[-1] += gap + piece
    rolls = list(filter(None, map(_roll, said)))
    return ", ".join(rolls) if len(rolls) == len(said) else None


def _roll(text: str) -> str | None:
    said, *reasons = _REASON.split(text.strip(), maxsplit=1)
    reason = "".join(reasons)
    # A reason may end with more of the roll: "for stealth, with advantage", "for luck plus two".
    for ending in _AFTER_REASON.finditer(reason):
        if notation := _contest(said, reason[ending.start() :]):
            reason = reason[: ending.start()].rstrip(", ")
            break
    else:
        notation = _contest(said)
    return f"{notation} for {reason}" if notation and reason else notation


def _contest(*parts: str) -> str | None:
    """A sum of dice, with what it is rolled against. Any part may add to either."""
    split = [_AGAINST.split(part, maxsplit=1) for part in parts]
    own = " ".join(sides[0] for sides in split)
    sums = [_sum(own), *(_sum(side) for sides in split for side in sides[1:])]
    spoken = " vs ".join(each or "?" for each in sums)
    return next(filter(_is_roll, (" ".join(parts), spoken)), None)


def _is_roll(notation: str) -> bool:
    return any(expression.throws for expression in _parsed(notation))


def _parsed(notation: str) -> list[Expression]:
    try:
        return parse_line(notation)
    except BadInput:
        return []


def _sum(text: str) -> str | None:
    pieces = ["", *_OPERATOR.split(re.sub(r"(?i)\Wsided", " sided", text))]
    terms: list[_Term] = []
    for operator, piece in zip(pieces[::2], pieces[1::2], strict=True):
        sign = _SIGNS.get(operator.lower().removeprefix("and "), operator)
        if not _add_words(terms, sign, piece):
            if piece.strip() and not _parsed(piece):  # "plus minus two" has an empty piece
                return None
            terms.append(_Term(sign, written=piece.strip()))
    return "".join(map(str, terms))


def _add_words(terms: list[_Term], sign: str, piece: str) -> bool:
    """Add a number or some dice, and apply the modifiers that follow. False if it is no such."""
    said = _with_exploding_last(" ".join(words(piece)))
    head, *rest = (part.strip() for part in _MODIFIER.split(said))
    if not terms and not head and rest and rest[0].startswith("with"):
        head = "d 20"  # "roll with advantage"
    term = _term(sign, head.split())
    if term is None or _NOTATION.search(piece):
        return False
    terms.append(term)
    return all(_modify(terms, *pair) for pair in zip(rest[::2], rest[1::2], strict=True))


def _with_exploding_last(piece: str) -> str:
    """From "three exploding d six" to "three d six exploding"."""
    return re.sub(r"\bexploding (?!on |dice\b)(\w.*)", r"\1 exploding", piece)


def _term(sign: str, said: Sequence[str]) -> _Term | None:
    number = whole_number(said)
    if number is not None:
        return _Term(sign, str(number))
    if said and said[0] in ("fate", "fudge"):
        said = ["4", *said]
    if list(said[:3]) == ["a", "pair", "of"]:
        said = ["2", *said[3:]]
    uncounted = (1, 1 if said and said[0] in ("a", "an") else 0)
    for count, length in (*leading_numbers(said), uncounted):
        is_unnamed = length and list(said[length:]) in (["die"], ["dice"])  # "two dice"
        if sides := "6" if is_unnamed else _sides(list(said[length:])):
            return _Term(sign, count=count, sides=sides)
    return None


def _sides(said: list[str]) -> str | None:
    """From "d six", "d6s", "six sided dice" or "fate dice"."""
    if said[-1:] in (["die"], ["dice"], ["s"]):
        said = said[:-1]
    if said[:1] in (["d"], ["dee"]):
        sides = whole_number(said[1:])
    else:
        sides = whole_number(said[:-1]) if said[-1:] == ["sided"] else None
    return _NAMED_SIDES.get(" ".join(said)) if sides is None else str(sides)


def _modify(terms: Sequence[_Term], verb: str, said: str) -> bool:
    """Apply a modifier to the dice said last before it. False if that cannot be done."""
    dice = [term for term in terms if term.sides]
    if not dice:
        return False
    if edge := _EDGES.get(verb.removeprefix("with ")):
        # In "a d twenty plus a d four with advantage", it is the d20 that has it.
        term = next((term for term in reversed(dice) if term.sides == "20"), dice[-1])
        fits = not (said or term.edge)
        term.edge = edge
        return fits
    mark = _keep(verb, said) if verb in ("keep", "drop") else _again(verb, said)
    dice[-1].modifiers += mark or ""
    return mark is not None


def _keep(verb: str, said: str) -> str | None:
    """From "the highest three" or "the two lowest"."""
    found = _KEEP.fullmatch(said)
    if not found or (found[1] and found[3]):
        return None
    count = whole_number((found[1] or found[3] or "1").split())
    end = "h" if found[2] in ("highest", "best") else "l"
    return None if count is None else f"{verb[0]}{end}{count}"


def _again(verb: str, said: str) -> str | None:
    """From "exploding on nine or more" or "reroll ones once"."""
    explodes = verb == "explod"
    if explodes and said in ("", "dice"):
        return "!"
    mark = "!" if explodes else "r"
    if not explodes and said.endswith(" once"):
        mark, said = "ro", said.removesuffix(" once")
    found = _FACES.fullmatch(said)
    face = whole_number(found[1].split()) if found else None
    if not found or face is None:
        return None
    return mark + {" or more": ">=", " or less": "<="}.get(found[2], "") + str(face)
