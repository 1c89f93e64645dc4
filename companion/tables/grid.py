"""Rows of cells to tables: which columns hold numbers, and which results belong to them."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from companion.tables.build import faulty_table, numbered_table, unnumbered_table
from companion.tables.digits import digit_dice, notation, plain_key
from companion.tables.keys import read_key, split_dice
from companion.tables.model import Fault, Row, Table
from companion.tables.pieces import shown

_NOTHING = ("", "-", "–", "—")
_KEY_HEADERS = ("#", "roll", "dice", "die")


class Line(NamedTuple):
    number: int
    cells: list[str]


def read_grid(name: str, dice: str, lines: Sequence[Line]) -> list[Table]:
    """The first line is the header, which may be blank. All lines have the same number of cells."""
    if len(lines[0].cells) > 1 and (sides := digit_dice(lines[0].cells[0])):
        return _with_digits(name, sides, lines)
    header, body = _header_and_body(lines)
    if not body:
        return []
    if header[0].lower().startswith("dice:") and not split_dice(header[0])[1]:
        sentence = f'"{header[0]}" names no dice that can be rolled. Write it like "dice: 2d6".'
        return [faulty_table(name, lines[0].number, sentence)]
    weights = [column for column, title in enumerate(header) if title.casefold() == "weight"]
    if weights and len(header) == 2 and not _names_keys(header[0]):
        return [_weighted(name, dice, weights[0], body)]
    keys = [column for column in range(len(header)) if _holds_keys(column, header, body)]
    if not keys:
        return list(_columns_as_tables(name, dice, header, body))
    # Results follow their numbers; any columns before the first numbers belong to those too.
    edges = [0, *keys[1:], len(header)]
    parts: dict[tuple[str, ...], list[tuple[int, list[int]]]] = {}
    titles: tuple[str, ...] = ()
    for key, start, stop in zip(keys, edges, edges[1:], strict=False):
        results = [column for column in range(start, stop) if column != key]
        if not parts or _starts_again(key, keys[0], body):
            titles = (header[key], *(header[column] for column in results), str(key))
        parts.setdefault(titles, []).append((key, results))
    return [
        _numbered(
            (titles[1] or name) if len(parts) > 1 else name,
            split_dice(titles[0])[1] or dice,
            header,
            body,
            halves,
        )
        for titles, halves in parts.items()
    ]


def _with_digits(name: str, sides: list[int], lines: Sequence[Line]) -> list[Table]:
    plain = [Line(lines[0].number, [f"dice: {notation(sides)}", *lines[0].cells[1:]])]
    for number, cells in (line for line in lines[1:] if any(line.cells)):
        if not (key := plain_key(cells[0], sides)):
            example = ";".join(f"1-{top}" for top in sides)
            sentence = f'"{shown(cells[0])}" needs faces for each die, within {example}.'
            return [faulty_table(name, number, sentence)]
        if len(plain) > math.prod(sides):
            return [faulty_table(name, number, "There are more rows than the dice can give.")]
        plain.append(Line(number, [key, *cells[1:]]))
    return read_grid(name, "", plain)


def _weighted(name: str, dice: str, column: int, body: list[Line]) -> Table:
    rows = []
    for number, cells in body:
        weight, text = cells[column] or "1", cells[1 - column]
        if not (text and weight.isdecimal() and len(weight) < 10):
            return faulty_table(name, number, "This row needs a result and a whole weight, like 3.")
        rows.append(Row((), text, number, int(weight)))
    return unnumbered_table(name, dice, rows)


def _header_and_body(lines: Sequence[Line]) -> tuple[list[str], list[Line]]:
    header = lines[0].cells
    body = [line for line in lines[1:] if any(line.cells)]
    numbered = len(header) > 1 and any(read_key(line.cells[0]) for line in body[:2])
    if numbered and read_key(header[0]):
        header, body = [""] * len(header), [lines[0], *body]
    elif numbered and not read_key(body[0].cells[0]) and _is_header(body[0].cells, header):
        header, body = body[0].cells, body[1:]
    body = [line for line in body if line.cells != header or len(header) == 1]
    used = [column for column in range(len(header)) if any(line.cells[column] for line in body)]
    if len(used) == 1 and numbered:
        used = list(range(len(header)))
    return [header[column] for column in used], [
        Line(line.number, [line.cells[column] for column in used]) for line in body
    ]


def _is_header(cells: list[str], above: list[str]) -> bool:
    """The real header often stands under a blank one, or under a title."""
    return not any(above[1:]) and (not above[0] or _names_keys(cells[0]))


def _names_keys(title: str) -> bool:
    rest, dice = split_dice(title)
    return rest.casefold() in _KEY_HEADERS or (bool(dice) and not rest)


def _holds_keys(column: int, header: list[str], body: list[Line]) -> bool:
    cells = [line.cells[column] for line in body if line.cells[column] not in _NOTHING]
    keys = sum(bool(read_key(cell)) for cell in cells)
    if len(header) < 2 or not keys:
        return False
    if column == 0:
        return _names_keys(header[0]) or 2 * keys >= len(cells)
    is_last = column == len(header) - 1
    if _names_keys(header[column]):
        return not (is_last and _holds_keys(0, header, body))
    follows_results = column > 1 and not is_last and _holds_keys(0, header, body)
    repeats_header = header[column] in ("", header[0])
    carries_on = keys == len(cells) and not _starts_again(column, 0, body)
    return follows_results and repeats_header and carries_on


def _starts_again(column: int, first: int, body: list[Line]) -> bool:
    """Whether these numbers begin a table of their own, not the next half of the same one."""
    ours, theirs = (read_key(body[0].cells[each]) for each in (column, first))
    return bool(ours and theirs) and ours[0].start == theirs[0].start


def _columns_as_tables(
    name: str, dice: str, header: list[str], body: list[Line]
) -> Iterator[Table]:
    for column, cell in enumerate(header):
        title, own_dice = split_dice(cell)
        rows = [Row((), line.cells[column], line.number) for line in body if line.cells[column]]
        own_name = title if title and len(header) > 1 else name
        if rows:
            yield unnumbered_table(own_name, own_dice or dice, rows)


def _numbered(
    name: str, dice: str, header: list[str], body: list[Line], halves: list[tuple[int, list[int]]]
) -> Table:
    rows, faults = [], []
    for key, results in halves:
        for number, cells in body:
            if all(cells[column] in _NOTHING for column in (key, *results)):
                continue
            totals = read_key(cells[key])
            text = labelled([(header[column], cells[column]) for column in results])
            if not cells[key]:
                faults.append(Fault(number, "This row has no number. Give it one, or remove it."))
            elif not totals:
                sentence = f'"{shown(cells[key])}" is not a number or a range like 3-5.'
                faults.append(Fault(number, sentence))
            elif not text:
                faults.append(Fault(number, f"The row for {cells[key]} is empty. Write a result."))
            rows.append(Row(totals, text, number))
    if faults:
        return Table(name, dice, (), tuple(faults))
    table = numbered_table(name, dice, rows)
    return replace(table, rows=tuple(sorted(table.rows, key=lambda row: row.totals[0].start)))


def labelled(cells: list[tuple[str, str]]) -> str:
    """A row's cells as one result, each after its column's header."""
    if len(cells) == 1:
        return cells[0][1]
    filled = ((title, cell) for title, cell in cells if cell not in _NOTHING)
    return "; ".join(f"{title}: {cell}" if title else cell for title, cell in filled)
