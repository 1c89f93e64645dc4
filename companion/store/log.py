"""One campaign's steps.

The live steps are a stack, and the campaign stands at the position of the top one. Undo moves
steps off it and redo moves them back. A new step abandons those that were undone, but their
entries stay in the database, out of sight.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path
from typing import Any, NamedTuple

from sqlite_utils import Database

from companion.errors import CompanionError
from companion.games.entry import Entry
from companion.store.connection import writing
from companion.store.entries import Entries
from companion.store.records import Campaign, Revision, Stored, entry_from, now
from companion.text import folded


@dataclass(frozen=True)
class NewStep:
    label: str
    position: str
    entries: Sequence[tuple[Entry, int | None]] = ()  # each with the question that it answers
    revisions: Sequence[Revision] = ()
    input: str | None = None
    draft_of: int | None = None  # it answers this question in part, as one dictated phrase does
    completes: int | None = None  # it takes this question's drafts in, to make one undo of them


class Moved(NamedTuple):
    label: str
    hides: bool  # it may have taken out of the record something that must be seen nowhere


class Log:
    def __init__(self, db: Database, campaign: Campaign, folder: Path) -> None:
        self.db = db
        self.campaign = campaign
        self.folder = folder
        self.database = folder.parent / "companion.db"
        self.entries = Entries(db, campaign.id, folder)

    def claim(self) -> AbstractContextManager[object]:
        """Become the one program that plays this campaign, while the result or the log is held."""
        from filelock import FileLock, Timeout

        self._lock = FileLock(self.folder.parent / f".playing-{self.campaign.id}")
        try:
            return self._lock.acquire(blocking=False)
        except Timeout:
            raise CompanionError(
                f"{self.campaign.name} is being played in another window. Quit there first."
            ) from None

    def position(self) -> str:
        return str(self._top()["position"])

    def open_draft(self) -> int | None:
        """The question that the last step answered in part."""
        question: int | None = self._top()["draft_of"]
        return question

    def set_veiled(self, veiled: bool) -> None:
        self.db.table("campaigns").update(self.campaign.id, {"veiled": veiled})

    def commit(self, step: NewStep) -> None:
        with writing(self.db):
            drafts = self._drafts()
            joins_them = bool(drafts) and step.draft_of == drafts[0]["draft_of"]
            if not joins_them:
                drafts = self.gather()
            self.db.execute(
                "UPDATE steps SET status = 'abandoned' WHERE campaign = ? AND status = 'undone'",
                [self.campaign.id],
            )
            row = {name: getattr(step, name) for name in ("label", "position", "input", "draft_of")}
            steps = self.db.table("steps")
            number = steps.insert(row | {"campaign": self.campaign.id, "status": "live"}).last_pk
            assert number is not None
            if drafts and drafts[0]["draft_of"] == step.completes:
                self._merge(drafts, into=number)
            for entry, question in step.entries:
                self.entries.add(entry, number, question)
            for revision in step.revisions:
                self.entries.revise(revision, number)
            self.db.table("campaigns").update(self.campaign.id, {"played_at": now()})

    def gather(self) -> list[dict[str, Any]]:
        """Join the phrases dictated so far into one entry of one step. Returns the drafts left."""
        with writing(self.db):
            drafts = self._drafts()
            if len(drafts) > 1:
                self._merge(drafts[1:], into=drafts[0]["id"])
                self.entries.join_phrases(drafts[0]["id"])
        return drafts[:1]

    def undo(self) -> Moved | None:
        """The first step, which starts the campaign, stays."""
        with writing(self.db):
            top = list(self._steps("live", "id DESC", limit=2))
            return self._move(top[0], live=False) if len(top) == 2 else None

    def redo(self) -> Moved | None:
        with writing(self.db):
            step = next(self._steps("undone", "id", limit=1), None)
            return self._move(step, live=True) if step else None

    def history(self, limit: int) -> list[str]:
        """What was typed or told in the last steps, oldest first."""
        lines: list[str] = []
        for step in self._steps("live", "id DESC", limit):
            told = [entry.text for entry in self.entries.told_in(step["id"])]
            lines += [step["input"]] if step["input"] else reversed(told)
        return lines[::-1]

    def label_of(self, entry: Stored) -> str:
        """Of the step that made it."""
        return str(self.db.table("steps").get(entry.step)["label"]) if entry.step else ""

    def made_by_steps_called(self, label: str) -> list[Stored]:
        """Even those undone."""
        entries = self.db.table("entries")
        steps = self._called([label])
        return [entry_from(row) for step in steps for row in entries.rows_where("step = ?", [step])]

    def relabel(self, old: Sequence[str], new: str) -> None:
        for step in self._called(old):
            self.db.table("steps").update(step, {"label": new})

    def rewrite_positions(self, change: Callable[[str], str]) -> None:
        """Of every step, so that no undo or redo brings an old one back."""
        for step in self._every_step("id, position"):
            if (position := change(step["position"])) != step["position"]:
                self.db.execute(
                    "UPDATE steps SET position = ? WHERE id = ?", [position, step["id"]]
                )

    def _called(self, labels: Sequence[str]) -> list[int]:
        wanted = set(map(folded, labels))
        steps = self._every_step("id, label")
        return [step["id"] for step in steps if folded(step["label"]) in wanted]

    def _every_step(self, columns: str) -> list[dict[str, Any]]:
        steps = self.db.table("steps")
        return list(steps.rows_where("campaign = ?", [self.campaign.id], select=columns))

    def _move(self, step: dict[str, Any], live: bool) -> Moved:
        self.db.table("steps").update(step["id"], {"status": "live" if live else "undone"})
        before = self.entries.made_in(step["id"])
        self.entries.set_live(step["id"], live)
        strikes = self.db.table("revisions").count_where(
            "step = ? AND field = 'struck'", [step["id"]]
        )
        return Moved(step["label"], bool(strikes) or any(e.data.get("true_name") for e in before))

    def _merge(self, steps: Sequence[dict[str, Any]], into: int) -> None:
        for step in steps:
            for table in ("entries", "revisions"):
                self.db.execute(f"UPDATE {table} SET step = ? WHERE step = ?", [into, step["id"]])
            self.db.table("steps").delete(step["id"])

    def _drafts(self) -> list[dict[str, Any]]:
        """The steps on top that each answer one question in part, newest first."""
        top = next(self._steps("live", "id DESC", limit=1), None)
        if top is None or top["draft_of"] is None:
            return []
        steps = self._steps("live", "id DESC")
        return list(takewhile(lambda step: step["draft_of"] == top["draft_of"], steps))

    def _top(self) -> dict[str, Any]:
        return next(self._steps("live", "id DESC", limit=1))

    def _steps(self, status: str, order: str, limit: int | None = None) -> Iterator[dict[str, Any]]:
        return self.db.table("steps").rows_where(
            "campaign = ? AND status = ?", [self.campaign.id, status], order_by=order, limit=limit
        )
