"""One campaign's entries. Readers see only those that are live and not struck."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

from sqlite_utils import Database

from companion.errors import BadInput
from companion.files import write_whole
from companion.games.entry import PASSAGES, TOLD, Entry, Kind
from companion.record.store.erasure import Erasure
from companion.record.store.fates import Fates, Ruling
from companion.record.store.recordings import Recordings
from companion.record.store.records import Revision, Stored, entry_from, now, number_in, row_from
from companion.text import file_name, folded, joined

LONGEST_ENTRY = 100_000


class TooLong(BadInput):
    """The text was refused, but is kept in a file."""


def revealed_by(entries: Iterable[Entry]) -> Iterator[str]:
    for entry in entries:
        for name in entry.data.values() if entry.reveals_secret else ():
            if isinstance(name, str) and any(map(str.isalpha, name)):
                yield name


class Entries:
    def __init__(self, db: Database, campaign: int, folder: Path) -> None:
        self.folder = folder
        self.fates = Fates(db, campaign)
        self._db = db
        self._table = db.table("entries")
        self._campaign = campaign
        self.hidden: dict[int, Literal["struck", "erased"]] = {}  # by steps that wait for room

    @property
    def recordings(self) -> Recordings:
        return Recordings(self.folder / "audio")

    def since(self, first: int = 0) -> Iterator[Stored]:
        return self._visible("id >= ?", [first])

    def even_if_struck(self) -> Iterator[Stored]:
        return map(entry_from, self._table.rows_where("campaign = ? AND live", [self._campaign]))

    def about_anyone(self) -> Iterator[Stored]:
        """One entry for each character's name, and those that reveal a secret."""
        firsts = (
            "SELECT min(id) FROM entries WHERE +campaign = ? AND live AND NOT struck "
            "AND about IS NOT NULL GROUP BY about, iif(reveals_secret, id, 0)"
        )
        return self._visible(f"id IN ({firsts})", [self._campaign])

    def before(self, number: int) -> Iterator[Stored]:
        """Newest first."""
        return self._visible("id < ?", [number], order="id DESC")

    def get(self, number: int) -> Stored | None:
        return next(self._visible("id = ?", [number]), None)

    def numbered(self, number: int) -> list[Stored]:
        """Those whose marks have that number, even if they are undone or struck."""
        sql = """
            SELECT * FROM entries WHERE id = :number AND +campaign = :campaign AND origin IS NULL
            UNION ALL SELECT * FROM entries
            WHERE campaign = :campaign AND origin > :number || ':' AND origin < :number || ';'"""
        rows = self._db.query(sql, {"number": number, "campaign": self._campaign})
        return [
            entry_from(row | {"struck": row["struck"] or row["id"] in self.hidden}) for row in rows
        ]

    def marked(self, mark: str) -> Stored | None:
        return next((each for each in self.numbered(number_in(mark)) if each.mark == mark), None)

    def holding(self, mark: str) -> Stored | None:
        """The visible entry that has that phrase, which may have been joined to its story."""
        entry = self.marked(self.fates.joined_to(mark) or mark)
        return entry if entry and entry.is_visible else None

    def first_draft(self, entry: Stored) -> str:
        """Its text when its own step ended."""
        where = "entry = ? AND field = 'text' AND step IS NOT ?"
        rows = self._db.table("revisions").rows_where(where, [entry.id, entry.step], order_by="id")
        return next((str(row["before"]) for row in rows), entry.text)

    def taken_in(self) -> list[Stored]:
        rows = self._table.rows_where("campaign = ? AND origin NOTNULL", [self._campaign])
        return list(map(entry_from, rows))

    def secrets(self) -> set[str]:
        """The names that were revealed only by steps which have been undone."""
        sql = "SELECT * FROM entries WHERE campaign = ? AND reveals_secret AND {}"
        undone = set(revealed_by(self._query(sql.format("NOT live"))))
        return undone and undone.difference(revealed_by(self._query(sql.format("live"))))

    def _query(self, sql: str) -> Iterator[Stored]:
        return map(entry_from, self._db.query(sql, [self._campaign]))

    def last(self, kinds: Sequence[Kind], limit: int | None = 1) -> list[Stored]:
        """Newest first."""
        return list(self._visible(_is_one_of(kinds), kinds, order="id DESC", limit=limit))

    def answering(self, question: int, limit: int | None = None) -> list[Stored]:
        return list(self._visible("question = ?", [question], limit=limit))

    def about(self, person: str, kinds: Sequence[Kind] = TOLD) -> list[Stored]:
        return list(self._visible(f"person = ? AND {_is_one_of(kinds)}", [person, *kinds]))

    def last_passage(self) -> list[Stored]:
        """The prose of the last step that has any, with the rest of its story."""
        last = next(iter(self.last(PASSAGES)), None)
        if last is None or last.step is None:
            return [last] if last else []
        found = [entry for entry in self.made_in(last.step) if entry.kind in PASSAGES]
        earlier = [e for each in found if each.question for e in self.answering(each.question)]
        return list({entry.id: entry for entry in (*found, *earlier)}.values())

    def mentioning(self, name: str) -> list[Stored]:
        """What the players have told about someone, or that names them."""
        word = re.compile(rf"(?<!\w){re.escape(folded(name))}(?!\w)")
        return [
            entry
            for entry in self._visible(_is_one_of(TOLD), TOLD)
            if word.search(folded(entry.text))
            or (folded(entry.about or "") == folded(name) and entry.kind != "story")
        ]

    def undone_about(self, person: str) -> list[Stored]:
        where = "campaign = ? AND person = ? AND NOT live"
        return list(map(entry_from, self._table.rows_where(where, [self._campaign, person])))

    def live_about(self, person: str) -> list[int]:
        """Their numbers. A struck one counts, since undo can bring it back."""
        sql = "SELECT id FROM entries WHERE campaign = ? AND person = ? AND live ORDER BY id"
        return [number for (number,) in self._db.execute(sql, [self._campaign, person])]

    def exists(self, number: int) -> bool:
        return bool(self._table.count_where("id = ?", [number]))

    def has_one_made_at(self, at: str) -> bool:
        return bool(self._table.count_where("campaign = ? AND at = ?", [self._campaign, at]))

    def versions(self, entry: Stored, field: Literal["text", "about", "names"]) -> set[str]:
        """Every value that the field has had, as it is stored."""
        rows = self._db.table("revisions").rows_where("entry = ? AND field = ?", [entry.id, field])
        earlier = (row[side] for row in rows for side in ("before", "after"))
        return {row_from(entry)[field], *earlier}

    def to_erase(self, kinds: Sequence[Kind], number: int | None, words: str) -> Iterator[Stored]:
        """By its number, by its words, or else the latest first. If named, it may be an undone one.

        That counts as struck, since it must not be shown: it may hold a living True Name.
        """
        where = f"campaign = ? AND live = ? AND id BETWEEN ? AND ? AND {_is_one_of(kinds)}"
        span = (0, 2**62) if number is None else (number, number)
        for live in (True, False) if number is not None or words else (True,):
            values = [self._campaign, live, *span, *kinds]
            for row in self._table.rows_where(where, values, order_by="id DESC"):
                if folded(words) in folded(row["text"]) and self.hidden.get(row["id"]) != "erased":
                    is_unseen = row["struck"] or not live or row["id"] in self.hidden
                    yield entry_from(row | {"struck": is_unseen})

    def undone_drafts_of(self, entry: Stored) -> list[Stored]:
        where = "campaign = ? AND NOT live AND (question = ? OR instr(text, ?))"
        values = [self._campaign, entry.question, entry.text.strip()]
        return list(map(entry_from, self._table.rows_where(where, values)))

    def with_name(self, name: str) -> list[Stored]:
        """Even those undone or struck."""
        rows = self._table.rows_where("campaign = ? AND names != '[]'", [self._campaign])
        return [each for each in map(entry_from, rows) if folded(name) in map(folded, each.names)]

    def made_in(self, step: int) -> list[Stored]:
        rows = self._table.rows_where("step = ? AND live AND NOT struck", [step], order_by="id")
        return [entry_from(row) for row in rows if row["id"] not in self.hidden]

    def told_in(self, step: int) -> list[Stored]:
        return [entry for entry in self.made_in(step) if entry.kind in TOLD]

    # The rest write, and belong inside a transaction.

    def add(self, entry: Entry, step: int | None = None, question: int | None = None) -> int:
        self._refuse_if_too_long(entry.text)
        place = {"campaign": self._campaign, "step": step, "question": question}
        number: int | None = self._table.insert(row_from(entry) | place).last_pk
        assert number is not None
        self._touch(number)
        return number

    def take_in(self, entry: Stored) -> None:
        """One that another record made. It keeps its mark, and its number if that is still free."""
        number = entry.id if entry.id > last_number(self._db) else None
        place = {"id": number, "campaign": self._campaign, "at": entry.at, "origin": entry.origin}
        self._touch(self._table.insert(row_from(entry) | place).last_pk or 0)

    def bring_back(self, entry: Stored) -> None:
        """As another home has. No step here can redo it any more."""
        self._table.update(entry.id, {"struck": False, "live": True})
        if not entry.live:
            self._table.update(entry.id, {"step": None})
        self._touch(entry.id)

    def withdraw_from(self, first: int) -> None:
        """Start taking the struck and undone entries from there on out of every file."""
        where = "+campaign = ? AND id >= ? AND (struck OR NOT live)"
        unseen = map(entry_from, self._table.rows_where(where, [self._campaign, first]))
        news = [each for each in unseen if self.fates.of(each.mark) != "hidden"]
        for entry in news:
            self.fates.decide(entry.mark, "hidden")
        texts = [each.text for each in news if each.struck]
        self._plan(Erasure(texts=texts, names=sorted(self.secrets()), is_for_good=False))

    def revise(self, revision: Revision, step: int | None = None) -> None:
        self._refuse_if_too_long(str(revision.value))
        before = self._table.get(revision.entry)[revision.field]
        change = {"field": revision.field, "before": before, "after": revision.value}
        self._db.table("revisions").insert(
            change | {"entry": revision.entry, "step": step, "at": now()}
        )
        self._set(revision.entry, revision.field, revision.value)

    def reword(self, number: int, change: Callable[[str], str]) -> bool:
        """Outside any step. The steps that have corrected it can still be undone and redone."""
        if (entry := self.get(number)) is None or (text := change(entry.text)) == entry.text:
            return False
        self.revise(Revision(number, "text", text))
        revisions = self._db.table("revisions")
        where = "entry = ? AND field = 'text' AND step > ?"
        for row in list(revisions.rows_where(where, [number, entry.step])):
            revisions.insert(row | {"id": None, "step": None})  # An old journal may have these.
            revisions.update(row["id"], {side: change(row[side]) for side in ("before", "after")})
        if self._db.table("exports").count_where("campaign = ?", [self._campaign]):
            self.mark_exports_stale()
        return True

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

    def swap_players(self, one: str, other: str) -> None:
        """Doing it again undoes it, also for the notes that were added outside play meanwhile."""
        values = {"one": one, "other": other, "campaign": self._campaign}
        for column in ("speaker", "player"):
            self._db.execute(
                f"UPDATE entries SET {column} = iif({column} = :one, :other, :one) "
                f"WHERE campaign = :campaign AND {column} IN (:one, :other)",
                values,
            )
        # By way of a name that nobody can have, since no two journals may share one.
        sql = "UPDATE journals SET player = ? WHERE campaign = ? AND player = ?"
        for old, new in ((one, ""), (other, one), ("", other)):
            self._db.execute(sql, [new, self._campaign, old])
        self._touch(0)

    def join_phrases(self, step: int) -> None:
        phrases = self.told_in(step)
        runs: list[list[Stored]] = []
        room = 0
        for phrase in phrases:  # A story too long for one entry goes on in another.
            if len(phrase.text) >= room:
                runs.append([])
                room = LONGEST_ENTRY
            runs[-1].append(phrase)
            room -= len(phrase.text) + 1
        for run in runs:
            if len(run) > 1:
                self._join(run)

    def _join(self, phrases: Sequence[Stored]) -> None:
        first, *rest = phrases
        for phrase in rest:
            self._db.execute(
                "UPDATE revisions SET entry = ? WHERE entry = ?", [first.id, phrase.id]
            )
            self._table.delete(phrase.id)
            self.fates.keep(Ruling(phrase.mark, "joined", 0), joined_to=first.mark)
        self._set(first.id, "text", joined([phrase.text for phrase in phrases]))
        self.recordings.join(first.mark, [phrase.mark for phrase in rest])

    def erase(self, erasure: Erasure) -> None:
        """From the database's rows. The erasure is then kept, until the files are clean too."""
        self.note_erased(erasure, *erasure.apply(self._db, self._campaign))

    def note_erased(self, erasure: Erasure, gone: dict[int, str], recaptioned: list[int]) -> None:
        for number in (*gone, *recaptioned):
            self._touch(number)
        for mark in gone.values():
            self.fates.decide(mark, "forgotten")
        self._plan(replace(erasure, numbers=list(gone), marks=list(gone.values())))

    def _plan(self, erasure: Erasure) -> None:
        sql = "INSERT INTO erasures (campaign, plan) VALUES (?, ?)"
        self._db.execute(sql, [self._campaign, erasure.dumped()])
        self.mark_exports_stale()

    def mark_exports_stale(self) -> None:
        """From the first entry that has changed since the journals were written."""
        self._db.execute(
            "UPDATE campaigns SET exports_stale_from = stale_from "
            "WHERE id = ? AND stale_from <= coalesce(exports_stale_from, stale_from)",
            [self._campaign],
        )

    def _refuse_if_too_long(self, text: str) -> None:
        if len(text) > LONGEST_ENTRY:
            stem = file_name("too long", taken=(path.stem for path in self.folder.glob("*")))
            write_whole(path := self.folder / f"{stem}.txt", text)
            raise TooLong(
                f"An entry can have {LONGEST_ENTRY:,} characters, and that has {len(text):,}. "
                f"It is kept in {path}, for you to split."
            )

    def _set(self, entry: int, field: str, value: object) -> None:
        self._table.update(entry, {field: value})
        self._touch(entry)
        if (
            field in ("live", "struck")
            and (stored := entry_from(self._table.get(entry))).is_visible
        ):
            self.fates.decide(stored.mark, "back")

    def _touch(self, entry: int) -> None:
        self._db.execute(
            "UPDATE campaigns SET stale_from = min(coalesce(stale_from, :entry), :entry) "
            "WHERE id = :campaign",
            {"entry": entry, "campaign": self._campaign},
        )

    def _visible(
        self, where: str, values: Sequence[Any], order: str = "id", limit: int | None = None
    ) -> Iterator[Stored]:
        hidden = ", ".join(map(str, self.hidden))
        rows = self._table.rows_where(
            f"campaign = ? AND live AND NOT struck AND id NOT IN ({hidden}) AND {where}",
            [self._campaign, *values],
            order_by=order,
            limit=limit,
        )
        return map(entry_from, rows)


def last_number(db: Database) -> int:
    """The highest number that an entry of any campaign has ever had."""
    sql = "SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = 'entries'"
    return int(db.execute(sql).fetchone()[0])


def _is_one_of(kinds: Sequence[Kind]) -> str:
    return f"kind IN ({', '.join('?' * len(kinds))})"
