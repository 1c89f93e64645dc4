"""A backup is a zip file of the home folder: everything but the models and other backups.

The campaigns' folders are under `journals/` wherever they were, so it can be restored anywhere.
A vault's own tables and games are under `vault/`.
"""

import re
import shutil
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory

from companion.errors import BadInput
from companion.files import is_partial, replacing, write_whole
from companion.home import VAULT_MARK, Home
from companion.record.folders import files_under, place_in_folder
from companion.record.journals.files import page_files
from companion.record.journals.labels import PLACES, STRANGERS
from companion.record.store import open_store
from companion.record.store.swapping import SWAP_FILES

DATABASE = "journals/companion.db"
_IN_VAULT = re.compile(r"vault/(tables|games)/", re.IGNORECASE)
_LEFT_OUT = (
    DATABASE,
    "journals/backups/",
    "journals/.playing-",
    *(f"journals/{name}" for name in (*SWAP_FILES, STRANGERS, PLACES)),
)


def back_up(home: Home, target: Path, more_folders: Iterable[str] = ()) -> list[Path]:
    """Returns what it lacks: links that lead nowhere, and a vault that is away."""
    if not home.database.exists():
        raise BadInput("There is nothing to back up yet. Start with: companion play")
    if target.exists() and not (_is_a_backup(target) or target.stat().st_size == 0):
        raise BadInput(f"{target} exists and is not a backup. Choose another name.")
    with open_store(home, reading=True) as store:
        # Through SQLite, since the file alone lacks what is still in the write-ahead log.
        database = store.db.conn.serialize()
        folders = [*more_folders, *(campaign.folder for campaign in store.campaigns())]
        moved = {
            f"journals/{log.campaign.folder}/{place_in_folder(log, path).as_posix()}": path
            for log in store.logs()
            for path in page_files(log)
            if path.is_file() and not path.is_relative_to(log.folder)
        }
    files = files_of(home, folders) | moved
    wanted = {name: path for name, path in files.items() if path.resolve() != target.resolve()}
    pack(target, {DATABASE: database, **wanted})
    away = [home.vault] if home.vault and not (home.vault / VAULT_MARK).exists() else []
    return away + [path for path in files.values() if not path.exists()]


def files_of(home: Home, campaigns: Iterable[str] = ()) -> dict[str, Path]:
    """By their names in a backup. `campaigns` are the folders to look for in the vault."""
    tops = {"journals": home.journals, "tables": home.tables, "games": home.games}
    if home.vault:
        tops |= {f"journals/{folder}": home.campaigns / folder for folder in campaigns}
        for folder in (*home.table_folders[1:], *home.game_folders[1:]):
            tops[f"vault/{folder.name}"] = folder
    files = {"settings.json": home.settings} if home.settings.exists() else {}
    for name, top in tops.items():
        found = [top] if top.is_symlink() and not top.exists() else files_under(top)
        files |= {(name / path.relative_to(top)).as_posix(): path for path in found}
    return {
        name: path
        for name, path in files.items()
        if not (name.startswith(_LEFT_OUT) or is_partial(path))
    }


def contents(unpacked: Home) -> dict[str, Path]:
    """All but the database of an opened backup, by name."""
    kept = {path.relative_to(unpacked.root).as_posix(): path for path in files_under(unpacked.root)}
    in_vault = {name: path for name, path in kept.items() if _IN_VAULT.match(name)}
    return files_of(unpacked) | in_vault


def pack(target: Path, files: Mapping[str, Path | bytes]) -> None:
    with (
        replacing(target, private=True) as file,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive,
    ):
        for name, content in files.items():
            if isinstance(content, bytes):
                archive.writestr(name, content)
            elif content.is_file():
                archive.write(content, name)


@contextmanager
def opened(backup: Path) -> Iterator[Home]:
    """The backup, unpacked into a temporary home. A bare database will do too."""
    with TemporaryDirectory() as scratch:
        home = Home.at(Path(scratch))
        if not backup.is_file():
            raise BadInput(f"There is no file {backup}. Name one made by: companion backup")
        if zipfile.is_zipfile(backup):
            _unpack(backup, home)
        else:
            home.journals.mkdir()
            shutil.copyfile(backup, home.database)
        if not home.database.is_file() or not home.database.stat().st_size:
            raise BadInput(f"{backup} is not a backup made by: companion backup")
        yield home


def repack(backup: Path, unpacked: Home) -> None:
    if zipfile.is_zipfile(backup):
        pack(backup, {DATABASE: unpacked.database, **contents(unpacked)})
    else:
        write_whole(backup, unpacked.database.read_bytes(), private=True)


def _is_a_backup(path: Path) -> bool:
    """Many documents are zip files too."""
    try:
        with zipfile.ZipFile(path) as archive:
            return DATABASE in archive.namelist()
    except (zipfile.BadZipFile, OSError):
        return False


def _unpack(backup: Path, home: Home) -> None:
    try:
        with closing(zipfile.ZipFile(backup)) as archive:
            for name in archive.namelist():
                if PureWindowsPath(name).anchor or ".." in PureWindowsPath(name).parts:
                    raise BadInput(f"{backup} is not a backup: it names a file outside the home.")
            archive.extractall(home.root)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise BadInput(f"{backup} is damaged ({error}). Try another backup.") from None
    # These point at real folders, and a zip file made by hand could hold them.
    for path in (home.vault_pointer, *map(home.database.with_name, (*SWAP_FILES, PLACES))):
        path.unlink(missing_ok=True)
