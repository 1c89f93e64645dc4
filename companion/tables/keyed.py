"""A table from rows that each have a key: totals, a visit such as 3b, or playing cards.

Readers pass the keys as written, so every format understands the same ones.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from companion.tables.build import numbered_table, unnumbered_table
from companion.tables.cards import PACK, Card, suit_named
from companion.tables.keys import Key, are_cards, are_two_dice, read_key
from companion.tables.model import Fault, Row, Table
from companion.tables.pieces import shown, tidied


class KeyedRow(NamedTuple):
    key: str
    template: str
    line: int


def keyed_table(name: str, dice: str, rows: Sequence[KeyedRow]) -> Table:
    """`dice` may be empty. A table keyed by cards is a deck, with a row and a total for each."""
    if are_two_dice([row.key for row in rows]):
        rows = [row._replace(key=row.key[0] + row.key[-1]) for row in rows]
        dice = "d66" if dice in ("", "1d6", "2d6") else dice
    keyed = [(read_key(row.key), row) for row in rows]
    by_cards = are_cards([key for key, _ in keyed])
    faults = [Fault(row.line, text) for key, row in keyed if (text := _fault(row, key, by_cards))]
    if faults:
        return Table(name, dice, (), tuple(faults))
    if by_cards:
        return _deck(name, _cards(keyed))
    first_visits, faults = _visits(keyed)
    table = numbered_table(name, dice, first_visits)
    in_order = sorted(table.rows, key=lambda row: row.totals[0].start)
    return replace(table, rows=tuple(in_order), faults=(*faults, *table.faults))


def with_suits_joined(tables: Sequence[Table], file_name: str) -> list[Table]:
    """Tables that follow each other, each named for a suit and keyed by rank, are one deck."""
    joined: list[Table] = []
    for (_, group), run in groupby(tables, lambda each: (bool(_suit(each)), each.group)):
        parts = list(run)
        rows = [row for part in parts for row in _suit(part)]
        if len({row.card.suit for row in rows if row.card and row.card.rank}) > 1:
            warnings = tuple(dict.fromkeys(each for part in parts for each in part.warnings))
            parts = [replace(_deck(group or file_name, rows), warnings=warnings)]
        joined += parts
    return joined


def _fault(row: KeyedRow, key: Key, by_cards: bool) -> str:
    if not row.key:
        return f"This row has no {'card' if by_cards else 'number'}. Give it one, or remove it."
    if by_cards and not key.cards:
        return f'"{shown(row.key)}" is not a card like QS or queen of spades.'
    if not by_cards and not key.totals:
        return f'"{shown(row.key)}" is not a number or a range like 3-5.'
    return "" if row.template else f"The row for {row.key} is empty. Write a result."


def _visits(keyed: list[tuple[Key, KeyedRow]]) -> tuple[list[Row], list[Fault]]:
    """Rows 3a, 3b and 3c become one row."""
    firsts = [(key.totals, row) for key, row in keyed if key.visit < 2]
    later: dict[tuple[range, ...], list[Row]] = defaultdict(list)
    begun, faults = dict(firsts), []
    for key, row in sorted((each for each in keyed if each[0].visit > 1), key=lambda e: e[0].visit):
        if key.totals not in begun or key.visit != len(later[key.totals]) + 2:
            sentence = f"{row.key} is out of step. Letter each number's visits a, b, c, once each."
            faults.append(Fault(row.line, sentence))
        later[key.totals].append(Row(key.totals, tidied(row.template), row.line))
    rows = [Row(at, row.template, row.line, later=(*later.get(at, ()),)) for at, row in firsts]
    return rows, faults


def _cards(keyed: list[tuple[Key, KeyedRow]]) -> list[Row]:
    """A row for one card wins over a row for its whole suit or rank."""
    narrowest: dict[Card, int] = {}
    for key, _ in keyed:
        for card in key.cards:
            narrowest[card] = min(len(key.cards), narrowest.get(card, len(PACK)))
    return [
        Row((), row.template, row.line, card=card)
        for key, row in keyed
        for card in key.cards
        if len(key.cards) == narrowest[card]
    ]


def _deck(name: str, rows: list[Row]) -> Table:
    lines: dict[Card, int] = {}
    faults: dict[int, Fault] = {}
    for row in rows:
        if row.card and row.card.rank and row.card in lines:
            covers = f"line {lines[row.card]} also has the {row.card.name}"
            sentence = f'"{name}" has an overlap: {covers}. Give each card one row.'
            faults.setdefault(row.line, Fault(row.line, sentence))
        elif row.card:
            lines[row.card] = row.line
    table = unnumbered_table(name, "", rows)
    return replace(table, is_deck=True, faults=(*table.faults, *faults.values()))


def _suit(table: Table) -> list[Row]:
    """A table's rows as cards of the suit that names it. Empty if it is no such table."""
    if table.name.casefold() in ("joker", "jokers"):
        return [replace(row, card=row.card or Card(0, "")) for row in table.rows]
    if table.faults or not (suit := suit_named(table.name)):
        return []
    if table.dice == "1d13" and not table.has_cards:
        return [replace(table.rows_for(n)[0], card=Card(n, suit)) for n in range(1, 14)]
    return [row for row in table.rows if row.card and (row.card.suit == suit or not row.card.rank)]
