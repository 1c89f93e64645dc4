"""One campaign's entries. Readers see only those that are live and not struck."""

from collections.abc import Iterator, Sequence
from typing import Any

from sqlite_utils import Database

from companion.games.entry import TOLD, Entry, Kind
from companion.store.records import Revision, Stored, entry_from, now, row_from


def joined(phrases: Sequence[str]) -> str:
    """A phrase that opens a paragraph starts with its own line breaks."""
    return "".join(each if each.startswith("\n") else f" {each}" for each in phrases).strip()


class Entries:
    def __init__(self, db: Database, campaign: int) -> None:
        self._db = db
        self._table = db.table("entries")
        self._campaign = campaign

    def since(self, first: int = 0) -> Iterator[Stored]:
        return self._visible("id >= ?", [first])

    def last(self, kinds: Sequence[Kind], limit: int = 1) -> list[Stored]:
        """Newest first."""
        return list(self._visible(_is_one_of(kinds), kinds, order="id DESC", limit=limit))

    def answering(self, question: int) -> list[Stored]:
        return list(self._visible("question = ?", [question]))

    def told_of(self, person: str) -> list[Stored]:
        return list(self._visible(f"person = ? AND {_is_one_of(TOLD)}", [person, *TOLD]))

    def made_in(self, step: int) -> list[Stored]:
        rows = self._table.rows_where("step = ? AND live AND NOT struck", [step], order_by="id")
        return [entry_from(row) for row in rows]

    def told_in(self, step: int) -> list[Stored]:
        return [entry for entry in self.made_in(step) if entry.kind in TOLD]

    # The rest write, and belong inside a transaction.

    def add(self, entry: Entry, step: int | None = None, question: int | None = None) -> int:
        place = {"campaign": self._campaign, "step": step, "question": question}
        number: int | None = self._table.insert(row_from(entry) | place).last_pk
        assert number is not None
        self._touch(number)
        return number

    def revise(self, revision: Revision, step: int | None = None) -> None:
        before = self._table.get(revision.entry)[revision.field]
        change = {"field": revision.field, "before": before, "after": revision.value}
        self._db.table("revisions").insert(
            change | {"entry": revision.entry, "step": step, "at": now()}
        )
        self._set(revision.entry, revision.field, revision.value)

    def set_live(self, step: int, live: bool) -> None:
        """Undo or redo what one step did to the entries."""
        for row in list(self._table.rows_where("step = ?", [step], select="id")):
            self._set(row["id"], "live", live)
        revisions = self._db.table("revisions").rows_where(
            "step = ?", [step], order_by="id" if live else "id DESC"
        )
        for row in list(revisions):
            old, new = (row["before"], row["after"]) if live else (row["after"], row["before"])
            # Text that has since been edited outside play stays as it was edited.
            if self._table.get(row["entry"])[row["field"]] == old:
                self._set(row["entry"], row["field"], new)

    def join_phrases(self, step: int) -> None:
        phrases = self.told_in(step)
        if len(phrases) < 2:
            return
        first, *rest = phrases
        for phrase in rest:
            self._db.execute(
                "UPDATE revisions SET entry = ? WHERE entry = ?", [first.id, phrase.id]
            )
            self._table.delete(phrase.id)
        self._set(first.id, "text", joined([phrase.text for phrase in phrases]))

    def _set(self, entry: int, field: str, value: object) -> None:
        self._table.update(entry, {field: value})
        self._touch(entry)

    def _touch(self, entry: int) -> None:
        self._db.execute(
            "UPDATE campaigns SET stale_from = min(coalesce(stale_from, :entry), :entry) "
            "WHERE id = :campaign",
            {"entry": entry, "campaign": self._campaign},
        )

    def _visible(
        self, where: str, values: Sequence[Any], order: str = "id", limit: int | None = None
    ) -> Iterator[Stored]:
        rows = self._table.rows_where(
            f"campaign = ? AND live AND NOT struck AND {where}",
            [self._campaign, *values],
            order_by=order,
            limit=limit,
        )
        return map(entry_from, rows)


def _is_one_of(kinds: Sequence[Kind]) -> str:
    return f"kind IN ({', '.join('?' * len(kinds))})"
