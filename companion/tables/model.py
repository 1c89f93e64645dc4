"""What every reader makes, whatever the format.

A reader is `(text, file's stem) -> list[Table]`, listed in `files.READERS`. It gets decoded text,
makes `Row`s, and hands them to `build.py` (or cells to `grid.read_grid`). A bad table is returned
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

from companion.tables.pieces import shown


class Fault(NamedTuple):
    line: int
    sentence: str

    def in_file(self, file: object) -> str:
        return f"{file}, line {self.line}: {self.sentence}"


@dataclass(frozen=True)
class Row:
    totals: tuple[range, ...]  # Empty until `unnumbered_table` numbers the row.
    template: str  # See pieces.py.
    line: int
    weight: int = 1  # How many totals `unnumbered_table` gives it.

    @property
    def text(self) -> str:
        return shown(self.template)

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
    aliases: tuple[str, ...] = ()  # Other names that a player may say, or a link may use.
    ids: tuple[str, ...] = ()  # For links alone.
    group: str = ""  # Its collection. Tables that share a name in a file become "Group Name".
    path: Path | None = None  # Set by `files.py`.
    is_deck: bool = False  # No row comes again until all have been drawn.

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
