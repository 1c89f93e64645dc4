"""The command table: every family's rows, and those that a game adds."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from companion.games.board import RANKS
from companion.games.protocol import Game, Move
from companion.phrases import Command, Phrase
from companion.record.chronicle.exports import FORMATS
from companion.session.commands import (
    basics,
    chance,
    corrections,
    counters,
    decks,
    dictation,
    lists,
    look_up,
    moves,
    people,
    records,
    safety,
    tracks,
    turns,
    voice,
)
from companion.session.rows import Row
from companion.session.step import CommandStep
from companion.tables.cards import PACK

_FAMILIES = (
    basics,
    records,
    chance,
    decks,
    look_up,
    counters,
    tracks,
    lists,
    people,
    turns,
    safety,
    corrections,
    dictation,
    voice,
)
ROWS = {row.phrase.name: row for module in _FAMILIES for row in module.family.rows}

# The words that fit a template's slot in every campaign. `OpenCampaign.names` has the others.
FIXED_LISTS: Mapping[str, Sequence[str]] = {
    "dice_mode": ("auto", "physical"),
    "whose_dice": tuple(records.WHOSE_DICE),
    "pace": ("brief", "full", "shorter", "longer"),
    "own_name": ("name", "nickname"),
    "newest": corrections.NEWEST,
    "format": FORMATS,
    "jokers": ("with jokers", "without jokers"),
    "rank": tuple(RANKS),
    "times": tracks.TIMES,
    "playing_card": [card.name for card in PACK],
    "likelihood": (*chance.LIKELIHOODS, *chance.OTHER_LIKELIHOODS),
}


def rows_with(*games: Game[Any]) -> dict[str, Row]:
    """A game cannot replace a common command, such as a safety word."""
    own = (move for game in games for move in game.moves if move.name not in ROWS)
    rows = ROWS | {move.name: _row_of(move) for move in own}
    rulebook = next((game.rulebook for game in games if game.rulebook), None)
    return moves.rows_for(rulebook, rows) if rulebook else rows


def _row_of(move: Move[Any]) -> Row:
    phrase = Phrase(move.name, move.templates, move.help, move.argument, move.example)
    phrase = replace(phrase, typed=move.typed, examples=move.examples, needs=move.needs)
    phrase = replace(phrase, is_never_an_answer=move.is_never_an_answer)
    return Row(phrase, "This game", partial(_make_move, move), is_step=True)


def _make_move(move: Move[Any], step: CommandStep, command: Command) -> None:
    state, in_turn = step.position.state, step.board.whose_turn(step.players)
    step.interpose(move.run(state, command.argument))
    if step.board.turn is not None and in_turn in step.players:  # whoever has joined or left
        step.board = replace(step.board, turn=step.players.index(in_turn))
    if step.position.state != state:
        step.label, step.input = str(command), f"/{command}"
