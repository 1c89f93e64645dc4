"""The command line. Heavy imports wait inside each command, to keep start-up short."""

import gc
import io
import os
import sys

from companion.errors import REINSTALL, CompanionError, in_words
from companion.text import printable


def main() -> None:
    gc.set_threshold(50_000)  # Collecting at every 700 objects takes a tenth of start-up.
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        # Pipes and files carry UTF-8 on every system. A terminal shows what it can.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
    try:
        _run(list(map(_with_home, sys.argv[1:])) if sys.platform == "win32" else sys.argv[1:])
    except CompanionError as error:
        print(printable(str(error)), file=sys.stderr)
        sys.exit(error.exit_status)
    except ModuleNotFoundError as error:
        print(f"The library {error.name} is missing. {REINSTALL}", file=sys.stderr)
        sys.exit(1)
    except UnicodeEncodeError:
        print("That is not UTF-8 text. Set the terminal to UTF-8, and try again.", file=sys.stderr)
        sys.exit(2)
    except OSError as error:
        print(printable(in_words(error)), file=sys.stderr)
        sys.exit(1)


def _with_home(argument: str) -> str:
    """Windows' shells leave a path's ~ to the program."""
    is_path = argument[:2] in ("~/", "~\\") and sys.argv[1] != "note"
    return os.path.expanduser(argument) if is_path else argument  # noqa: PTH111 - slow to import


def _run(arguments: list[str]) -> None:
    # Typer loads pydantic to read any argument, which costs three times as much as a whole roll.
    # So a roll or a note with no options goes straight to the code that its command would call.
    command, *words = arguments or [""]
    is_plain = words and not any(word.startswith("--") for word in words)
    if command in ("note", "play"):
        _load_sqlite_utils_without_numpy()
    if command == "roll" and is_plain:
        from companion.cli.rolling import print_roll

        print_roll(words)
        return
    from companion.home import checkout_with_record

    if old := checkout_with_record():
        from companion.cli.opening import move_out_of_checkout

        move_out_of_checkout(old)
    if command == "note" and is_plain:
        from companion.cli.record import note

        note(words)
    else:
        from companion.cli.app import app

        # On Windows, Typer would expand the ~, * and $ in a player's text.
        app(arguments, prog_name="companion", windows_expand_args=False)


def _load_sqlite_utils_without_numpy() -> None:
    """It imports numpy if it can, for column types that we never use. That doubles its cost."""
    if "numpy" not in sys.modules:
        sys.modules["numpy"] = None  # type: ignore[assignment]
        try:
            import sqlite_utils  # noqa: F401
        finally:
            del sys.modules["numpy"]
