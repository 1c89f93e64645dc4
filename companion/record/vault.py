"""Moves the campaigns' folders into a vault, or back home: wholly, or not at all."""

import filecmp
import os
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

from companion.errors import BadInput
from companion.home import VAULT_MARK, Home
from companion.record.folders import (
    beside,
    files_under,
    own_files,
    owns_folder,
    place_in_folder,
    remove_emptied,
)
from companion.record.journals.files import page_files, plain_journals
from companion.record.journals.labels import labels_under
from companion.record.journals.locating import Labels, files_among, is_in_sight
from companion.record.store import Log, Store
from companion.record.store.campaigns import RESERVED_FOLDERS
from companion.record.store.connection import writing
from companion.record.store.swapping import swapping
from companion.text import file_name

Swap = dict[Path, Path | None]  # each file's source, or None to remove it


def move_campaigns(store: Store, target: Path) -> list[str]:
    """`target` is the home's `journals/` to have no vault. Returns what the player should know."""
    home, logs = store.home, store.logs()
    _check(home, logs, target)
    notices = list(_left_behind(home, target))
    if home.root.resolve().is_relative_to(target.resolve()):
        notices.append(f"{home.database} is inside that folder. Do not let a sync tool copy it.")
    sources = [log.folder.resolve() for log in logs]
    with ExitStack() as held:
        for log in logs:
            held.enter_context(log.claim())
        swap = _pointing_at(home, target, Path(held.enter_context(TemporaryDirectory())))
        labels = labels_under(target)
        shared = {log: _already_there(log, target, labels) for log in logs}
        folders = {log: shared[log] or _folder_for(log, logs, target) for log in logs}
        for log, folder in folders.items():
            swap |= _moving(log, target / folder, is_joining=bool(shared[log]))
        with swapping(home.database, swap) as commit, writing(store.db):
            for log, folder in folders.items():
                stays = log.folder.resolve() == (target / folder).resolve()
                log.move_to(folder, "/" in folder or (stays and log.campaign.shares_folder))
            store.db.execute(commit)
    for log, source in zip(logs, sources, strict=True):
        if source != (target / folders[log]).resolve():
            remove_emptied(source, swap)
            notices += (
                [f"Files that are not ours to move are left in {source}."]
                if source.exists()
                else []
            )
    return notices


def _check(home: Home, logs: list[Log], target: Path) -> None:
    if target.exists() and not target.is_dir():
        raise BadInput(f"{target} is a file. Name a folder, such as one in your notes.")
    ours = [home.backups, *home.table_folders, *home.game_folders, *(log.folder for log in logs)]
    inside = [each for each in ours if target.resolve().is_relative_to(each.resolve())]
    if inside or target.resolve() == home.root.resolve():
        raise BadInput(
            f"{(inside or [home.root])[0]} is in use by the companion. Name a folder outside it. "
            "To have no vault: companion vault --home"
        )


def _left_behind(home: Home, target: Path) -> Iterator[str]:
    if not home.vault or home.vault.resolve() == target.resolve():
        return
    if not (home.vault / VAULT_MARK).exists() and not (target / VAULT_MARK).exists():
        yield (
            f"{home.vault} is missing, so the journals are written again from the database. "
            "Recordings and paragraphs of your own are still there."
        )
    for folder in (*home.table_folders[1:], *home.game_folders[1:]):
        yield f"{folder} stays where it is, and is no longer read."


def _pointing_at(home: Home, target: Path, scratch: Path) -> Swap:
    if target.resolve() == home.journals.resolve():
        return {home.vault_pointer: None}
    (scratch / "pointer").write_bytes(os.fsencode(target) + b"\n")
    (scratch / "mark").touch()
    return {target / VAULT_MARK: scratch / "mark", home.vault_pointer: scratch / "pointer"}


def _already_there(log: Log, target: Path, labels: Labels) -> str | None:
    """The folder of its journals, if another home or an earlier one has put them in the target."""
    ours = {path.resolve() for path in page_files(log)}
    paths = (
        p
        for p, each in files_among(log, labels).items()
        if each.kind == "journal" and is_in_sight(target, p)
    )
    folders = {p.parent.relative_to(target).as_posix() for p in paths if p.resolve() not in ours}
    if ours and all(path.is_relative_to(target.resolve()) and path.exists() for path in ours):
        return None  # Those are only its copies.
    return min(folders - {"."}, key=len, default=None)


def _folder_for(log: Log, logs: list[Log], target: Path) -> str:
    """A folder of its name that is already there is someone else's."""
    if log.folder.resolve() == (target / log.campaign.folder).resolve():
        return log.campaign.folder
    others = (each.campaign.folder for each in logs if each is not log)
    in_use = [*others, *(path.name for path in target.glob("*"))]
    return file_name(Path(log.campaign.folder).name, [*RESERVED_FOLDERS, *in_use])


def _moving(log: Log, folder: Path, is_joining: bool) -> Swap:
    """Only our files leave a folder that may hold the player's other notes. Where they join
    another home's, nothing there is replaced, and what the record can write again is dropped."""
    link: Swap = {log.folder: None} if log.folder.is_symlink() else {}
    swap: Swap = {}
    if folder.resolve() == log.folder.resolve():
        return {} if folder.is_symlink() else link
    others = files_under(log.folder, follow_links=False) if owns_folder(log) else ()
    dropped = plain_journals(log) if is_joining else set()
    for path in filter(Path.is_file, sorted({*own_files(log), *others})):
        place = folder / place_in_folder(log, path)
        if path not in dropped and not (
            place.is_file() and filecmp.cmp(path, place, shallow=False)
        ):
            swap[beside(place, swap) if place.exists() else place] = path.resolve()
        swap[path.parent.resolve() / path.name] = None
    return swap | link
