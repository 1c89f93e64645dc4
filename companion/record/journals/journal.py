"""One player's journal.

While the file is as we left it, a step touches only its end, so a long campaign costs no more than
a short one.
"""

import mmap
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from companion.record.journals import layout
from companion.record.journals.blocks import MARKER, Block, marks_in
from companion.record.journals.merging import merged, placed
from companion.record.journals.notes import link_to
from companion.record.journals.page import Page
from companion.record.journals.reading import pieces_of
from companion.record.markdown import comments_in
from companion.record.store import Log, Stored
from companion.record.store.records import DAY
from companion.text import decoded, file_name


def _belongs_to(entry: Stored, player: str) -> bool:
    return entry.player in (None, player) or entry.speaker == player


def part_of(player: str, entries: Iterable[Stored]) -> Iterator[Stored]:
    """One player's part keeps the heading over anything that they told in another's turn."""
    heading = None
    for entry in entries:
        if _belongs_to(entry, player):
            if heading and entry.kind != "heading":
                yield heading
            yield entry
            heading = None
        elif entry.kind == "heading":
            heading = entry


def file_for(player: str, others: Iterable[Path]) -> str:
    is_reserved = player.casefold().startswith("chronicle")
    stem = file_name(f"journal {player}" if is_reserved else player, (path.stem for path in others))
    return f"{stem}.md"


class Journal(Page):
    table, kind = "journals", "journal"

    def __init__(self, log: Log, row: Mapping[str, Any]) -> None:
        super().__init__(log, row, row["player"])
        self.title = layout.title_of(log.campaign.name, self.name)

    def blocks(self, first: int = 0, previous: Stored | None = None) -> Iterator[Block]:
        entries = part_of(self.name, self.log.entries.since(first))
        link = partial(link_to, self.log, self.path.parent)
        return layout.blocks_of(entries, previous, link, self.name)

    def free_file(self, name: str, others: Iterable[Path]) -> str:
        return file_for(name, others)

    def write(self, stale_from: int | None) -> list[str]:
        is_as_we_left_it = not (self.has_changed or self.is_renamed)
        if is_as_we_left_it and (stale_from is None or self._write_end(stale_from)):
            return []
        return super().write(stale_from)

    def _back_to_heading(self, first: int) -> int:
        """Another's heading comes and goes with the first thing that this player told under it."""
        for entry in self.log.entries.before(first):
            if _belongs_to(entry, self.name):
                break
            if entry.kind == "heading":
                return entry.id
        return first

    def _write_end(self, first: int) -> bool:
        """False if it would have to cut through the player's own text."""
        self._check_unchanged()
        with self.path.open("r+b", buffering=0) as file:
            with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
                newline = "\r\n" if content[-2:] == b"\r\n" else "\n"
                is_current = not self._end_from(content, newline, first).has_changed
                if is_current and not any(self.blocks(first)):
                    return True  # Looking back for a long-silent player would slow every step.
                end = self._end_from(content, newline, self._back_to_heading(first))
                pieces = pieces_of(decoded(content[end.start :]))
            if any(isinstance(each, str) or comments_in(each.body) for each in pieces):
                return False
            ours = self.blocks(end.above.id + 1 if end.above else 0, end.above)
            new = merged(placed(pieces, self.log.entries), ours)
            _write_from(file, end.start, new.replace("\n", newline).encode())
        self._sign()
        return True

    def _end_from(self, content: mmap.mmap, newline: str, first: int) -> "_End":
        """Where the blocks of entry `first` and later begin, or a run that they may join."""
        start, has_changed, is_in_a_run = len(content), False, False
        for place, marker in _markers_from_the_end(content):
            if not marker[1].endswith(DAY):
                last = self.log.entries.marked(marks_in(marker)[-1])
                if last and last.id < first:
                    if is_in_a_run or last.kind != "roll":
                        return _End(start, last, has_changed)
                    is_in_a_run = True
                else:
                    has_changed = True
            start = content.rfind(newline.encode() * 2, 0, place) + 2 * len(newline)
        return _End(start, None, has_changed)


class _End(NamedTuple):
    start: int  # in bytes
    above: Stored | None  # the last entry that stays as it is
    has_changed: bool


def _markers_from_the_end(content: mmap.mmap) -> Iterator[tuple[int, re.Match[str]]]:
    place = len(content)
    while (place := content.rfind(b"<!--", 0, place)) > 0:
        comment = content[place - 1 : content.find(b"-->", place) + 3]
        if marker := MARKER.match(comment.decode("latin-1"), 1):
            yield place, marker


def _write_from(file: BinaryIO, start: int, content: bytes) -> None:
    """On a full disk it leaves no half of a block, which would look like an edit."""
    file.truncate(start)
    file.seek(start)
    try:
        while content:
            content = content[file.write(content) :]
    except OSError:
        file.truncate(start)
        raise
