"""The tables in some folders, as they are on disk at the moment of asking."""

import difflib
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from companion.dice import Source, parse, roll
from companion.errors import BadInput
from companion.tables.files import READERS, read_file
from companion.tables.model import Draw, Table
from companion.text import folded, listed, printable

BUILTIN = Path(__file__).parent / "builtin"


class _File(NamedTuple):
    path: Path
    version: tuple[int, int]
    tables: list[Table]
    failure: str


class _Entry(NamedTuple):
    table: Table
    path: Path
    # What else a player might call it: its name before it was made unique, and its file's name.
    aliases: list[str]

    @property
    def faults(self) -> list[str]:
        return [fault.in_file(self.path) for fault in self.table.faults]


class Library:
    """An earlier folder wins over a later one. A single file may stand in for a folder."""

    def __init__(self, folders: Sequence[Path]) -> None:
        self._folders = folders
        self._read: dict[Path, _File] = {}

    def tables(self) -> list[Table]:
        """Those that can be drawn."""
        return [entry.table for entry in self._entries() if not entry.faults]

    def names(self) -> list[str]:
        return [table.name for table in self.tables()]

    def faults(self) -> list[str]:
        """Why any file or table is left out."""
        files = (file for folder in self._folders for file in self._files(folder))
        failures = [file.failure for file in files if file.failure]
        return failures + [fault for entry in self._entries() for fault in entry.faults]

    def find(self, name: str) -> Table:
        entries = self._entries()
        found = (
            [entry for entry in entries if folded(entry.table.name) == folded(name)]
            or [entry for entry in entries if _spoken(entry.table.name) == _spoken(name)]
            or [entry for entry in entries if _spoken(name) in map(_spoken, entry.aliases)]
        )
        if not found:
            raise BadInput(self._not_found(name, [entry.table.name for entry in entries]))
        if len(found) > 1:
            raise BadInput(f"Which table: {_choice([entry.table.name for entry in found])}?")
        if found[0].faults:
            raise BadInput("\n".join(found[0].faults))
        return found[0].table

    def draw(self, table: Table, source: Source) -> Draw:
        rolled = roll(parse(table.dice), source)
        return replace(self.look_up(table, rolled.total, source), faces=rolled.faces)

    def look_up(self, table: Table, total: int, source: Source) -> Draw:
        """The row for a total. `source` is for rolls within a result, which no reader makes yet."""
        row = next((row for row in table.rows if row.covers(total)), None)
        if row is None:
            raise BadInput(f'"{table.name}" has no row for {total}. Give a total of {table.dice}.')
        return Draw(table.name, table.dice, total, row.text, ())

    def _not_found(self, name: str, names: list[str]) -> str:
        wanted = _spoken(name)
        for file in self._read.values():
            if file.failure and _spoken(file.path.stem) == wanted:
                return file.failure
        by_sound = {_spoken(each): each for each in names}
        near = difflib.get_close_matches(wanted, by_sound)
        near += [each for each in by_sound if wanted in each and each not in near]
        if near:
            advice = f"Did you mean {_choice([by_sound[each] for each in near])}?"
        else:
            advice = f"Try {_choice(names)}." if names else "There are no tables here."
        return f'No table is called "{printable(name)}". {advice}'

    def _entries(self) -> list[_Entry]:
        entries: list[_Entry] = []
        for folder in self._folders:
            taken = {_spoken(entry.table.name) for entry in entries}
            named = _named_apart(folder, list(self._files(folder)))
            taken.update(_spoken(entry.aliases[0]) for entry in entries)
            entries += [entry for entry in named if _spoken(entry.table.name) not in taken]
        return entries

    def _files(self, folder: Path) -> Iterator[_File]:
        for path in [folder] if folder.is_file() else sorted(folder.rglob("*")):
            hidden = any(part.startswith(".") for part in path.relative_to(folder).parts)
            if hidden or path.suffix.lower() not in READERS:
                continue
            try:
                status = path.stat()
            except OSError:  # A dead link, or a file that has just been taken away.
                continue
            version = (status.st_mtime_ns, status.st_size)
            if path not in self._read or self._read[path].version != version:
                try:
                    self._read[path] = _File(path, version, read_file(path), "")
                except BadInput as error:
                    self._read[path] = _File(path, version, [], str(error))
            yield self._read[path]


def open_library(user_folder: Path) -> Library:
    return Library([user_folder, BUILTIN])


def _named_apart(folder: Path, files: list[_File]) -> Iterator[_Entry]:
    """Where two files use one name, each table takes its file's name too."""
    uses = Counter(folded(table.name) for file in files for table in file.tables)
    for file in files:
        for table in file.tables:
            name = table.name
            if uses[folded(name)] > 1:
                place = file.path.relative_to(folder).as_posix().removesuffix(".md")
                name = f"{name} ({printable(place)})"
            yield _Entry(replace(table, name=name), file.path, [table.name, file.path.stem])


def _spoken(name: str) -> str:
    """Nobody says the hyphen in 'morning-sky'."""
    return re.sub(r"[\W_]+", "", folded(name)) or folded(name)


def _choice(names: list[str]) -> str:
    return listed((f'"{name}"' for name in names[:6]), "or")
