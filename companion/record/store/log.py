"""One campaign's steps.

The live steps are a stack. Undo moves steps off it and redo moves them back. A new step abandons
those that were undone, but their entries stay in the database, out of sight.

The campaign's row holds its position. Each step holds the patch that leads across it: back while
it is live, and forward while it is undone.
"""

import json
import sqlite3
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from functools import partial
from itertools import takewhile
from pathlib import Path
from typing import Any, NamedTuple

from sqlite_utils import Database

from companion.errors import CompanionError
from companion.games.entry import Entry
from companion.home import Home
from companion.record.store import patches
from companion.record.store.connection import writing
from companion.record.store.entries import Entries
from companion.record.store.erasure import Erasure
from companion.record.store.records import Campaign, Revision, now


@dataclass(frozen=True)
class NewStep:
    label: str
    position: str
    entries: Sequence[tuple[Entry, int | None]] = ()  # each with the question that it answers
    revisions: Sequence[Revision] = ()
    input: str | None = None
    draft_of: int | None = None  # it answers this question in part, as one dictated phrase does
    completes: int | None = None  # it takes this question's drafts in, to make one undo of them
    # Set if it renames someone: a player's new name by the old, or empty for a character.
    renames: Mapping[str, str] | None = None
    erasure: Erasure | None = None
    is_urgent: bool = False  # a safety word, which waits in memory if the disk is full


class Moved(NamedTuple):
    label: str
    hides: bool  # it may have taken out of the record something that must be seen nowhere


