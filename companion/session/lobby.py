"""Before play: the campaign, the game and the players, where the command line left them out."""

import secrets
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import count
from typing import Any

from companion.errors import BadInput
from companion.games import GAMES, find_game
from companion.games.protocol import Game, Move, Prompt
from companion.games.seats import clean_name, with_player
from companion.phrases import Command
from companion.replies import Part
from companion.session.campaign import OpenCampaign
from companion.session.position import Position
from companion.session.script import Script
from companion.session.step import Setting, Step
from companion.session.tools.safety import CHOOSE_TEXT, TEXT_QUESTION
from companion.store import Campaign, Store
from companion.tables import Library
from companion.text import folded, listed

AskPlayers = Callable[[Prompt], str]
_SOLO = "Player"
_EVERYONE = "that is everyone"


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


class Lobby:
    def __init__(self, store: Store, library: Library, request: Request) -> None:
        self._store = store
        self._library = library
        self._request = request

    def enter(self, ask: AskPlayers) -> tuple[OpenCampaign, list[Part]]:
        """The campaign, and what to say first. Nothing is stored before the last answer."""
        request = self._request
        game = find_game(request.game) if request.game else None
        if request.campaign is not None:
            saved = self._store.named(clean_name(request.campaign))
        else:
            saved = self._offer_saved(ask, game)
        return self._resume(saved, game) if saved else self._start(ask, game or _choose_game(ask))

    def _offer_saved(self, ask: AskPlayers, game: Game[Any] | None) -> Campaign | None:
        request = self._request
        if request.players is not None or request.rules or request.seed is not None:
            return None
        saved = [each for each in self._store.campaigns() if not game or each.game == game.name]
        if not saved:
            return None
        choices: dict[str, tuple[str, ...]] = {
            "continue": ("go on", "resume", "yes", "carry on"),
            "new": ("a new one", "new game", "a new game", "start a new one", "no"),
        }
        choices |= {each.name: () for each in saved[1:] if folded(each.name) not in choices}
        others = " You can also name an earlier campaign." if len(saved) > 1 else ""
        question = f"Continue {saved[0].name}, or start a new one?{others}"
        answer = ask(Prompt("campaign", "choose", question, choices=choices, default="continue"))
        if answer == "new":
            return None
        return saved[0] if answer == "continue" else self._store.named(answer)

    def _resume(self, saved: Campaign, wanted: Game[Any] | None) -> tuple[OpenCampaign, list[Part]]:
        game, request = find_game(saved.game), self._request
        if wanted and wanted is not game:
            raise BadInput(
                f"{saved.name} is a campaign of {game.title}. "
                f"Give another name to start {wanted.title}."
            )
        log = self._store.open(saved.name)
        log.claim()
        campaign = OpenCampaign(
            self._setting(game, saved.seed, saved.veiled), log, request.keep_audio
        )
        campaign.tidy()
        parts: list[Part] = [f"Welcome back to {saved.name}.", *campaign.run(Command("recap"))]
        position, players = campaign.position, campaign.new_step().players
        if request.players is not None and players != _seated((), request.players, game.seats):
            parts.append(f"This campaign keeps its own players: {listed(players)}.")
        if request.rules and set(request.rules) != set(position.rules):
            parts.append("This campaign keeps the house rules that it started with.")
        if request.dice and (request.dice == "physical") != position.physical_dice:
            parts += campaign.run(Command("dice", (request.dice,)))
        if request.pace:
            _pace_move(game)
            parts += campaign.run(Command("pace", (request.pace,)))
        return campaign, parts

    def _start(self, ask: AskPlayers, game: Game[Any]) -> tuple[OpenCampaign, list[Part]]:
        request = self._request
        rules = _house_rules(game, request.rules)
        dice = request.dice
        if request.players is not None:
            players = _seated((), request.players, game.seats)
        elif request.game and not game.asks_for_players:
            players = (_SOLO,)
        else:
            players = _ask_players(ask, game.seats) if game.seats > 1 else (_SOLO,)
            dice = dice or _ask_dice(ask)
        seed = secrets.token_hex(8) if request.seed is None else str(request.seed)
        step = Step(self._setting(game, seed), Position(None, dice == "physical", rules))
        step.play(game.start(players, rules))
        if request.pace:
            step.play(_pace_move(game).run(step.position.state, request.pace))
        if game.offers_veil:
            step.suspend(CHOOSE_TEXT, TEXT_QUESTION, None, ())
        step.roll_for_the_game()
        step.label, step.draft_of = "the start", None
        name = clean_name(request.campaign) if request.campaign else self._unused_name(game)
        log = self._store.create(name, game.name, seed, step.to_store())
        log.claim()
        campaign = OpenCampaign(step.setting, log, request.keep_audio)
        campaign.tidy()
        return campaign, campaign.told(step.parts)

    def _setting(self, game: Game[Any], seed: str, veiled: bool = False) -> Setting:
        return Setting(game, seed, Script(game.script, seed, bool(veiled)), self._library)

    def _unused_name(self, game: Game[Any]) -> str:
        today = date.today()
        base = f"{game.title}, {today.day} {today:%B %Y}"
        names = (base if number == 1 else f"{base}, game {number}" for number in count(1))
        return next(name for name in names if not self._store.named(name))


def _choose_game(ask: AskPlayers) -> Game[Any]:
    choices = {game.name: (game.title,) for game in GAMES}
    question = f"Which game: {listed((game.title for game in GAMES), 'or')}?"
    return find_game(
        ask(Prompt("game", "choose", question, choices=choices, default=GAMES[0].name))
    )


def _ask_players(ask: AskPlayers, seats: int) -> tuple[str, ...]:
    first = Prompt("player", "name", "Who is playing? Give one name to start with.", default=_SOLO)
    players = _seated((), ask(first), seats)
    done = {_EVERYONE: ("that's everyone", "that's all", "no one else", "nobody", "no", "just me")}
    while len(players) < seats:
        question = f'{listed(players)}. Who else? Or say "{_EVERYONE}".'
        answer = ask(Prompt("player", "name", question, choices=done, default=_EVERYONE))
        if answer == _EVERYONE:
            break
        players = _seated(players, answer, seats)
    return players


def _ask_dice(ask: AskPlayers) -> str:
    choices = {
        "auto": ("you roll", "your dice", "roll for me", "roll for us"),
        "physical": ("my own dice", "our own dice", "own dice", "physical dice"),
    }
    question = 'Who rolls the dice? Say "you roll", or "my own dice".'
    return ask(Prompt("dice", "choose", question, choices=choices, default="auto"))


def _seated(players: tuple[str, ...], names: str, seats: int) -> tuple[str, ...]:
    given = [name for name in names.split(",") if name.strip()]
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
