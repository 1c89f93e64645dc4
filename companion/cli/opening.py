"""What the commands that read or change the record have in common."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Annotated

import typer

from companion.errors import BadInput, CompanionError, in_words
from companion.home import Home, find_home, user_data
from companion.text import printable

if TYPE_CHECKING:
    from companion.record.journals.files import CampaignFiles
    from companion.record.store import Log

CampaignName = Annotated[
    str | None,
    typer.Option("--campaign", metavar="NAME", help="Which campaign. The last played, by default."),
]
PlayerName = Annotated[str | None, typer.Option("--player", metavar="NAME", help="Which player.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Yes = Annotated[bool, typer.Option("--yes", help="Do not ask first.")]


def warn(text: str) -> None:
    print(printable(text), file=sys.stderr)


def catch_up(*logs: "Log") -> list["CampaignFiles"]:
    """Take in the players' edits and mend the journals. The record can be read without that."""
    from companion.record.journals.files import CampaignFiles
    from companion.record.journals.labels import Survey

    if logs and logs[0].db.execute("PRAGMA query_only").fetchone()[0]:
        warn("The disk is full or read-only, so new edits in the journals are not shown.")
        return []
    survey = Survey(logs[0].home) if logs else None
    campaigns = [CampaignFiles(log, survey) for log in logs]
    for files in campaigns:
        _update(files)
    return campaigns


def _update(files: "CampaignFiles") -> None:
    notices = [] if files.log.is_erasing() else files.try_to_update()
    if files.log.is_erasing():  # A kill or a full disk cut it short, or another home began it.
        from companion.record.erasing import finish_erasing  # slow to import

        progress = finish_erasing(files)
        notices += [*progress.notices, progress.obstacle]
    for notice in filter(None, notices):
        warn(notice)


def catch_up_everything(home: Home) -> None:
    """Before files are moved, replaced or backed up. With no database or vault, it does nothing."""
    from companion.record.store import open_store

    with suppress(CompanionError, OSError):
        home.check_vault()
        if home.database.exists():
            with open_store(home) as store:
                catch_up(*store.logs())


def move_out_of_checkout(old: Home) -> None:
    from companion.record.moving_out import move_out

    catch_up_everything(old)
    try:
        warn(move_out(old, user_data()))
    except (CompanionError, OSError) as error:
        reason = in_words(error) if isinstance(error, OSError) else error
        warn(f"The database is still in {old.journals}, where git clean would take it. {reason}")


@contextmanager
def open_campaign(name: str | None, reading: bool = False) -> Iterator["Log"]:
    from companion.record.store import open_store

    with open_store(find_home(), reading) as store:
        log = store.open(name)
        campaigns = catch_up(log)
        yield log
        for files in [] if reading else campaigns:
            _update(files)


@contextmanager
def shown_again_on_failure(text: str) -> Iterator[None]:
    from companion.record.store.entries import TooLong

    try:
        yield
    except (CompanionError, OSError) as error:
        if not isinstance(error, TooLong):
            warn(f"This was not stored: {text}")
        raise


def confirm(question: str, yes: bool) -> None:
    if not yes:
        print(printable(f"{question} [y/N] "), end="", file=sys.stderr, flush=True)
        if sys.stdin.readline().strip().lower() not in ("y", "yes"):
            raise BadInput("Nothing has changed. Answer yes, or give --yes, to go ahead.")
