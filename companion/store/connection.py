"""Opening the database, and writing to it in whole transactions."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlite_utils import Database

from companion.errors import CompanionError
from companion.store.schema import migrations

_SECONDS_TO_WAIT_FOR_A_WRITER = 30


def connect(path: Path) -> Database:
    path.parent.mkdir(parents=True, exist_ok=True)
    connection = sqlite3.connect(path, timeout=_SECONDS_TO_WAIT_FOR_A_WRITER)
    db = Database(connection, execute_plugins=False)
    try:
        _refuse_newer(db, path)
        db.enable_wal()
        for setting in ("foreign_keys = ON", "synchronous = FULL", "secure_delete = ON"):
            db.execute(f"PRAGMA {setting}")
        if migrations.pending(db):
            with writing(db):
                migrations.apply(db)
    except BaseException:
        db.close()
        raise
    return db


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
        raise CompanionError(
            "The entry is deleted, but another program is reading the database. "
            "Traces of it stay in the file until every such program has closed."
        )


def _refuse_newer(db: Database, path: Path) -> None:
    known = {migration.name for migration in migrations.pending(Database(memory=True))}
    if any(migration.name not in known for migration in migrations.applied(db)):
        raise CompanionError(
            f"{path} was written by a newer version of Companion, and has been left as it is. "
            "Upgrade Companion to open it."
        )
