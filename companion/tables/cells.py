"""Separated values to cells, with the separator found from the text."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from companion.tables.dates import readings
from companion.tables.grid import Line
from companion.tables.keys import read_key

_SEPARATORS = "\t;|,"
_SEPARATOR_LINE = re.compile(r'\s*"?sep=([^\w\n" ])"?[^\w\n]*$', re.I | re.M)
_SAMPLE = 200


def read_cells(text: str) -> tuple[list[Line], str]:
    """The lines, blank ones too, and the separator. Cells keep their spaces."""
    if named := _SEPARATOR_LINE.match(text):
        separator = named[1]
        text = "\n" * named[0].count("\n") + text[named.end() :]
    else:
        scores = {each: _score(text, each) for each in _SEPARATORS if each in text}
        separator = max(scores, key=scores.__getitem__) if any(scores.values()) else "\n"
    return list(_split(text, separator)), separator


def _split(text: str, separator: str) -> Iterator[Line]:
    # The csv module drops the quotes from `"Run!" she said`, and lets a stray one swallow rows.
    ends = re.escape(separator) + r"\n"
    cell = re.compile(rf'(?: *+"((?:[^"]++|"")*+)" *+|([^{ends}]*+))([{ends}]|\Z)')
    cells: list[str] = []
    first = number = 1
    for match in cell.finditer(text):
        cells.append(match[2] if match[1] is None else match[1].replace('""', '"'))
        number += match[0].count("\n")
        if match[3] in ("\n", ""):
            yield Line(first, cells)
            cells, first = [], number


def _score(text: str, separator: str) -> int:
    """Best is the separator that sets numbers apart; next, the one that makes even rows."""
    filled = (line.cells for line in _split(text, separator) if "".join(line.cells).strip())
    rows = list(islice(filled, _SAMPLE))
    split = [cells for cells in rows if len(cells) > 1]
    if not split:
        return 0
    numbered = sum(any(_is_number(cell.strip()) for cell in cells[:8]) for cells in split)
    even = Counter(map(len, split)).most_common(1)[0][1]
    # In a single column, "A parcel, tied with string" is one cell.
    in_prose = all(cell.startswith(" ") for cells in split for cell in cells[1:])
    few_numbers = 2 * numbered < len(rows) - 3 or not numbered
    if few_numbers and (2 * len(split) <= len(rows) or (in_prose and even < len(rows))):
        return 0
    # "A red, wet hat" is a sentence even when every line has its comma.
    runs_on = all(cells[0][:1].isupper() and cells[1][1:2].islower() for cells in split)
    if in_prose and runs_on and not numbered and separator == ",":
        return 0
    return 4 * numbered + even * (1 if in_prose else 2)


def _is_number(cell: str) -> bool:
    return bool(read_key(cell) or readings(cell))
