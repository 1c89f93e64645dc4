"""Opening the database, writing to it in whole transactions, and explaining its failures."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from pathlib import Path

from sqlite_utils import Database

from companion.errors import CompanionError
from companion.store.schema import migrations

_SECONDS_TO_WAIT_FOR_A_WRITER = 30
_DAMAGED = (
    "is damaged, and has been left as it is. The Markdown journals beside it can still be read. "
    "Bring back a backup with: companion restore FILE"
)
_UNWRITABLE = "cannot be written. Check that it and its folder are not read-only."
_TROUBLES = {
    sqlite3.SQLITE_CORRUPT: _DAMAGED,
    sqlite3.SQLITE_NOTADB: _DAMAGED,
    sqlite3.SQLITE_FULL: "cannot be written, because the disk is full. Free some space.",
    sqlite3.SQLITE_IOERR: "cannot be written. The disk may be full: free some space.",
    sqlite3.SQLITE_READONLY: _UNWRITABLE,
    sqlite3.SQLITE_CANTOPEN: _UNWRITABLE,
    sqlite3.SQLITE_BUSY: "is locked by another program. Close it, and try again.",
}


class StoreTrouble(CompanionError):
    """The database could not be read or written. The transaction in hand has been rolled back."""


class Damaged(StoreTrouble):
    pass


@contextmanager
def explained(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.DatabaseError as error:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        trouble = _TROUBLES.get(code, f"cannot be used ({error}). Run: companion doctor")
        raise (Damaged if trouble == _DAMAGED else StoreTrouble)(f"{path} {trouble}") from error


def is_writable(path: Path) -> bool:
    return all(os.access(each, os.W_OK) for each in (path, path.parent) if each.exists())


def connect(path: Path, reading: bool = False) -> Database:
    """`reading` lets a database in a read-only place be opened."""
    path.parent.mkdir(parents=True, exist_ok=True)
    read_only = not is_writable(path)
    if read_only and not (reading and path.exists()):
        raise StoreTrouble(f"{path} {_UNWRITABLE}")
    # With no write-ahead log to read, SQLite must be told not to make one.
    mode = "?mode=ro" if Path(f"{path}-wal").exists() else "?immutable=1"
    uri = path.absolute().as_uri() + mode * read_only
    connection = sqlite3.connect(uri, timeout=_SECONDS_TO_WAIT_FOR_A_WRITER, uri=True)
    db = Database(connection, execute_plugins=False)
    try:
        check(db, path)
        if not read_only:
            _prepare(db, path)
    except BaseException:
        db.close()
        raise
    return db


def check(db: Database, path: Path) -> None:
    """Before anything is written, since writing to a damaged file spreads the damage."""
    if db.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
        raise Damaged(f"{path} {_DAMAGED}")
    known = {migration.name for migration in migrations.pending(Database(memory=True))}
    if any(migration.name not in known for migration in migrations.applied(db)):
        raise StoreTrouble(
            f"{path} was written by a newer version of Companion, and has been left as it is. "
            "Upgrade Companion to open it."
        )


def _prepare(db: Database, path: Path) -> None:
    if migrations.pending(db) and migrations.applied(db):
        copy(db, automatic_backup(path, "before-upgrade.db"))
    db.enable_wal()
    for setting in ("foreign_keys = ON", "synchronous = FULL", "secure_delete = ON"):
        db.execute(f"PRAGMA {setting}")
    if migrations.pending(db):
        with writing(db):
            migrations.apply(db)


def automatic_backup(database: Path, ending: str) -> Path:
    """A new name in the folder of automatic backups."""
    folder = database.parent / "backups"
    folder.mkdir(exist_ok=True)
    return folder / f"{datetime.now():%Y-%m-%d-%H%M%S-%f}-{ending}"


def copy(db: Database, target: Path) -> None:
    """Through SQLite, since the file alone lacks what is still in the write-ahead log."""
    with closing(sqlite3.connect(target, timeout=_SECONDS_TO_WAIT_FOR_A_WRITER)) as other:
        db.conn.backup(other)


@contextmanager
def writing(db: Database) -> Iterator[None]:
    """As `db.atomic()`, but takes the write lock first, so that what it reads stays true."""
    if db.conn.in_transaction:
        yield
        return
    db.execute("BEGIN IMMEDIATE")
    try:
        yield
        db.commit()
    except BaseException:
        db.rollback()
        raise


def scrub(db: Database) -> None:
    """Leave no trace of deleted rows in the search index, the file or its write-ahead log."""
    db.table("entries").rebuild_fts()
    db.vacuum()
    blocked, *_ = db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    if blocked:
        raise StoreTrouble(
            "It is deleted, but another program is reading the database. "
            "Traces of it stay in the file until every such program has closed."
        )
