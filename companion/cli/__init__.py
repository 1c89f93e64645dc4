"""The command line: wiring only. Heavy imports wait inside each command, to keep start-up short."""

import io
import sys

import typer

from companion.cli import doctor, hear, play, record, roll, say, setup, tables
from companion.errors import CompanionError
from companion.text import printable

app = typer.Typer(
    help="An offline voice and chat companion for tabletop and solo journaling games.",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # for a terminal that lacks some characters
    try:
        app(prog_name="companion")
    except CompanionError as error:
        print(printable(str(error)), file=sys.stderr)
        sys.exit(error.exit_status)
    except ModuleNotFoundError as error:
        remedy = "Install Companion again; in a checkout, delete .venv and run scripts/play."
        print(f"The library {error.name} is missing. {remedy}", file=sys.stderr)
        sys.exit(1)
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        print(printable(f"{place}{error.strerror or error}."), file=sys.stderr)
        sys.exit(1)


app.command()(play.play)
app.command()(record.export)
# Unknown options are let through so that "1d20 -1" is a roll.
app.command(context_settings={"ignore_unknown_options": True})(roll.roll)
app.command()(setup.setup)
app.command()(tables.draw)
app.add_typer(tables.app, name="tables")
app.command()(hear.hear)
app.command()(say.say)
app.command()(doctor.doctor)
