"""The campaigns in one database."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from itertools import count

from sqlite_utils import Database

from companion.errors import BadInput
from companion.games.copies import GameFile
from companion.home import Home
from companion.record.store.connection import connect, explained, writing
from companion.record.store.entries import last_number
from companion.record.store.game_files import keep_game_file
from companion.record.store.log import Log, NewStep
from companion.record.store.records import Campaign, now, uid_of
from companion.text import file_name, folded, nearest

NO_CAMPAIGN = (
    "There is no campaign yet. Start one with: companion play\n"
    "To rebuild one from its journals: companion recover FOLDER"
)
RESERVED_FOLDERS = ("backups", "tables", "games")  # beside the campaigns', at home or in a vault


@contextmanager
def open_store(home: Home, reading: bool = False) -> Iterator["Store"]:
    with explained(home.database), closing(connect(home.database, reading)) as db:
        yield Store(db, home)


class Store:
    def __init__(self, db: Database, home: Home) -> None:
        self.db, self.home = db, home

    def campaigns(self) -> list[Campaign]:
        """The most recently played first."""
        rows = self.db.table("campaigns").rows_where(select=", ".join(Campaign._fields))
        found = [Campaign(**row) for row in rows]
        return sorted(found, key=lambda each: datetime.fromisoformat(each.played_at), reverse=True)

    def logs(self) -> list[Log]:
        return [Log(self.db, campaign, self.home) for campaign in self.campaigns()]

    def skip_numbers_to(self, last: int) -> None:
        with writing(self.db):
            last = max(last, last_number(self.db))
            self.db.execute("DELETE FROM sqlite_sequence WHERE name = 'entries'")
            self.db.execute("INSERT INTO sqlite_sequence VALUES ('entries', ?)", [last])

    def named(self, name: str) -> Campaign | None:
        return next((each for each in self.campaigns() if folded(each.name) == folded(name)), None)

    def with_uid(self, uid: str) -> Log | None:
        return next((log for log in self.logs() if log.campaign.uid == uid), None)

    def free_name(self, name: str) -> str:
        names = (name if number == 1 else f"{name} ({number})" for number in count(1))
        return next(each for each in names if not self.named(each))

    def holder_of(self, entry: int) -> str | None:
        """The name of the campaign that has the entry with that number."""
        sql = "SELECT name FROM campaigns WHERE id = (SELECT campaign FROM entries WHERE id = ?)"
        return next((str(row["name"]) for row in self.db.query(sql, [entry])), None)

    def open(self, name: str | None) -> Log:
        """The campaign of that name, or with no name the last one played."""
        campaigns = self.campaigns()
        if not campaigns:
            raise BadInput(NO_CAMPAIGN)
        if campaign := campaigns[0] if name is None else self.named(name):
            return Log(self.db, campaign, self.home)
        near = nearest(name or "", (each.name for each in campaigns))
        advice = f"Did you mean {near}?" if near else "List them with: companion campaigns"
        raise BadInput(f"There is no campaign called {name}. {advice}")

    def create(
        self, name: str, game: str, seed: str, first: NewStep, file: GameFile | None = None
    ) -> Log:
        with writing(self.db):
            if self.named(name):
                raise BadInput(f"There is already a campaign called {name}. Choose another name.")
            row = {"name": name, "folder": self.free_folder(name), "game": game, "seed": seed}
            row |= {"started_at": (at := now()), "played_at": at, "uid": uid_of(at)}
            self.db.table("campaigns").insert(row)
            log = self.open(name)
            if file:
                keep_game_file(self.db, log.campaign.id, file)
            log.commit(first)
        return log

    def free_folder(self, name: str) -> str:
        on_disk = [path.name for path in self.home.campaigns.glob("*")]
        in_use = [each.folder for each in self.campaigns()]
        return file_name(name, taken=[*RESERVED_FOLDERS, *on_disk, *in_use])
