"""Puts a backup in place of the home: wholly, or after any failure not at all."""

import filecmp
import os
import sqlite3
from collections.abc import Iterable, Sequence
from contextlib import ExitStack, closing, suppress
from itertools import dropwhile
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from companion.errors import BadInput, CompanionError, in_words
from companion.files import PRIVATE, write_whole
from companion.home import Home
from companion.record import backups
from companion.record.chronicle.exports import refresh_exports
from companion.record.folders import beside, own_files, remove_emptied
from companion.record.journals.files import CampaignFiles
from companion.record.journals.labels import Survey
from companion.record.journals.locating import files_among, is_in_sight
from companion.record.journals.page import all_rows, own_paragraphs, path_of
from companion.record.journals.reading import pieces_in
from companion.record.store import Log, Store, open_store
from companion.record.store.connection import (
    Damaged,
    StoreTrouble,
    automatic_backup,
    explained,
    writing,
)
from companion.record.store.entries import last_number
from companion.record.store.swapping import is_unsettled, swapping
from companion.text import decoded


class Restored(NamedTuple):
    earlier: Path | None  # the automatic backup of what was replaced
    spared: list[Path]  # files that are not ours, of which the backup has another version
    notices: list[str]


def check(backup: Path, unpacked: Home) -> None:
    """This also brings an older backup's database up to the present format."""
    try:
        with open_store(unpacked) as store:
            folders = [campaign.folder for campaign in store.campaigns()]
    except Damaged:
        raise BadInput(f"{backup} is damaged, or is not a backup. Try another.") from None
    except StoreTrouble as error:
        raise StoreTrouble(str(error).replace(str(unpacked.database), str(backup))) from None
    if any(path.anchor or ".." in path.parts for path in map(PureWindowsPath, folders)):
        raise BadInput(f"{backup} is not a backup: it names a folder outside the home.")


def holds_work(home: Home, unpacked: Home) -> bool:
    """Whether restoring would replace anything."""
    with open_store(unpacked) as source:
        names = backups.files_of(home, (campaign.folder for campaign in source.campaigns()))
    if any(not name.endswith("/README.md") and "/example/" not in name for name in names):
        return True
    try:
        with open_store(home) as store:
            return bool(store.campaigns())
    except Damaged:
        return True


def restore(home: Home, unpacked: Home) -> Restored:
    home.check_vault()
    earlier = None
    with ExitStack() as held:
        store = None
        with suppress(Damaged):
            store = held.enter_context(open_store(home))
        present = store.logs() if store else []
        for log in present:
            held.enter_context(log.claim())
        source = held.enter_context(open_store(unpacked))
        try:
            with explained(home.database):
                files, spared = _changes(home, present, source)
                source.db.execute("DELETE FROM seen_copies")
                if store:
                    _carry_over(store, source)
                if holds_work(home, unpacked):
                    earlier = automatic_backup(home.database, "before-restore.zip")
                    _set_aside(home, store, source, earlier)
                _swap(home, store, source, files)
        except (OSError, StoreTrouble) as error:
            reason = in_words(error) if isinstance(error, OSError) else error
            raise CompanionError(f"{reason} {_after_failure(home, earlier)}") from error
    for log in present:
        remove_emptied(log.folder.resolve(), files)
    notices = []
    with open_store(home) as store:
        for log in store.logs():
            notices += CampaignFiles(log).try_to_update()
            with suppress(OSError):
                notices += refresh_exports(log)  # One may hold a True Name that is a secret again.
    return Restored(earlier, spared, notices)


def _changes(
    home: Home, present: Sequence[Log], source: Store
) -> tuple[dict[Path, Path | None], list[Path]]:
    """The files to remove and to write, and those to spare."""
    ours = {path.resolve() for log in present for path in own_files(log)}
    files: dict[Path, Path | None] = dict.fromkeys(sorted(ours))
    for log in present:
        files |= _own_words_kept(log, source)
    pages = {
        path: row for log in source.logs() for row in all_rows(log) for path in [path_of(log, row)]
    }
    superseded = _superseded(home, present, source)
    folders = {campaign.folder for campaign in source.campaigns()}
    spared = []
    for name, saved in backups.contents(source.home).items():
        path = _place_of(name, home, folders).resolve()
        is_replaced = path in ours or not name.startswith(("journals/", "vault/"))
        if saved in superseded:
            continue
        if not path.exists() or (is_replaced and path.is_file() and not files.get(path)):
            files[path] = saved
        elif filecmp.cmp(path, saved, shallow=False):
            continue
        elif saved in pages:
            files |= {beside(path, files): saved} if pages[saved]["own_text"] else {}
        else:
            spared.append(path)
    return files, spared


