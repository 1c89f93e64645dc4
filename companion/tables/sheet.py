"""CSV and TSV as spreadsheets save them. The columns are made plain, and grid.py reads them."""

import math
import re
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise

from companion.tables.build import faulty_table, unnumbered_table
from companion.tables.cells import read_cells
from companion.tables.dates import mended, readings
from companion.tables.digits import digit_dice
from companion.tables.grid import Line, read_grid
from companion.tables.headers import PRICE_TITLE, RESULT_TITLE, unnumbered_columns
from companion.tables.keys import read_key, split_dice
from companion.tables.model import Fault, Row, Table
from companion.tables.names import spoken
from companion.tables.plain import even_text, template
from companion.text import excerpt, listed, printable

MAX_COLUMNS = 1_000
MAX_CELLS = 5_000_000
_KEY_TITLE = re.compile(r"#|no\.?|nr\.?|number|range|rolls?|die|dice|(?:die|dice) roll|wurf", re.I)
_LOW = re.compile(r"(?:\w+[ _])?(?:min|minimum|from|low|start|floor|von)(?:[ _]\w+)?", re.I)
_HIGH = re.compile(r"(?:\w+[ _])?(?:max|maximum|to|high|end|ceiling|bis)(?:[ _]\w+)?", re.I)
_WEIGHT_TITLE = re.compile(r"(?:weight(?:s|ing)?|chance|odds|probability|frequency|%)[ (%)]*", re.I)
_WEIGHT = re.compile(r"([0-9]{1,9}(?:[.,][0-9]{1,6})?) ?%?")
# How people keep a spreadsheet from making a date, and how it saves a whole number.
_GUARDED_KEY = re.compile(r"""="([-–0-9 ]+)"|'([-–0-9 ]+)|([0-9]+)\.0""")


def read_sheet(text: str, name: str) -> list[Table]:
    lines, separator = read_cells(even_text(text))
    lines = [line for line in map(_trimmed, lines) if line.cells]
    width = max((len(line.cells) for line in lines), default=0)
    if width > MAX_COLUMNS or width * len(lines) > MAX_CELLS:
        sentence = f"A sheet may have {MAX_COLUMNS:,} columns and {MAX_CELLS:,} cells. Split it up."
        return [faulty_table(name, 1, sentence)]
    blocks = list(_blocks(lines))
    tables = []
    for block in blocks:
        titles, body = _titles_and_body(block)
        named = [split_dice(printable(title)) for title in titles]
        title = next((title for title, _ in named if title), "")
        dice = next((dice for _, dice in named if dice), "")
        grid = _grid(body, separator)
        known_as = [title, *(map(printable, grid[0].cells[1:]) if len(grid[0].cells) == 2 else ())]
        aliases = tuple(filter(None, known_as))
        own_name = aliases[0] if aliases and len(blocks) > 1 else name
        for table in _tables(own_name, dice, grid):
            tables.append(replace(table, aliases=(*table.aliases, *aliases)))
    return tables


def _trimmed(line: Line) -> Line:
    filled = [place for place, cell in enumerate(line.cells) if cell.strip()]
    return Line(line.number, line.cells[: filled[-1] + 1] if filled else [])


def _filled(line: Line) -> list[str]:
    return [cell.strip() for cell in line.cells if cell.strip()]


def _unguarded(cell: str) -> str:
    match = _GUARDED_KEY.fullmatch(cell)
    return "".join(match.groups("")) if match else cell


def _is_key(cell: str) -> bool:
    return bool(read_key(_unguarded(cell)) or readings(cell))


def _names_keys(cell: str) -> bool:
    rest, dice = split_dice(cell)
    return bool(_KEY_TITLE.fullmatch(rest) or (dice and not rest))


def _blocks(lines: list[Line]) -> Iterator[list[Line]]:
    """Tables that stand one under another: words, then numbers that start again."""
    start = after_row = 0
    first_key = None
    for place, line in enumerate(lines):
        cells = _filled(line)
        if not (key := read_key(cells[0])):
            after_row = place + 1 if readings(cells[0]) else after_row
            continue
        between = [_filled(each)[0] for each in lines[after_row:place]]
        if first_key is None:
            first_key = key[0].start if between or not place else -1
        elif between and key[0].start <= max(first_key, 3 if any(map(_names_keys, between)) else 1):
            yield lines[start:after_row]
            start, first_key = after_row, key[0].start
        after_row = place + 1
    if lines:
        yield lines[start:]


