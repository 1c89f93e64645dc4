"""Writing a file so that it is never seen half made."""

import glob
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from companion.errors import BadInput

# As Syncthing, ownCloud, Dropbox, Nextcloud and Obsidian Sync name theirs.
_CONFLICTED = re.compile(
    r"(.+?)(?:\.sync-conflict-[\w-]+|_conflict-[\d-]+| \([^()]*conflict[^()]*\))(\.\w+)",
    re.IGNORECASE,
)
PRIVATE = 0o600
PARTIAL = ".partial"  # the ending of a file that is being written, or whose writer was killed


def is_partial(path: Path) -> bool:
    return path.name.startswith(".") and path.name.endswith(PARTIAL)


def original_of(name: str) -> str | None:
    """The name of the file that a sync tool made this conflicted copy of, if it is one."""
    found = _CONFLICTED.fullmatch(name)
    return found[1] + found[2] if found else None


@contextmanager
def replacing(path: Path, private: bool = False) -> Iterator[BinaryIO]:
    """Of several programs that write one path at once, all succeed, and one's file stands.

    The file keeps its permissions. A `private` one is for its owner alone.
    """
    if path.exists() and not path.is_file():  # such as /dev/stdout, which must not be replaced
        with path.open("wb") as file:
            yield file
        return
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.urandom(4).hex()}{PARTIAL}")
    try:
        partial.touch(PRIVATE if private else 0o666)
        with partial.open("wb") as file:
            if not private:
                with suppress(OSError):  # The file is new, or its disk has no permissions.
                    partial.chmod(path.stat().st_mode)
            yield file
            file.flush()
            os.fsync(file.fileno())
        with suppress(FileNotFoundError):  # Another writer finished meanwhile, and removed ours.
            partial.replace(path)
        path.stat()
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        with suppress(OSError):
            partial.unlink()
    # What a killed writer left may hold words that have since been taken back.
    for left in path.parent.glob(f".{glob.escape(path.name)}.{'?' * 8}{PARTIAL}"):
        with suppress(OSError):
            left.unlink()


def write_whole(path: Path, content: str | bytes, private: bool = False) -> None:
    with replacing(path, private) as file:
        file.write(content.encode() if isinstance(content, str) else content)


def read_within(path: Path, most: int, kind: str) -> bytes:
    """`kind` is what the file is, such as "A ruleset"."""
    with path.open("rb") as file:
        content = file.read(most + 1)
    if len(content) > most:
        raise BadInput(f"{path} is too long. {kind} can be {most // 10**6} MB.")
    return content
