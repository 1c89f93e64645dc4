"""A sheet with several columns and no rolls: whether its first row names the columns."""

import re
from dataclasses import replace

from companion.tables.build import unnumbered_table
from companion.tables.grid import Line, labelled, read_grid
from companion.tables.keys import split_dice
from companion.tables.model import Fault, Row, Table
from companion.tables.pieces import shown
from companion.text import excerpt

RESULT_TITLE = re.compile(r"(?:result|name|item|text|description|outcome)s?|entry|.*:", re.I)
PRICE_TITLE = re.compile(r"(?:cost|price|value)(?: \(\w+\))?", re.I)
_DETAIL_TITLE = re.compile(rf"(?:description|detail|effect|note)s?|{PRICE_TITLE.pattern}", re.I)
_DIGIT = re.compile("[0-9]")


def unnumbered_columns(name: str, dice: str, lines: list[Line]) -> list[Table]:
    first, body = lines[0].cells, lines[1:]
    if any(map(_DETAIL_TITLE.fullmatch, first[1:])):
        return [_whole_rows(name, dice, first, body)]
    # Of each column that is all figures below, whether its first cell is a figure too.
    figures = [
        _has_digit(cell)
        for column, cell in enumerate(first)
        if cell and body and all(_has_digit(line.cells[column]) for line in body)
    ]
    is_header = not all(figures) or any(map(_is_title, first))
    if not is_header and (figures or not body):
        sentence = "With no header, each row is read as one result. Add a row of column names."
        table = _whole_rows(name, dice, [""] * len(first), lines)
        return [replace(table, warnings=(Fault(lines[0].number, sentence),))]
    header = Line(lines[0].number, [cell.rstrip(":") for cell in first])
    tables = read_grid(name, dice, [header, *body])
    if is_header:
        return tables
    sentence = (
        f'"{excerpt(shown(", ".join(first)), 40)}" is read as the names of the columns. '
        "If it is, end one with a colon; if not, add a row of names above it."
    )
    return [replace(table, warnings=(Fault(header.number, sentence),)) for table in tables]


def _has_digit(cell: str) -> bool:
    return bool(_DIGIT.search(shown(cell)))


def _is_title(cell: str) -> bool:
    title, dice = split_dice(cell)
    return bool(RESULT_TITLE.fullmatch(cell) or (dice and title and cell.endswith(")")))


def _whole_rows(name: str, dice: str, header: list[str], body: list[Line]) -> Table:
    texts = ((n, labelled(list(zip(header, cells, strict=True)))) for n, cells in body)
    return unnumbered_table(name, dice, [Row((), text, number) for number, text in texts if text])
