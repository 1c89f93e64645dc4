"""Unpack a zip or tar archive: plain files only, and only inside the given folder."""

import lzma
import shutil
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path, PureWindowsPath
from typing import IO, NamedTuple

from companion.errors import BadInput, CompanionError

# zipfile raises RuntimeError for a password or an unknown compression.
_DAMAGE = (zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError, EOFError, RuntimeError)


class _Member(NamedTuple):
    name: str
    size: int
    open: Callable[[], IO[bytes] | None]


def unpack(archive: Path, folder: Path) -> None:
    try:
        if zipfile.is_zipfile(archive):
            with zipfile.ZipFile(archive) as zipped:
                files = [file for file in zipped.infolist() if not file.is_dir()]
                members = [_Member(f.filename, f.file_size, partial(zipped.open, f)) for f in files]
                _write(members, archive, folder)
        else:
            with tarfile.open(archive) as tar:
                plain = [file for file in tar if file.isfile()]
                members = [_Member(f.name, f.size, partial(tar.extractfile, f)) for f in plain]
                _write(members, archive, folder)
    except _DAMAGE as error:
        raise BadInput(
            f"{archive} is not a whole zip or tar archive. "
            "Download it again, or give the model's folder."
        ) from error


def _write(members: Sequence[_Member], archive: Path, folder: Path) -> None:
    folder.mkdir()
    needed = sum(member.size for member in members)
    if needed > shutil.disk_usage(folder).free:
        raise CompanionError(f"{archive} unpacks to {needed // 10**6:,} MB. Free some disk space.")
    for member in members:
        path = PureWindowsPath(member.name)  # knows both kinds of slash, and drives
        if path.anchor or ".." in path.parts or any(":" in part for part in path.parts):
            raise BadInput(
                f"{archive} would write outside its folder ({member.name}). "
                "Get the model from its maker."
            )
        target = folder.joinpath(*path.parts)
        target.parent.mkdir(parents=True, exist_ok=True)
        if content := member.open():
            with content, target.open("wb") as out:
                shutil.copyfileobj(content, out)
