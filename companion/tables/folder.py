"""One folder tree of table files, with an index that spares reading them all again."""

import json
import os
import re
import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from companion.errors import BadInput
from companion.files import write_whole
from companion.tables.files import READERS, read_file
from companion.tables.keys import split_dice
from companion.tables.model import Table
from companion.tables.pieces import has_marks
from companion.text import decoded, printable

MAX_FILES = 50_000
INDEX = ".index"

_SKIMMED_BYTES = 64_000
_HEADING = re.compile(r"\n#{1,6} +([^\n]{1,80})")
_JSON_NAME = re.compile(r'"name": ?"([^"\\]{1,80})"')

Version = tuple[int, int, int]
_MISSING = (0, 0, 0)


class Listing(NamedTuple):
    """What is known of a table without reading its file."""

    name: str
    dice: str
    aliases: list[str]
    ids: list[str]
    faults: list[str]
    leads_on: bool  # Every row has dice or a link, so it may be part of an endless loop.


class Contents(NamedTuple):
    version: Version
    failure: str
    listings: list[Listing]


class Folder:
    """Files are known by their path from the root, written with "/"."""

    def __init__(self, place: Path, index_file: Path | None = None) -> None:
        """Given a file, it lists that alone, though links reach the tree around it.

        Only the player's own folders have an index, and only in those are symbolic links followed.
        """
        self._only = place.name if place.is_file() else ""
        self.root = place.parent if self._only else place
        self._index_file = index_file
        self._index = self._load(index_file) if index_file else {}

    def listed(self) -> dict[str, Version]:
        return {self._only: _version(self.root / self._only)} if self._only else self.tree()

    def tree(self) -> dict[str, Version]:
        return {name: _version(entry) for name, entry in self._walk()}

    def is_indexed(self, file: str, version: Version) -> bool:
        return file in self._index and self._index[file].version == version

    def contents(self, files: dict[str, Version]) -> dict[str, Contents]:
        """Reads whichever of the files are new or changed."""
        stale = [file for file, version in files.items() if not self.is_indexed(file, version)]
        for file in stale:
            try:
                listings, failure = list(map(_listing, self.tables(file))), ""
            except BadInput as error:
                listings, failure = [], str(error)
            self._index[file] = Contents(files[file], failure, listings)
        contents = {file: self._index[file] for file in files}
        if stale and self._index_file:
            self._save(self._index_file)
        return contents

    def tables(self, file: str) -> list[Table]:
        path = self.root / file
        if not (self._index_file or file == self._only or self._holds(file)):
            raise BadInput(f"{path} leads out of {self.root}. Copy the file in instead.")
        return _parsed(path, _version(path))

    def skim(self, file: str) -> list[str]:
        """The names that a file's tables are likely to have, for a fraction of the reading."""
        path, start = self.root / file, b""
        with suppress(OSError):
            if path.is_file():
                with path.open("rb", buffering=0) as opened:
                    start = opened.read(_SKIMMED_BYTES)
        text = "\n" + decoded(start)
        titles = _JSON_NAME.findall(text)[:1] or _HEADING.findall(text)
        return [printable(split_dice(title.strip())[0]) for title in titles]

    def _holds(self, file: str) -> bool:
        return Path(os.path.realpath(self.root / file)).is_relative_to(os.path.realpath(self.root))

    def _walk(self) -> Iterator[tuple[str, os.DirEntry[str]]]:
        """Nearest first. Hidden folders are passed over, and no folder is entered twice."""
        root = Path(os.path.realpath(self.root))
        folders, entered, seen = [""], {root}, 0
        for folder in folders:
            with suppress(OSError), os.scandir(self.root / folder) as entries:
                for entry in sorted(entries, key=lambda entry: (entry.is_symlink(), entry.name)):
                    if (seen := seen + 1) > MAX_FILES:
                        return
                    if entry.name.startswith((".", "~$")):
                        continue
                    # A link that leads nowhere, or above the root, is listed to be reported.
                    if entry.is_symlink() and _version(entry) == _MISSING:
                        yield folder + entry.name, entry
                    elif not entry.is_dir(follow_symlinks=bool(self._index_file)):
                        if entry.name[entry.name.rfind(".") :].lower() in READERS:
                            yield folder + entry.name, entry
                    elif (real := Path(os.path.realpath(entry))) in root.parents:
                        yield folder + entry.name, entry
                    elif real not in entered:
                        entered.add(real)
                        folders.append(f"{folder}{entry.name}/")

    def _load(self, path: Path) -> dict[str, Contents]:
        try:
            seal, _, body = (path.read_bytes() if path.is_file() else b"").partition(b"\n")
            if seal != self._seal(body):
                return {}
            return {
                file: Contents(tuple(version), failure, [Listing(*each) for each in listings])
                for file, (version, failure, listings) in json.loads(body).items()
            }
        except (OSError, ValueError, TypeError):
            return {}

    def _save(self, path: Path) -> None:
        present = self.tree()
        body = json.dumps({file: self._index[file] for file in self._index if file in present})
        # Without an index, only time is lost.
        with suppress(OSError):
            path.unlink(missing_ok=True)  # Never write through a link.
            write_whole(path, self._seal(body.encode()) + b"\n" + body.encode())

    def _seal(self, body: bytes) -> bytes:
        """Breaks if the index is damaged or moved, or was made by other readers."""
        return b"%d" % zlib.crc32(body, zlib.crc32(os.fsencode(self.root) + _readers_version()))


class Held(Folder):
    """Tables that a campaign holds, as if they were one file."""

    _FILE = "its ruleset"

    def __init__(self, tables: Sequence[Table]) -> None:
        super().__init__(Path("the campaign"))
        self._tables = [replace(table, path=self.root / self._FILE) for table in tables]

    def tree(self) -> dict[str, Version]:
        return {self._FILE: _MISSING}

    def tables(self, file: str) -> list[Table]:
        return self._tables


def stem(file: str) -> str:
    return file.rpartition("/")[2].rpartition(".")[0]


def _version(file: Path | os.DirEntry[str]) -> Version:
    try:
        status = file.stat()
    except OSError:  # A dead link, or a file that has just been taken away.
        return _MISSING
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns


@lru_cache(maxsize=256)
def _parsed(path: Path, _: Version) -> list[Table]:
    return read_file(path)


def _listing(table: Table) -> Listing:
    faults = [fault.in_file(table.path) for fault in table.faults]
    leads_on = all(has_marks(row.template) for row in table.rows)
    return Listing(table.name, table.dice, [*table.aliases], [*table.ids], faults, leads_on)


@cache
def _readers_version() -> bytes:
    here = Path(__file__).parent
    sources = sorted([*here.rglob("*.py"), *here.with_name("dice").glob("*.py")])
    return repr([_version(source) for source in sources]).encode()
