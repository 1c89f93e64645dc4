"""Erases an entry, or a campaign, from every file that the companion keeps."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from sqlite_utils import Database

from companion.errors import CompanionError
from companion.files import write_whole
from companion.journal import backups
from companion.journal.blocks import without
from companion.journal.exports import refresh_exports
from companion.journal.journals import journal_files, update_journals
from companion.store import Log, Stored
from companion.store.connection import scrub, writing
from companion.text import decoded


def erase(log: Log, entry: Stored) -> list[Path]:
    """Returns the automatic backups that it could not be erased from."""
    # The backups come first: while the entry stands, an interrupted erasure can be tried again.
    folder = log.folder.parent / "backups"
    failed = [each for each in sorted(folder.glob("[!.]*")) if not _erase_in(each, log, entry)]
    with writing(log.db):
        log.entries.erase(entry)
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


def _erase_in(backup: Path, log: Log, entry: Stored) -> bool:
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
                numbers = old.entries.erase(entry)
                for path in filter(Path.exists, journal_files(old).values()):
                    write_whole(path, without(decoded(path.read_bytes()), numbers))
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
