"""`companion draw` and `companion tables`."""

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from companion.errors import BadInput
from companion.text import counted, listed, printable

if TYPE_CHECKING:
    from companion.tables import Library, Table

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
    as_json: AsJson = False,
) -> None:
    """Roll on a table, or look up a total."""
    from companion.dice import random_source

    library = _library(file)
    chosen = library.find(" ".join(table)) if table else _only_table(library, file)
    if total is None:
        drawn = library.draw(chosen, random_source())
    else:
        drawn = library.look_up(chosen, total, random_source())
    if as_json:
        fields = ("table", "dice", "total", "text")
        print(json.dumps({field: getattr(drawn, field) for field in fields}))
    else:
        print(f"{drawn.table}, {drawn.total} on {drawn.dice}: {drawn.text}")


@app.command("list")
def list_tables(file: FromFile = None, as_json: AsJson = False) -> None:
    """List the tables that can be drawn."""
    library = _library(file)
    tables, faults = library.tables(), library.faults()
    if faults and not tables:
        raise BadInput("\n".join(faults))
    for fault in faults:
        print(printable(fault), file=sys.stderr)
    if as_json:
        print(json.dumps([{"name": table.name, "dice": table.dice} for table in tables]))
    else:
        for table in tables:
            print(f"{table.name} ({table.dice})")


@app.command()
def add(file: Path) -> None:
    """Check a file and copy it into your tables."""
    from companion.home import find_home
    from companion.tables.files import add_file

    tables = add_file(file, find_home().tables)
    print(f"Added {listed(table.name for table in tables)}.")


@app.command()
def check(file: Path) -> None:
    """Name the line of every fault in a file."""
    from companion.tables.files import read_sound_file

    print(printable(f"{file}: {counted(len(read_sound_file(file)), 'table')}, no faults."))


def _library(file: Path | None) -> "Library":
    from companion.home import find_home
    from companion.tables import Library, open_library
    from companion.tables.files import read_sound_file

    if file is None:
        return open_library(find_home().tables)
    library = Library([file])
    if not file.is_file() or not library.tables():
        read_sound_file(file)  # Says why there is nothing to draw.
    return library


def _only_table(library: "Library", file: Path | None) -> "Table":
    names = library.names()
    if file and len(names) == 1 and not library.faults():
        return library.find(names[0])
    question = f"Name the table to draw from: {listed(names[:12], 'or')}."
    raise BadInput("\n".join([question, *library.faults()]))
