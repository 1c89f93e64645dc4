"""Takes what was forgotten, struck or made secret again out of every file that we can reach.

The step that takes words back also stores its `Erasure`. That is deleted only when the files are
clean, and all the work here can be repeated. So after a kill or a full disk, the next step or
command ends it.
"""

import json
import sqlite3
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from companion.errors import CompanionError, in_words, is_disk_full
from companion.files import is_partial
from companion.record import backups
from companion.record.chronicle.exported import changed_exports, list_copies, own_exports
from companion.record.chronicle.exports import refresh_exports
from companion.record.folders import files_under
from companion.record.journals.cutting import cut_from
from companion.record.journals.files import CampaignFiles, page_files, plain_journals
from companion.record.journals.labels import labels_under
from companion.record.journals.locating import files_among
from companion.record.store import Erasure, Log, open_store
from companion.record.store.connection import StoreTrouble, explained, writing
from companion.record.store.records import number_in
from companion.record.store.scrubbing import scrub
from companion.record.traces import holding, may_be_text

_BEING_READ = "Another program is reading the database. Close it."
_UNFINISHED = "What was taken back is not yet out of every file, and I will go on trying."


class Progress(NamedTuple):
    notices: list[str]
    obstacle: str = ""  # a sentence on why it is not finished
    is_left_somewhere: bool = False  # in a file that a notice names


def finish_erasing(files: CampaignFiles, players: Iterable[str] = ()) -> Progress:
    """It brings the journals up to date on the way."""
    log, notices = files.log, list[str]()
    try:
        with explained(log.database):
            log.home.check_vault()
            files.look_again()
            notices += files.try_to_update(players)
            plans = _pending(log)
            erasures = [Erasure.loaded(plan) for plan in plans.values() if plan]
            near = _files_in_reach(files)
            list_copies(log, near)
            if erasures and _clean(log, near, erasures):
                notices += files.try_to_update()
            notices += _refresh_exports(log)
            left = [notice for each in erasures for notice in _left_in(log, near, each)]
            for_good = [each for each in erasures if each.is_for_good]
            left += [notice for each in for_good for notice in _erase_from_backups(log, each)]
            notices += dict.fromkeys(left)
            texts = [text for each in for_good for text in (*each.texts, *each.names)]
            if plans and not _close(log, plans, texts if all(plans.values()) else None):
                return Progress(notices, f"{_UNFINISHED} {_BEING_READ}")
    except (StoreTrouble, OSError) as error:
        reason = in_words(error) if isinstance(error, OSError) else error
        return Progress(notices, f"{_UNFINISHED} {reason}")
    return Progress(notices, is_left_somewhere=bool(left))


def _pending(log: Log) -> dict[int, str | None]:
    sql = "SELECT id, plan FROM erasures WHERE campaign = ?"
    return dict(log.db.execute(sql, [log.campaign.id]).fetchall())


def _close(log: Log, plans: dict[int, str | None], texts: Collection[str] | None) -> bool:
    """The plans hold the words too, so they go before the database is scrubbed."""
    is_clean = all(plan and not Erasure.loaded(plan).is_for_good for plan in plans.values())
    if not is_clean:
        with writing(log.db):
            log.db.conn.executemany("UPDATE erasures SET plan = NULL WHERE id = ?", zip(plans))
    if is_clean := is_clean or scrub(log.db, texts):
        with writing(log.db):
            log.db.conn.executemany("DELETE FROM erasures WHERE id = ?", zip(plans))
    return is_clean


def _refresh_exports(log: Log) -> list[str]:
    campaigns = log.db.table("campaigns")
    if (first := campaigns.get(log.campaign.id)["exports_stale_from"]) is None:
        return []
    notices = refresh_exports(log, first)
    campaigns.update(log.campaign.id, {"exports_stale_from": None})
    return notices


def _files_in_reach(files: CampaignFiles) -> list[Path]:
    """All that may have the words: the campaign's files and their copies, and whatever else is in
    its folder or in a copy of that. Not the files of another record."""
    log, copies = files.log, files.copies()
    pages = page_files(log)
    folders = {path.parent for path, label in copies.items() if label.kind == "journal"}
    folders -= {log.home.campaigns, *(path.parent for path in pages)}
    beside = (path for each in folders for inside in ("*", "audio/*") for path in each.glob(inside))
    found = {*files_under(log.folder), *beside} - files.labels.keys() | {*copies, *pages}
    is_behind = log.db.table("campaigns").get(log.campaign.id)["stale_from"] is not None
    found -= set() if is_behind else plain_journals(log)
    return sorted(path for path in found if path.is_file() and not _is_the_database(log, path))


def _is_the_database(log: Log, path: Path) -> bool:
    """It must not be read as a file: closing it would release SQLite's locks."""
    name, _, _ = path.name.partition("-")
    return name == log.database.name and path.parent.samefile(log.database.parent)


