"""What every reader makes, whatever the format."""

from dataclasses import dataclass
from typing import NamedTuple


class Fault(NamedTuple):
    line: int
    sentence: str

    def in_file(self, file: object) -> str:
        return f"{file}, line {self.line}: {self.sentence}"


@dataclass(frozen=True)
class Row:
    totals: tuple[range, ...]
    text: str
    line: int

    def covers(self, total: int) -> bool:
        return any(total in span for span in self.totals)


@dataclass(frozen=True)
class Table:
    """With no faults, each total of the dice has exactly one row. With any, it is never drawn."""

    name: str
    dice: str
    rows: tuple[Row, ...]
    faults: tuple[Fault, ...] = ()


@dataclass(frozen=True)
class Draw:
    table: str
    dice: str
    total: int
    text: str
    faces: tuple[int, ...]
