"""One Markdown file that shows part of the record: what a journal and a note have in common.

Its row in the database holds its size and date as we left it. Once they have changed, all of the
file is read and merged.
"""

import os
import re
import time
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from companion.files import write_whole
from companion.record.journals import layout
from companion.record.journals.blocks import MARKER, Block, Piece, marks_in, written
from companion.record.journals.conflicts import Conflict, conflict_in
from companion.record.journals.cutting import without_withdrawn
from companion.record.journals.edits import take_edits
from companion.record.journals.layout import FileKind
from companion.record.journals.merging import merged, placed
from companion.record.journals.reading import blocks_among, pieces_in, pieces_of
from companion.record.markdown import comments_in
from companion.record.store import Log
from companion.record.store.records import digest
from companion.text import counted, decoded, listed

TABLES = ("journals", "notes", "ledgers")
# Our writes are dated a little early, so that an edit made an instant later has another date.
_BACKDATING_NS = 2 * 10**9
_HALF_A_LETTER = re.compile(r"(?<=.)[^\0-\x7f]{1,3}\Z", re.DOTALL)


class EditedMeanwhile(Exception):
    pass


def signature_of(path: Path | str) -> str:
    try:
        status = os.stat(path)  # noqa: PTH116
    except (FileNotFoundError, NotADirectoryError):
        return ""
    return f"{status.st_size} {status.st_mtime_ns}"


def rows_of(log: Log, table: str) -> list[dict[str, Any]]:
    sql = f"SELECT rowid AS rowid, * FROM {table} WHERE campaign = ? ORDER BY rowid"
    return list(log.db.query(sql, [log.campaign.id]))


def all_rows(log: Log) -> list[dict[str, Any]]:
    return [row for table in TABLES for row in rows_of(log, table)]


def path_of(log: Log, row: Mapping[str, Any]) -> Path:
    """Its `file` leads from the campaign's folder, and out of that if the player has moved it."""
    return Path(os.path.normpath(log.folder / row["file"]))


def is_plain(log: Log, row: Mapping[str, Any]) -> bool:
    """Whether the file is as we left it, with nothing of the player's own in it."""
    return not row["own_text"] and signature_of(path_of(log, row)) == row["signature"]


def own_texts(pieces: Sequence[Piece]) -> list[str]:
    """What the player wrote, which our title is no part of."""
    texts = [piece for piece in pieces if isinstance(piece, str)]
    if pieces and isinstance(pieces[0], str):
        texts[0] = layout.TITLE.sub("", texts[0], count=1)
    return [text.strip() for text in texts if text.strip()]


def own_paragraphs(pieces: Sequence[Piece]) -> Iterator[str]:
    """Of the player's own text, and their comments in our blocks. A comment is never split."""
    for text in own_texts(pieces):
        yield from [text] if comments_in(text) else text.split("\n\n")
    for block in blocks_among(pieces):
        yield from comments_in(block.body)


class OurFile(ABC):
    """A file with a row, which has the columns file, signature, own_text and named_for."""

    table: str
    kind: FileKind

    def __init__(self, log: Log, row: Mapping[str, Any], name: str) -> None:
        self.log, self.row, self.name = log, row, name
        self.path = path_of(log, row)
        self.seen = signature_of(self.path)

    @abstractmethod
    def free_file(self, name: str, others: Iterable[Path]) -> str:
        """A file of that name, within the campaign's folder, that is none of the others."""

    @property
    def has_changed(self) -> bool:
        return bool(self.seen != self.row["signature"])

    def point_at(self, path: Path) -> None:
        self.path, self.seen = path, signature_of(path)
        self._update(file=Path(os.path.relpath(path, self.log.folder)).as_posix())

    def _properties(self) -> dict[str, object]:
        return layout.properties(self.log.campaign, self.kind, self.name)

    def _check_unchanged(self) -> None:
        if signature_of(self.path) != self.seen:
            raise EditedMeanwhile

    def _sign(self, **more: object) -> None:
        os.utime(self.path, ns=(time.time_ns(), time.time_ns() - _BACKDATING_NS))
        self._update(signature=signature_of(self.path), **more)

    def _update(self, **values: object) -> None:
        columns = ", ".join(f"{column} = ?" for column in values)
        sql = f"UPDATE {self.table} SET {columns} WHERE rowid = ?"
        self.log.db.execute(sql, [*values.values(), self.row["rowid"]])