def _titles_and_body(lines: list[Line]) -> tuple[list[str], list[Line]]:
    """A title is any line above the header, which is the last line of words before the numbers."""
    rows = [_filled(line) for line in lines]
    start = next((n for n, cells in enumerate(rows) if len(cells) > 1), 0)
    numbered = [len(cells) > 1 and _is_key(cells[0]) for cells in rows]
    if any(numbered[start : start + 6]):
        first = numbered.index(True)
        if 2 * sum(numbered) > len(rows) - first and first and _names_keys(rows[first - 1][0]):
            start = first - 1
    while 0 < start < len(rows) and _is_key(rows[start - 1][0]) and _is_key(rows[start][0]):
        start -= 1  # A first row that lacks its result is no title.
    return [" ".join(cells[0].split()) for cells in rows[:start]], lines[start:]


def _grid(lines: list[Line], separator: str) -> list[Line]:
    """Even rows of clean cells, with no blank column."""
    header = lines[0].cells
    if len(header) == 2 and _names_keys(header[0].strip()):
        # Typed by hand, with no quotes around a comma.
        lines = [Line(n, [cells[0], separator.join(cells[1:])]) for n, cells in lines]
    used = sorted({n for line in lines for n, cell in enumerate(line.cells) if cell.strip()})
    return [
        Line(number, [template(cells[n]) if n < len(cells) else "" for n in used])
        for number, cells in lines
    ]


def _tables(name: str, dice: str, lines: list[Line]) -> list[Table]:
    if len(lines[0].cells) == 1:
        return [_single_column(name, dice, lines)]
    blank = [""] * (len(lines[0].cells) - 1)
    warnings = []
    if _is_key(lines[0].cells[0]):
        warnings += _weight_doubts(lines, 0)
        lines = [Line(lines[0].number, ["", *blank]), *lines]
    elif all(read_key(line.cells[-1]) for line in lines):
        warnings += _weight_doubts(lines, -1)
        lines = [Line(lines[0].number, [*blank, "Roll"]), *lines]
    header = lines[0].cells
    weights = next((n for n, cell in enumerate(header) if _WEIGHT_TITLE.fullmatch(cell)), None)
    lines = _with_bounds_joined(lines)
    header, body = lines[0].cells, lines[1:]
    keys = [n for n, title in enumerate(header) if _names_keys(title)]
    if weights != 0 and not keys and 2 * sum(_is_key(line.cells[0]) for line in body) > len(body):
        keys = [0]
    if weights is not None and not keys:
        return [_weighted(name, dice, lines, weights)]
    if not keys and all(header) and not digit_dice(header[0]):
        return unnumbered_columns(name, dice, lines)
    for column in keys:
        note = _mend_keys(body, column, split_dice(header[column])[1] or dice)
        if note and note[1]:
            return [faulty_table(name, *note[0])]
        warnings += [note[0]] if note else []
    tables = read_grid(name, dice, lines)
    return [_with_warnings(table, warnings) for table in tables]


def _with_warnings(table: Table, warnings: list[Fault]) -> Table:
    """A table that cannot be drawn shows only its faults, and a wrong guess may be their cause."""
    if table.faults:
        return replace(table, faults=(*table.faults, *warnings))
    return replace(table, warnings=(*table.warnings, *warnings))


def _single_column(name: str, dice: str, lines: list[Line]) -> Table:
    rows = [Row((), cells[0], number) for number, cells in lines if cells[0]]
    for place, row in reversed(list(enumerate(rows[:-1][:2]))):
        title, named_dice = split_dice(row.template)
        counts_rows = named_dice == f"1d{len(rows) - place - 1}" or (named_dice and not title)
        is_header = RESULT_TITLE.fullmatch(row.template) or spoken(row.template) == spoken(name)
        # A second line is the header only under a title that is set apart from it.
        if (counts_rows or is_header) and (not place or row.line > rows[0].line + 1):
            return unnumbered_table(name, named_dice or dice, rows[place + 1 :])
    sentence = "This line is read as an entry. If it is a header, end it with a colon."
    return replace(unnumbered_table(name, dice, rows), warnings=(Fault(lines[0].number, sentence),))


