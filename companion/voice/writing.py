"""How Whisper writes things down: the hints that it is shown, and the spellings that it uses."""

import re
from collections.abc import Iterable

from companion.phrases import Answers
from companion.phrases.numbers import spelled
from companion.voice.phonetics import said

# A hint shows the style of what is wanted. Whisper copies from it, so its rolls are rare ones.
# They are in words, because in figures it drops a zero, or writes a hyphen for "plus".
COMMAND_HINT = (
    "Game commands: undo, redo, skip, draw, veil, oracle. "
    "Roll thirteen d seven plus forty. Roll nine d thirty minus fifty."
)
SPELLING_HINT = "Spelling, letter by letter: J, Q, U, X, double L, Y."
NUMBER_HINT = "Say a number: one, two, three, four, five, six, seven, eight, nine, ten, zero."
_NUMERALS = {spelled(number): str(number) for number in range(101)}
_NUMBER = re.compile(rf"\b({'|'.join(sorted(_NUMERALS, key=len, reverse=True))})\b")


def answer_hint(answers: Answers) -> str:
    if answers.faces or answers.numbers:
        return NUMBER_HINT
    return f"Say one of: {', '.join(answers.choices)}." if answers.choices else COMMAND_HINT


def spellings(wording: str, opening: str, names: Iterable[str]) -> list[str]:
    """The likely ways to write the words, after an opening such as "Companion,"."""
    capitals = {name.lower(): name for name in ("I", *names)}
    plain = " ".join(capitals.get(word, word) for word in said(wording))
    numerals = _NUMBER.sub(lambda number: _NUMERALS[number[0]], plain)
    dice = re.sub(r"(?<=\d) (?=d \d)|(?<=\bd) (?=\d)", "", numerals)
    forms = [plain, dice if dice != numerals else re.sub(r"(?<=\d) (?=\d)", ", ", numerals)]
    if wording != " ".join(said(wording)) and dice == numerals:  # it came from Whisper
        forms = [wording]
    return [f"{opening} {f}" if opening else f[:1].upper() + f[1:] for f in dict.fromkeys(forms)]


def said_once(text: str) -> str:
    """Whisper often writes short speech several times over."""
    repeated = re.fullmatch(r"(.+?)(?:[\s,.!?]+\1)+\W*", text, re.IGNORECASE)
    return repeated[1] if repeated else text
