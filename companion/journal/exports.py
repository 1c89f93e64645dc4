"""Writes the chronicle, and keeps the copies inside the home folder free of what was taken back."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal

from companion.files import write_whole
from companion.games import find_game
from companion.journal.book import Book
from companion.journal.chronicle import chronicle
from companion.journal.journals import journal_files
from companion.journal.map import draw_map
from companion.store import Log
from companion.store.connection import is_writable


@dataclass(frozen=True)
class Options:
    format: Literal["md", "html", "json"] = "md"
    player: str | None = None
    story_only: bool = False


def export(log: Log, out: Path | None = None, options: Options = Options()) -> Path:
    book = _book(log, options)
    path = out or log.folder / "chronicle.md"
    map_file = path.with_name(f"{path.stem}-map.svg")
    if book.game.has_map:
        write_whole(map_file, draw_map(book.marks, log.campaign.name))
    write_whole(path, chronicle(book, map_file.name))
    if path.resolve().is_relative_to(_home(log)) and is_writable(log.database):
        place = path.resolve().relative_to(_home(log)).as_posix()
        row = {"campaign": log.campaign.id, "path": place, "options": json.dumps(asdict(options))}
        log.db.table("exports").insert(row, replace=True)
    return path


def refresh_exports(log: Log) -> None:
    for row in list(log.db.table("exports").rows_where("campaign = ?", [log.campaign.id])):
        if (path := _home(log) / row["path"]).exists():
            export(log, path, Options(**json.loads(row["options"])))


def reading(log: Log, options: Options) -> list[str]:
    """The chronicle as plain lines, to be read aloud."""
    return [entry.text for entry in _book(log, options).entries]


def _book(log: Log, options: Options) -> Book:
    game = find_game(log.campaign.game)
    return Book(log.campaign, game, list(journal_files(log)), list(log.entries.since()))


def _home(log: Log) -> Path:
    return log.folder.parent.parent.resolve()
