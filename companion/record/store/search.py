"""Full-text search, across campaigns."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from sqlite_utils import Database

from companion.errors import BadInput
from companion.record.store.matching import first_match, matching, plain
from companion.record.store.records import Stored, entry_from
from companion.text import excerpt

_VISIBLE = "live AND NOT struck AND campaign = coalesce(:campaign, campaign)"
_ABOUT_SOMEONE = ("note", "eulogy")  # A story is only set in its character's turn.
_CONTEXT = 60


class Match(NamedTuple):
    campaign: str
    entry: Stored
    file: Path | None = None  # if it is no entry, but a paragraph of the player's own there

    def passage(self, wanted: str) -> str:
        """The part of the entry around the first of the words."""
        is_named = self.entry.about and self.entry.kind in _ABOUT_SOMEONE
        text = " ".join(((f"{self.entry.topic}: " if is_named else "") + self.entry.text).split())
        start = text.rfind(" ", 0, max(0, first_match(wanted, text) - _CONTEXT)) + 1
        return ("…" if start else "") + excerpt(text[start:])


def search(
    db: Database, wanted: str, campaign: int | None = None, own: Sequence[Match] = ()
) -> list[Match]:
    """Entries about someone of that name, then the entries and `own` paragraphs that match the
    words, best first."""
    if not wanted.strip():
        raise BadInput("Give some words to search for.")
    rows = list(db.table("entries").rows_where(_VISIBLE, {"campaign": campaign}))
    texts = [*(row["text"] for row in rows), *(match.entry.text for match in own)]
    names = {row["id"]: row["name"] for row in db.table("campaigns").rows}
    return [
        Match(names[rows[place]["campaign"]], entry_from(rows[place]))
        if place < len(rows)
        else own[place - len(rows)]
        for place in dict.fromkeys((*_about(wanted, rows), *matching(wanted, texts)))
    ]


def _about(name: str, rows: Iterable[dict[str, Any]]) -> Iterable[int]:
    """The places of the rows about this person. A eulogy need not say whom it is for."""
    words = set(re.findall(r"\w+", plain(name)))
    for place, row in enumerate(rows):
        about = row["kind"] in _ABOUT_SOMEONE and row["about"]
        if about and words and words <= set(re.findall(r"\w+", plain(about))):
            yield place
