"""Play by the Writing: a list with one entry a line, and .psv with running upper bounds."""

import re
from dataclasses import replace

from companion.tables.build import faulty_table, numbered_table, unnumbered_table
from companion.tables.keys import split_dice
from companion.tables.model import Fault, Row, Table
from companion.tables.plain import even_text, template
from companion.tables.sheet import read_sheet
from companion.text import printable

_BOUND = re.compile(r"\s*+([0-9]{1,9})\s*+\|(.*)")
_BULLET = re.compile(r"[-*–] +|[•◦▪●] *")


def read_psv(text: str, name: str) -> list[Table]:
    lines = _filled_lines(text)
    bounds = [(number, _BOUND.fullmatch(line)) for number, line in lines]
    if not bounds or not bounds[0][1] or re.search(r"(?m)^ *[0-9]+[-–][0-9]+ *\|", text):
        # With a header or with ranges it is a spreadsheet, saved with bars.
        return read_sheet(text, name)
    rows, reached = [], 0
    for number, match in bounds:
        if not match or not match[2].strip():
            return [faulty_table(name, number, "Write this row as a number, a | and a result.")]
        bound = int(match[1])
        if bound <= reached:
            sentence = f"{bound} is not above {reached}, so no roll reaches this row."
            return [faulty_table(name, number, f"{sentence} Give each row's highest total.")]
        rows.append(Row((range(reached + 1, bound + 1),), template(match[2]), number))
        reached = bound
    return [numbered_table(name, "", rows)]


def read_list(text: str, name: str) -> list[Table]:
    """Each line is as likely as any other. A first line that is plainly a title is no entry."""
    lines = _filled_lines(text)
    dice = ""
    warnings: tuple[Fault, ...] = ()
    if len(lines) > 1:
        number, first = lines[0]
        title, named_dice = split_dice(printable(first.strip("#: ")))
        others = [line for _, line in lines[1:]]
        if _is_title(first, title, named_dice, others):
            name, dice, lines = title or name, named_dice, lines[1:]
        elif lines[1][0] > number + 1 and lines[-1][0] - lines[1][0] == len(others) - 1:
            sentence = "This line is read as an entry. If it is a title, end it with a colon."
            warnings = (Fault(number, sentence),)
    if all(_BULLET.match(line) for _, line in lines):
        lines = [(number, _BULLET.sub("", line, count=1)) for number, line in lines]
    rows = [Row((), template(line), number) for number, line in lines]
    return [replace(unnumbered_table(name, dice, rows), warnings=warnings)] if rows else []


def _is_title(line: str, title: str, dice: str, others: list[str]) -> bool:
    if line.startswith("# ") or (line.endswith(":") and not others[0].endswith(":")):
        return True
    if not _BULLET.match(line) and all(map(_BULLET.match, others)):
        return True
    # "1d4 goblins" and "Dagger (d4)" are entries, unless the dice count the other lines.
    return bool(dice) and (not title or (dice == f"1d{len(others)}" and title[0].isupper()))


def _filled_lines(text: str) -> list[tuple[int, str]]:
    lines = enumerate(even_text(text).split("\n"), 1)
    return [(number, line.strip()) for number, line in lines if line.strip()]
