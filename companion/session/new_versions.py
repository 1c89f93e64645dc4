"""A campaign plays its own copy of a game file, and takes up a changed file when it resumes."""

from pathlib import Path

from companion.errors import BadInput
from companion.phrases import Command
from companion.record.store import Log
from companion.record.store.game_files import game_files, keep_game_file
from companion.replies import Part, Unspoken
from companion.session.campaign import OpenCampaign
from companion.session.step import CommandStep
from companion.shelf import Shelf

_KEPT = "so we go on with the campaign's own copy."


def keep_newest_file(log: Log, shelf: Shelf, asked: str | None) -> list[Part]:
    """Copies the game's file into the campaign, if it has changed. Returns what to tell."""
    if not (files := game_files(log.db, log.campaign.id)):
        return []
    place = asked or files[-1].path or log.campaign.game
    if not isinstance(shelf.locate(place), Path):
        return []
    try:
        copy = shelf.newer_copy(place, files[-1].version)
    except (BadInput, OSError) as error:
        return [f"The game's file has changed and has a fault, {_KEPT}", Unspoken(str(error))]
    if copy and (copy.version, copy.path) != (files[-1].version, files[-1].path):
        keep_game_file(log.db, log.campaign.id, copy)
    return []


def caught_up(campaign: OpenCampaign) -> list[Part]:
    try:
        return [] if campaign.paused else campaign.run(Command("new version"), _catch_up)
    except BadInput as error:
        return [f"The game's new version cannot go on from here, {_KEPT}", Unspoken(str(error))]


def _catch_up(step: CommandStep, _: Command) -> None:
    if outcome := step.context.game.catch_up(step.position.state, step.board):
        step.interpose(outcome)
        step.label = "the new version of the game"
