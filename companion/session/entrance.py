"""Before play: the campaign, the game and the players, where the command line left them out."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from itertools import count
from typing import Any

from companion.errors import BadInput
from companion.games import GAMES
from companion.games.protocol import Game, Move, Prompt
from companion.games.seats import clean_name, with_player
from companion.phrases import Command
from companion.record.games import game_of
from companion.record.store import Campaign, Store
from companion.replies import Part
from companion.session.campaign import OpenCampaign
from companion.session.commands import FIXED_LISTS, ROWS, rows_with
from companion.session.commands.safety import CHOOSE_TEXT, TEXT_QUESTION, choose_text
from companion.session.controls import Controls
from companion.session.lobby import ALONE, AskPlayers, Lobby, names_in
from companion.session.new_versions import caught_up, keep_newest_file
from companion.session.position import Position
from companion.session.script import Script
from companion.session.session import Session
from companion.session.step import CampaignContext, Step
from companion.shelf import Playable, Shelf
from companion.tables.library import Library
from companion.text import folded, listed
from companion.understanding.context import Likeness

_SOLO = "Player"
_GAMES_WORTH_SAYING = 12
_EVERYONE = "that is everyone"
_WAYS_TO_BE_ALONE = ("only me", "me", "alone", "solo", "by myself", "on my own", "just myself")
_WAYS_TO_END = (
    *("that's everyone", "that's all", "that's it", "no one else", "nobody", "no", "no one"),
    *("everyone", "everybody", "all of us", "nobody else", "just us", "done", "no more", "ready"),
    *("the two of us", "the three of us", "the four of us", "the five of us", "start", "begin"),
)


@dataclass(frozen=True)
class Request:
    """What the command line asked for."""

    game: str | None = None
    campaign: str | None = None
    players: str | None = None
    dice: str | None = None
    seed: int | None = None
    rules: tuple[str, ...] = ()
    pace: str | None = None
    keep_audio: bool = False
    cards: str | None = None


class Entrance:
    def __init__(self, store: Store, library: Library, request: Request) -> None:
        self._store = store
        self._library = library
        self._request = request
        self._shelf = Shelf(store.home, library)

    def enter(self, ask: AskPlayers) -> tuple[OpenCampaign, list[Part]]:
        """The campaign, and what to say first. Nothing is stored before the last answer."""
        request = self._request
        game = self._shelf.name_for(request.game) if request.game else None
        if request.campaign is not None:
            saved = self._store.named(clean_name(request.campaign))
        else:
            saved = self._offer_saved(ask, game)
        if saved:
            return self._resume(saved, game)
        return self._start(ask, self._shelf.find(request.game or self._choose_game(ask)))

    def _choose_game(self, ask: AskPlayers) -> str:
        games = self._shelf.playable()[0]
        choices = {
            game.name: (game.title, game.title.removeprefix("The "), f"we'd like {game.title}")
            for game in games
        }
        titles = [game.title for game in games]
        if more := titles[_GAMES_WORTH_SAYING + 1 :]:
            titles[_GAMES_WORTH_SAYING:] = [f"one of {len(more) + 1} more"]
        question = f"Which game shall we play: {listed(titles, 'or')}?"
        return ask(Prompt("game", "choose", question, choices=choices, default=games[0].name))

    def _offer_saved(self, ask: AskPlayers, game: str | None) -> Campaign | None:
        request = self._request
        if request.players is not None or request.rules or request.seed is not None:
            return None
        saved = [each for each in self._store.campaigns() if not game or each.game == game]
        if not saved:
            return None
        choices: dict[str, tuple[str, ...]] = {
            "continue": ("go on", "resume", "yes", "carry on", "keep going", "pick up", "the same"),
            "new": ("a new one", "new game", "start a new one", "no", "start over", "fresh"),
        }
        choices |= {each.name: () for each in saved[1:] if folded(each.name) not in choices}
        others = " You can also name an earlier campaign." if len(saved) > 1 else ""
        question = f"Shall we continue {saved[0].name}, or start a new one?{others}"
        answer = ask(Prompt("campaign", "choose", question, choices=choices, default="continue"))
        if answer == "new":
            return None
        return saved[0] if answer == "continue" else self._store.named(answer)

    def _resume(self, saved: Campaign, wanted: str | None) -> tuple[OpenCampaign, list[Part]]:
        log, request = self._store.open(saved.name), self._request
        if request.game and wanted != saved.game:
            # A file that has been renamed is still the same game.
            ours, other = game_of(log), self._shelf.find(request.game)
            if not (other.copy and ours not in GAMES and other.game.title == ours.title):
                raise BadInput(
                    f"{saved.name} is a campaign of {ours.title}. "
                    f"Give another name to start {other.game.title}."
                )
        log.claim()
        notices = keep_newest_file(log, self._shelf, request.game)
        game = game_of(log)
        campaign = OpenCampaign(
            context_for(game, saved.seed, self._library, saved.veiled), log, request.keep_audio
        )
        campaign.tidy()
        parts: list[Part] = [f"Welcome back to {saved.name}.", *campaign.run(Command("recap"))]
        position, players = campaign.position, campaign.players
        if request.players is not None and players != _seated((), request.players, game.seats):
            parts.append(f"This campaign keeps its own players: {listed(players)}.")
        if request.rules and set(request.rules) != set(position.rules):
            parts.append("This campaign keeps the house rules that it started with.")
        if request.dice and (request.dice == "physical") != position.physical_dice:
            parts += campaign.run(Command("dice", (request.dice,)))
        if request.cards and (request.cards == "physical") != position.physical_cards:
            parts += campaign.run(Command("cards", (request.cards,)))
        parts += [*notices, *caught_up(campaign)]
        if request.pace:
            _pace_move(game)
            parts += campaign.run(Command("pace", (request.pace,)))
        if campaign.paused:
            parts.append("We are still off the record.")
        elif campaign.has_open_story():
            parts.append('Your story so far is kept. Add to it, or say "end story".')
        return campaign, parts

    def _start(self, ask: AskPlayers, found: Playable) -> tuple[OpenCampaign, list[Part]]:
        game, request = found.game, self._request
        rules = _house_rules(game, request.rules)
        dice = request.dice
        if request.players is not None:
            players = _seated((), request.players, game.seats)
            if len(players) < game.fewest_players:
                raise BadInput(f"{game.title} needs {game.fewest_players} players. Name more.")
        elif request.game and not game.asks_for_players:
            players = (_SOLO,)
        else:
            players = _ask_players(ask, game) if game.seats > 1 else (_SOLO,)
            dice = dice or (_ask_dice(ask) if game.asks_who_rolls else None)
        seed = secrets.token_hex(8) if request.seed is None else str(request.seed)
        step = Step(
            context_for(game, seed, self._library), Position(None, dice == "physical", rules)
        )
        step.update(physical_cards=request.cards == "physical")
        step.play(game.start(players, rules))
        if request.pace:
            step.play(_pace_move(game).run(step.position.state, request.pace))
        if game.offers_veil:
            step.suspend(CHOOSE_TEXT, TEXT_QUESTION, None, ())
        step.roll_for_the_game()
        step.label, step.draft_of = "the start", None
        name = clean_name(request.campaign) if request.campaign else self._unused_name(game)
        log = self._store.create(name, game.name, seed, step.to_store(), found.copy)
        log.claim()
        campaign = OpenCampaign(step.context, log, request.keep_audio)
        campaign.tidy()
        return campaign, campaign.told(step.parts)

    def _unused_name(self, game: Game[Any]) -> str:
        today = date.today()
        base = f"{game.title}, {today.day} {today:%B %Y}"
        names = (base if number == 1 else f"{base}, game {number}" for number in count(1))
        return next(name for name in names if not self._store.named(name))


def context_for(
    game: Game[Any], seed: str, library: Library, veiled: bool = False
) -> CampaignContext:
    script, rows = Script(game.script, seed, bool(veiled)), rows_with(game)
    handlers = {name: row.run for name, row in rows.items() if row.is_step}
    handlers[CHOOSE_TEXT.name] = choose_text
    library = library.with_tables(game.rulebook.oracles if game.rulebook else ())
    return CampaignContext(game, seed, script, library, rows, handlers)


def open_session(
    store: Store, library: Library, request: Request, controls: Controls, likeness: Likeness
) -> Session:
    lobby = Lobby(Entrance(store, library, request).enter)
    return Session(lobby, controls, ROWS, FIXED_LISTS, likeness)


def _ask_players(ask: AskPlayers, game: Game[Any]) -> tuple[str, ...]:
    seats = game.seats
    question = "Who is playing? Tell me your names."
    prompt = Prompt("player", "name", question, default=_SOLO, names_someone=True)
    alone = {ALONE: _WAYS_TO_BE_ALONE} if game.fewest_players == 1 else {}
    first = ask(replace(prompt, choices=alone))
    if first == ALONE:
        return _seated((), ask(replace(prompt, words="And what is your name?")), seats)
    players, done = _seated((), first, seats), (*_WAYS_TO_END, ALONE, *_WAYS_TO_BE_ALONE)
    while len(players) < game.fewest_players:
        question, unnamed = f"I have {listed(players)}. Who else?", f"{_SOLO} {len(players) + 1}"
        players = _seated(players, ask(replace(prompt, words=question, default=unnamed)), seats)
    while len(players) < seats:
        question = f'I have {listed(players)}. Who else is playing? Or say "{_EVERYONE}".'
        answer = ask(replace(prompt, words=question, choices={_EVERYONE: done}, default=_EVERYONE))
        if answer == _EVERYONE:
            break
        players = _seated(players, answer, seats)
    return players


def _ask_dice(ask: AskPlayers) -> str:
    choices = {
        "auto": (
            *("you roll", "your dice", "roll for me", "roll for us", "you", "you do it"),
            *("roll the dice for me", "roll the dice for us", "roll them", "you can", "yes you"),
            *("no dice", "don't have dice", "don't have any", "the computer", "yes"),
            *("i don't have any dice", "we don't have any dice", "i haven't got any dice"),
        ),
        "physical": (
            *("my own dice", "our own dice", "own dice", "physical dice", "real dice", "my own"),
            *("our own", "my dice", "our dice", "i roll", "we roll", "i'll roll", "we'll roll"),
            *("myself", "ourselves", "i will", "we will", "have dice", "got dice", "no"),
        ),
    }
    question = "Shall I roll the dice for you, or do you have your own?"
    return ask(Prompt("dice", "choose", question, choices=choices, default="auto"))


def _seated(players: tuple[str, ...], names: str, seats: int) -> tuple[str, ...]:
    given = names_in(names)
    if not given:
        raise BadInput('Name at least one player, such as "Ana" or "Ana,Bo".')
    for name in given:
        players = with_player(players, name, seats)
    return players


def _house_rules(game: Game[Any], rules: Sequence[str]) -> tuple[str, ...]:
    for rule in rules:
        if rule not in game.house_rules:
            known = (
                f"Choose from {listed(game.house_rules)}." if game.house_rules else "It has none."
            )
            raise BadInput(f"{game.title} has no house rule called {rule}. {known}")
    return tuple(dict.fromkeys(rules))


def _pace_move(game: Game[Any]) -> Move[Any]:
    move = next((move for move in game.moves if move.name == "pace"), None)
    if move is None:
        raise BadInput(f"{game.title} has only one pace. Leave out --pace.")
    return move
