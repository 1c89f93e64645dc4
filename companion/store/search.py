"""Full-text search, across campaigns."""

import re
from collections.abc import Iterable
from typing import Any, NamedTuple

from sqlite_utils import Database

from companion.errors import BadInput
from companion.store.records import Stored, entry_from
from companion.text import excerpt, folded

_VISIBLE = "live AND NOT struck AND campaign = coalesce(:campaign, campaign)"
_ABOUT_SOMEONE = ("note", "eulogy")  # A story is only set in its character's turn.
_CONTEXT = 60


class Match(NamedTuple):
    campaign: str
    entry: Stored

    def passage(self, wanted: str) -> str:
        """The part of the entry around the first of the words."""
        is_named = self.entry.about and self.entry.kind in _ABOUT_SOMEONE
        text = " ".join((f"{self.entry.topic}: " * bool(is_named) + self.entry.text).split())
        stems = "|".join(re.escape(word[:5]) for word in re.findall(r"\w+", wanted) or [wanted])
        found = re.search(stems, text, re.IGNORECASE)
        start = text.rfind(" ", 0, max(0, found.start() - _CONTEXT)) + 1 if found else 0
        return "…" * bool(start) + excerpt(text[start:])


def search(db: Database, wanted: str, campaign: int | None = None) -> list[Match]:
    """Entries about someone of that name, then those with all the words in any form, best first.

    If none has the words, those with the very text.
    """
    if not wanted.strip():
        raise BadInput("Give some words to search for.")
    rows: Iterable[dict[str, Any]] = []
    # Only words go to the index, so that no punctuation can be taken for its syntax.
    if words := re.findall(r"[^\W_]+", wanted):
        query = " ".join(f'"{word}"' for word in words)
        table, values = db.table("entries"), {"campaign": campaign}
        rows = list(table.search(query, where=_VISIBLE, where_args=values))
    if not rows:  # The index knows no symbols, nor where words end in scripts without spaces.
        every = db.table("entries").rows_where(_VISIBLE, {"campaign": campaign})
        rows = (row for row in every if folded(wanted) in folded(row["text"]))
    found = {row["id"]: row for row in (*_about(db, wanted, campaign), *rows)}
    names = {row["id"]: row["name"] for row in db.table("campaigns").rows}
    return [Match(names[row["campaign"]], entry_from(row)) for row in found.values()]


def _about(db: Database, name: str, campaign: int | None) -> Iterable[dict[str, Any]]:
    """A eulogy need not say whom it is for."""
    words = set(re.findall(r"\w+", folded(name)))
    where = f"{_VISIBLE} AND about IS NOT NULL AND kind IN {_ABOUT_SOMEONE}"
    for row in db.table("entries").rows_where(where, {"campaign": campaign}):
        if words and words <= set(re.findall(r"\w+", folded(row["about"]))):
            yield row
