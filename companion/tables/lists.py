"""A list's items to a table, whether they have numbers, weights or neither."""

import re

from companion.tables.build import faulty_table, numbered_table, unnumbered_table
from companion.tables.keys import read_key
from companion.tables.model import Row, Table

WEIGHT = re.compile(r" \^([0-9]{1,5})$")
_KEYED_ITEM = re.compile(r"([0-9]+(?:(?: ?[-–—] ?|, ?)[0-9]+)*\+?)([.:)]| [-–—:])? (.+)")


def list_table(name: str, dice: str, rows: list[Row]) -> Table:
    # Markdown lets every item of a numbered list be "1."
    if len({row.totals for row in rows}) > 1:
        return numbered_table(name, dice, rows)
    keyed = list(map(_keyed, rows))
    found = [row for row in keyed if row]
    if _are_keys(rows, found):
        if len(found) == len(rows):
            return numbered_table(name, dice, found)
        sentence = "The other rows start with a number or a range. Give this one its own."
        return faulty_table(name, rows[keyed.index(None)].line, sentence)
    return unnumbered_table(name, dice, list(map(_weighted, rows)))


def _keyed(row: Row) -> Row | None:
    match = _KEYED_ITEM.fullmatch(row.template)
    return Row(key, match[3], row.line) if match and (key := read_key(match[1])) else None


def _are_keys(rows: list[Row], keyed: list[Row]) -> bool:
    """'1-3 Slugs' and '4: Moles' have keys, but '10 coins' and '20 coins' have none."""
    if len(keyed) < 2 or 2 * len(keyed) <= len(rows):
        return False
    matches = filter(None, (_KEYED_ITEM.fullmatch(row.template) for row in rows))
    marked = any(match[2] or not match[1].isdigit() for match in matches)
    starts = [row.totals[0].start for row in keyed]
    if len(keyed) < len(rows):
        return marked and starts == sorted(set(starts))
    return marked or (len(rows) > 3 and starts == list(range(1, len(rows) + 1)))


def _weighted(row: Row) -> Row:
    match = WEIGHT.search(row.template)
    return Row((), row.template[: match.start()], row.line, int(match[1])) if match else row
