"""What a file says that it is, and a search of the vault for the files that say anything."""

import json
import os
import re
import time
from array import array
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, cast

from companion.files import PARTIAL, write_whole
from companion.home import Home
from companion.record.journals import layout
from companion.record.journals.layout import FileKind
from companion.record.markdown import unescaped
from companion.text import decoded

STRANGERS, PLACES = ".strangers", ".places"  # files beside the database
_HEAD = 16_384  # bytes, in which the front matter must end
_PROPERTY = re.compile(r"^(campaign|player|name|game|started|record): *(.*?) *$", re.MULTILINE)
_RECORD = re.compile(r"(r[0-9a-z]{9})-(journal|person|ledger|chronicle|sheet)")
# Markdown, also as Ana.md.orig, and books.
_CANDIDATE = re.compile(rf"\.md(?!.*{PARTIAL}$)|^chronicle.*\.(?:html|json|epub|pdf)$")
_TICK_NS = 2 * 10**9
_PASSED_OVER = (".git", "node_modules")


class Label(NamedTuple):
    record: str  # the campaign's uid. Empty in a file of format 1 or 2.
    kind: FileKind
    name: str  # of the player or the person
    campaign: str
    game: str = ""
    started: str = ""

    @property
    def is_of_the_record(self) -> bool:
        """A book and a sheet are made from the record, and are never read back into it."""
        return self.kind not in ("chronicle", "sheet")


def head_of(path: Path | str) -> str:
    with open(path, "rb", buffering=0) as file:  # noqa: PTH123
        return re.sub(r"\r\n?", "\n", decoded(file.read(_HEAD)))


def label_in(head: str) -> Label | None:
    front = head.partition("\n---")[0] if head.startswith(("---", "<<<<<<<")) else ""
    said = {key: _value(value) for key, value in _PROPERTY.findall(front)}
    title = layout.TITLE.search(head) if ": the journal of " in head else None
    if record := _RECORD.fullmatch(said.get("record", "")):
        uid, kind = record[1], cast(FileKind, record[2])
    elif "<!--" in head and (title or said.keys() >= {"campaign", "started"}):
        uid, kind = "", "journal" if title or "player" in said else "person"
    else:
        return None
    campaign, player = map(unescaped, title.groups()) if title else ("", "")
    name = said.get("player", player) if kind == "journal" else said.get("name", "")
    details = said.get("campaign", campaign), said.get("game", ""), said.get("started", "")
    return Label(uid, kind, name, *details)


def _value(yaml: str) -> str:
    """An editor of properties drops the quotation marks that we write, or changes them."""
    if yaml.startswith('"'):
        with suppress(ValueError):
            return str(json.loads(yaml))
    return yaml[1:-1].replace("''", "'") if yaml.startswith("'") else yaml


class _Folder(NamedTuple):
    changed_at: int
    labels: dict[Path, Label]
    inner: list[str]


class Survey:
    """Looks through the vault, and every other place where this home has kept its journals.

    The player's other notes are known again by their size, dates and inode, and are not read
    twice. After the first look, neither is a folder in which no file has come or gone.
    """

    def __init__(self, home: Home) -> None:
        self._home = home
        self._folders: dict[str, _Folder] = {}
        self._cache, known = home.database.with_name(STRANGERS), array("q")
        with suppress(OSError, ValueError):
            known.frombytes(self._cache.read_bytes())
        self._known, self._strangers = set(known), set[int]()

    def look(self) -> dict[Path, Label]:
        home = self._home
        tops = [home.campaigns, home.database.parent, *_places(home)]
        labels = _walk(tops, {os.path.realpath(home.backups)}, self._folder)
        if not self._strangers <= self._known:
            self._known = set(self._strangers)
            with suppress(OSError):  # Without it, only time is lost.
                write_whole(self._cache, array("q", self._strangers).tobytes())
        return labels

    def _folder(self, path: str) -> _Folder:
        before = self._folders.get(path)
        if not (before and before.changed_at == os.stat(path).st_mtime_ns):  # noqa: PTH116
            self._folders[path] = _read_folder(path, self._known, self._strangers)
        return self._folders[path]


def labels_under(folder: Path) -> dict[Path, Label]:
    return _walk([folder], set(), lambda path: _read_folder(path, set(), set()))


def remember_place(home: Home, folder: Path) -> None:
    """Checkouts share one record, and each has a `journals/` of its own."""
    if folder not in (places := _places(home)):
        listing = "".join(f"{each}\n" for each in (*places, folder))
        write_whole(home.database.with_name(PLACES), os.fsencode(listing))


def _places(home: Home) -> list[Path]:
    with suppress(OSError):
        listing = os.fsdecode(home.database.with_name(PLACES).read_bytes())
        return list(map(Path, listing.splitlines()))
    return []


def _walk(tops: list[Path], spared: set[str], read: Callable[[str], _Folder]) -> dict[Path, Label]:
    """Hidden folders too. None is entered twice."""
    labels: dict[Path, Label] = {}
    waiting = list(map(str, tops))
    for path in waiting:
        if (real := os.path.realpath(path)) not in spared:
            spared.add(real)
            with suppress(OSError):  # It has just gone, or is not for us to read.
                folder = read(path)
                labels |= folder.labels
                waiting += folder.inner
    return labels


def _read_folder(path: str, known: set[int], strangers: set[int]) -> _Folder:
    """It adds to `strangers` the files that have no label."""
    changed_at = os.stat(path).st_mtime_ns  # noqa: PTH116
    # Within one tick of a coarse clock it could change again, and keep its date.
    folder = _Folder(changed_at if time.time_ns() - changed_at > _TICK_NS else 0, {}, [])
    for entry in list(os.scandir(path)):
        try:
            if entry.is_dir():
                folder.inner.extend([] if entry.name in _PASSED_OVER else [entry.path])
            elif _CANDIDATE.search(entry.name) and entry.is_file():
                status = entry.stat()
                version = hash(
                    (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
                )
                if version not in known and (label := _label_of(entry)):
                    folder.labels[Path(entry.path)] = label
                else:
                    strangers.add(version)
        except OSError:
            continue
    return folder


def _label_of(entry: os.DirEntry[str]) -> Label | None:
    """A book in any format says somewhere, uncompressed, which record it is of."""
    if ".md" in entry.name:
        return label_in(head_of(entry.path))
    found = re.search(rb"r[0-9a-z]{9}(?=-chronicle)", Path(entry.path).read_bytes())
    return Label(found[0].decode(), "chronicle", "", "") if found else None
