"""A campaign's copies of its game file: one for each version that it has been played with."""

from sqlite_utils import Database

from companion.games.copies import GameFile
from companion.record.store.connection import writing


def game_files(db: Database, campaign: int) -> list[GameFile]:
    """The newest last. None, for a game that is not a file."""
    sql = "SELECT version, edition, path FROM game_files WHERE campaign = ? ORDER BY rowid"
    return [GameFile(*row) for row in db.execute(sql, [campaign])]


def keep_game_file(db: Database, campaign: int, file: GameFile) -> None:
    with writing(db):
        db.execute("INSERT OR REPLACE INTO game_files VALUES (?, ?, ?, ?)", [campaign, *file])
