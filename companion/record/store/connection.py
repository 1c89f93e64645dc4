"""Opening the database, writing to it in whole transactions, and explaining its failures."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import datetime
from pathlib import Path
from urllib.parse import quote

from sqlite_utils import Database

from companion.errors import CompanionError
from companion.files import PRIVATE, write_whole
from companion.record.store.schema import migrations
from companion.record.store.swapping import settle

_SECONDS_TO_WAIT_FOR_A_WRITER = 30
_DAMAGED = (
    "is damaged, and has been left as it is. The Markdown journals can still be read. "
    "Bring back a backup (companion restore FILE), or rebuild from them (companion recover FOLDER)"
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
    """`reading` lets it be opened in a read-only place or on a full disk."""
    if sqlite3.sqlite_version_info < (3, 36) or not hasattr(sqlite3.Connection, "serialize"):
        raise CompanionError(
            f"Companion needs SQLite 3.36 or later, with serialize. This Python's is "
            f"{sqlite3.sqlite_version}. Use another Python, such as one from python.org or uv."
        )
    path.parent.mkdir(parents=True, exist_ok=True)
    settle(path)
    try:
        with explained(path):
            return _open_to_write(path)
    except (StoreTrouble, OSError) as error:
        if isinstance(error, Damaged) or not (reading and path.exists()):
            raise
    return _open_to_read(path)


def _open_to_write(path: Path) -> Database:
    if not is_writable(path):
        raise StoreTrouble(f"{path} {_UNWRITABLE}")
    _make_private(path)
    db = _open(path)
    try:
        check(db, path)
        _prepare(db, path)
    except BaseException:
        db.close()
        raise
    return db


def _make_private(path: Path) -> None:
    """It holds the True Names. SQLite gives a new log the database's permissions."""
    if not path.exists():
        path.touch(PRIVATE)
    for each in (*path.parent.glob(f"{path.name}*"), *path.parent.glob("backups/*")):
        with suppress(OSError):  # It is another user's, or its disk has no permissions.
            each.chmod(each.stat().st_mode & 0o700)


def _open_to_read(path: Path) -> Database:
    """A copy in memory, where an older format can be migrated."""
    log = Path(f"{path}-wal")
    # Unless told otherwise, SQLite makes or writes its index of the log even in order to read.
    has_log = log.exists() and log.stat().st_size
    db = Database(memory=True, execute_plugins=False)
    with closing(_open(path, "?mode=ro&readonly_shm=1" if has_log else "?immutable=1")) as file:
        check(file, path)
        file.conn.backup(db.conn)
    migrations.apply(db)
    db.execute("PRAGMA query_only = ON")
    return db


def _open(path: Path, options: str = "") -> Database:
    # Not as_uri(): SQLite refuses what that makes of \\server\share.
    uri = f"file:{quote(bytes(path.absolute()), safe='')}{options}"
    connection = sqlite3.connect(uri, timeout=_SECONDS_TO_WAIT_FOR_A_WRITER, uri=True)
    return Database(connection, execute_plugins=False)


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
    db.enable_wal()
    for setting in ("foreign_keys = ON", "synchronous = FULL", "secure_delete = ON"):
        db.execute(f"PRAGMA {setting}")
    if migrations.pending(db):
        _upgrade(db, path)


def _upgrade(db: Database, path: Path) -> None:
    earlier = automatic_backup(path, "before-upgrade.db")
    try:
        with writing(db):
            if migrations.applied(db) and migrations.pending(db):  # Another may have just done it.
                write_whole(earlier, db.conn.serialize(), private=True)
            migrations.apply(db)
    except (sqlite3.DatabaseError, OSError):
        earlier.unlink(missing_ok=True)  # Nothing has changed, and the disk may be full.
        raise
    db.vacuum()  # An older format may leave free pages, and traces of old rows.


def set_aside_if_damaged(path: Path) -> Path | None:
    """Returns its new name, among the automatic backups."""
    try:
        connect(path).close()
    except Damaged:
        kept = automatic_backup(path, "damaged.db")
        kept.parent.mkdir(exist_ok=True)
        for ending in ("", "-wal", "-shm"):
            with suppress(FileNotFoundError):
                Path(f"{path}{ending}").rename(f"{kept}{ending}")
        return kept
    return None


def automatic_backup(database: Path, ending: str) -> Path:
    """A new name in the folder of automatic backups."""
    return database.parent / "backups" / f"{datetime.now():%Y-%m-%d-%H%M%S-%f}-{ending}"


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
