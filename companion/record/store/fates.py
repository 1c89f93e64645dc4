"""What became of entries that a journal once showed.

A block in a file whose mark has no entry and no fate was told elsewhere, and is taken in. So every
entry that leaves the database leaves its fate here. The ledger tells them to the other homes.
"""

from typing import Literal, NamedTuple

from sqlite_utils import Database

# "hidden" is struck, or undone with a secret. "back" is visible again after any undo or x card.
# A "joined" phrase is now part of its story.
Fate = Literal["forgotten", "hidden", "back", "joined"]


class Ruling(NamedTuple):
    mark: str
    fate: Fate
    changes: int  # how often the entry's fate has changed, which tells the later of two rulings

    @property
    def weight(self) -> tuple[bool, int, bool]:
        return self.fate == "forgotten", self.changes, self.fate == "hidden"


class Fates:
    def __init__(self, db: Database, campaign: int) -> None:
        self._db, self._campaign = db, campaign

    def of(self, mark: str) -> Fate | None:
        return ruling.fate if (ruling := self.ruling(mark)) else None

    def ruling(self, mark: str) -> Ruling | None:
        sql = "SELECT mark, fate, changes FROM fates WHERE campaign = ? AND mark = ?"
        row = self._db.execute(sql, [self._campaign, mark]).fetchone()
        return Ruling(*row) if row else None

    def joined_to(self, mark: str) -> str | None:
        sql = "SELECT max(joined_to) FROM fates WHERE campaign = ? AND mark = ?"
        story: str | None = self._db.execute(sql, [self._campaign, mark]).fetchone()[0]
        return story

    def for_others(self) -> list[Ruling]:
        sql = "SELECT mark, fate, changes FROM fates WHERE campaign = ? AND fate != 'joined'"
        return [Ruling(*row) for row in self._db.execute(sql, [self._campaign])]

    def version(self) -> int:
        """It goes up whenever `for_others` changes, and is 0 while that is empty."""
        sql = "SELECT total(changes) FROM fates WHERE campaign = ? AND fate != 'joined'"
        return int(self._db.execute(sql, [self._campaign]).fetchone()[0])

    def was_forgotten_in_format_2(self, number: int) -> bool:
        return bool(self._db.table("forgotten").count_where("entry = ?", [number]))

    def has_forgotten(self, number: int) -> bool:
        """Whatever its stamp."""
        where = "campaign = ? AND fate = 'forgotten' AND mark LIKE ?"
        return bool(self._db.table("fates").count_where(where, [self._campaign, f"{number}:%"]))

    def decide(self, mark: str, fate: Fate) -> None:
        before = self.ruling(mark)
        if not (before and before.fate == fate == "hidden"):
            self.keep(Ruling(mark, fate, before.changes + 1 if before else 1))
        if fate == "forgotten":
            sql = "SELECT mark FROM fates WHERE campaign = ? AND joined_to = ?"
            for (phrase,) in self._db.execute(sql, [self._campaign, mark]).fetchall():
                self.decide(phrase, fate)

    def keep(self, ruling: Ruling, joined_to: str | None = None) -> None:
        sql = "INSERT OR REPLACE INTO fates VALUES (?, ?, ?, ?, ?)"
        self._db.execute(sql, [self._campaign, *ruling, joined_to])
