"""Finds a campaign's files by what they say, wherever in the vault the player has put them."""

import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from companion.files import original_of
from companion.record.journals.labels import Label, head_of, label_in
from companion.record.journals.page import OurFile, all_rows, path_of, signature_of
from companion.record.journals.reading import blocks_among, entry_of, fate_of, pieces_in, pieces_of
from companion.record.store import Log, Store
from companion.record.store.campaigns import RESERVED_FOLDERS
from companion.text import counted

Labels = Mapping[Path, Label]


def files_among(log: Log, labels: Labels) -> dict[Path, Label]:
    return {path: label for path, label in labels.items() if belongs_to(log, path, label)}


def copies_among(log: Log, labels: Labels) -> dict[Path, Label]:
    """The campaign's files that are not those kept current, even by way of a link."""
    kept = {path_of(log, row) for row in all_rows(log)}
    others = files_among(log, {path: each for path, each in labels.items() if path not in kept})
    real = {path.resolve() for path in kept} if others else set()
    return {path: each for path, each in others.items() if path.resolve() not in real}


def belongs_to(log: Log, path: Path, label: Label) -> bool:
    """A file of format 1 or 2 does not say, but then the record knows its entries."""
    if label.record:
        return label.record == log.campaign.uid
    with suppress(OSError):
        for block in blocks_among(pieces_of(head_of(path))):
            is_gone = label.campaign == log.campaign.name and fate_of(block, log.entries)
            if is_gone or entry_of(block, log.entries):
                return True
    return False


def is_in_place(file: OurFile) -> bool:
    """Whether what stands at its path is it, or else a note of the player's that it can join."""
    log = file.log
    if not (file.seen and file.path.is_file() and file.path.is_relative_to(log.home.campaigns)):
        return False
    label = label_in(head_of(file.path))
    if label and label.record:
        others = {row["named_for"] for row in all_rows(log)} - {file.name, file.row["named_for"]}
        return (label.record, label.kind) == (
            log.campaign.uid,
            file.kind,
        ) and label.name not in others
    blocks = list(blocks_among(pieces_in(file.path)))
    return not blocks or any(entry_of(b, log.entries) or fate_of(b, log.entries) for b in blocks)


def is_in_sight(vault: Path, path: Path) -> bool:
    """Not in a bin, among a sync tool's old versions, or in another checkout."""
    is_markdown = path.is_relative_to(vault) and path.suffix == ".md"
    return is_markdown and not any(part.startswith(".") for part in path.relative_to(vault).parts)


def relocate(log: Log, lost: Sequence[OurFile], labels: Labels) -> list[str]:
    """Point each at the file that it has become, or else at a free name. Returns what to tell."""
    ours = {
        p: each
        for p, each in files_among(log, labels).items()
        if is_in_sight(log.home.campaigns, p)
    }
    taken = {path_of(log, row) for row in all_rows(log)}
    taken -= {file.path for file in lost}
    found: dict[OurFile, Path] = {}
    for file in lost:
        names = (file.name, file.row["named_for"])
        same = (p for p, each in ours.items() if each.kind == file.kind and each.name in names)
        if paths := sorted(set(same) - taken, key=lambda path: _rank(path, file, log)):
            taken.add(found.setdefault(file, paths[0]))
    notices = _follow_folder(log, found, labels, ours)
    moved = []
    for file in lost:
        path = found.get(file) or _free_path(file, taken)
        taken.add(path)
        if path != path_of(log, file.row) and file in found and file.row["signature"]:
            moved.append(f"{file.path.name} is now {path}")
        file.point_at(path)
    if moved:
        more = f" I have followed {counted(len(moved) - 1, 'other file')} too." if moved[1:] else ""
        notices.append(f"{moved[0]}, and I keep it there.{more}")
    if found:  # The journals link to the notes.
        log.db.execute("UPDATE journals SET signature = NULL WHERE campaign = ?", [log.campaign.id])
    return notices


def _rank(path: Path, file: OurFile, log: Log) -> tuple[bool, bool, bool, int, Path]:
    """The likeliest to be the original comes first."""
    written_at = int(signature_of(path).rpartition(" ")[2] or 0)
    is_outside = not path.is_relative_to(log.folder)
    return bool(original_of(path.name)), is_outside, path.name != file.path.name, -written_at, path


def _free_path(file: OurFile, taken: Iterable[Path]) -> Path:
    """Where it was, unless something else is there now."""
    log = file.log
    path = path_of(log, file.row)
    if not os.path.lexists(path) and path not in taken and path.is_relative_to(log.folder):
        return path
    folder = (log.folder / file.free_file(file.name, ())).parent
    return log.folder / file.free_file(file.name, [*folder.glob("*"), *taken])


def _follow_folder(
    log: Log, found: Mapping[OurFile, Path], labels: Labels, ours: Labels
) -> list[str]:
    """The folder has moved if its journals have, together. It gives way to another record's."""
    store, old = Store(log.db, log.home), log.folder
    if any(path.is_relative_to(old) for path in ours):
        return []
    is_anothers = any(
        path.parent == old and each.kind == "journal" for path, each in labels.items()
    )
    folders = {path.parent for file, path in found.items() if file.kind == "journal"}
    if len(folders) == 1 and (is_anothers or not old.exists()):
        folder = folders.pop().relative_to(log.home.campaigns).as_posix()
        if folder.lower() not in (
            ".",
            *RESERVED_FOLDERS,
            *(c.folder.lower() for c in store.campaigns()),
        ):
            log.move_to(folder, is_shared=True)
            return [f"The folder of {log.campaign.name} is now {log.folder}."]
    if is_anothers:
        log.move_to(store.free_folder(log.campaign.name))
        return [
            f"{old} holds another record's journals, so {log.campaign.name} is in {log.folder}."
        ]
    return []
