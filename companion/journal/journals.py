"""Keeps each player's Markdown journal current. A step rewrites only the end of the file."""

import mmap
import re
from collections.abc import Iterable
from pathlib import Path

from companion.files import write_whole
from companion.games.entry import TOLD
from companion.journal.markdown import escaped, inline
from companion.store import Log, Stored
from companion.store.connection import writing
from companion.text import file_name

_MARKER = b"<!-- entry "


def belongs_to(entry: Stored, player: str) -> bool:
    return entry.player in (None, player) or entry.speaker == player


def update_journals(log: Log, players: Iterable[str] = ()) -> None:
    """Bring every journal up to date, and start one for each of `players` who has none."""
    with writing(log.db):
        files = journal_files(log)
        for player in players:
            if player not in files:
                stem = file_name(
                    player, taken=["chronicle", *(path.stem for path in files.values())]
                )
                row = {"campaign": log.campaign.id, "player": player, "file": f"{stem}.md"}
                log.db.table("journals").insert(row)
                files = journal_files(log)
        campaigns = log.db.table("campaigns")
        stale_from = campaigns.get(log.campaign.id)["stale_from"]
        for player, path in files.items():
            if not path.exists():
                title = f"# {inline(log.campaign.name)}: the journal of {inline(player)}\n\n"
                write_whole(path, title + _blocks(log, player, 0))
            elif stale_from is not None:
                _replace_end(path, stale_from, _blocks(log, player, stale_from))
        campaigns.update(log.campaign.id, {"stale_from": None})


def journal_files(log: Log) -> dict[str, Path]:
    rows = log.db.table("journals").rows_where("campaign = ?", [log.campaign.id], order_by="rowid")
    return {row["player"]: log.folder / row["file"] for row in rows}


def _blocks(log: Log, player: str, first: int) -> str:
    return "".join(_block(each) for each in log.entries.since(first) if belongs_to(each, player))


def _block(entry: Stored) -> str:
    if entry.kind == "heading":
        body = f"## {inline(entry.text)}"
    elif entry.kind in TOLD:
        teller = f", told by {inline(entry.speaker)}" if entry.speaker else ""
        caption = f"**{inline(entry.topic)}**{teller}\n\n" if entry.topic else ""
        body = caption + escaped(entry.text)
    else:
        body = f"*{inline(entry.text)}*"
    return f"<!-- entry {entry.id} -->\n{body}\n\n"


def _replace_end(path: Path, first: int, blocks: str) -> None:
    with path.open("r+b") as file:
        cut = file.seek(0, 2)
        with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
            while (marker := content.rfind(_MARKER, 0, cut)) >= 0:
                number = re.match(rb"\d+", content[marker + len(_MARKER) : marker + 40])
                if number and int(number[0]) < first:
                    break
                cut = marker
        file.truncate(cut)
        file.seek(cut)
        file.write(blocks.encode())
