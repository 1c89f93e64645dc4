"""A backup is a zip file of the home folder: everything but the models and other backups."""

import shutil
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory

from companion.errors import BadInput
from companion.files import replacing, write_whole
from companion.home import Home
from companion.store import open_store
from companion.store.connection import Damaged, StoreTrouble, automatic_backup, copy

_DATABASE = "journals/companion.db"


def back_up(home: Home, target: Path) -> None:
    if not home.database.exists():
        raise BadInput("There is nothing to back up yet. Start with: companion play")
    if target.exists() and not (_is_a_backup(target) or target.stat().st_size == 0):
        raise BadInput(f"{target} exists and is not a backup. Choose another name.")
    with TemporaryDirectory() as scratch, open_store(home.database, reading=True) as store:
        copy(store.db, Path(scratch, "copy"))
        files = {name: path for name, path in _files(home) if path.resolve() != target.resolve()}
        _pack(target, {_DATABASE: Path(scratch, "copy"), **files})


def _is_a_backup(path: Path) -> bool:
    """Many documents are zip files too."""
    try:
        with zipfile.ZipFile(path) as archive:
            return _DATABASE in archive.namelist()
    except (zipfile.BadZipFile, OSError):
        return False


def holds_work(home: Home) -> bool:
    """Whether restoring would overwrite anything."""
    if any(not name.endswith("/README.md") and "/example/" not in name for name, _ in _files(home)):
        return True
    try:
        with open_store(home.database) as store:
            return bool(store.campaigns())
    except Damaged:
        return True


@contextmanager
def opened(backup: Path) -> Iterator[Home]:
    """The backup, unpacked into a temporary home. A bare database will do too."""
    with TemporaryDirectory() as scratch:
        home = Home(Path(scratch), Path(scratch))
        if not backup.is_file():
            raise BadInput(f"There is no file {backup}. Name one made by: companion backup")
        if zipfile.is_zipfile(backup):
            _unpack(backup, home.root)
        else:
            write_whole(home.database, backup.read_bytes())
        if not home.database.is_file() or not home.database.stat().st_size:
            raise BadInput(f"{backup} is not a backup made by: companion backup")
        yield home


def check(backup: Path, unpacked: Home) -> None:
    """This also brings an older backup's database up to the present format."""
    try:
        with open_store(unpacked.database):
            return
    except Damaged:
        raise BadInput(f"{backup} is damaged, or is not a backup. Try another.") from None
    except StoreTrouble as error:
        raise StoreTrouble(str(error).replace(str(unpacked.database), str(backup))) from None


def restore(home: Home, unpacked: Home) -> Path | None:
    """Returns where whatever it replaced has been kept."""
    _refuse_during_play(home)
    kept = _set_aside(home) if holds_work(home) else None
    with open_store(home.database) as store, ExitStack() as claims:
        logs = [store.open(campaign.name) for campaign in store.campaigns()]
        for log in logs:
            claims.enter_context(log.claim())
        for log in logs:  # Their journals would be taken for edits of the restored entries.
            shutil.rmtree(log.folder, ignore_errors=True)
        with open_store(unpacked.database) as source:
            copy(source.db, home.database)
        for name, path in _files(unpacked):
            write_whole(home.root / name, path.read_bytes())
    return kept


def repack(backup: Path, unpacked: Home) -> None:
    if zipfile.is_zipfile(backup):
        _pack(backup, {_DATABASE: unpacked.database, **dict(_files(unpacked))})
    else:
        write_whole(backup, unpacked.database.read_bytes())


def _refuse_during_play(home: Home) -> None:
    with suppress(Damaged), open_store(home.database) as store:
        for campaign in store.campaigns():
            with store.open(campaign.name).claim():
                pass


def _set_aside(home: Home) -> Path:
    kept = automatic_backup(home.database, "before-restore.zip")
    try:
        with open_store(home.database):
            pass
    except Damaged:
        parts = list(home.journals.glob(f"{home.database.name}*"))
        _pack(kept, {**{f"journals/{part.name}": part for part in parts}, **dict(_files(home))})
        for part in parts:
            part.unlink()
    else:
        back_up(home, kept)
    return kept


def _files(home: Home) -> Iterator[tuple[str, Path]]:
    for path in (*home.journals.rglob("*"), *home.tables.rglob("*"), home.settings):
        name = path.relative_to(home.root).as_posix()
        is_ours = name.startswith((_DATABASE, "journals/backups/")) or path.name.startswith(".")
        if path.is_file() and not is_ours:
            yield name, path


def _pack(target: Path, files: dict[str, Path]) -> None:
    with (
        replacing(target) as file,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive,
    ):
        for name, path in files.items():
            archive.write(path, name)


def _unpack(backup: Path, folder: Path) -> None:
    try:
        with closing(zipfile.ZipFile(backup)) as archive:
            for name in archive.namelist():
                if PureWindowsPath(name).anchor or ".." in PureWindowsPath(name).parts:
                    raise BadInput(f"{backup} is not a backup: it names a file outside the home.")
            archive.extractall(folder)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise BadInput(f"{backup} is damaged ({error}). Try another backup.") from None
