"""Changes files and the database together, so that all of it happens or none.

The new files are written beside their places, and the old ones are moved aside. Then the database
commits a token. A plan on disk lists the files, so whoever finds one, even after a kill, can end
the swap: by deleting the old files if the database has the token, or else by putting them back.
"""

import json
import os
import secrets
import shutil
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from companion.files import PARTIAL, write_whole

_PLAN, _LOCK = ".swap.json", ".swap.lock"
SWAP_FILES = (_PLAN, _LOCK)  # beside the database


@contextmanager
def swapping(database: Path, files: Mapping[Path, Path | None]) -> Iterator[str]:
    """Each file becomes a copy of its source, or is removed if that is None.

    Yields an SQL statement. The body's last act must be to commit it, with its own changes.
    """
    with _lock(database):
        _settle(database)
        folders = {each for path in files for each in path.parents if not each.exists()}
        plan: dict[str, Any] = {
            "token": secrets.randbits(30) + 1,
            "files": [(str(path), os.path.lexists(path)) for path in files],
            "new folders": sorted(map(str, folders), reverse=True),
        }
        write_whole(database.with_name(_PLAN), json.dumps(plan))
        try:
            _put_in_place(files, plan["token"])
            yield f"PRAGMA user_version = {plan['token']}"
        except BaseException:
            _settle(database)
            raise
        with suppress(OSError):  # The plan stays, and the next command tries again.
            _settle(database, is_committed=True)


def settle(database: Path) -> None:
    """End a swap that was cut short, or wait for one that is under way."""
    if is_unsettled(database):
        with suppress(OSError), _lock(database):
            _settle(database)


def is_unsettled(database: Path) -> bool:
    return database.with_name(_PLAN).exists()


def _put_in_place(files: Mapping[Path, Path | None], token: int) -> None:
    for path, source in files.items():
        if source:
            path.parent.mkdir(parents=True, exist_ok=True)
            with source.open("rb") as content, _beside(path, token, "new").open("wb") as file:
                with suppress(OSError):  # Some disks have no permissions.
                    shutil.copymode(path if path.exists() else source, file.name)
                shutil.copyfileobj(content, file)
                file.flush()
                os.fsync(file.fileno())
    for path, source in files.items():
        if os.path.lexists(path):
            path.replace(_beside(path, token, "old"))
        if source:
            _beside(path, token, "new").replace(path)


def _settle(database: Path, is_committed: bool = False) -> None:
    if not is_unsettled(database):
        return
    plan = json.loads(database.with_name(_PLAN).read_bytes())
    is_committed = is_committed or _token_in(database) == plan["token"]
    for name, existed in reversed(plan["files"]):
        path = Path(name)
        new, old = (_beside(path, plan["token"], age) for age in ("new", "old"))
        if not is_committed and os.path.lexists(old):
            old.replace(path)
        unwanted = [old] if is_committed else [new] if existed else [new, path]
        for each in filter(os.path.lexists, unwanted):
            each.unlink()
    for folder in plan["new folders"]:
        with suppress(OSError):  # It is not empty.
            Path(folder).rmdir()
    database.with_name(_PLAN).unlink()


def _beside(path: Path, token: int, age: str) -> Path:
    return path.with_name(f".{path.name}.{token}-{age}{PARTIAL}")


def _token_in(database: Path) -> int | None:
    if not database.exists():
        return None
    with suppress(sqlite3.DatabaseError), closing(sqlite3.connect(database)) as connection:
        return int(connection.execute("PRAGMA user_version").fetchone()[0])
    return None


def _lock(database: Path) -> AbstractContextManager[object]:
    from filelock import FileLock  # slow to import

    database.parent.mkdir(parents=True, exist_ok=True)
    return FileLock(database.with_name(_LOCK))
