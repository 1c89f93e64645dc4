"""Keeps each player's Markdown journal current, and takes their edits back into the record.

While a file is as we left it, a step touches only its end, so a long campaign costs no more than
a short one. Once it has been changed, all of it is read and merged.
"""

import mmap
import os
import re
import time
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from companion.errors import in_words
from companion.files import write_whole
from companion.journal.blocks import MARKER, checksum, parse
from companion.journal.markdown import inline
from companion.journal.merging import Piece, merged, take_edits
from companion.store import Log, Stored
from companion.store.connection import StoreTrouble, explained, writing
from companion.text import counted, decoded, file_name, listed

# Our writes are dated a little early, so that an edit made an instant later has another date.
_BACKDATING_NS = 2 * 10**9


class _EditedMeanwhile(Exception):
    pass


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


def journal_files(log: Log) -> dict[str, Path]:
    rows = log.db.table("journals").rows_where("campaign = ?", [log.campaign.id], order_by="rowid")
    return {row["player"]: log.folder / row["file"] for row in rows}


def title_of(campaign: str, player: str) -> str:
    return f"# {inline(campaign)}: the journal of {inline(player)}"


def update_journals(log: Log, players: Iterable[str] = ()) -> list[str]:
    """Take in edits, bring every journal up to date, and start one for any new player.

    Returns what the players should be told.
    """
    for player in players:
        _enrol(log, player)
    notices: list[str] = []
    while True:
        # Edits are committed before any file is rewritten, so that a crash cannot lose them.
        with writing(log.db):
            journals = [_Journal(log, player, path) for player, path in journal_files(log).items()]
            notices += [notice for journal in journals for notice in journal.read_edits()]
        try:
            with writing(log.db):
                campaigns = log.db.table("campaigns")
                stale_from = campaigns.get(log.campaign.id)["stale_from"]
                notices += [notice for journal in journals for notice in journal.write(stale_from)]
                if stale_from is not None:
                    campaigns.update(log.campaign.id, {"stale_from": None})
        except _EditedMeanwhile:
            continue
        return notices


def try_to_update_journals(log: Log, players: Iterable[str] = ()) -> list[str]:
    """The record is safe without them, so a failure is only told of."""
    try:
        with explained(log.database):
            return update_journals(log, players)
    except (StoreTrouble, OSError) as error:
        reason = in_words(error) if isinstance(error, OSError) else error
        return [f"The journals are not up to date. {reason}"]


def _enrol(log: Log, player: str) -> None:
    if player not in (files := journal_files(log)):
        taken = [path.stem for path in (*files.values(), *log.folder.glob("*"))]
        is_reserved = player.casefold().startswith("chronicle")
        stem = file_name(f"journal {player}" if is_reserved else player, taken)
        row = {"campaign": log.campaign.id, "player": player, "file": f"{stem}.md"}
        log.db.table("journals").insert(row)


class _Journal:
    def __init__(self, log: Log, player: str, path: Path) -> None:
        self._log, self._player, self._path = log, player, path
        self._key = (log.campaign.id, player)
        self._row = log.db.table("journals").get(self._key)
        self._seen = self._signature()
        self._pieces: list[Piece] | None = None  # of the whole file, if it has been changed
        self._newline = "\n"

    def read_edits(self) -> list[str]:
        if not self._seen:
            self._pieces = [title_of(self._log.campaign.name, self._player)]
        elif self._seen != self._row["signature"]:
            self._pieces, taken = take_edits(self._log, self._parse(self._path.read_bytes()))
            if taken:
                return [f"I have taken {counted(taken, 'correction')} from {self._path.name}."]
        return []

    def write(self, stale_from: int | None) -> list[str]:
        if self._signature() != self._seen:
            raise _EditedMeanwhile
        if self._pieces is not None:
            return self._write_whole(self._pieces)
        if stale_from is not None and not self._write_end(stale_from):
            self._write_whole(self._parse(self._path.read_bytes()))
        return []

    def _back_to_heading(self, first: int) -> int:
        """Another's heading comes and goes with the first thing that this player told under it."""
        for entry in self._log.entries.before(first):
            if _belongs_to(entry, self._player):
                break
            if entry.kind == "heading":
                return entry.id
        return first

    def _write_end(self, first: int) -> bool:
        """False if it would have to cut through the player's own text."""
        with self._path.open("r+b") as file:
            with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
                if _start_of(first, content) == len(content) and not self._entries(first):
                    return True  # Looking back for a long-silent player would slow every step.
                first = self._back_to_heading(first)
                cut = _start_of(first, content)
                newline = "\r\n" if content[-2:] == b"\r\n" else "\n"
                if any(isinstance(piece, str) for piece in self._parse(content[cut:])):
                    return False
            blocks = merged([], self._entries(first))
            file.truncate(cut)
            file.seek(cut)
            file.write(blocks.replace("\n", newline).encode())
        self._sign()
        return True

    def _write_whole(self, pieces: Sequence[Piece]) -> list[str]:
        title = title_of(self._log.campaign.name, self._player)
        content = merged(pieces or [title], self._entries(0))
        if self._signature() != self._seen:
            raise _EditedMeanwhile
        write_whole(self._path, content.replace("\n", self._newline))
        own = [each.removeprefix(title).strip() for each in pieces if isinstance(each, str)]
        own = list(filter(None, own))
        self._sign(own_text=checksum("".join(own)))
        if not own or self._row["own_text"] == checksum("".join(own)):
            return []
        lines = sorted({content.count("\n", 0, content.find(text)) + 1 for text in own[:5]})
        return [f"What else you wrote is kept in {self._path}, at line {listed(lines)}."]

    def _entries(self, first: int) -> list[Stored]:
        return list(part_of(self._player, self._log.entries.since(first)))

    def _parse(self, content: bytes) -> list[Piece]:
        text = decoded(content)
        self._newline = "\r\n" if "\r\n" in text else "\n"
        return list(parse(re.sub(r"\r\n?", "\n", text)))

    def _signature(self) -> str:
        try:
            status = self._path.stat()
        except FileNotFoundError:
            return ""
        return f"{status.st_size} {status.st_mtime_ns}"

    def _sign(self, **more: str) -> None:
        os.utime(self._path, ns=(time.time_ns(), time.time_ns() - _BACKDATING_NS))
        self._log.db.table("journals").update(self._key, {"signature": self._signature(), **more})


def _start_of(first: int, content: mmap.mmap) -> int:
    """Where the blocks of entry `first` and later begin, searching from the end."""
    cut = place = len(content)
    while (place := content.rfind(b"<!-- ", 0, place)) > 0:
        marker = re.match(MARKER.encode(), content[place : place + 64])
        if marker and content[place - 1 : place] != b"\\":
            if int(marker[2]) < first:
                break
            cut = content.rfind(b"\n", 0, place) + 1
    return cut
