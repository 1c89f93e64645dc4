"""Rows, as the rest of the program sees them."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal, NamedTuple

from companion.games.entry import Entry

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


@dataclass(frozen=True)
class Stored(Entry):
    id: int = 0
    step: int | None = None
    question: int | None = None
    struck: bool = False
    at: str = ""


class Revision(NamedTuple):
    entry: int
    field: RevisedField
    value: str | int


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
