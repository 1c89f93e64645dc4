"""Changes to the record that come from outside play."""

import os
import shlex
import shutil
import sqlite3
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from companion.errors import BadInput, CompanionError
from companion.files import write_whole
from companion.games.entry import TOLD, Entry
from companion.games.seats import clean_name, find_player
from companion.record.folders import files_under, own_files, owns_folder, remove_emptied
from companion.record.journals.files import CampaignFiles, journal_files
from companion.record.store import Log, Revision, Store, Stored
from companion.record.store.connection import writing
from companion.record.store.scrubbing import scrub
from companion.record.store.swapping import swapping
from companion.text import decoded


def add_note(log: Log, text: str, player: str | None) -> None:
    """It belongs to no step, so undo in play never takes it away."""
    players = tuple(journal_files(log))
    speaker = find_player(players, player) if player else players[0] if len(players) == 1 else None
    with writing(log.db):
        log.entries.add(Entry("note", text, "A note", speaker, speaker))


def entry_to_edit(log: Log, number: int | None) -> Stored:
    entry = next(iter(log.entries.last(TOLD)), None) if number is None else log.entries.get(number)
    if entry is None:
        missing = "no story yet" if number is None else f"no entry {number}"
        raise BadInput(f"{log.campaign.name} has {missing}. See: companion journal")
    return entry


def edit_entry(log: Log, entry: Stored) -> bool:
    """Whether it was changed. If the change cannot be stored, the edited file is left behind."""
    draft = log.folder / f"editing-{entry.id}-{os.getpid()}.txt"
    original = f"{entry.text.strip()}\n"
    write_whole(draft, original)
    try:
        _run_editor(draft)
        text = decoded(draft.read_bytes()).replace("\r\n", "\n").strip()
        if not text:
            draft.unlink()
            raise BadInput(
                "The text was empty, so the entry is unchanged. In play, forget erases it."
            )
        if changed := text != entry.text.strip():
            with writing(log.db):
                log.entries.revise(Revision(entry_to_edit(log, entry.id).id, "text", text))
    except BaseException:
        if draft.exists() and draft.read_bytes() == original.encode():
            draft.unlink()
        elif draft.exists():
            print(f"Your edit is kept in {draft}.", file=sys.stderr)
        raise
    draft.unlink()
    return changed


def _run_editor(path: Path) -> None:
    on_windows = sys.platform == "win32"
    editor = (
        os.environ.get("EDITOR") or os.environ.get("VISUAL") or ("notepad" if on_windows else "vi")
    )
    try:
        # A bare path may hold spaces. On Windows a backslash is no escape, and only `which` finds
        # a program that is a .cmd file, such as VS Code's.
        line = editor.replace("\\", "\\\\") if on_windows else editor
        program, *options = [editor] if shutil.which(editor) else shlex.split(line)
        status = subprocess.call([shutil.which(program) or program, *options, path])
    except (OSError, ValueError):
        raise CompanionError(f"The editor {editor} would not start. Set EDITOR to yours.") from None
    if status:
        raise CompanionError(f"The editor {editor} failed, so the entry is unchanged.")


def is_deleted_whole(log: Log) -> bool:
    """Whether deleting the campaign takes its folder, and not only our own files."""
    return owns_folder(log) and not log.home.vault


def delete_campaign(log: Log) -> bool:
    """All of it goes, or nothing does. Returns whether the database's file is free of traces."""
    log.home.check_vault()
    folder = log.folder.resolve()
    files = {path.resolve() for path in own_files(log)}
    if is_all_ours := is_deleted_whole(log):
        files |= set(files_under(folder, follow_links=False))
    link = [log.folder] if log.folder.is_symlink() else []
    removals = dict.fromkeys([*sorted(files), *link])
    with log.claim(), swapping(log.database, removals) as commit, writing(log.db):
        log.db.execute("DELETE FROM campaigns WHERE id = ?", [log.campaign.id])
        log.db.execute(commit)
    if is_all_ours:
        shutil.rmtree(folder, ignore_errors=True)  # Only empty folders are left in it.
    else:
        remove_emptied(folder, files)
    with suppress(sqlite3.OperationalError):  # There may be no room to rebuild the file.
        return scrub(log.db)
    return False


def rename_campaign(store: Store, log: Log, name: str) -> list[str]:
    """Its folder keeps its name, so that links into it still work. Returns what to tell."""
    name = clean_name(name)
    with log.claim(), writing(log.db):
        if (twin := store.named(name)) and twin.id != log.campaign.id:
            raise BadInput(f"There is already a campaign called {twin.name}. Choose another name.")
        log.db.table("campaigns").update(log.campaign.id, {"name": name})
        for table in ("journals", "notes"):  # so that their titles and properties are written again
            log.db.execute(
                f"UPDATE {table} SET named_for = '' WHERE campaign = ?", [log.campaign.id]
            )
    return CampaignFiles(store.open(name)).try_to_update()
