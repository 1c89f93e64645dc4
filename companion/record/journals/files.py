"""Keeps a campaign's files current, and takes what has changed in them back into the record."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from companion.errors import in_words
from companion.games.entry import TOLD
from companion.record.journals.copies import Copies
from companion.record.journals.journal import Journal, file_for
from companion.record.journals.labels import Label, Survey, remember_place
from companion.record.journals.ledger import Ledger, enrol_ledger, obey_ledger
from companion.record.journals.locating import Labels, copies_among, is_in_place, relocate
from companion.record.journals.notes import FOLDER, Note, edited_notes, stale_notes
from companion.record.journals.page import (
    EditedMeanwhile,
    OurFile,
    Page,
    all_rows,
    is_plain,
    path_of,
    rows_of,
)
from companion.record.journals.sheet import SheetNote
from companion.record.journals.taking_in import Source, take_in
from companion.record.store import Log, Stored
from companion.record.store.connection import StoreTrouble, explained, writing
from companion.text import counted


def journal_files(log: Log) -> dict[str, Path]:
    return {row["player"]: path_of(log, row) for row in rows_of(log, Journal.table)}


def page_files(log: Log) -> list[Path]:
    return [path_of(log, row) for row in all_rows(log)]


def plain_journals(log: Log) -> set[Path]:
    """The journals and notes that hold nothing but the record as it was last written. Forgetting
    leaves them unread, which keeps it quick in a long campaign."""
    return {path_of(log, row) for row in all_rows(log) if is_plain(log, row)}


def enrol(log: Log, player: str) -> None:
    if player not in (files := journal_files(log)):
        file = file_for(player, (*files.values(), *log.folder.glob("*")))
        row = {"campaign": log.campaign.id, "player": player, "named_for": player, "file": file}
        log.db.table(Journal.table).insert(row)


class CampaignFiles:
    """The vault is searched at first, and then when a file has come or gone beside ours."""

    def __init__(self, log: Log, survey: Survey | None = None) -> None:
        """Campaigns may share a `survey`."""
        self.log, self._survey = log, survey or Survey(log.home)
        self.labels: Labels = {}
        self._copies: dict[Path, Label] = {}
        self._sheet = SheetNote(log)
        self._neighbours: set[str] | None = None
        self._conflicts: set[str] = set()  # those that the player has been told of

    def look_again(self) -> None:
        self._neighbours = None

    def copies(self) -> dict[Path, Label]:
        """Every file of the campaign's that is not one of those kept current."""
        return self._copies

    def try_to_update(self, players: Iterable[str] = ()) -> list[str]:
        """The record is safe without the files, so a failure is only told of."""
        try:
            with explained(self.log.database):
                return self.update(players)
        except (StoreTrouble, OSError) as error:
            reason = in_words(error) if isinstance(error, OSError) else error
        except UnicodeEncodeError:
            reason = "This system's locale lacks a letter of a file's name. Set LC_ALL to C.UTF-8."
        return [f"The journals are not up to date. {reason}"]

    def update(self, players: Iterable[str] = ()) -> list[str]:
        """Take in edits, bring every file up to date, and start a journal for any new player.

        Returns what the players should be told.
        """
        log, notices = self.log, list[str]()
        for player in players:
            enrol(log, player)
        log.home.check_vault()
        while True:
            # Edits are committed before any file is rewritten, so that a crash cannot lose them.
            with writing(log.db):
                log.follow_folder()
                due, copies = self._read(notices)
                version = _version(log)
            try:
                with writing(log.db):
                    if _version(log) != version:
                        continue
                    stale_from = _stale_from(log)
                    notices += [notice for file in due for notice in file.write(stale_from)]
                    if stale_from is not None:
                        log.db.table("campaigns").update(log.campaign.id, {"stale_from": None})
                    notices += copies.tidy(self.copies())
                    self._sheet.update(self.copies())
            except EditedMeanwhile:
                continue
            return notices

    def _read(self, notices: list[str]) -> tuple[list[Page | Ledger], Copies]:
        """Returns what may need writing: the notes before the journals, which link to them."""
        log = self.log
        is_fresh = self._look_if_needed()
        if self._locate(files := self._files(), notices, is_fresh):
            files, is_fresh = self._files(), True
        copies = Copies(log, self.copies())
        changed = [file for file in files if file.seen and file.has_changed]
        for path in (*(file.path for file in changed if isinstance(file, Ledger)), *copies.ledgers):
            obey_ledger(log, path)
        pages = [page for page in changed if isinstance(page, Page)]
        sources = (Source(p.path, Label("", p.kind, p.name, ""), p.pieces) for p in pages)
        notices += _of_news(log, take_in(log, [*sources, *copies.sources()]))
        journals = [file for file in files if isinstance(file, Journal)]
        # If two swap names, the older gets the plainer file name.
        for journal in reversed(journals):
            journal.follow_name()
        notices += [notice for journal in journals for notice in journal.read_edits()]
        notes = self._read_notes([file for file in files if isinstance(file, Note)], notices)
        enrol_ledger(log)
        ledgers = [Ledger(log, row) for row in rows_of(log, Ledger.table)]
        self._locate([each for each in ledgers if not each.row["signature"]], notices, True)
        notices += self._of_conflicts(pages)
        return [*ledgers, *notes, *journals], copies

    def _read_notes(self, edited: Sequence[Note], notices: list[str]) -> list[Note]:
        notes = {note.row["rowid"]: note for note in edited}
        for note in edited:
            notices += note.read_edits()
        # An entry is in one note at most, so an edit to a note leaves the other notes current.
        if (first := _stale_from(self.log)) is not None:
            stale = [
                each for each in stale_notes(self.log, first) if each.row["rowid"] not in notes
            ]
            self._locate([note for note in stale if note.has_changed], notices, True)
            for note in stale:
                notices += notes.setdefault(note.row["rowid"], note).read_edits()
        for note in notes.values():
            note.follow_name()
        return list(notes.values())

    def _files(self) -> list[OurFile]:
        """Of the notes, only those that have changed."""
        log = self.log
        journals = (Journal(log, row) for row in rows_of(log, Journal.table))
        return [
            *journals,
            *edited_notes(log),
            *(Ledger(log, r) for r in rows_of(log, Ledger.table)),
        ]

    def _locate(self, files: Iterable[OurFile], notices: list[str], is_fresh: bool) -> bool:
        """Returns whether any was not in its place."""
        changed = [file for file in files if file.has_changed]
        if lost := [file for file in changed if not is_in_place(file)]:
            if not is_fresh:
                self._look()
            notices += relocate(self.log, lost, self.labels)
        if changed:
            self._copies = copies_among(self.log, self.labels)
        return bool(lost)

    def _look_if_needed(self) -> bool:
        neighbours = set(self._list_neighbours())
        if is_needed := neighbours != self._neighbours or self._sheet.is_gone:
            self._look()
        self._neighbours = neighbours
        return is_needed

    def _look(self) -> None:
        home = self.log.home
        if home.campaigns != home.database.parent and not home.vault:
            remember_place(home, home.campaigns)
        self.labels = self._survey.look()
        self._copies = copies_among(self.log, self.labels)

    def _list_neighbours(self) -> Iterator[str]:
        """The other Markdown files in the folders that ours are in."""
        ours = {row["file"] for row in all_rows(self.log)}
        for inside in {"", FOLDER, *(file.rpartition("/")[0] for file in ours)}:
            with suppress(OSError):
                names = os.listdir(os.path.normpath(self.log.folder / inside))  # noqa: PTH208
                files = (f"{inside}/{name}".lstrip("/") for name in names if ".md" in name)
                yield from (file for file in files if file not in ours)

    def _of_conflicts(self, pages: Iterable[Page]) -> list[str]:
        conflicts = {
            f"{page.path} has a merge conflict at line {page.conflict.line}. "
            "I take no edits from it until you have resolved that."
            for page in pages
            if page.conflict
        }
        news, self._conflicts = conflicts - self._conflicts, conflicts
        return sorted(news)


def _of_news(log: Log, entries: Sequence[Stored]) -> Iterator[str]:
    if entries:
        news = counted(len(entries), "entry", "entries")
        yield f"The journals had {news} that this record lacked, and I have taken that in."
    if entries and (log.campaign.game != "free" or any(e.kind not in TOLD for e in entries)):
        yield "The game's state here has not moved with that: the two have parted. Both are kept."


def _stale_from(log: Log) -> int | None:
    sql = "SELECT stale_from FROM campaigns WHERE id = ?"
    first: int | None = log.db.execute(sql, [log.campaign.id]).fetchone()[0]
    return first


def _version(log: Log) -> int:
    """It changes when another program writes to the database."""
    return int(log.db.execute("PRAGMA data_version").fetchone()[0])
