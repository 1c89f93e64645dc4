"""Who is at the table."""

from collections.abc import Callable

from companion.errors import BadInput
from companion.games.protocol import Move, Outcome, State
from companion.text import counted, folded, listed, mended

LONGEST_NAME = 200


def clean_name(text: str) -> str:
    name = " ".join(mended(text).split())
    if not name:
        raise BadInput("A name needs at least one character.")
    if len(name) > LONGEST_NAME:
        raise BadInput(f"A name can have {LONGEST_NAME} characters, and that has {len(name):,}.")
    return name


def seated_as(players: tuple[str, ...], name: str) -> str | None:
    return next((player for player in players if folded(player) == folded(name)), None)


def find_player(players: tuple[str, ...], name: str) -> str:
    if player := seated_as(players, name):
        return player
    raise BadInput(f"Name one of the players: {listed(players, 'or')}.")


def _refuse_twin(players: tuple[str, ...], name: str) -> None:
    if twin := seated_as(players, name):
        raise BadInput(f"Two players cannot both be called {twin}. Give one of them another name.")


def with_player(players: tuple[str, ...], name: str, seats: int = 12) -> tuple[str, ...]:
    name = clean_name(name)
    _refuse_twin(players, name)
    if len(players) >= seats:
        raise BadInput(f"This game seats {counted(seats, 'player')}, so {name} cannot join.")
    return (*players, name)


def without_player(players: tuple[str, ...], name: str) -> tuple[str, ...]:
    leaving = find_player(players, name)
    if len(players) == 1:
        raise BadInput(f"{leaving} is the only player. Say quit to stop; everything is saved.")
    return tuple(player for player in players if player != leaving)


def renaming(players: tuple[str, ...], old: str, new: str) -> Callable[[str], str]:
    """A function that turns the old name into the new, and leaves any other as it is."""
    new = clean_name(new)
    if player := seated_as(players, old):
        _refuse_twin(tuple(each for each in players if each != player), new)
    return lambda name: new if name and folded(name) == folded(old) else name


def join_move(run: Callable[[State, str], Outcome[State]]) -> Move[State]:
    templates = (
        "add [a] player [called] {name}",
        "new player {name}",
        "add {name} as a player",
        "{Name} (wants to join|is joining) the game",
    )
    typed = ("join {Name}",)
    return Move("join", templates, "Seat another player.", run, "NAME", "add player Cy", typed)


def leave_move(run: Callable[[State, str], Outcome[State]]) -> Move[State]:
    templates = (
        "{player} (is leaving|has left) the game",
        "remove [the] player [called] {player}",
        "remove {player} from the game",
        "{player} (isn't|is not) (playing|a player)",
    )
    typed = ("leave {player}",)
    return Move("leave", templates, "Let a player go.", run, "NAME", "remove player Bo", typed)
