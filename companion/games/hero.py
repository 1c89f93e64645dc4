"""Free play with a ruleset: it asks for a character, and keeps their momentum within its bounds.

The moves are commands, in `session/commands/moves.py`.
"""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from typing import Any

from companion.games import find_game
from companion.games.board import TRACK_BOXES, Board, Counter
from companion.games.entry import Entry, person_key
from companion.games.protocol import Effect, Game, Keep, Outcome, Prompt, cue
from companion.games.rulebook import (
    ASSETS,
    IMPACTS,
    LEAST_MOMENTUM,
    MOMENTUM,
    MOMENTUM_RESET,
    MOST_MOMENTUM,
    Meter,
    Rulebook,
)
from companion.games.seats import renaming
from companion.games.sheet import in_words
from companion.text import folded, listed

_FREE = find_game("free")
_USUAL_STATS = (3, 2, 2, 1, 1)
_STAT_SPAN = (0, 5)
_NAMELESS = "Wanderer"


@dataclass(frozen=True)
class Rolled:
    move: str
    score: int
    challenge: tuple[int, ...]
    outcome: str
    match: bool


@dataclass(frozen=True)
class Hero:
    """The game's state. It is stored as JSON with every step, so its fields are a format."""

    players: tuple[str, ...]
    texts: Mapping[str, str] = field(default_factory=dict)  # the character's name
    stats: tuple[str, ...] = ()  # those that have been asked for
    roll: Rolled | None = None
    burnable_at: int = 0  # the question that was open at the last action roll


def ruleset_game(name: str, rulebook: Rulebook) -> Game[Hero]:
    return replace(
        _FREE,
        name=name,
        title=rulebook.title,
        credit=rulebook.credit,
        state_type=Hero,
        start=partial(_start, rulebook),
        prompt=partial(_prompt, rulebook),
        step=partial(_step, rulebook),
        view=_view,
        names=lambda hero: tuple(hero.texts.values()),
        renamed=_renamed,
        answers_in="texts",
        catch_up=partial(_catch_up, rulebook),
        rulebook=rulebook,
        settled=partial(_settled, rulebook),
    )


def counter_of(meter: Meter) -> Counter:
    return Counter(meter.name, meter.start, bounds=(meter.low, meter.high))


def momentum_reset(rulebook: Rulebook, board: Board) -> int:
    return max(MOMENTUM_RESET - _burdens(rulebook, board), 0)


def _burdens(rulebook: Rulebook, board: Board) -> int:
    heavy = {each.name for each in rulebook.assets if each.is_impact}
    return len(board.lists.get(IMPACTS, ())) + len(heavy.intersection(board.lists.get(ASSETS, ())))


def _settled(rulebook: Rulebook, board: Board) -> Board:
    bounds = LEAST_MOMENTUM, max(MOST_MOMENTUM - _burdens(rulebook, board), 0)
    momentum = board.counter(MOMENTUM)
    return board.with_counter(replace(momentum, bounds=bounds)) if momentum else board


def _first_counters(rulebook: Rulebook) -> list[Counter]:
    return [
        *(Counter(stat) for stat in rulebook.stats),
        *map(counter_of, rulebook.meters),
        Counter(MOMENTUM, MOMENTUM_RESET),
        *(Counter(each, 0, TRACK_BOXES, 1, is_lasting=True) for each in rulebook.tracks),
    ]


def _start(rulebook: Rulebook, players: tuple[str, ...], _: tuple[str, ...]) -> Outcome[Hero]:
    opening = cue("ruleset opening", title=rulebook.title)
    return Hero(players), [Board(tuple(_first_counters(rulebook))), opening]


def _catch_up(rulebook: Rulebook, hero: Hero, board: Board) -> Outcome[Hero] | None:
    """An expansion that was added since may bring a meter or a track."""
    new = [each for each in _first_counters(rulebook) if not board.counter(each.name)]
    if not (new := [each for each in new if each.bounds or each.is_lasting]):
        return None
    return hero, [replace(board, counters=(*board.counters, *new)), *map(in_words, new)]


def _prompt(rulebook: Rulebook, hero: Hero, board: Board) -> Prompt:
    if not hero.texts:
        return Prompt("name", "name", cue("character name"), default=_NAMELESS, names_someone=True)
    if stat := next((each for each in rulebook.stats if each not in hero.stats), None):
        words = cue("stat", stat=stat, name=hero.texts["name"])
        return Prompt(stat, "number", words, default=str(_usual(hero, board)), span=_STAT_SPAN)
    return _FREE.prompt(hero, board)


def _usual(hero: Hero, board: Board) -> int:
    """The best of the usual values that no stat has taken."""
    left = list(_USUAL_STATS)
    for counter in filter(None, map(board.counter, hero.stats)):
        if counter.value in left:
            left.remove(counter.value)
    return max(left, default=1)


def _step(rulebook: Rulebook, hero: Hero, board: Board, answer: str) -> Outcome[Hero]:
    prompt, effects = _prompt(rulebook, hero, board), list[Effect]()
    if prompt.takes_commands:
        return _FREE.step(hero, board, answer)
    if prompt.kind == "name":
        hero = replace(hero, texts={"name": answer})
        arrival = Entry("arrival", about=answer, person=person_key(answer), names=(answer,))
        effects.append(Keep(cue("sets out", name=answer), arrival))
    else:
        hero = replace(hero, stats=(*hero.stats, prompt.id))
        board = board.with_counter(Counter(prompt.id, int(answer)))
        effects.append(board)
    if _prompt(rulebook, hero, board).takes_commands:
        counters = filter(None, map(board.counter, rulebook.stats))
        if stats := listed(f"{each.name} {each.value}" for each in counters):
            effects.append(Keep(cue("stats", stats=stats), Entry("roll"), aloud=True))
        effects += [_how_to_play(rulebook), cue("content note")]
    return hero, effects


def _how_to_play(rulebook: Rulebook) -> Effect:
    rolled = (each for each in rulebook.moves if each.roll == "action_roll" and each.ways)
    move = next(rolled, None)
    example = f"{move.name} with {move.ways[0].counters[0]}".lower() if move else ""
    return cue("how to move", example=example) if example else cue("opening")


def _view(hero: Hero, board: Board) -> dict[str, Any]:
    values = {folded(each.name).replace(" ", "_"): each.value for each in board.counters}
    return {
        "players": list(hero.players),
        "values": {**hero.texts, **values},
        "lists": {name.replace(" ", "_"): list(items) for name, items in board.lists.items()},
        "roll": asdict(hero.roll) if hero.roll else None,
    }


def _renamed(hero: Hero, old: str, new: str) -> Hero:
    rename = renaming(hero.players, old, new)
    texts = {key: rename(text) for key, text in hero.texts.items()}
    return replace(hero, players=tuple(map(rename, hero.players)), texts=texts)
