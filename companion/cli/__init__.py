"""The command line: wiring only. Heavy imports wait inside each command, to keep start-up short."""

import io
import sys
from typing import TYPE_CHECKING

from companion.errors import CompanionError
from companion.text import printable

if TYPE_CHECKING:
    import typer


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
        place = f"{error.filename}: " if error.filename else ""
        print(printable(f"{place}{error.strerror or error}."), file=sys.stderr)
        sys.exit(1)


def _run(arguments: list[str]) -> None:
    # Loading typer and every command takes several times as long as a roll, so a roll with no
    # options goes straight to the code that the command would call.
    command, *words = arguments or [""]
    if command == "roll" and words and not any(word.startswith("--") for word in words):
        from companion.cli.rolling import print_roll

        print_roll(words)
    else:
        _load_app()(prog_name="companion")


def _load_app() -> "typer.Typer":
    from companion.cli.app import app

    globals()["app"] = app  # The import left the module under this name.
    return app


def __getattr__(name: str) -> "typer.Typer":
    if name != "app":
        raise AttributeError(name)
    return _load_app()
