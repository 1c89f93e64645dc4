"""Dice as people say them: "two d six plus one" is 2d6+1."""

from collections.abc import Sequence

from companion.phrases.numbers import leading_numbers, whole_number
from companion.phrases.words import words_and_signs

# The speech grammar of `{dice}`. Rarer rolls are left to free recognition.
DICE_RULES = {
    "dice": "{dice_term} {dice_extra}",
    "dice_term": "{dice_count} d {dice_sides}",
    "dice_count": "[a|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve]",
    "dice_sides": "(two|three|four|six|eight|ten|twelve|twenty|thirty|hundred|one hundred)",
    "dice_extra": "[plus {number} | minus {small_number} | plus {dice_term}]",
}
_OPERATORS = {"+": "+", "plus": "+", "-": "-", "minus": "-"}


def dice_from_speech(text: str) -> str | None:
    """The notation for a sum of dice and modifiers, or None if the words are anything else."""
    said = words_and_signs(text)
    notation, start = "", 0
    for place, word in enumerate([*said, ""]):
        if word and word not in _OPERATORS:
            continue
        term = _term(said[start:place])
        if term is None:
            return None
        notation += term + _OPERATORS.get(word, "")
        start = place + 1
    return notation if "d" in notation else None


def _term(said: Sequence[str]) -> str | None:
    modifier = whole_number(said)
    if modifier is not None:
        return str(modifier)
    uncounted = (1, 1 if said and said[0] in ("a", "an") else 0)
    for count, length in (*leading_numbers(said), uncounted):
        sides = _sides(list(said[length:]))
        if sides is not None:
            return f"{count}d{sides}"
    return None


def _sides(said: list[str]) -> int | None:
    """From "d six", "d6s" or "six sided dice"."""
    if said[-1:] in (["die"], ["dice"], ["s"]):
        said = said[:-1]
    if said[:1] in (["d"], ["dee"]):
        return whole_number(said[1:])
    return whole_number(said[:-1]) if said[-1:] == ["sided"] else None
