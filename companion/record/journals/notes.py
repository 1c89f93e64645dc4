"""A note for each remembered person and each of the dead, with all that was told of them.

It is named for what they were called in life. So a secret name gets into it only with the entry
that reveals it, and leaves with that entry.
"""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import quote

from companion.files import write_whole
from companion.games.entry import TOLD, Kind
from companion.record.journals import layout
from companion.record.journals.blocks import Block
from companion.record.journals.edits import take_edits
from companion.record.journals.page import (
    Page,
    own_paragraphs,
    path_of,
    rows_of,
    signature_of,
)
from companion.record.store import Log, Stored
from companion.text import file_name

FOLDER = "people"
_EARNS_A_NOTE: tuple[Kind, ...] = ("note", "death", "eulogy")
_SHOWN: tuple[Kind, ...] = (*TOLD, "arrival", "death")


def link_to(log: Log, folder: Path, entry: Stored) -> str | None:
    """From a journal in that folder, to the note on the person that the entry is about."""
    if not (entry.person and entry.kind in _EARNS_A_NOTE):
        return None
    sql = "SELECT file FROM notes WHERE campaign = ? AND person = ?"
    if not (row := next(log.db.query(sql, [log.campaign.id, entry.person]), None)):
        return None
    address = Path(os.path.relpath(path_of(log, row), folder)).as_posix()
    return re.sub(r"[ %()<>#\\]", lambda found: quote(found[0]), address)


def edited_notes(log: Log) -> list["Note"]:
    folder = str(log.folder)  # There may be hundreds, and a Path is slow to make.
    rows = rows_of(log, Note.table)
    return [
        Note(log, row)
        for row in rows
        if signature_of(f"{folder}/{row['file']}") != row["signature"] or not row["named_for"]
    ]


def stale_notes(log: Log, first: int) -> list["Note"]:
    """Those that a change to the entries from `first` on may affect. It lists any new ones."""
    values = {"campaign": log.campaign.id, "first": first}
    # A remembered person's key changes with their name. If two become one, one note is left over.
    follow = """
        UPDATE OR IGNORE notes SET person = (SELECT person FROM entries WHERE id = first_entry)
        WHERE campaign = :campaign AND first_entry IN (SELECT id FROM entries WHERE id >= :first)"""
    log.db.execute(follow, values)
    changed = [entry for entry in log.entries.since(first) if entry.person]
    listed = {row["person"] for row in rows_of(log, Note.table)}
    for person in dict.fromkeys(entry.person for entry in changed if entry.kind in _EARNS_A_NOTE):
        if person not in listed:
            _enrol(log, person or "")
    people = {entry.person for entry in changed}
    rows = rows_of(log, Note.table)
    return [Note(log, row) for row in rows if row["person"] in people or row["last_entry"] >= first]


def _enrol(log: Log, person: str) -> None:
    """A note of the player's own that has that name becomes theirs, and keeps what it says."""
    entry = log.entries.about(person, _SHOWN)[0]
    others = (Path(row["file"]) for row in rows_of(log, Note.table))
    row = {"campaign": log.campaign.id, "person": person, "named_for": entry.about or ""}
    place = {"file": _file_for(entry.about or "", others), "first_entry": entry.id}
    log.db.table(Note.table).insert(row | place | {"last_entry": entry.id})


def _file_for(name: str, others: Iterable[Path]) -> str:
    """It keeps the name's spaces, so that a [[link]] to the name finds it."""
    stem = file_name(name, (path.stem for path in others), space=" ", also="-'’")
    return f"{FOLDER}/{stem}.md"


class Note(Page):
    table, kind = "notes", "person"

    def __init__(self, log: Log, row: Mapping[str, Any]) -> None:
        first = next(iter(_entries_of(log, row["person"])), None)
        super().__init__(log, row, (first.about or "") if first else row["named_for"])

    def blocks(self, first: int = 0) -> Iterator[Block]:
        blocks = layout.blocks_of(_entries_of(self.log, self.row["person"]), None, lambda _: None)
        return (block for block in blocks if block.entry >= first)

    def free_file(self, name: str, others: Iterable[Path]) -> str:
        return _file_for(name, others)

    def write(self, stale_from: int | None) -> list[str]:
        if not (entries := _entries_of(self.log, self.row["person"])):
            return self._remove()
        self._update(first_entry=entries[0].id, last_entry=entries[-1].id)
        return super().write(stale_from)

    def _remove(self) -> list[str]:
        """What the player wrote in it stays. If the person is forgotten, so is the file's name."""
        pieces = take_edits(self.log.entries, self.pieces)[0] if self._kept is None else self._kept
        own = list(own_paragraphs(pieces))
        properties = layout.split_front_matter(self._content)[0]
        own[:0] = filter(None, [layout.without_properties(properties, self._properties())])
        self._check_unchanged()
        path = self.path
        if own and _is_forgotten(self.log, self.row["person"]):
            path = path.with_name(Path(_file_for("", path.parent.glob("*"))).name)
        if own:
            write_whole(path, "\n\n".join(own) + "\n")
        if not own or path != self.path:
            self.path.unlink(missing_ok=True)
        with suppress(OSError):  # It is not empty.
            (self.log.folder / FOLDER).rmdir()
        self.log.db.execute("DELETE FROM notes WHERE rowid = ?", [self.row["rowid"]])
        return [f"What else you wrote is kept in {path}."] if own else []


def _is_forgotten(log: Log, person: str) -> bool:
    """Otherwise an entry about them is left, if only an undone one."""
    where = "campaign = ? AND person = ?"
    return not log.db.table("entries").count_where(where, [log.campaign.id, person])


def _entries_of(log: Log, person: str) -> list[Stored]:
    """None, unless they are remembered or dead."""
    entries = log.entries.about(person, _SHOWN)
    return entries if any(entry.kind in _EARNS_A_NOTE for entry in entries) else []
