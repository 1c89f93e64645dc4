"""Changes to the record that come from outside play."""

import os
import shlex
import subprocess
import sys
from pathlib import Path

from companion.errors import BadInput, CompanionError
from companion.files import write_whole
from companion.games.entry import TOLD, Entry
from companion.games.seats import clean_name, find_player
from companion.journal.journals import journal_files, title_of
from companion.store import Log, Revision, Store, Stored
from companion.store.connection import writing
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
        status = subprocess.call([*shlex.split(editor, posix=not on_windows), path])
    except (OSError, ValueError):
        raise CompanionError(f"The editor {editor} would not start. Set EDITOR to yours.") from None
    if status:
        raise CompanionError(f"The editor {editor} failed, so the entry is unchanged.")


def rename_campaign(store: Store, log: Log, name: str) -> None:
    """Its folder keeps its name, so that links into it still work."""
    name = clean_name(name)
    with log.claim(), writing(log.db):
        if (twin := store.named(name)) and twin.id != log.campaign.id:
            raise BadInput(f"There is already a campaign called {twin.name}. Choose another name.")
        log.db.table("campaigns").update(log.campaign.id, {"name": name})
    for player, path in journal_files(log).items():
        if path.exists():
            old, new = title_of(log.campaign.name, player), title_of(name, player)
            write_whole(path, decoded(path.read_bytes()).replace(old, new, 1))