class Log:
    def __init__(self, db: Database, campaign: Campaign, home: Home) -> None:
        self.db = db
        self.campaign = campaign
        self.home = home
        self.database = home.database
        self.entries = Entries(db, campaign.id, home.campaigns / campaign.folder)
        self._waiting: list[Callable[[], None]] = []

    @property
    def folder(self) -> Path:
        """It may be in a vault, or be a link."""
        return self.entries.folder

    def move_to(self, folder: str, is_shared: bool = False) -> None:
        """Record that its files are now there."""
        old, new = f"journals/{self.campaign.folder}/", f"journals/{folder}/"
        sql = "UPDATE OR REPLACE exports SET path = ? || substr(path, ?) WHERE instr(path, ?) = 1"
        self.db.execute(f"{sql} AND campaign = ?", [new, len(old) + 1, old, self.campaign.id])
        self._set(folder=folder, shares_folder=is_shared)
        self.follow_folder()

    def follow_folder(self) -> None:
        """Another program may have moved it, or a move may have been rolled back."""
        sql = "SELECT folder, shares_folder FROM campaigns WHERE id = ?"
        folder, is_shared = self.db.execute(sql, [self.campaign.id]).fetchone()
        self.campaign = self.campaign._replace(folder=folder, shares_folder=is_shared)
        self.entries.folder = self.home.campaigns / folder

    def claim(self) -> AbstractContextManager[object]:
        """Become the one program that plays this campaign, while the result or the log is held."""
        from filelock import FileLock, Timeout

        self._lock = FileLock(self.database.with_name(f".playing-{self.campaign.id}"))
        try:
            return self._lock.acquire(blocking=False)
        except Timeout:
            raise CompanionError(
                f"{self.campaign.name} is being played in another window. Quit there first."
            ) from None

    def position(self) -> str:
        return patches.without_gaps(self._stored_position())

    def _stored_position(self) -> str:
        sql = "SELECT position FROM campaigns WHERE id = ?"
        return str(self.db.execute(sql, [self.campaign.id]).fetchone()[0])

    def open_draft(self) -> int | None:
        """The question that the last step answered in part."""
        question: int | None = self._top()["draft_of"]
        return question

    def last_step(self) -> int:
        """Its number. A later step has a higher one."""
        return int(self._top()["id"])

    def is_erasing(self) -> bool:
        """Whether some file may still hold what was forgotten, struck or made secret again."""
        sql = (
            "SELECT exports_stale_from NOTNULL OR id IN (SELECT campaign FROM erasures) "
            "FROM campaigns WHERE id = ?"
        )
        return bool(self.db.execute(sql, [self.campaign.id]).fetchone()[0])

    def set_veiled(self, veiled: bool) -> None:
        self._insist(partial(self._set, veiled=veiled))

    def set_paused(self, paused: bool) -> None:
        self._insist(partial(self._set, paused=paused))

    def commit(self, step: NewStep) -> None:
        if not step.is_urgent:
            self._store_waiting()
            self._commit(step)
            return
        struck = (each.entry for each in step.revisions if each.field == "struck")
        self.entries.hidden.update(dict.fromkeys(struck, "struck"))
        if erasure := step.erasure:
            erased = [each[0] for each in erasure.entries] + [each[0] for each in erasure.reworded]
            self.entries.hidden.update(dict.fromkeys(erased, "erased"))
        self._insist(partial(self._commit, step))

    @property
    def is_waiting(self) -> bool:
        """Whether a safety word is in force that could not yet be stored."""
        return bool(self._waiting)

    def try_to_store_waiting(self) -> None:
        with suppress(sqlite3.OperationalError, OSError):
            self._store_waiting()

    def _insist(self, write: Callable[[], None]) -> None:
        """A safety word is never refused. With no room, it is stored before the next step."""
        self._waiting.append(write)
        self.try_to_store_waiting()

    def _store_waiting(self) -> None:
        hidden, self.entries.hidden = self.entries.hidden, {}  # Storing must see every entry.
        try:
            while self._waiting:
                self._waiting[0]()
                del self._waiting[0]
        finally:
            if self._waiting:
                self.entries.hidden = hidden

    def _set(self, **values: object) -> None:
        columns = ", ".join(f"{column} = ?" for column in values)
        with writing(self.db):
            sql = f"UPDATE campaigns SET {columns} WHERE id = ?"
            self.db.execute(sql, [*values.values(), self.campaign.id])

    def _commit(self, step: NewStep) -> None:
        with writing(self.db):
            drafts = self._drafts()
            joins_them = bool(drafts) and step.draft_of == drafts[0]["draft_of"]
            if not joins_them:
                drafts = self.gather()
            self.db.execute(
                "UPDATE steps SET status = 'abandoned', label = '', input = NULL, patch = '{}' "
                "WHERE campaign = ? AND status = 'undone'",
                [self.campaign.id],
            )
            row = {name: getattr(step, name) for name in ("label", "input", "draft_of")}
            row["patch"] = self._go_to(step.position)
            row["renames"] = None if step.renames is None else json.dumps(step.renames)
            self._rename_players(row)
            steps = self.db.table("steps")
            number = steps.insert(row | {"campaign": self.campaign.id, "status": "live"}).last_pk
            assert number is not None
            if drafts and drafts[0]["draft_of"] == step.completes:
                self._merge(drafts, into=number)
            for entry, question in step.entries:
                self.entries.add(entry, number, question)
            for revision in step.revisions:
                if self.entries.exists(revision.entry):  # A phrase may have just been joined.
                    self.entries.revise(revision, number)
            if step.erasure:
                self.entries.erase(step.erasure)
            if struck := [each.entry for each in step.revisions if each.field == "struck"]:
                self.entries.withdraw_from(min(struck))
            if step.renames is not None:
                self.entries.mark_exports_stale()
            self._set(played_at=now())

    def gather(self) -> list[dict[str, Any]]:
        """Join the phrases dictated so far into one entry of one step. Returns the drafts left."""
        with writing(self.db):
            drafts = self._drafts()
            if len(drafts) > 1:
                self._merge(drafts[1:], into=drafts[0]["id"])
                self.entries.join_phrases(drafts[0]["id"])
        return drafts[:1]

    def join_last_two(self) -> None:
        """Make one undo of them."""
        with writing(self.db):
            top, below = self._steps("live", "id DESC", limit=2)
            self._merge([below], into=top["id"])

    def undo(self) -> Moved | None:
        """The first step, which starts the campaign, stays."""
        self._store_waiting()
        with writing(self.db):
            top = list(self._steps("live", "id DESC", limit=2))
            return self._move(top[0], live=False) if len(top) == 2 else None

    def redo(self) -> Moved | None:
        self._store_waiting()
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

    def _go_to(self, position: str) -> str:
        """Returns the patch that leads back."""
        back = patches.between(patches.loaded(position), patches.loaded(self._stored_position()))
        self._set(position=position)
        return patches.dumped(back)

    def _across(self, steps: Sequence[dict[str, Any]]) -> Any:
        """The position on the far side of steps that lead on from the present one."""
        position = patches.loaded(self._stored_position())
        for step in steps:
            position = patches.applied(patches.loaded(step["patch"]), position)
        return position

    def _move(self, step: dict[str, Any], live: bool) -> Moved:
        patch = self._go_to(patches.dumped(self._across([step])))
        self.db.execute(
            "UPDATE steps SET status = ?, patch = ? WHERE id = ?",
            ["live" if live else "undone", patch, step["id"]],
        )
        before = self.entries.made_in(step["id"])
        self.entries.set_live(step["id"], live)
        self._rename_players(step)
        sql = "SELECT entry FROM revisions WHERE step = ? AND field = 'struck'"
        struck = [entry for (entry,) in self.db.execute(sql, [step["id"]])]
        hides_a_secret = any(entry.reveals_secret for entry in before)
        if hides_a_secret or (struck and live):
            self.entries.withdraw_from(min(struck or [each.id for each in before]))
        if struck or step["renames"] is not None:
            self.entries.mark_exports_stale()
        return Moved(step["label"], hides_a_secret or bool(struck))

    def _rename_players(self, step: dict[str, Any]) -> None:
        """It is the same to do a step's renaming as to undo it."""
        for old, new in json.loads(step["renames"] or "{}").items():
            self.entries.swap_players(old, new)

    def _merge(self, steps: Sequence[dict[str, Any]], into: int) -> None:
        """Make one step of the top one, `into`, and those right below it, given newest first."""
        back = patches.between(self._across([]), self._across([self._top(), *steps]))
        self.db.table("steps").update(into, {"patch": patches.dumped(back)})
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
