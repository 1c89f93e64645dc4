"""Rows to a checked table. Every reader ends here, so all formats number and fail alike."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

from companion.dice import parse, roll
from companion.dice.parser import MAX_NUMBER
from companion.tables.keys import OPEN
from companion.tables.model import Fault, Row, Table
from companion.text import counted

_USUAL_DICE = {(2, 12): "2d6", (3, 18): "3d6", (11, 66): "d66", (0, 9): "1d10", (0, 99): "1d100"}
_ZERO_MEANS = {"1d10": 10, "1d100": 100}


def unnumbered_table(name: str, dice: str, rows: Sequence[Row]) -> Table:
    """The rows take the totals of the dice in order; with no dice named, each is equally likely."""
    dice = dice or _one_die(len(rows))
    possible = _possible_totals(dice)
    wanted = sum(map(len, possible))
    if wanted != len(rows):
        sentence = (
            f'"{name}" has {counted(len(rows), "row")}, but {dice} needs {wanted:,}. '
            "Change the dice or the rows."
        )
        return Table(name, dice, (), (Fault(rows[0].line, sentence),))
    pairs = zip(chain(*possible), rows, strict=True)
    return Table(name, dice, tuple(replace(row, totals=(range(n, n + 1),)) for n, row in pairs))


def numbered_table(name: str, dice: str, rows: Sequence[Row]) -> Table:
    dice = dice or _guess_dice(rows)
    top = _ZERO_MEANS.get(dice)
    if top and not any(row.covers(top) for row in rows):
        rows = [_with_zero_as(top, row) for row in rows]
    faults = chain(_unreachable(name, dice, rows), _gaps_and_overlaps(name, dice, rows))
    return Table(name, dice, tuple(rows), tuple(sorted(faults)))


def _guess_dice(rows: Sequence[Row]) -> str:
    ends = [end for row in rows for span in row.totals for end in _closed_ends(span)]
    return _USUAL_DICE.get((min(ends), max(ends))) or _one_die(min(max(*ends, 1), MAX_NUMBER))


def _one_die(sides: int) -> str:
    # A bare d66 is two dice read as digits; the leading zero asks for one die of 66 sides.
    return "1d066" if sides == 66 else f"1d{sides}"


def _closed_ends(span: range) -> list[int]:
    return [end for end in (span.start, span.stop - 1) if abs(end) < OPEN - 1]


def _with_zero_as(top: int, row: Row) -> Row:
    """A d10 shows ten as 0, and a d100 shows a hundred as 00."""
    if not any(span.start == 0 for span in row.totals):
        return row
    rest = (range(1, span.stop) if span.start == 0 else span for span in row.totals)
    return replace(row, totals=(*filter(None, rest), range(top, top + 1)))


def _possible_totals(dice: str) -> list[range]:
    if dice == "d66":
        return [range(tens + 1, tens + 7) for tens in range(10, 70, 10)]
    expression = parse(dice)
    lows = roll(expression, lambda count, die: [die.faces[0]] * count).terms
    highs = roll(expression, lambda count, die: [die.faces[-1]] * count).terms
    ends = [
        sorted(low.term.sign * value for value in (low.value, high.value))
        for low, high in zip(lows, highs, strict=True)
    ]
    return [range(sum(low for low, _ in ends), sum(high for _, high in ends) + 1)]


def _unreachable(name: str, dice: str, rows: Sequence[Row]) -> Iterator[Fault]:
    possible = _possible_totals(dice)
    for row in rows:
        ends = (end for span in row.totals for end in _closed_ends(span))
        beyond = [end for end in ends if not any(end in run for run in possible)]
        if beyond:
            sentence = f'"{name}" has a row for {beyond[0]}, which {dice} never gives.'
            yield Fault(row.line, f"{sentence} Change the row, or name the dice in the header.")


def _gaps_and_overlaps(name: str, dice: str, rows: Sequence[Row]) -> Iterator[Fault]:
    def gap(start: int, stop: int, line: int) -> Fault:
        sentence = f'"{name}" has a gap: no row covers {_written(start, stop)} on {dice}.'
        return Fault(line, f"{sentence} Add a row, or name the dice in the header.")

    spans = sorted((span.start, span.stop, row.line) for row in rows for span in row.totals)
    for run in _possible_totals(dice):
        reached, reached_line = run.start, rows[0].line
        for written_start, written_stop, line in spans:
            start, stop = max(written_start, run.start), min(written_stop, run.stop)
            if start >= stop:
                continue
            if start > reached:
                yield gap(reached, start, line)
            elif start < reached:
                shared = _written(start, min(stop, reached))
                sentence = f'"{name}" has an overlap: line {reached_line} also covers {shared}.'
                yield Fault(line, f"{sentence} Give each total one row.")
            if stop > reached:
                reached, reached_line = stop, line
        if reached < run.stop:
            yield gap(reached, run.stop, reached_line)


def _written(start: int, stop: int) -> str:
    return str(start) if stop == start + 1 else f"{start} to {stop - 1}"