class Page(OurFile):
    title = ""

    def __init__(self, log: Log, row: Mapping[str, Any], name: str) -> None:
        super().__init__(log, row, name)
        self.is_renamed = row["named_for"] != name
        self._kept: list[Piece] | None = None  # of the whole file, once its edits are taken

    @abstractmethod
    def blocks(self, first: int = 0) -> Iterator[Block]: ...

    def follow_name(self) -> None:
        """Unless the player has given the file a name of their own."""
        before = Path(self.free_file(self.row["named_for"] or "", ())).stem
        if not (self.is_renamed and re.fullmatch(rf"{re.escape(before)}(-\d+)?", self.path.stem)):
            return
        others = [path_of(self.log, row) for row in all_rows(self.log)]
        others += self.path.parent.glob("*")
        file = self.free_file(self.name, [other for other in others if other != self.path])
        path = self.path.with_name(Path(file).name)
        if self.seen:
            self.path.rename(path)
        self.point_at(path)

    @cached_property
    def _content(self) -> str:
        return decoded(self.path.read_bytes()) if self.seen else ""

    @cached_property
    def conflict(self) -> Conflict | None:
        return conflict_in(self._content)

    @cached_property
    def pieces(self) -> list[Piece]:
        if self.conflict:
            return pieces_in(self.path, self.log.entries)
        body = layout.split_front_matter(self._content)[1]
        return pieces_of(self._without_unfinished_end(body), self.log.entries)

    def read_edits(self) -> list[str]:
        if not (self.has_changed or self.is_renamed) or self.conflict:
            return []
        self._kept, taken = take_edits(self.log.entries, self.pieces)
        notices = (
            [f"I have taken {counted(taken, 'correction')} from {self.path.name}."] if taken else []
        )
        # What was told elsewhere may have come in another order.
        own = (each for each in blocks_among(self._kept) if each.mark.startswith(f"{each.entry}:"))
        if (numbers := [block.entry for block in own]) != sorted(numbers):
            notices.append(
                f"I have put the entries of {self.path.name} back in the order of play, which undo "
                "and the chronicle follow. Your own paragraphs can go anywhere."
            )
        return notices

    def write(self, stale_from: int | None) -> list[str]:
        """Entries from `stale_from` on may have changed. Returns what the player should know."""
        if self.conflict:
            self._write_around_conflict()
            return []
        pieces = placed(self.pieces if self._kept is None else self._kept, self.log.entries)
        own, (first, *rest) = own_texts(pieces), pieces or [self.title]
        if self.title and isinstance(first, str):
            first = layout.TITLE.sub(lambda _: self.title, first, count=1)
        theirs = layout.split_front_matter(self._content)[0]
        content = layout.with_properties(theirs, self._properties(), self.is_renamed)
        content += merged([first, *rest] if first else rest, self.blocks())
        self._replace_with(content)
        own_text = digest("".join("".join(own).split()), 6) if any(own_paragraphs(pieces)) else None
        self._sign(own_text=own_text, named_for=self.name)
        if not own or self.row["own_text"] == own_text:
            return []
        lines = sorted({content.count("\n", 0, content.find(text)) + 1 for text in own[:5]})
        return [f"What else you wrote is kept in {self.path}, at line {listed(lines)}."]

    def _write_around_conflict(self) -> None:
        """It is the player's to resolve. So new entries go at its end, and it stays unsigned."""
        shown = {piece.mark for piece in self.pieces if isinstance(piece, Block)}
        new = "".join(written(block for block in self.blocks() if block.mark not in shown))
        content = without_withdrawn(self._content, self.log.entries).replace("\r\n", "\n")
        self._replace_with(f"{content.rstrip()}\n\n{new}" if new else content)
        self._update(signature=None)

    def _replace_with(self, content: str) -> None:
        self._check_unchanged()
        new = content.replace("\n", "\r\n" if "\r\n" in self._content else "\n").encode()
        if not self.seen or new != self.path.read_bytes():
            write_whole(self.path, new)

    def _without_unfinished_end(self, text: str) -> str:
        """A block that a crash or a full disk cut short must not be taken for an edit."""
        if not text or text.endswith("\n\n"):
            return text
        last = next(reversed(list(MARKER.finditer(text))), None)
        entry = self.log.entries.marked(marks_in(last)[0]) if last else None
        ours = list(written(self.blocks(entry.id if entry else 0)))
        for place in (last.start() if last else 0, len(text)):
            start = text.rfind("\n\n", 0, place) + 2
            end = _HALF_A_LETTER.sub("", text[start:])
            if any(block.startswith(end) for block in ours):
                return text[:start]
        return text
