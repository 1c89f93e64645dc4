"""The list of what has been exported, by which exports are kept free of what is taken back.

Each is listed with a checksum of the entries that it was made from, and is stale once any of those
has changed or gone. It has a digest of its bytes too: a file that has changed is the player's.
"""

import hashlib
import json
import os
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, NamedTuple

from companion.record.store import Log, Stored

# Formats 1 and 2 listed no digest, so what they wrote is known by how it opens.
_OPENINGS = (b"---\ntitle: ", b"<!doctype", b"<!DOCTYPE", b'{\n  "format"', b"PK", b"%PDF")
AUDIO = "audio"  # listed like a format, but it needs a voice, so the record cannot make it again


@dataclass(frozen=True)
class Options:
    format: str = "md"
    player: str | None = None
    story_only: bool = False


class Listed(NamedTuple):
    path: Path
    details: dict[str, Any]

    @property
    def options(self) -> Options:
        return Options(
            **{name: self.details[name] for name in asdict(Options()) if name in self.details}
        )

    def is_ours(self, log: Log) -> bool:
        if "digests" in self.details:
            return _digest_of(self.path) in self.details["digests"]
        with self.path.open("rb") as file:
            openings = (*_OPENINGS, f"# {log.campaign.name}".encode())
            return self.options.format == AUDIO or file.read(1000).startswith(openings)


def list_export(
    log: Log, path: Path, options: Options, entries: Sequence[Stored], content: bytes
) -> None:
    """Before it is written. Until then the export that it replaces is ours as well."""
    before = [_digest_of(path)] if path in own_exports(log, only=path) else []
    details = {
        "last": entries[-1].id if entries else 0,
        "checksum": _checksum(len(content), entries),
        "digests": [hashlib.sha256(content).hexdigest(), *before],
    }
    keep(log, Listed(path, asdict(options) | details))


def keep(log: Log, export: Listed) -> None:
    place = place_of(log, export.path) or export.path.resolve().as_posix()
    stored = place if place.isprintable() else os.fsencode(place)  # it may not be UTF-8
    row = {"campaign": log.campaign.id, "path": stored, "options": json.dumps(export.details)}
    log.db.table("exports").insert(row, replace=True)


def list_copies(log: Log, paths: Iterable[Path]) -> None:
    """Those that are an export, byte for byte, under another name or in another folder."""
    exports = list(_listed(log))
    known = {digest: each for each in exports for digest in each.details.get("digests", ())}
    endings = {each.path.suffix for each in exports}
    for path in set(paths) - {each.path for each in exports}:
        if path.suffix in endings and (original := known.get(_digest_of(path))):
            keep(log, original._replace(path=path))


def own_exports(log: Log, only: Path | None = None) -> Iterator[Path]:
    """Those that are as we wrote them, with their maps."""
    for export in _present(log):
        is_wanted = only is None or (only.exists() and only.samefile(export.path))
        if is_wanted and export.is_ours(log):
            yield only or export.path
            yield from filter(Path.exists, [export.path.with_name(f"{export.path.stem}-map.svg")])


def changed_exports(log: Log) -> list[Path]:
    return [each.path for each in _present(log) if not each.is_ours(log)]


def stale(log: Log, first: int) -> Iterator[Listed]:
    """Those that end before the entry numbered `first` are not checked."""
    exports = [each for each in _present(log) if each.details.get("last", first) >= first]
    entries = list(log.entries.since()) if exports else []
    for export in exports:
        then = [entry for entry in entries if entry.id <= export.details.get("last", 0)]
        if export.details.get("checksum") != _checksum(export.path.stat().st_size, then):
            yield export


def _listed(log: Log) -> Iterator[Listed]:
    for row in list(log.db.table("exports").rows_where("campaign = ?", [log.campaign.id])):
        place = os.fsdecode(row["path"])
        inside = place.removeprefix(f"journals/{log.campaign.folder}/")
        path = log.home.root / place if inside == place else log.folder / inside
        yield Listed(path, json.loads(row["options"]))


def _present(log: Log) -> Iterator[Listed]:
    return (each for each in _listed(log) if each.path.is_file())


def _digest_of(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return ""


def _checksum(size: int, entries: Sequence[Stored]) -> int:
    return zlib.crc32(ascii((size, entries)).encode())


def place_of(log: Log, path: Path) -> str | None:
    """How an export is listed, so that it is found after a move. None if it is not ours to keep."""
    for folder, listed_as in (
        (log.folder, Path("journals", log.campaign.folder)),
        (log.home.root, Path()),
        (log.home.campaigns, log.home.campaigns),
    ):
        if path.resolve().is_relative_to(folder.resolve()):
            return (listed_as / path.resolve().relative_to(folder.resolve())).as_posix()
    return None
