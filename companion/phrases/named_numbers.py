"""Rolls with counters in them, such as "two d six plus nerve"."""

import re
from collections.abc import Callable, Iterable, Sequence

from companion.phrases.numbers import leading_numbers
from companion.phrases.spoken_dice import dice_from_speech
from companion.phrases.words import words, words_and_signs

_STAND_IN = 987_000  # numbers that nobody rolls with, to hold the names' places
_BEFORE = r"(^|[-+*/(]|\b(?:plus|minus|times|against|versus|vs)\b)(\s*(?:my |the )?)"
# Each with the sign that it gives to what follows.
_AROUND_ADDS = dict.fromkeys(("+", "plus", "add", "adding", "with", "using", "and"), "+")
_AROUND_ADDS |= {"-": "-", "minus": "-"} | dict.fromkeys(("my", "a", "roll", "rolling"), "")


def with_names_replaced(notation: str, names: Iterable[str], by: Callable[[str], str]) -> str:
    """Only where a number could stand, so that "for nerve" stays a reason."""
    for name in sorted(names, key=len, reverse=True):
        spelled = "[ _]".join(map(re.escape, re.split("[ _]", name)))
        pieces = re.split(rf"(?i){_BEFORE}{spelled}(?!\w)", notation)
        if pieces[1:]:
            pieces[2::3] = [f" {by(name)}"] * (len(pieces) // 3)
            notation = "".join(pieces)
    return notation.strip()


def dice_with_names(text: str, names: Iterable[str]) -> str | None:
    """As `dice_from_speech`, with the names kept: "2d6+nerve"."""
    stand_ins = {name: str(number) for number, name in enumerate(names, _STAND_IN)}
    notation = dice_from_speech(with_names_replaced(text, stand_ins, stand_ins.__getitem__))
    for name, number in stand_ins.items():
        notation = notation and re.sub(f"(?<=[-+*/(]) +(?={number})", "", notation)
        notation = notation and notation.replace(number, name)
    return notation


def adds_in(text: str, names: Sequence[str]) -> str | None:
    """'With my edge, plus one' is '+edge +1'. None if the text holds anything else."""
    said, known = words_and_signs(text), {tuple(words(name)): name for name in names}
    adds, sign = [], ""
    while said:
        name = max(
            (each for each in known if tuple(said[: len(each)]) == each), key=len, default=()
        )
        number = next(leading_numbers(said), None)
        if name:
            adds.append(f"{sign or '+'}{known[name]}")
        elif number and sign:
            adds.append(f"{sign}{number[0]}")
        elif said[0] not in _AROUND_ADDS:
            return None
        sign = "" if name or number else _AROUND_ADDS[said[0]] or sign
        said = said[len(name) or (number[1] if number else 1) :]
    return " ".join(adds) if adds and not sign else None
