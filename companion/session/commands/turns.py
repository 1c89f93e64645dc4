"""Whose turn it is at a table. The board holds it, for every game that takes turns that way."""

from dataclasses import replace

from companion.errors import BadInput
from companion.games.seats import find_player
from companion.phrases import Command
from companion.session.commands.family import Family
from companion.session.session import Session
from companion.session.step import CommandStep

family = Family("People and turns")


@family.step(
    "whose turn",
    "(whose|who's) turn is it",
    say="whose turn is it?",
    like="""Who goes next? Is it my go? Who is up? Who should answer this?""",
)
def whose_turn(step: CommandStep, command: Command) -> None:
    """Say whose turn it is. In free play, this starts taking turns."""
    if step.game_prompt.player is None and step.game_prompt.takes_commands:
        _give_turn(step, 0)
    else:
        player = step.game_prompt.player
        step.say(f"It is {player}'s turn." if player else "This question is for everyone.")


def _can_be_passed(session: Session, command: Command) -> bool:
    """Where the turn cannot move, "pass" skips the question instead."""
    campaign = session.campaign
    game, state, board = campaign.context.game, campaign.position.state, campaign.position.board
    following = game.prompt(state, board.passed(campaign.players))
    return bool(command.arguments) or following.player != game.prompt(state, board).player


@family.step(
    "pass",
    "(i|i'll) pass",
    "pass (the|my) turn",
    "next player",
    "pass to {player}",
    takes="[to PLAYER]",
    typed=("pass",),
    say="pass the turn",
    applies=_can_be_passed,
    also=("pass", "over to {player}"),
)
def pass_turn(step: CommandStep, command: Command) -> None:
    """Give the turn to the next player, or to the one named."""
    if name := command.argument.removeprefix("to "):
        _give_turn(step, step.players.index(find_player(step.players, name)))
    else:
        _give_turn(step, step.board.passed(step.players).turn)


@family.step("stop taking turns", "no more turns")
def stop_turns(step: CommandStep, _: Command) -> None:
    """In free play, let anyone speak again."""
    if not step.game_prompt.takes_commands or step.board.turn is None:
        raise BadInput("Turns can be given up only in free play, once they are being taken.")
    _give_turn(step, None)


def _give_turn(step: CommandStep, seat: int | None) -> None:
    before, step.board = step.game_prompt.player, replace(step.board, turn=seat)
    if (player := step.game_prompt.player) == before:
        raise BadInput(f"This question stays with {before or 'everyone'}. Skip passes it.")
    step.next_question()
    step.say(f"It is {player}'s turn." if player else "Anyone may speak.")
    step.label = "the change of turn"
