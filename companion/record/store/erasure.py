"""What is to be forgotten, and how it is taken out of one database.

An erasure is plain data, and is stored until every file is clean. The x card and an undone death
make one too, which leaves the database as it is.
"""

import json
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass, field
from datetime import datetime, timedelta
from itertools import product
from typing import Any

from sqlite_utils import Database

from companion.games.entry import TOLD
from companion.record.store import patches
from companion.record.store.records import entry_from
from companion.text import LETTER, folded

BLOT = "[…]"
ERASED = "something that was erased"  # as undo says it


@dataclass(frozen=True)
class Erasure:
    # An entry is known by its number and time, since another home's backup may reuse the number.
    entries: list[tuple[int, str]] = field(default_factory=list)
    reworded: list[tuple[int, str, str]] = field(default_factory=list)  # with the text that stays
    texts: list[str] = field(default_factory=list)  # every version of what they said
    questions: list[str] = field(default_factory=list)  # those that later entries may have answered
    # A name, and those it had before a rename. They go from the board and from what undo says.
    names: list[str] = field(default_factory=list)
    # If the name is a short answer, the field of the game's state that may hold it. The game may
    # have repeated it anywhere, so it is blotted out of all but the players' own stories.
    answers_in: str = ""
    # The letters that the game sets right before and after an answer: see `Game.affixes`.
    affixes: tuple[list[str], list[str]] = field(default_factory=lambda: ([], []))
    numbers: list[int] = field(default_factory=list)  # once applied: of all the texts it changed
    marks: list[str] = field(default_factory=list)  # and their marks
    is_for_good: bool = True  # or else undo can bring the words back, and backups keep them

    def dumped(self) -> str:
        return patches.dumped(asdict(self))

    @classmethod
    def loaded(cls, stored: str) -> "Erasure":
        return cls(**json.loads(stored))

    def apply(self, db: Database, campaign: int) -> tuple[dict[int, str], list[int]]:
        """Returns the marks, by number, of the entries whose text has gone or changed, and the
        numbers of those whose question or caption has. It belongs inside a transaction."""
        changed = {}
        for number, at, text in (*((*each, "") for each in self.entries), *self.reworded):
            for row in list(db.table("entries").rows_where("id = ? AND at = ?", [number, at])):
                changed[number] = entry_from(row).mark
                if text:
                    _reword(db, row, text)
                else:
                    _delete(db, row, self)
                if row["step"] and (text or (self.names and not self.answers_in)):
                    label = "the roll" if text else ERASED
                    db.table("steps").update(row["step"], {"label": label, "input": None})
        reworded, recaptioned = _blot_entries(self, db, campaign)
        _clean_steps(self, db, campaign)
        return reworded | changed, recaptioned

    def cleaned(self, stored: str) -> str:
        """A position or a patch, without what is forgotten."""
        position = patches.loaded(stored)
        if not isinstance(position, dict):
            return stored
        _drop(position, "asides", self._is_in)
        for board, name in product((_part(position, "board"), position), self.names):
            _take_off(board, name)  # In format 1, the board's fields are the position's own.
        if self.answers_in:
            answers, board = (
                _part(_part(position, "state"), self.answers_in),
                _part(position, "board"),
            )
            answers |= {key: self.blotted(text) for key, text in answers.items()}
            for key in (lists := _part(board, "lists")):
                patches.change_items(_part(lists, key) or [], self.blotted)
            for key in [each for each in lists if self.blotted(each) != each]:  # "pack of Mara"
                lists[self.blotted(key)] = lists.pop(key)
            for key in list(dealt := _part(board, "dealt")):  # "table Cave at the old well"
                spot = key.partition(" at ")[2]
                if self.blotted(spot) != spot:
                    del dealt[key]
        return stored if position == patches.loaded(stored) else patches.dumped(position)

    def blotted(self, text: str, blot: str = BLOT) -> str:
        for name in sorted({*self.names, *map(folded, self.names)}, key=len, reverse=True):
            text = whole(name, *self.affixes).sub(blot, text)
        return text

    def _is_in(self, aside: dict[str, Any]) -> bool:
        """A command that waits for dice or a choice may hold a question or a reason."""
        given = " ".join(aside["arguments"])
        if self.blotted(given) != given:
            return True
        if aside["prompt"]["kind"] not in ("roll", "choose") or not given:
            return False
        last = whole(given.split()[-1].strip(".?"))  # The entry words the rest differently.
        return any(last.search(text) or folded(text) in folded(given) for text in self.texts)


def whole(words: str, before: Sequence[str] = (), after: Sequence[str] = ()) -> re.Pattern[str]:
    """Where they stand apart, or touch only these letters. "" among those allows any."""
    spaced = r"\s+".join(map(re.escape, words.split()))
    starts = [f"(?<!{LETTER})", *(f"(?<={re.escape(each)})" for each in before)]
    ends = [f"(?!{LETTER})", *(f"(?={re.escape(each)})" for each in after)]
    return re.compile(f"(?:{'|'.join(starts)}){spaced}(?:{'|'.join(ends)})", re.IGNORECASE)


