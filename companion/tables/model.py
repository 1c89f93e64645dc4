"""What every reader makes, whatever the format.

A reader is `(text, file's stem) -> list[Table]`, listed in `files.READERS`. It gets decoded text,
and hands its rows to `keyed.py` or `build.py`, or its cells to `grid.py`. A bad table is returned
with `faults`; a file that cannot be read at all raises BadInput, whose sentence need not name the
file. Set `aliases`, `ids`, `group` and further warnings with `dataclasses.replace`. `files.py`
gives each table a name of its own, and `links.py` checks the links.
"""

from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from companion.tables.cards import Card
from companion.tables.keys import VISITS
from companion.tables.pieces import shown


class Fault(NamedTuple):
    line: int
    sentence: str

    def in_file(self, file: object) -> str:
        return (
            f"{file}, line {self.line}: {self.sentence}"
            if self.line
            else f"{file}: {self.sentence}"
        )


@dataclass(frozen=True)
class Row:
    totals: tuple[range, ...]  # Empty until `unnumbered_table` numbers the row.
    template: str  # See pieces.py.
    line: int
    weight: int = 1  # How many totals `unnumbered_table` gives it.
    card: Card | None = None  # In a table keyed by cards, each card has a row of its own.
    later: tuple["Row", ...] = ()  # For the second visit and those after it: 3b, 3c.

    @property
    def text(self) -> str:
        return shown(self.template)

    def on_visit(self, visit: int) -> "Row":
        """Visits count from 1, and the last one repeats."""
        return (self, *self.later)[min(visit - 1, len(self.later))]

    def covers(self, total: int) -> bool:
        return any(total in span for span in self.totals)


@dataclass(frozen=True)
class Table:
    """With no faults, each total of the dice has a row. With any, the table is never drawn."""

    name: str
    dice: str
    rows: tuple[Row, ...]
    faults: tuple[Fault, ...] = ()
    warnings: tuple[Fault, ...] = ()  # Mended or doubtful: reported, and the table still works.
    notes: tuple[Fault, ...] = ()  # The likelier of two readings, for `tables check` alone.
    aliases: tuple[str, ...] = ()  # Other names that a player may say, or a link may use.
    ids: tuple[str, ...] = ()  # For links alone.
    group: str = ""  # Its collection. Tables that share a name in a file become "Group Name".
    path: Path | None = None  # Set by `files.py`.
    is_deck: bool = False  # No row comes again until all have been drawn.

    @property
    def has_cards(self) -> bool:
        return bool(self.rows and self.rows[0].card)

    @property
    def every_row(self) -> list[Row]:
        """With the rows for later visits."""
        return [each for row in self.rows for each in (row, *row.later)]

    def total_for(self, card: Card) -> int | None:
        """The total that stands for a card. One joker serves for another."""
        rows = [row for row in self.rows if row.card and row.card.rank == card.rank]
        same = [row for row in rows if row.card == card] or ([] if card.rank else rows)
        return same[0].totals[0].start if same else None

    def nearest(self, total: int) -> int:
        """The total itself if a row covers it, or else the closest one that a row does."""
        ends = (min(max(total, start), stop - 1) for start, stop, _ in self._spans[0])
        return total if self.rows_for(total) else min(ends, key=lambda end: abs(end - total))

    def identity(self, row: Row) -> str:
        """What must not repeat: the result, or in a deck, which may hold two alike, the card."""
        return f"{row.totals} {row.template}" if self.is_deck else row.template

    def rows_for(self, total: int) -> list[Row]:
        spans, reach = self._spans
        places = set()
        at = bisect_right(spans, total, key=lambda span: span[0]) - 1
        while at >= 0 and reach[at] > total:
            if spans[at][1] > total:
                places.add(spans[at][2])
            at -= 1
        return [self.rows[place] for place in sorted(places)]

    @cached_property
    def _spans(self) -> tuple[list[tuple[int, int, int]], list[int]]:
        """Every span in order, with its row's place; and how far the spans up to each one reach."""
        spans = sorted(
            (span.start, span.stop, place)
            for place, row in enumerate(self.rows)
            for span in row.totals
        )
        return spans, list(accumulate((stop for _, stop, _ in spans), max))


@dataclass(frozen=True)
class Draw:
    table: str
    dice: str
    total: int
    text: str
    faces: tuple[int, ...]
    card: Card | None = None
    visit: int = 0  # Which of its row's visits this is, from 1; 0 if the row has only one.

    @property
    def key(self) -> str:
        """What to call the row: "7", "3b" or "queen of spades"."""
        if self.card:
            return self.card.name
        return f"{self.total}{VISITS[self.visit - 1] if self.visit else ''}"
