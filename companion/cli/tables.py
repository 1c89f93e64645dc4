"""`companion draw` and `companion tables`."""

import json
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from companion.errors import BadInput
from companion.text import counted, listed, printable

if TYPE_CHECKING:
    from companion.tables.library import Library
    from companion.tables.model import Table

app = typer.Typer(help="List, add and check tables.", no_args_is_help=True, rich_markup_mode=None)

FromFile = Annotated[
    Path | None, typer.Option("--from", metavar="FILE", help="Use this file's tables only.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def draw(
    table: Annotated[
        list[str] | None, typer.Argument(help="Optional when FILE holds one table.")
    ] = None,
    file: FromFile = None,
    total: Annotated[int | None, typer.Option(help="Look up your own roll.")] = None,
    card: Annotated[str | None, typer.Option(help="Look up a playing card, such as QS.")] = None,
    visit: Annotated[int, typer.Option(min=1, help="With --total: 2 gives row 3b, not 3a.")] = 1,
    count: Annotated[
        int, typer.Option(min=1, max=10_000, help="Draw this many, without repeats.")
    ] = 1,
    as_json: AsJson = False,
) -> None:
    """Roll on a table, or look up a total or a card."""
    from companion.dice import random_source
    from companion.tables.cards import read_card
    from companion.tables.checking import draw_warnings

    if (total is not None) + (card is not None) + (count > 1) > 1:
        raise BadInput("A total or a card gives one result. Use one of --count, --total or --card.")
    if visit > 1 and total is None:
        raise BadInput("A visit is to one row. Name it with --total.")
    key = total if card is None else read_card(card)
    if card is not None and key is None:
        raise BadInput(f'"{card}" is not a playing card. Write it like QS or "queen of spades".')
    library = _library(file)
    chosen = library.find(" ".join(table)) if table else _only_table(library, file)
    if key is None:
        draws = library.draw_several(chosen, count, random_source())
    else:
        draws = [library.look_up(chosen, key, random_source(), visit)]
    _warn(draw_warnings(chosen))
    for drawn in draws:
        if as_json:
            fields = {name: getattr(drawn, name) for name in ("table", "dice", "total", "text")}
            keys = {"card": drawn.card and drawn.card.code, "visit": drawn.visit}
            print(json.dumps(fields | {name: value for name, value in keys.items() if value}))
        else:
            dice = "" if drawn.card else f" on {drawn.dice}"
            print(f"{drawn.table}, {drawn.key}{dice}: {drawn.text}")


@app.command("list")
def list_tables(file: FromFile = None, as_json: AsJson = False) -> None:
    """List the tables that can be drawn."""
    library = _library(file)
    _warn(library.faults())
    tables = [{"name": entry.name, "dice": entry.listing.dice} for entry in library.entries()]
    if as_json:
        print(json.dumps(tables))
    else:
        for table in tables:
            print(f"{table['name']} ({table['dice']})")


@app.command()
def add(file: Path) -> None:
    """Check a file and copy it into your tables."""
    from companion.home import find_home
    from companion.tables.checking import add_file

    report, linked = add_file(file, find_home().tables)
    _warn([*report.faults, *report.warnings, *report.notes])
    print(f"Added {listed(table.name for table in report.drawable)}.")
    if linked:
        print(printable(f"Its links need {listed(linked)}, copied too."))


@app.command()
def check(file: Path) -> None:
    """Name the line of every fault in a file, and say what was guessed."""
    from companion.tables.checking import check_file

    report = check_file(file)
    _warn(report.warnings)
    for note in report.notes:
        print(printable(note))
    if report.faults:
        raise BadInput("\n".join(report.faults))
    print(printable(f"{file}: {counted(len(report.drawable), 'table')}, no faults."))


def _warn(sentences: Iterable[str]) -> None:
    for sentence in sentences:
        print(printable(sentence), file=sys.stderr)


def _library(file: Path | None) -> "Library":
    from companion.home import find_home
    from companion.tables.checking import check_file
    from companion.tables.library import Library, open_library

    if file is None:
        return open_library(*find_home().table_folders)
    library = Library([file])
    if not file.is_file() or not library.names():
        check_file(file)  # Says why there is nothing to draw.
    return library


def _only_table(library: "Library", file: Path | None) -> "Table":
    names = library.names()
    if file and len(names) == 1 and not library.faults():
        return library.find(names[0])
    question = f"Name the table to draw from: {listed(names[:12], 'or')}."
    raise BadInput("\n".join([question, *library.faults()]))
