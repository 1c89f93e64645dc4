"""What a file says that it is, and a search of the vault for the files that say anything."""

import json
import os
import re
from array import array
from collections.abc import Iterator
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
_RECORD = re.compile(r"(r[0-9a-z]{9})-(journal|person|ledger|chronicle)")
_BOOKS = (".html", ".json", ".epub", ".pdf")
_PASSED_OVER = (".git", "node_modules")


class Label(NamedTuple):
    record: str  # the campaign's uid. Empty in a file of format 1 or 2.
    kind: FileKind
    name: str  # of the player or the person
    campaign: str
    game: str = ""
    started: str = ""


def head_of(path: Path | str) -> str:
    with open(path, "rb", buffering=0) as file:  # noqa: PTH123
        return decoded(file.read(_HEAD)).replace("\r\n", "\n")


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


def labels_under(*folders: Path) -> dict[Path, Label]:
    return _labels(_candidates_in(list(folders), spare=set()), set())[0]


def survey(home: Home) -> dict[Path, Label]:
    """Of the vault, and of every other place where this home has kept its journals.

    The player's other notes are known again by their size, date and inode, and not read twice.
    """
    cache, known = home.database.with_name(STRANGERS), array("q")
    with suppress(OSError, ValueError):
        known.frombytes(cache.read_bytes())
    folders = [home.campaigns, home.database.parent, *_places(home)]
    entries = _candidates_in(folders, {os.path.realpath(home.backups)})
    labels, strangers = _labels(entries, before := set(known))
    if strangers - before:
        with suppress(OSError):  # Without it, only time is lost.
            write_whole(cache, array("q", strangers).tobytes())
    return labels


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


def _labels(
    entries: Iterator[os.DirEntry[str]], known: set[int]
) -> tuple[dict[Path, Label], set[int]]:
    labels, strangers = {}, set()
    for entry in entries:
        try:
            status = entry.stat()
            version = hash((status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns))
            if version not in known and (label := _label_of(entry)):
                labels[Path(entry.path)] = label
            else:
                strangers.add(version)
        except OSError:  # It has just gone, or is not for us to read.
            continue
    return labels, strangers


def _label_of(entry: os.DirEntry[str]) -> Label | None:
    """A book in any format says somewhere, uncompressed, which record it is of."""
    if ".md" in entry.name:
        return label_in(head_of(entry.path))
    found = re.search(rb"r[0-9a-z]{9}(?=-chronicle)", Path(entry.path).read_bytes())
    return Label(found[0].decode(), "chronicle", "", "") if found else None


def _candidates_in(folders: list[Path], spare: set[str]) -> Iterator[os.DirEntry[str]]:
    """Books and Markdown, also as Ana.md.orig or in a hidden folder. None is entered twice."""
    waiting = list(map(str, folders))
    for folder in waiting:
        if (real := os.path.realpath(folder)) in spare:
            continue
        spare.add(real)
        with suppress(OSError), os.scandir(folder) as entries:
            for entry in entries:
                if entry.is_file():
                    name = entry.name
                    is_a_book = name.startswith("chronicle") and name.endswith(_BOOKS)
                    if is_a_book or (".md" in name and not name.endswith(PARTIAL)):
                        yield entry
                elif entry.is_dir() and entry.name not in _PASSED_OVER:
                    waiting.append(entry.path)
