"""Free play: one open story, for narrating any game. Its dice and decks are the session's."""

from dataclasses import dataclass, replace
from pathlib import Path

from companion.games.entry import Entry
from companion.games.protocol import Game, Keep, Outcome, Prompt, cue
from companion.games.seats import find_player, join_move, leave_move, with_player, without_player
from companion.text import listed


@dataclass(frozen=True)
class Circle:
    players: tuple[str, ...]


def _prompt(circle: Circle) -> Prompt:
    speaker = circle.players[0] if len(circle.players) == 1 else None
    entry = Entry("story", speaker=speaker)
    return Prompt("entry", "story", cue("entry"), speaker, entry=entry, takes_commands=True)


def _join(circle: Circle, name: str) -> Outcome[Circle]:
    players = with_player(circle.players, name)
    joins = Keep(cue("joins", player=players[-1]), Entry("event"), aloud=True)
    return replace(circle, players=players), [joins]


def _leave(circle: Circle, name: str) -> Outcome[Circle]:
    leaves = Keep(cue("leaves", player=find_player(circle.players, name)), Entry("event"), True)
    return replace(circle, players=without_player(circle.players, name)), [leaves]


GAME = Game(
    name="free",
    title="Free play",
    credit="",
    script=Path(__file__).with_name("text.md"),
    state_type=Circle,
    start=lambda players, rules: (Circle(players), [cue("opening"), cue("content note")]),
    prompt=_prompt,
    step=lambda circle, story: (circle, []),
    status=lambda circle: [cue("status", players=listed(circle.players))],
    view=lambda circle: {"players": list(circle.players)},
    players=lambda circle: circle.players,
    names=lambda circle: (),
    moves=(join_move(_join), leave_move(_leave)),
    roll_of_the_dead="In memory",
)
