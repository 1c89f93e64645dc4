"""Rebuilds campaigns from their Markdown. Their games start afresh, with the stories all there."""

import secrets
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from companion.errors import BadInput
from companion.record.recovering import Found, bring_home, campaigns_in, read_back, take_identity
from companion.record.store import Log, Store
from companion.record.store.connection import writing
from companion.session.entrance import context_for
from companion.session.position import Position
from companion.session.step import Step
from companion.shelf import Playable, Shelf
from companion.tables.library import Library
from companion.text import counted, printable


def found_in(folder: Path) -> list[Found]:
    if not folder.is_dir():
        raise BadInput(f"{folder} is not a folder. Name a vault, or one campaign's folder.")
    if not (campaigns := campaigns_in(folder)):
        raise BadInput(f"{folder} holds no journal that Companion wrote.")
    return campaigns


def recover(store: Store, library: Library, found: Found) -> Iterator[str]:
    store.home.check_vault()
    with writing(store.db):
        known = found.among(store)
        log = known or _start(store, library, found)
        new = counted(read_back(log, found), "entry", "entries")
    if known:
        yield f"{log.campaign.name} was here already, and has gained {new}."
    else:
        is_its_own = log.campaign.game == found.label.game
        game = "Its game starts afresh." if is_its_own else "It goes on as free play."
        yield f"{log.campaign.name} is rebuilt, with {new}. {game}"
    yield from bring_home(log, found)


def _start(store: Store, library: Library, found: Found) -> Log:
    players = found.names("journal") or ("Player",)
    playable, seed = _game_of(found, Shelf(store.home, library), players), secrets.token_hex(8)
    game = playable.game
    step = Step(context_for(game, seed, library), Position(None))
    step.play(game.start(players[: game.seats], ()))
    step.roll_for_the_game()
    step.board = replace(step.board, people=found.names("person"))
    step.label, step.entries = "the start", []  # The journals have its opening already.
    name = store.free_name(printable(found.label.campaign) or "Recovered")
    log = store.create(name, game.name, seed, step.to_store(), playable.copy)
    return take_identity(store, log, found.label)


def _game_of(found: Found, shelf: Shelf, players: tuple[str, ...]) -> Playable:
    """Format 1 did not name it, and a game's file may be gone."""
    try:
        playable = shelf.find(Path(found.label.game).name or "free")
    except BadInput:
        return shelf.find("free")
    return playable if len(players) >= playable.game.fewest_players else shelf.find("free")
