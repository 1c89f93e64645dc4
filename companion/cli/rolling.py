"""The work of `companion roll`, kept free of typer so that a plain roll starts quickly."""

import json
import re

from companion import dice
from companion.errors import BadInput


def print_roll(words: list[str], faces: str | None = None, as_json: bool = False) -> None:
    expression = written_or_spoken(words)
    if faces is None:
        rolled = dice.roll(expression, dice.random_source())
    else:
        rolled = dice.score(expression, _numbers(faces))
    if as_json:
        result = {"expression": str(expression), "total": rolled.total, "faces": rolled.faces}
        print(json.dumps(result))
    else:
        print(dice.describe(rolled))


def written_or_spoken(words: list[str]) -> dice.Expression:
    text = " ".join(words)
    try:
        return dice.parse(text)
    except BadInput:
        from companion.phrases import dice_from_speech

        notation = dice_from_speech(text)
        if notation is None:
            raise
    return dice.parse(notation)


def _numbers(faces: str) -> list[int]:
    words = faces.replace(",", " ").split()
    for word in words:
        if not re.fullmatch("[-+]?[0-9]{1,10}", word):
            raise BadInput(f'"{word}" is not a face. Give whole numbers, like --faces=3,5.')
    return [int(word) for word in words]
