"""A game file behind the `Game` protocol."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from companion.errors import BadInput
from companion.games.board import Board
from companion.games.entry import Entry
from companion.games.protocol import Effect, Game, Keep, Move, Outcome, Prompt, after, cue
from companion.games.script.editing import moved
from companion.games.script.edition import Edition
from companion.games.script.machine import MAX_CALLS, Machine
from companion.games.script.memory import GIVEN, Call, Place, spaced
from companion.games.script.program import Program
from companion.games.script.reading import MAX_PLAYERS
from companion.games.script.runner import open_question, run
from companion.games.script.values import affixes_in
from companion.games.seats import (
    find_player,
    join_move,
    leave_move,
    renaming,
    with_player,
    without_player,
)
from companion.text import capitalised, listed

_FINISHED = Prompt("finished", "finished", cue("finished"))
# A roll of no dice, which the session answers at once: there are rules to play before a question.
_PLAY_ON = Prompt("play on", "roll", "", quiet=True)
_NOT_NAMES = ("card", "suit")


def file_game(name: str, editions: Sequence[Edition]) -> Game[Place]:
    """A campaign may stand in any of the editions. The last is the newest."""
    play = _Play(editions)
    program = editions[-1].program
    fewest, most = program.players or (1, MAX_PLAYERS)
    ending = ("end the game", "finish the game")
    moves = [Move("end the game", ending, "End the game here.", _end, example=ending[0])]
    moves += [join_move(partial(_join, most)), leave_move(_leave)] if most > 1 else []
    moves += [_command(play, program, each) for each in program.commands]
    return Game(
        name=name,
        title=program.title,
        credit=program.credit,
        script="companion.games.script",
        state_type=Place,
        start=play.start,
        prompt=play.prompt,
        step=play.step,
        status=play.status,
        view=play.view,
        players=lambda place: place.players,
        names=play.names,
        renamed=_renamed,
        answers_in="texts",
        affixes=lambda: affixes_in(
            whole for each in editions for rule in each.program.rules for whole, _ in rule.nodes()
        ),
        catch_up=play.catch_up,
        moves=tuple(moves),
        seats=most,
        fewest_players=fewest,
        asks_for_players=most > 1 if program.players else program.takes_turns,
        asks_who_rolls=False,
        roll_of_the_dead="In memory",
    )


def _command(play: "_Play", program: Program, name: str) -> Move[Place]:
    move = Move(name, (name,), "A command of this game.", partial(play.command, name), example=name)
    move = replace(move, examples=program.examples[name], is_never_an_answer=True)
    if not (argument := spaced(program.arguments.get(name, ""))):
        return move
    return replace(
        move,
        templates=(name, f"{name} {{name}}", f"{name} {{thing}}"),
        argument=argument.upper(),
        typed=(f"{name} {{text}}",),
        needs=(("thing", f"{capitalised(name)} who, or what?"),),
    )


class _Play:
    def __init__(self, editions: Sequence[Edition]) -> None:
        self._editions = {edition.version: edition for edition in editions}
        self._newest = editions[-1]

    def _program(self, place: Place) -> Program:
        return self._editions[place.version].program

    def _machine(self, place: Place, board: Board) -> Machine:
        return Machine(self._program(place), place, board)

    def start(self, players: tuple[str, ...], _: tuple[str, ...]) -> Outcome[Place]:
        program = self._newest.program
        opening: list[Effect] = [program.title]
        if note := program.content_note.rstrip("."):
            opening.append(cue("content note", note=note))
        return after(opening, self.step(Place(self._newest.version, players), Board(), None))

    def prompt(self, place: Place, board: Board) -> Prompt:
        if place.ending is not None:
            return _FINISHED
        return open_question(self._machine(place, board)) or _PLAY_ON

    def step(self, place: Place, board: Board, answer: str | None) -> Outcome[Place]:
        machine = self._machine(place, board)
        run(machine, answer)
        return machine.outcome()

    def status(self, place: Place, board: Board) -> list[Effect]:
        machine = self._machine(place, board)
        status: list[Effect] = [
            cue("status", title=machine.program.title, players=listed(place.players))
        ]
        if len(place.players) > 1 and place.ending is None:
            status.append(cue("whose turn", player=machine.player))
        return status

    def view(self, place: Place, board: Board) -> dict[str, Any]:
        machine = self._machine(place, board)
        own = {name: () for name in machine.program.lists if " " not in name}
        lists = own | {name.replace(" ", "_"): items for name, items in board.lists.items()}
        return {
            "players": list(place.players),
            "player": machine.player,
            "values": machine.values() | {"player": machine.player},
            "lists": {name: list(items) for name, items in lists.items()},
            "ending": place.ending,
        }

    def names(self, place: Place) -> tuple[str, ...]:
        values = self._machine(place, Board()).values()
        names = (str(value) for name, value in values.items() if value and name not in _NOT_NAMES)
        stories = {values.get(name) for name in self._program(place).stories}
        return tuple(dict.fromkeys(name for name in names if name not in stories))

    def command(self, name: str, place: Place, argument: str) -> Outcome[Place]:
        start = self._program(place).commands.get(name)
        if start is None or place.ending is not None or len(place.calls) >= MAX_CALLS:
            raise BadInput(f'"{name}" cannot be played just now.')
        calls = (*place.calls, Call(place.at, interrupts=True))
        texts = {**place.texts, GIVEN: argument} if argument else place.texts
        return replace(place, at=start, calls=calls, faces=(), texts=texts), []

    def catch_up(self, place: Place, board: Board) -> Outcome[Place] | None:
        newest = self._newest
        if place.version == newest.version or place.ending is not None:
            return None
        old = self._program(place)
        machine, is_same = moved(old, newest.program, replace(place, version=newest.version), board)
        told = [
            cue("new version", file=newest.file),
            *([cue("question gone")] if not is_same else []),
        ]
        begun = newest.program.rules[: machine.calls[0].at if machine.calls else machine.at]
        if skipped := {rule.name for rule in begun if rule.verb == "set"} - old.names:
            told.append(cue("new names", names=listed(sorted(map(spaced, skipped)))))
        return after(told, machine.outcome())


def _renamed(place: Place, old: str, new: str) -> Place:
    rename = renaming(place.players, old, new)
    texts = {name: rename(text) for name, text in place.texts.items()}
    return replace(place, players=tuple(map(rename, place.players)), texts=texts)


def _end(place: Place, _: str) -> Outcome[Place]:
    return replace(place, ending=place.ending or "end"), []


def _join(seats: int, place: Place, name: str) -> Outcome[Place]:
    players = with_player(place.players, name, seats)
    joins = Keep(cue("joins", player=players[-1]), Entry("event"), aloud=True)
    return replace(place, players=players), [joins]


def _leave(place: Place, name: str) -> Outcome[Place]:
    leaves = Keep(cue("leaves", player=find_player(place.players, name)), Entry("event"), True)
    return replace(place, players=without_player(place.players, name)), [leaves]