def _weight_doubts(lines: list[Line], column: int) -> list[Fault]:
    """Under no header, '3,Goblin' and '1,Dragon' are as likely to be weights as rolls."""
    cells = [line.cells[column] for line in lines]
    if not all(re.fullmatch("[0-9]{1,9}", cell) for cell in cells):
        return []
    numbers = [int(cell) or math.inf for cell in cells[1:]]  # A d10 shows ten as 0.
    if all(low < high for low, high in pairwise([int(cells[0]), *numbers])):
        return []
    sentence = 'These numbers are read as rolls, not weights. Head them "Roll" or "Weight".'
    return [Fault(lines[0].number, sentence)]


def _with_bounds_joined(lines: list[Line]) -> list[Line]:
    """Columns of lowest and highest totals become one column of ranges, and go first."""
    header, body = lines[0].cells, lines[1:]
    if len(header) < 3 or any(map(_names_keys, header[:1] if header[1] else ())):
        return lines
    lows, highs = ([n for n, cell in enumerate(header) if t.fullmatch(cell)] for t in (_LOW, _HIGH))
    if lows and highs and any(read_key(_unguarded(line.cells[lows[0]])) for line in body):
        low, high = lows[0], highs[0]
    elif _runs_on([line.cells[:2] for line in body]):
        low, high = 0, 1
    else:
        return lines

    def joined(cells: list[str], key: str) -> list[str]:
        return [key, *(cell for n, cell in enumerate(cells) if n not in (low, high))]

    title = header[low] if _names_keys(header[low]) else "Roll"
    return [Line(lines[0].number, joined(header, title))] + [
        Line(n, joined(cells, "-".join(_unguarded(cells[e]) for e in (low, high) if cells[e])))
        for n, cells in body
    ]


def _runs_on(pairs: list[list[str]]) -> bool:
    """Whether each row starts just after the one before ends."""
    if len(pairs) < 2 or not all(re.fullmatch("[0-9]{1,9}", c) for pair in pairs for c in pair):
        return False
    return all(int(above[1]) + 1 == int(below[0]) for above, below in pairwise(pairs))


def _mend_keys(body: list[Line], column: int, dice: str) -> tuple[Fault, bool] | None:
    """Puts ranges back in the column. Gives what to report, and whether it is in doubt."""
    lines = [line for line in body if line.cells[column]]
    for line in lines:
        line.cells[column] = _unguarded(line.cells[column])
    die = re.fullmatch(r"([0-9]+)d([0-9]+)", dice)
    options = mended(
        [line.cells[column] for line in lines], int(die[1]) * int(die[2]) if die else 0
    )
    note = None
    for (number, cells), spans in zip(lines, options, strict=True):
        written = sorted(f"{span[0]}-{span[-1]}" for span in spans)
        if not written:
            continue
        cause = f'The spreadsheet made a date, "{cells[column]}", of {listed(written, "or")}.'
        if len(written) > 1:
            return Fault(number, f"{cause} Format the column as text, and type it again."), True
        note = note or (Fault(number, f"{cause} Such dates are read as ranges."), False)
        cells[column] = written[0]
    return note


def _weighted(name: str, dice: str, lines: list[Line], column: int) -> Table:
    header = lines[0].cells
    weighed = []
    for number, cells in lines[1:]:
        weight = _WEIGHT.fullmatch(cells[column] or "1")
        parts = [(header[n], cell) for n, cell in enumerate(cells) if cell and n != column]
        if not weight or not parts:
            sentence = f'"{excerpt(", ".join(cells), 60)}" needs a result, and a weight such as 3.'
            return faulty_table(name, number, printable(sentence))
        labelled = (f"{t}: {cell}" if t and len(header) > 2 else cell for t, cell in parts)
        weighed.append((Fraction(weight[1].replace(",", ".")), "; ".join(labelled), number))
    scale = math.lcm(*(share.denominator for share, _, _ in weighed))
    rows = [Row((), text, number, int(share * scale)) for share, text, number in weighed if share]
    table = unnumbered_table(name, dice, rows)
    if header[column].lower() == "weight" and any(map(PRICE_TITLE.fullmatch, header)):
        sentence = '"Weight" is read as how likely a row is. If it is how heavy, call it "Mass".'
        return _with_warnings(table, [Fault(lines[0].number, sentence)])
    return table
