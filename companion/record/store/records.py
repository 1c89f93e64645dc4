"""Rows, as the rest of the program sees them."""

import json
import string
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from hashlib import sha256
from typing import Any, Literal, NamedTuple

from companion.games.entry import Entry

DAY = "day"  # the stamp of the date over a day's first entry in a journal
_JSON_COLUMNS = ("faces", "names", "data")
RevisedField = Literal[
    "text", "speaker", "struck", "live", "topic", "asked", "about", "person", "names", "data"
]


class Campaign(NamedTuple):
    id: int
    name: str
    folder: str
    game: str
    seed: str
    started_at: str
    played_at: str
    veiled: bool
    paused: bool = False
    uid: str = ""  # in its files' front matter, and the same in every home that has it
    shares_folder: bool = False  # the player moved its files there, so other notes may be too


@dataclass(frozen=True)
class Stored(Entry):
    id: int = 0
    step: int | None = None
    question: int | None = None
    struck: bool = False
    at: str = ""
    # These stay out of `repr`, from which the exports' checksums are made.
    live: bool = field(default=True, repr=False)
    origin: str | None = field(default=None, repr=False)  # its mark, if another record made it

    @property
    def mark(self) -> str:
        """What every home knows it by. Two may give out one number, but hardly with one stamp."""
        return self.origin or mark_of(self.id, self.at)

    @property
    def is_visible(self) -> bool:
        return self.live and not self.struck


class Revision(NamedTuple):
    entry: int
    field: RevisedField
    value: str | int


def mark_of(number: int, made_at: str) -> str:
    return f"{number}:{stamp_of(made_at)}"


def number_in(mark: str) -> int:
    return int(mark.partition(":")[0])


def stamp_of(text: str) -> str:
    return digest(text, 3).replace(DAY, "000")


def digest(text: str, length: int) -> str:
    return in_base_36(zlib.crc32(text.encode(errors="replace")), length)


def in_base_36(number: int, length: int) -> str:
    """The lowest digit first."""
    digits = string.digits + string.ascii_lowercase
    return "".join(digits[number // 36**place % 36] for place in range(length))


def uid_of(started_at: str) -> str:
    """Not random, so that two homes which upgrade one campaign apart agree on it."""
    return "r" + in_base_36(int.from_bytes(sha256(started_at.encode()).digest()), 9)


def now() -> str:
    return datetime.now().astimezone().isoformat(timespec="microseconds")


def entry_from(row: Mapping[str, Any]) -> Stored:
    fields = {name: row[name] for name in Stored.__dataclass_fields__}
    fields["data"] = json.loads(row["data"])
    for name in ("faces", "names"):
        fields[name] = () if row[name] == "[]" else tuple(json.loads(row[name]))
    return Stored(**fields)


def row_from(entry: Entry) -> dict[str, Any]:
    row = {name: getattr(entry, name) for name in Entry.__dataclass_fields__}
    as_json = {name: json.dumps(row[name], ensure_ascii=False) for name in _JSON_COLUMNS}
    return row | as_json | {"at": now()}
