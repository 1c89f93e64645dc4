"""The games. A new one is a folder here and a line in GAMES."""

from typing import Any

from companion.errors import BadInput
from companion.games import break_game, free, true_believer
from companion.games.protocol import Game
from companion.text import folded, listed

GAMES: tuple[Game[Any], ...] = (true_believer.GAME, break_game.GAME, free.GAME)


def find_game(name: str) -> Game[Any]:
    for game in GAMES:
        if folded(name) in (game.name, folded(game.title)):
            return game
    names = listed((game.name for game in GAMES), "or")
    raise BadInput(f"There is no game called {name}. Choose {names}.")
