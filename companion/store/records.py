"""Rows, as the rest of the program sees them."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal, NamedTuple

from companion.games.entry import Entry


class Campaign(NamedTuple):
    id: int
    name: str
    folder: str
    game: str
    seed: str
    started_at: str
    played_at: str
    veiled: bool


@dataclass(frozen=True)
class Stored(Entry):
    id: int = 0
    step: int | None = None
    question: int | None = None
    struck: bool = False
    at: str = ""


class Revision(NamedTuple):
    entry: int
    field: Literal["text", "speaker", "struck"]
    value: str | int


def now() -> str:
    return datetime.now().astimezone().isoformat(timespec="microseconds")


def entry_from(row: Mapping[str, Any]) -> Stored:
    fields = {name: row[name] for name in Stored.__dataclass_fields__}
    fields |= {"faces": tuple(json.loads(row["faces"])), "data": json.loads(row["data"])}
    return Stored(**fields)


def row_from(entry: Entry) -> dict[str, Any]:
    row = {name: getattr(entry, name) for name in Entry.__dataclass_fields__}
    data = json.dumps(entry.data, ensure_ascii=False)
    return row | {"faces": json.dumps(entry.faces), "data": data, "at": now()}
