"""The command line: wiring only. Heavy imports wait inside each command, to keep start-up short."""

import io
import sys

from companion.errors import CompanionError, in_words
from companion.text import printable


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # for a terminal that lacks some characters
    try:
        _run(sys.argv[1:])
    except CompanionError as error:
        print(printable(str(error)), file=sys.stderr)
        sys.exit(error.exit_status)
    except ModuleNotFoundError as error:
        remedy = "Install Companion again; in a checkout, delete .venv and run scripts/play."
        print(f"The library {error.name} is missing. {remedy}", file=sys.stderr)
        sys.exit(1)
    except OSError as error:
        print(printable(in_words(error)), file=sys.stderr)
        sys.exit(1)


def _run(arguments: list[str]) -> None:
    # Loading typer and every command takes longer than a roll or a note, so with no options those
    # go straight to the code that the command would call.
    command, *words = arguments or [""]
    is_plain = words and not any(word.startswith("--") for word in words)
    if command == "note":
        _load_sqlite_utils_without_numpy()
    if command == "roll" and is_plain:
        from companion.cli.rolling import print_roll

        print_roll(words)
    elif command == "note" and is_plain:
        from companion.cli.record import note

        note(words)
    else:
        from companion.cli.app import app

        app(prog_name="companion")


def _load_sqlite_utils_without_numpy() -> None:
    """It imports numpy if it can, for column types that we never use. That doubles its cost."""
    if "numpy" not in sys.modules:
        sys.modules["numpy"] = None  # type: ignore[assignment]
        try:
            import sqlite_utils  # noqa: F401
        finally:
            del sys.modules["numpy"]
