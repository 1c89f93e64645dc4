"""Erases an entry, or a campaign, from every file that the companion keeps."""

import re
import shutil
import sqlite3
from collections.abc import Callable, Collection
from contextlib import closing
from pathlib import Path

from sqlite_utils import Database

from companion.errors import CompanionError
from companion.files import write_whole
from companion.journal import backups
from companion.journal.blocks import without
from companion.journal.exports import refresh_exports
from companion.journal.journals import journal_files, update_journals
from companion.journal.merging import another_version
from companion.store import Log, Stored
from companion.store.connection import scrub, writing
from companion.text import decoded

# Takes the entry, and whatever goes with it, out of one database. Returns their numbers.
Removal = Callable[[Log], list[int]]


def erase(log: Log, entry: Stored, remove: Removal) -> list[Path]:
    """Returns the automatic backups that it could not be erased from."""
    # The backups come first: while the entry stands, an interrupted erasure can be tried again.
    folder = log.folder.parent / "backups"
    versions = log.entries.versions(entry)
    kept = sorted(folder.glob("[!.]*"))
    failed = [each for each in kept if not _erase_in(each, log, remove, versions)]
    with writing(log.db):
        numbers = remove(log)
    _erase_from_folder(log, numbers, versions)
    update_journals(log)
    refresh_exports(log)
    scrub(log.db)
    return failed


def delete_campaign(log: Log) -> None:
    with log.claim():
        log.db.table("campaigns").delete(log.campaign.id)
        if log.folder.exists():
            shutil.rmtree(log.folder)
    scrub(log.db)


def _erase_from_folder(log: Log, numbers: Collection[int], versions: Collection[str]) -> None:
    """Its blocks in the journals, and the copies that a clash of edits or a failed one left."""
    for path in filter(Path.exists, journal_files(log).values()):
        content = decoded(path.read_bytes())
        rest = without(content, numbers)
        for text in versions:
            lines = (re.escape(line.rstrip()) for line in another_version(text).split("\n"))
            rest = re.sub(r" *\r?\n".join(lines) + r" *(\r?\n|$)(\r?\n)*", "", rest)
        if rest != content:
            write_whole(path, rest)
    for number in numbers:
        for draft in log.folder.glob(f"editing-{number}-*.txt"):
            draft.unlink()


def _erase_in(backup: Path, log: Log, remove: Removal, versions: Collection[str]) -> bool:
    """The backup is not migrated, so this may use only what every format has."""
    try:
        with backups.opened(backup) as home:
            with closing(Database(home.database, execute_plugins=False)) as db:
                db.execute("PRAGMA foreign_keys = ON")
                twins = db.table("campaigns").rows_where(
                    "started_at = ?", [log.campaign.started_at]
                )
                if (row := next(twins, None)) is None:
                    return True
                old = Log(db, log.campaign._replace(id=row["id"]), home.journals / row["folder"])
                with writing(db):
                    numbers = remove(old)
                _erase_from_folder(old, numbers, versions)
                for export in db.table("exports").rows_where("campaign = ?", [row["id"]]):
                    if (path := (home.root / export["path"]).resolve()).is_relative_to(
                        home.root.resolve()
                    ):
                        path.unlink(missing_ok=True)
                scrub(db)
            backups.repack(backup, home)
    except (CompanionError, OSError, sqlite3.DatabaseError):
        return False
    return True