def _clean(log: Log, paths: Sequence[Path], erasures: Sequence[Erasure]) -> bool:
    """Recordings and drafts go, and blocks are cut out. Returns whether a page was among them."""
    numbers = {number for each in erasures for number in each.numbers}
    drafts = tuple(f"editing-{number}-" for number in numbers)
    marks = {number_in(mark) for each in erasures for mark in each.marks} or numbers
    recordings = {log.entries.recordings.path(f"{number}:").name for number in marks}
    texts = [text for each in erasures for text in each.texts]
    exports = set(own_exports(log))
    for path in paths:
        with _unless_out_of_reach():
            if path.name in recordings or path.name.startswith(drafts) or is_partial(path):
                path.unlink()
            elif path not in exports and may_be_text(path):
                cut_from(path, log.entries, texts)
    return not set(page_files(log)).isdisjoint(paths)


def _left_in(log: Log, paths: Sequence[Path], erasure: Erasure) -> Iterator[str]:
    ours, pages = set(own_exports(log)), page_files(log)
    others = [
        path for path in (*paths, *changed_exports(log)) if path not in ours and path.exists()
    ]
    if erasure.is_for_good:
        beside = log.database.parent.glob(f"{log.database.stem}*")
        others += [path for path in beside if not _is_the_database(log, path)]
    left = holding(others, erasure)
    # Their words cannot be read here: books that are no longer as we wrote them, and books that
    # print a paragraph of the player's own which has the words.
    left += [path for path in others if _is_a_sealed_book(path) and erasure.texts + erasure.names]
    if erasure.is_for_good and not set(pages).isdisjoint(left):
        left += sorted(path for path in ours if path.suffix != ".svg")
    return (f"The words may still be in {path}." for path in left)


def _is_a_sealed_book(path: Path) -> bool:
    sealed = (".pdf", ".mp3", ".ogg", ".opus", ".flac", ".wav")
    return path.name.startswith("chronicle") and path.suffix in sealed


def _erase_from_backups(log: Log, erasure: Erasure) -> Iterator[str]:
    for backup in files_under(log.home.backups):
        if is_partial(backup):
            backup.unlink(missing_ok=True)
        elif not backup.name.startswith(".") and not _erase_from_backup(backup, log, erasure):
            yield f"I could not erase it from the backup {backup}, which may hold it."


def _erase_from_backup(backup: Path, log: Log, erasure: Erasure) -> bool:
    """One that has the words is brought up to the present format on the way."""
    words = replace(erasure, names=[])  # Other stories may mention a name.
    with _unless_out_of_reach(), backups.opened(backup) as home:
        with open_store(home) as store:
            files = files_among(log, labels_under(home.root))  # Its database may lack some of it.
            old = store.with_uid(log.campaign.uid)
            if not ((old and _erase_from_rows(old, log, erasure)) or holding(files, words)):
                return True
            books = [path for path, label in files.items() if label.kind == "chronicle"]
            for path in set(files_under(home.root)) & {*books, *(own_exports(old) if old else ())}:
                path.unlink()
            for earlier in files_under(home.backups):  # made by the upgrade just now
                earlier.unlink()
            for path in filter(Path.exists, files):
                cut_from(path, log.entries)
            if (old and finish_erasing(CampaignFiles(old)).obstacle) or not scrub(store.db):
                return False
        backups.repack(backup, home)
        rest = (
            path for path in backups.contents(home).values() if path.is_relative_to(home.journals)
        )
        return not holding(rest, words)
    return False


def _erase_from_rows(old: Log, log: Log, erasure: Erasure) -> bool:
    """Whether the backup had any of it."""
    earlier = [
        each for each in _earlier_forms(old, erasure) if not log.entries.has_one_made_at(each[1])
    ]
    erasure = replace(erasure, entries=[*erasure.entries, *earlier])
    with writing(old.db):
        before = old.db.conn.total_changes
        erased = erasure.apply(old.db, old.campaign.id)
        if has_any := old.db.conn.total_changes > before:
            old.entries.note_erased(erasure, *erased)
    return has_any


def _earlier_forms(old: Log, erasure: Erasure) -> list[tuple[int, str]]:
    """A story's phrases before they were joined, and the same words told before a restore."""
    sql = """
        SELECT id, at FROM entries WHERE campaign = ? AND (
            text IN (SELECT value FROM json_each(?))
            OR question IN (
                SELECT question FROM entries WHERE at IN (SELECT value FROM json_each(?))
            )
        )"""
    times = [at for _, at in erasure.entries]
    values = [old.campaign.id, json.dumps(erasure.texts), json.dumps(times)]
    return list(old.db.execute(sql, values))


@contextmanager
def _unless_out_of_reach() -> Iterator[None]:
    """A file that cannot be changed is left, and named. A full disk is waited out instead."""
    try:
        yield
    except (CompanionError, OSError, sqlite3.DatabaseError) as error:
        if is_disk_full(error) or is_disk_full(error.__cause__):
            raise
