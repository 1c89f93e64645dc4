"""`companion roll`."""

import json
import re
from typing import Annotated

import typer

from companion.errors import BadInput


def roll(
    expression: Annotated[list[str], typer.Argument(metavar="EXPR", help="Such as 2d6+1.")],
    faces: Annotated[
        str | None, typer.Option(help="Score your own dice, from left to right: 3,5.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """Roll dice, or score the faces given."""
    from companion import dice

    parsed = dice.parse(" ".join(expression))
    if faces is None:
        rolled = dice.roll(parsed, dice.random_source())
    else:
        rolled = dice.score(parsed, _numbers(faces))
    if as_json:
        print(json.dumps({"expression": str(parsed), "total": rolled.total, "faces": rolled.faces}))
    else:
        print(dice.describe(rolled))


def _numbers(faces: str) -> list[int]:
    words = faces.replace(",", " ").split()
    for word in words:
        if not re.fullmatch("[-+]?[0-9]{1,10}", word):
            raise BadInput(f'"{word}" is not a face. Give whole numbers, like --faces=3,5.')
    return [int(word) for word in words]
