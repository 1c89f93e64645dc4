"""Writes the chronicle in any format, and writes it again when words are taken back."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext, suppress
from dataclasses import replace
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from companion.errors import BadInput, CompanionError
from companion.files import write_whole
from companion.games.chronicler import Picture
from companion.record.chronicle.as_json import as_json
from companion.record.chronicle.as_lonelog import as_lonelog
from companion.record.chronicle.as_markdown import as_markdown
from companion.record.chronicle.as_pdf import as_pdf
from companion.record.chronicle.as_speech import Passage, as_speech
from companion.record.chronicle.book import Book, played, with_own_paragraphs
from companion.record.chronicle.exported import (
    AUDIO,
    Options,
    keep,
    list_export,
    own_exports,
    place_of,
    stale,
)
from companion.record.games import game_of, sheet_of
from companion.record.journals.files import journal_files
from companion.record.journals.own_words import for_the_book
from companion.record.store import Log, Stored
from companion.record.store.connection import writing
from companion.text import folded, listed

FORMATS = ("md", "html", "json", "epub", "pdf", "lonelog")
_WRITERS: dict[str, Callable[[Book], str | bytes]] = {
    "json": as_json,
    "lonelog": as_lonelog,
    "pdf": as_pdf,
}
_WHOLE_IN_MARKDOWN = Options()


def export(log: Log, out: Path | None = None, options: Options = _WHOLE_IN_MARKDOWN) -> Path:
    path = out or _default_path(log, options)
    if reason := _reason_to_spare(log, path):
        raise BadInput(f"{path} is {reason}. Name another file for the chronicle.")
    _write(log, path, options, lambda book: _content(book, path, options))
    return path


def as_bytes(log: Log, options: Options) -> bytes:
    while True:
        version = log.entries.fates.version()
        content = _content(_book(log, list(log.entries.since()), options), None, options)
        if version == log.entries.fates.version():
            return content.encode() if isinstance(content, str) else content


def reading(log: Log, options: Options) -> list[Passage]:
    return as_speech(_book(log, list(log.entries.since()), options), log.entries.recordings)


def export_audio(
    log: Log, path: Path, options: Options, render: Callable[[list[Passage], Path], None]
) -> None:
    """`render` writes the passages to a file, in the format that its name says."""

    def rendered(book: Book) -> bytes:
        with TemporaryDirectory() as scratch:
            render(as_speech(book, log.entries.recordings), file := Path(scratch, path.name))
            return file.read_bytes()

    _write(log, path, replace(options, format=AUDIO), rendered)


def _write(log: Log, path: Path, options: Options, make: Callable[[Book], str | bytes]) -> None:
    """A long book takes a while. If words are taken back meanwhile, it is made again."""
    can_list = not log.db.execute("PRAGMA query_only").fetchone()[0]
    can_list = can_list and (path.is_file() or not path.exists())
    while True:
        version, entries = log.entries.fates.version(), list(log.entries.since())
        made = make(_book(log, entries, options))
        content = made.encode() if isinstance(made, str) else made
        if can_list:
            list_export(log, path, options, entries, content)
        with writing(log.db) if can_list else nullcontext():
            if version == log.entries.fates.version():
                write_whole(path, content)
                return


def refresh_exports(log: Log, first: int = 0) -> list[str]:
    """Write each stale export again, or delete it if that cannot be done. Returns what to tell."""
    notices = []
    for each in stale(log, first):
        path = each.path
        if _reason_to_spare(log, path) or each.details.get("was_spared"):
            continue
        if not each.is_ours(log):
            keep(log, each._replace(details=each.details | {"was_spared": True}))
            notices.append(f"{path} has changed since I exported it, so I have left it as it is.")
        elif not place_of(log, path):  # Files outside the home and the vault are not ours.
            notices.append(f"{path} still holds words that were since changed or taken back.")
        elif not _rewritten(log, path, each.options):
            path.unlink()
            notices.append(f"I have deleted {path}. Its words were since changed or taken back.")
    return notices


def _rewritten(log: Log, path: Path, options: Options) -> bool:
    with suppress(CompanionError, OSError):  # such as a full disk, or a PDF with no typst
        return options.format != AUDIO and bool(export(log, path, options))
    return False


def _content(book: Book, path: Path | None, options: Options) -> str | bytes:
    if options.format in ("html", "epub"):
        from companion.record.chronicle.as_html import as_epub, as_html  # Jinja is slow to import.

        return as_html(book) if options.format == "html" else as_epub(book)
    if options.format in _WRITERS:
        return _WRITERS[options.format](book)
    if path is None or (path.exists() and not path.is_file()):  # No picture stands beside a pipe.
        return as_markdown(book, None)

    def save(picture: Picture) -> str:
        write_whole(file := path.with_name(f"{path.stem}-{picture.name}.svg"), picture.svg)
        return file.name

    return as_markdown(book, save)


def _book(log: Log, entries: Sequence[Stored], options: Options) -> Book:
    record = with_own_paragraphs(played(entries), for_the_book(log))
    players, player = list(journal_files(log)), _player(log, options)
    return Book(
        log.campaign, game_of(log), players, record, player, options.story_only, sheet_of(log)
    )


def _player(log: Log, options: Options) -> str | None:
    if options.player is None:
        return None
    players = list(journal_files(log))
    if found := [each for each in players if folded(each) == folded(options.player)]:
        return found[0]
    raise BadInput(
        f"{log.campaign.name} has no player called {options.player}. "
        f"Choose {listed(players, 'or')}."
    )


def _default_path(log: Log, options: Options) -> Path:
    """A file there that is not our own export is left, and the next free name is taken."""
    log.home.check_vault()
    story, player = "-story" if options.story_only else "", _player(log, options)
    part = f"-of-{journal_files(log)[player].stem}" if player else ""
    ending = "lonelog.md" if options.format == "lonelog" else options.format
    numbers = ("" if number == 1 else f"-{number}" for number in count(1))
    paths = (log.folder / f"chronicle{story}{part}{number}.{ending}" for number in numbers)
    return next(path for path in paths if not path.exists() or path in own_exports(log, only=path))


def _reason_to_spare(log: Log, path: Path) -> str | None:
    def is_at(other: Path) -> bool:
        both_exist = path.exists() and other.exists()
        return path.samefile(other) if both_exist else path.resolve() == other.resolve()

    if path.is_dir():
        return "a folder"
    if any(is_at(Path(f"{log.database}{ending}")) for ending in ("", "-wal", "-shm")):
        return "the database"
    for table, what in (("journals", "a player's journal"), ("notes", "the note on a person")):
        files = log.db.execute(f"SELECT folder, file FROM {table} JOIN campaigns ON campaign = id")
        if any(is_at(log.home.campaigns / folder / file) for folder, file in files.fetchall()):
            return what
    return None