def _superseded(home: Home, present: Sequence[Log], source: Store) -> set[Path]:
    """The backup's journals that hold only its record, where the vault has that campaign's files
    and this record does not. They may have later stories, which are taken in."""
    known = {log.campaign.uid for log in present}
    in_sight = {
        p: each for p, each in Survey(home).look().items() if is_in_sight(home.campaigns, p)
    }
    return {
        path_of(log, row)
        for log in source.logs()
        if log.campaign.uid not in known and files_among(log, in_sight)
        for row in all_rows(log)
        if not row["own_text"]
    }


def _own_words_kept(log: Log, source: Store) -> dict[Path, Path | None]:
    """What the player has written in a journal since the backup is added to the backup's journal.
    If it has none, the file is left with those words alone."""
    twin = source.with_uid(log.campaign.uid)
    saved = {row["named_for"]: path_of(twin, row) for row in all_rows(twin)} if twin else {}
    files: dict[Path, Path | None] = {}
    for row in all_rows(log):
        if not row["own_text"] or not (path := path_of(log, row)).is_file():
            continue
        then = saved.get(row["named_for"])
        if not (then and then.is_file() and then.is_relative_to(source.home.root)):
            then = files[path.resolve()] = source.home.root / f"own-{log.campaign.id}-{len(files)}"
            then.touch()
        content = decoded(then.read_bytes())
        new = [text for text in own_paragraphs(pieces_in(path)) if text not in content]
        write_whole(then, content + "".join(f"{text}\n\n" for text in new))
    return files


def _place_of(name: str, home: Home, campaigns: Iterable[str]) -> Path:
    top, *rest = name.split("/")
    if top == "vault" and home.vault:
        return home.vault.joinpath(*rest)
    if top == "vault":
        return home.root.joinpath(rest[0].lower(), *rest[1:])
    if any(name.startswith(f"journals/{folder}/") for folder in campaigns):
        return home.campaigns.joinpath(*rest)
    return home.root / name


def _carry_over(store: Store, source: Store) -> None:
    """An editor may still hold a journal of today. So its numbers are never given out again, and
    what was taken back stays so, unless the backup has it."""
    source.skip_numbers_to(last_number(store.db))
    saved = {number for (number,) in source.db.execute("SELECT id FROM entries")}
    forgotten = (row for row in store.db.table("forgotten").rows if row["entry"] not in saved)
    source.db.table("forgotten").insert_all(forgotten, ignore=True)
    for log in store.logs():
        if twin := source.with_uid(log.campaign.uid):
            with writing(source.db):
                _carry_fates_over(log, twin)
            # Exports outside the campaigns' folders outlast the restore, so they stay on our list.
            for row in store.db.table("exports").rows_where("campaign = ?", [log.campaign.id]):
                is_inside = os.fsdecode(row["path"]).startswith("journals/")
                listed = row | {"campaign": twin.campaign.id}
                source.db.table("exports").insert(listed, ignore=is_inside, replace=not is_inside)


def _carry_fates_over(log: Log, twin: Log) -> None:
    """A death that the backup lacks is as good as undone, with all that followed it."""
    later = (each for each in log.entries.since() if not twin.entries.marked(each.mark))
    for entry in dropwhile(lambda each: not each.reveals_secret, later):
        twin.entries.fates.decide(entry.mark, "hidden")
    for row in log.db.table("fates").rows_where("campaign = ?", [log.campaign.id]):
        if row["fate"] != "back" and not twin.entries.marked(row["mark"]):
            twin.db.table("fates").insert(row | {"campaign": twin.campaign.id}, replace=True)


def _set_aside(home: Home, store: Store | None, source: Store, target: Path) -> None:
    folders = [campaign.folder for campaign in source.campaigns()]
    if store:
        backups.back_up(home, target, folders)
    else:
        parts = {f"journals/{part.name}": part for part in _database_files(home)}
        backups.pack(target, parts | backups.files_of(home, folders))


def _swap(home: Home, store: Store | None, source: Store, files: dict[Path, Path | None]) -> None:
    if store is None:  # SQLite cannot write into a damaged database, so it goes like any file.
        files = files | dict.fromkeys(_database_files(home))
    with swapping(home.database, files) as commit:
        if store is None:
            home.database.touch(PRIVATE)
        source.db.execute(commit)
        with closing(sqlite3.connect(home.database)) as target:
            source.db.conn.backup(target)


def _database_files(home: Home) -> list[Path]:
    return sorted(home.database.parent.glob(f"{home.database.name}*"))


def _after_failure(home: Home, earlier: Path | None) -> str:
    if is_unsettled(home.database):
        kept = f" What was here is also in {earlier}" if earlier else ""
        return f"Nothing was restored, and the next command will put the old files back.{kept}"
    if earlier:
        earlier.unlink(missing_ok=True)  # It would only take up room.
    return "Nothing was restored, and nothing has changed."
