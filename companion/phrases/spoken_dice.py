"""Dice as people say them: "two d six plus one" is 2d6+1."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from companion.dice.parser import MAX_CHARACTERS
from companion.phrases.numbers import leading_numbers, whole_number
from companion.phrases.words import words_and_signs

# The speech grammar of `{dice}`. Rarer rolls are left to free recognition.
DICE_RULES = {
    "dice": "({dice_term} {dice_extra} | [a] d twenty {dice_edge} {dice_extra} | {dice_named})",
    "dice_term": "{dice_count} d {dice_sides}",
    "dice_count": "[a|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve]",
    "dice_sides": "(two|three|four|six|eight|ten|twelve|twenty|thirty|hundred|one hundred)",
    "dice_extra": "[plus {number} | minus {small_number} | plus {dice_term}]",
    "dice_edge": "with (advantage|disadvantage)",
    "dice_named": "(percentile | four d six drop the lowest)",
}

# Words alone would lose these, and so change the roll.
_NOTATION = re.compile(r"[^a-zA-Z0-9\s,.'’+−–-]|[.,][0-9]")
_REASON = re.compile(r"\sfor\s+(?=\S)", re.IGNORECASE)
_EDGE_AFTER_REASON = re.compile(r"(\sfor\s.*?),?( with (?:dis)?advantage.*)", re.IGNORECASE)
_OPERATOR = re.compile(r"(?<!\S)(\+|-|plus|minus|times|multiplied by|divided by)(?!\S)")
_SIGNS = {"plus": "+", "minus": "-", "times": "*", "multiplied by": "*", "divided by": "/"}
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
    count: int  # or the number itself, when there are no sides
    sides: str = ""
    modifiers: str = ""
    edge: str = ""  # how advantage or disadvantage chooses

    def __str__(self) -> str:
        if not self.sides:
            return f"{self.sign}{self.count}"
        dice = f"{self.count}d{self.sides}{self.modifiers}"
        if not self.edge:
            return self.sign + dice
        if dice in (f"1d{self.sides}", "2d20") and self.sides != "66":
            return f"{self.sign}2d{self.sides}{self.edge}"
        return f"{self.sign}{{{dice},{dice}}}{self.edge}"


def dice_from_speech(text: str) -> str | None:
    """The notation for a roll, or None unless every word is a part of one."""
    if len(text) > MAX_CHARACTERS:
        return None
    said, *reason = _REASON.split(_EDGE_AFTER_REASON.sub(r"\2\1", text), maxsplit=1)
    if _NOTATION.search(said):
        return None
    pieces = ["", *_OPERATOR.split(" ".join(words_and_signs(said)))]
    terms: list[_Term] = []
    modifiers: list[tuple[int, str, str]] = []
    for sign, piece in zip(pieces[::2], pieces[1::2], strict=True):
        head, *rest = (part.strip() for part in _MODIFIER.split(_with_exploding_last(piece)))
        if not terms and not head and rest and rest[0].startswith("with"):
            head = "d 20"  # "roll with advantage"
        term = _term(_SIGNS.get(sign, sign), head.split())
        if term is None:
            return None
        terms.append(term)
        modifiers += [(len(terms), *pair) for pair in zip(rest[::2], rest[1::2], strict=True)]
    if not any(term.sides for term in terms):
        return None
    if not all(_modify(terms[:reach], verb, words) for reach, verb, words in modifiers):
        return None
    return " for ".join(["".join(map(str, terms)), *reason])


def _with_exploding_last(piece: str) -> str:
    """From "three exploding d six" to "three d six exploding"."""
    return re.sub(r"\bexploding (?!on |dice\b)(\w.*)", r"\1 exploding", piece)


def _term(sign: str, said: Sequence[str]) -> _Term | None:
    number = whole_number(said)
    if number is not None:
        return _Term(sign, number)
    if said and said[0] in ("fate", "fudge"):
        said = ["4", *said]
    uncounted = (1, 1 if said and said[0] in ("a", "an") else 0)
    for count, length in (*leading_numbers(said), uncounted):
        if sides := _sides(list(said[length:])):
            return _Term(sign, count, sides)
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


def _modify(terms: Sequence[_Term], verb: str, words: str) -> bool:
    """Apply a modifier to the dice said last before it. False if that cannot be done."""
    dice = [term for term in terms if term.sides]
    if not dice:
        return False
    if edge := _EDGES.get(verb.removeprefix("with ")):
        # In "a d twenty plus a d four with advantage", it is the d20 that has it.
        term = next((term for term in reversed(dice) if term.sides == "20"), dice[-1])
        fits = not (words or term.edge)
        term.edge = edge
        return fits
    mark = _keep(verb, words) if verb in ("keep", "drop") else _again(verb, words)
    dice[-1].modifiers += mark or ""
    return mark is not None


def _keep(verb: str, words: str) -> str | None:
    """From "the highest three" or "the two lowest"."""
    found = _KEEP.fullmatch(words)
    if not found or (found[1] and found[3]):
        return None
    count = whole_number((found[1] or found[3] or "1").split())
    end = "h" if found[2] in ("highest", "best") else "l"
    return None if count is None else f"{verb[0]}{end}{count}"


def _again(verb: str, words: str) -> str | None:
    """From "exploding on nine or more" or "reroll ones once"."""
    explodes = verb == "explod"
    if explodes and words in ("", "dice"):
        return "!"
    mark = "!" if explodes else "r"
    if not explodes and words.endswith(" once"):
        mark, words = "ro", words.removesuffix(" once")
    found = _FACES.fullmatch(words)
    face = whole_number(found[1].split()) if found else None
    if not found or face is None:
        return None
    return mark + {" or more": ">=", " or less": "<="}.get(found[2], "") + str(face)
