"""Writes the chronicle, and keeps the copies inside the home folder free of what was taken back."""

import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal

from companion.errors import BadInput
from companion.files import write_whole
from companion.games import find_game
from companion.journal.book import Book
from companion.journal.chronicle import chronicle
from companion.journal.chronicle_json import chronicle_json
from companion.journal.journals import journal_files
from companion.journal.map import draw_map
from companion.journal.outline import outline
from companion.journal.pieces import Heading, Paragraph, Piece, Record, Telling
from companion.store import Log
from companion.store.connection import is_writable
from companion.text import folded, listed, printable


@dataclass(frozen=True)
class Options:
    format: Literal["md", "html", "json"] = "md"
    player: str | None = None
    story_only: bool = False


_WHOLE_IN_MARKDOWN = Options()


def export(log: Log, out: Path | None = None, options: Options = _WHOLE_IN_MARKDOWN) -> Path:
    book = _book(log, options)
    path = out or _default_path(log, book, options)
    if reason := _reason_to_spare(log, path):
        raise BadInput(f"{path} is {reason}. Name another file for the chronicle.")
    write_whole(path, _content(book, path, options))
    if path.resolve().is_relative_to(_home(log)) and is_writable(log.database):
        place = path.resolve().relative_to(_home(log)).as_posix()
        row = {"campaign": log.campaign.id, "path": place, "options": json.dumps(asdict(options))}
        log.db.table("exports").insert(row, replace=True)
    return path


def as_text(log: Log, options: Options) -> str:
    return _content(_book(log, options), None, options)


def refresh_exports(log: Log) -> None:
    for row in list(log.db.table("exports").rows_where("campaign = ?", [log.campaign.id])):
        path = _home(log) / row["path"]
        if path.exists() and not _reason_to_spare(log, path):
            export(log, path, Options(**json.loads(row["options"])))


def reading(log: Log, options: Options) -> list[str]:
    """The chronicle as plain lines, to be read aloud."""
    title_page, body = outline(_book(log, options))
    passages = (printable(words) for piece in (*title_page, *body) for words in _spoken(piece))
    return [line.strip() for words in passages for line in words.splitlines() if line.strip()]


def _spoken(piece: Piece) -> Iterator[str]:
    match piece:
        case Heading(text=text) | Paragraph(text=text):
            is_dice = isinstance(piece, Paragraph) and piece.style == "dice"
            yield f"{text.replace(' · ', '; ')}." if is_dice else text
        case Telling(text, lead, teller):
            if lead or teller:
                yield ", told by ".join(filter(None, (lead, teller))) + ":"
            yield text
        case Record(name, _, note):
            yield f"{name}. {note}" if name else note


def _content(book: Book, path: Path | None, options: Options) -> str:
    if options.format == "json":
        return chronicle_json(book)
    if options.format == "html":
        from companion.journal.chronicle_html import chronicle_html  # slow to import

        return chronicle_html(book)
    # Nothing can stand beside a pipe or a terminal.
    if not book.game.has_map or path is None or (path.exists() and not path.is_file()):
        return chronicle(book, None)
    map_file = path.with_name(f"{path.stem}-map.svg")
    write_whole(map_file, draw_map(book.marks, book.campaign.name))
    return chronicle(book, map_file.name)


def _book(log: Log, options: Options) -> Book:
    players, player = list(journal_files(log)), None
    if options.player is not None:
        player = next((each for each in players if folded(each) == folded(options.player)), None)
        if player is None:
            raise BadInput(
                f"{log.campaign.name} has no player called {options.player}. "
                f"Choose {listed(players, 'or')}."
            )
    game, record = find_game(log.campaign.game), list(log.entries.since())
    return Book(log.campaign, game, players, record, player, options.story_only)


def _default_path(log: Log, book: Book, options: Options) -> Path:
    story = "-story" if options.story_only else ""
    part = f"-of-{journal_files(log)[book.player].stem}" if book.player else ""
    return log.folder / f"chronicle{story}{part}.{options.format}"


def _reason_to_spare(log: Log, path: Path) -> str | None:
    def is_at(other: Path) -> bool:
        both_exist = path.exists() and other.exists()
        return path.samefile(other) if both_exist else path.resolve() == other.resolve()

    if path.is_dir():
        return "a folder"
    if any(is_at(Path(f"{log.database}{ending}")) for ending in ("", "-wal", "-shm")):
        return "the database"
    journals = log.db.execute("SELECT folder, file FROM journals JOIN campaigns ON campaign = id")
    if any(is_at(log.folder.parent / folder / file) for folder, file in journals.fetchall()):
        return "a player's journal"
    return None


def _home(log: Log) -> Path:
    return log.folder.parent.parent.resolve()