def _delete(db: Database, row: dict[str, Any], erasure: Erasure) -> None:
    """If someone stays, another entry about them learns their earlier names, to go with it."""
    if row["person"] and not erasure.names:
        others = (
            "SELECT id FROM entries WHERE campaign = :campaign AND person = :person AND id != :id"
        )
        db.execute(
            f"INSERT INTO revisions (entry, field, before, after, at) "
            f"SELECT other.id, field, before, after, at FROM revisions, ({others}) AS other "
            "WHERE entry = :id AND field = 'about' AND NOT EXISTS ("
            "SELECT 1 FROM revisions AS known "
            "WHERE entry = other.id AND before = revisions.before)",
            row,
        )
    db.execute("DELETE FROM entries WHERE id = ?", [row["id"]])


def _reword(db: Database, row: dict[str, Any], text: str) -> None:
    """Its time moves by a microsecond, so that an old journal's block is no longer taken for it."""
    at = datetime.fromisoformat(row["at"]) + timedelta(microseconds=1)
    values = [text, at.isoformat(timespec="microseconds"), row["id"]]
    db.execute("UPDATE entries SET text = ?, at = ?, origin = NULL WHERE id = ?", values)
    db.execute("DELETE FROM revisions WHERE entry = ? AND field = 'text'", [row["id"]])


def _recaption(db: Database, row: dict[str, Any], captions: dict[str, str | None]) -> bool:
    """Whether anything changed. An earlier form of a caption goes too, since it says the same."""
    changed = {column: text for column, text in captions.items() if text != row[column]}
    for column in changed:
        db.execute("DELETE FROM revisions WHERE entry = ? AND field = ?", [row["id"], column])
    return bool(changed and db.table("entries").update(row["id"], changed))


def _blot_entries(
    erasure: Erasure, db: Database, campaign: int
) -> tuple[dict[int, str], list[int]]:
    reworded: dict[int, str] = {}
    recaptioned: list[int] = []
    entries = db.table("entries")
    first = min((number for number, _ in erasure.entries), default=0)
    for question in erasure.questions:
        where = "campaign = ? AND id > ? AND instr(asked, ?)"
        for row in list(entries.rows_where(where, [campaign, first, question])):
            _recaption(db, row, {"asked": row["asked"].replace(question, "").strip() or None})
            recaptioned.append(row["id"])
    if not erasure.answers_in:
        return reworded, recaptioned
    captions = ("topic", "about", "person", "asked", "names")
    for row in _holding(db, "entries", campaign, ("text", *captions), erasure.names):
        if row["kind"] not in TOLD and (text := erasure.blotted(row["text"])) != row["text"]:
            _reword(db, row, text)
            reworded[row["id"]] = entry_from(row).mark
        if _recaption(
            db, row, {each: row[each] and erasure.blotted(row[each]) for each in captions}
        ):
            recaptioned.append(row["id"])
    return reworded, recaptioned


def _clean_steps(erasure: Erasure, db: Database, campaign: int) -> None:
    """All of them, so that no undo or redo brings it back."""
    steps, campaigns = db.table("steps"), db.table("campaigns")
    wanted = [*erasure.names, *map(folded, erasure.names), "arguments"]  # which every aside has
    for row in _holding(db, "steps", campaign, ["label", "input", "patch"], wanted):
        typed = row["input"]
        new = {
            "label": erasure.blotted(row["label"], ERASED),
            "input": typed if typed and erasure.blotted(typed) == typed else None,
            "patch": erasure.cleaned(row["patch"]),
        }
        if any(new[each] != row[each] for each in new):
            steps.update(row["id"], new)
    before = campaigns.get(campaign)["position"]
    if (position := erasure.cleaned(before)) != before:
        campaigns.update(campaign, {"position": position})


def _part(patch: dict[str, Any], key: str) -> Any:
    """Empty if the patch leaves it out or removes it."""
    return {} if patch.get(key, patches.ABSENT) == patches.ABSENT else patch[key]


def _drop(patch: dict[str, Any], key: str, goes: Callable[[Any], bool]) -> None:
    patches.change_items(_part(patch, key) or [], lambda item: patches.GAP if goes(item) else item)


def _take_off(board: dict[str, Any], name: str) -> None:
    def goes(other: str) -> bool:
        return folded(other) == folded(name)

    _drop(board, "counters", lambda counter: goes(counter["name"]))
    _drop(board, "people", goes)
    lists, rolls = _part(board, "lists"), _part(board, "rolls")
    lists.pop(folded(name), None)
    for key in lists:
        _drop(lists, key, goes)
    for key, dice in list(rolls.items()):
        if goes(key) or whole(name).search(dice):  # A roll goes with a counter that it adds.
            del rolls[key]


def _holding(
    db: Database, table: str, campaign: int, columns: Iterable[str], names: Iterable[str]
) -> list[dict[str, Any]]:
    """The rows that may hold a name: those with its longest word, in any case.

    SQLite picks them, since reading every row into Python would slow a long campaign.
    """
    tests, patterns = [], []
    for name, column in product(names, columns):
        word = max(re.findall(r"\w+", name), key=len, default="")
        # LIKE is quicker, but knows only the English alphabet's capitals.
        tests.append(f"{column} {'LIKE' if word.isascii() else 'GLOB'} ?")
        any_case = "".join(f"[{each}{each.lower()}{each.upper()}]" for each in word)
        patterns.append(f"%{word}%" if word.isascii() else f"*{any_case}*")
    where = f"+campaign = ? AND ({' OR '.join(tests)})"  # With "+", it uses no index.
    return list(db.table(table).rows_where(where, [campaign, *patterns]))
