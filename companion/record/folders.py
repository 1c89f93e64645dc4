"""What is in the home and the campaigns' folders, and which of those files are ours.

A folder may be a link, or be part of someone's vault. Files that are not ours are backed up, but
are never replaced.
"""

import os
from collections.abc import Container, Iterable, Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path

from companion.files import PARTIAL
from companion.record.chronicle.exported import own_exports
from companion.record.journals.files import page_files
from companion.record.store import Log


def files_under(folder: Path, follow_links: bool = True) -> Iterator[Path]:
    """Hidden ones too. A link that is not followed, or that leads nowhere, is given as a file."""
    for parent, folders, files in os.walk(folder, followlinks=follow_links):
        here = Path(parent)
        links = [name for name in folders if (here / name).is_symlink()]
        # A link to a folder that we are already inside would never end.
        inside = [each.resolve() for each in (here, *here.parents) if links]
        folders[:] = sorted(name for name in folders if (here / name).resolve() not in inside)
        yield from (here / name for name in sorted(files if follow_links else files + links))


def own_files(log: Log) -> set[Path]:
    """The files that the companion has written for the campaign, once they have been located."""
    patterns = ("audio/entry-*.wav", "editing-*-*.txt", f"**/.*{PARTIAL}")
    found = (path for pattern in patterns for path in log.folder.glob(pattern))
    exports = (path for path in own_exports(log) if path.is_relative_to(log.folder))
    return {path for path in (*page_files(log), *exports, *found) if path.is_file()}


def owns_folder(log: Log) -> bool:
    """Or else it may hold the player's other notes as well."""
    return not (log.campaign.shares_folder or log.folder.is_symlink())


def place_in_folder(log: Log, path: Path) -> Path:
    """From the campaign's folder. A file that the player has moved out of it goes into `moved`."""
    if path.is_relative_to(log.folder):
        return path.relative_to(log.folder)
    return "moved" / path.relative_to(log.home.campaigns)


def beside(path: Path, taken: Container[Path] = ()) -> Path:
    """A free name for another version of the file."""
    paths = (path.with_stem(f"{path.stem} ({number})") for number in count(2))
    return next(each for each in paths if not (os.path.lexists(each) or each in taken))


def remove_emptied(folder: Path, removed: Iterable[Path]) -> None:
    """Remove the folder, and those inside it, where the removal of files has left them empty."""
    parents = {each for path in removed for each in path.parents if each.is_relative_to(folder)}
    for each in sorted({folder, *parents}, reverse=True):
        with suppress(OSError):
            each.rmdir()
