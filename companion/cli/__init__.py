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
    # Loading typer and every command takes several times as long as a roll, so a roll with no
    # options goes straight to the code that the command would call.
    command, *words = arguments or [""]
    if command == "roll" and words and not any(word.startswith("--") for word in words):
        from companion.cli.rolling import print_roll

        print_roll(words)
    else:
        from companion.cli.app import app

        app(prog_name="companion")
