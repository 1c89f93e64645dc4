"""Which game a stored campaign is a play of. Nothing else in `record` looks a game up."""

from typing import Any

import msgspec

from companion.games import find_game
from companion.games.board import Board
from companion.games.copies import RULESET, decoded_as
from companion.games.protocol import Game
from companion.games.rulebook import Rulebook
from companion.games.sheet import lines_of
from companion.record.store import Log
from companion.record.store.game_files import game_files


def game_of(log: Log) -> Game[Any]:
    if not (files := game_files(log.db, log.campaign.id)):
        return find_game(log.campaign.game)
    # Loaded only now, since these take longer to load than a whole note.
    if files[-1].version.startswith(RULESET):
        from companion.games.hero import ruleset_game

        return ruleset_game(log.campaign.game, decoded_as(Rulebook, files[-1].edition))
    from companion.games.script.edition import Edition
    from companion.games.script.game import file_game

    return file_game(log.campaign.game, [decoded_as(Edition, each.edition) for each in files])


def board_in(position: dict[str, Any]) -> Board:
    return msgspec.convert(position.get("board", position), Board)  # In format 1 it had no key.


def sheet_of(log: Log) -> list[tuple[str, str]]:
    """Only free play has one, with or without a ruleset. Another game's board is its own."""
    sql = "SELECT 1 FROM game_files WHERE campaign = ? AND version LIKE ?"
    has_ruleset = log.db.execute(sql, [log.campaign.id, f"{RULESET}%"]).fetchone()
    if not (has_ruleset or log.campaign.game == "free"):
        return []
    try:
        stored = msgspec.json.decode(log.position(), type=dict[str, Any])
        board = board_in(stored)
    except msgspec.DecodeError:  # The journals and the book do without a damaged position.
        return []
    name = stored["state"].get("texts", {}).get("name")
    return [*([("Name", name)] if name else []), *lines_of(board)]
