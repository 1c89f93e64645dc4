"""Iron Vault's dice read as digits: under `dice: 1d6;1d6`, the row `1-2;5` is 15 and 25."""

import math
import re
from itertools import product

from companion.tables.keys import read_totals

MAX_OUTCOMES = 1_296
_DIE = re.compile(r"1?d([1-9][0-9]{0,2})", re.I)


def digit_dice(header: str) -> list[int]:
    """The sides of each die. Empty when the header names no such dice."""
    matches = [_DIE.fullmatch(part.strip()) for part in header.rpartition(":")[2].split(";")]
    sides = [int(match[1]) for match in matches if match]
    is_sound = 1 < len(matches) == len(sides) <= 4 and math.prod(sides) <= MAX_OUTCOMES
    return sides if is_sound else []


def notation(sides: list[int]) -> str:
    if sides == [6, 6]:
        return "d66"
    terms = (
        f"1d{'0' if n == 66 else ''}{n}*{v}" for n, v in zip(sides, _values(sides), strict=True)
    )
    return "+".join(terms).removesuffix("*1")


def plain_key(cell: str, sides: list[int]) -> str:
    """The cell's totals, as in '15,25'. Empty unless it gives faces for each die."""
    keys = [read_totals(part.strip()) for part in cell.split(";")]
    if len(keys) != len(sides) or not all(keys):
        return ""
    faces = []
    for key, top in zip(keys, sides, strict=True):
        if any(span.start < 1 or span.stop > top + 1 for span in key):
            return ""
        faces.append(sorted({face for span in key for face in span}))
    values = _values(sides)
    totals = (sum(map(math.prod, zip(each, values, strict=True))) for each in product(*faces))
    return ",".join(map(str, totals))


def _values(sides: list[int]) -> list[int]:
    """What one pip of each die is worth. A die of ten sides or more takes up further digits."""
    return [10 ** sum(len(str(n)) for n in sides[place + 1 :]) for place in range(len(sides))]
