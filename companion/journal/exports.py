"""Writes the chronicle, and keeps the copies inside the home folder free of what was taken back."""

from pathlib import Path

from companion.files import write_whole
from companion.games import find_game
from companion.journal.book import Book
from companion.journal.chronicle import chronicle
from companion.journal.journals import journal_files
from companion.journal.map import draw_map
from companion.store import Log


def export(log: Log, out: Path | None = None) -> Path:
    path = out or log.folder / "chronicle.md"
    game = find_game(log.campaign.game)
    book = Book(log.campaign, game, list(journal_files(log)), list(log.entries.since()))
    map_file = path.with_name(f"{path.stem}-map.svg")
    if game.has_map:
        write_whole(map_file, draw_map(book.marks, log.campaign.name))
    write_whole(path, chronicle(book, map_file.name))
    if path.resolve().is_relative_to(_home(log)):
        place = path.resolve().relative_to(_home(log)).as_posix()
        row = {"campaign": log.campaign.id, "path": place, "options": "{}"}
        log.db.table("exports").insert(row, replace=True)
    return path


def refresh_exports(log: Log) -> None:
    for row in list(log.db.table("exports").rows_where("campaign = ?", [log.campaign.id])):
        if (path := _home(log) / row["path"]).exists():
            export(log, path)


def _home(log: Log) -> Path:
    return log.folder.parent.parent.resolve()
