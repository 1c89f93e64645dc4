"""Putting right what was misheard. Each correction is a revision, and can be undone."""

import re

from companion.errors import BadInput
from companion.games.entry import TOLD
from companion.games.seats import find_player
from companion.phrases import Command
from companion.replies import Recording
from companion.session.step import CommandStep, MaybeProse
from companion.store import Revision, Stored
from companion.text import folded

_STORIES_BACK = 3


def old_and_new(command: Command) -> tuple[str, str]:
    given = command.arguments
    if len(given) == 1:
        given = tuple(re.split(r"\s+with\s+", given[0], maxsplit=1, flags=re.IGNORECASE))
    if len(given) != 2:
        raise BadInput("Give both, such as: replace Cattle with Kettle.")
    return given[0], given[1]


def whole_words(text: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\w){re.escape(text)}(?!\w)", re.IGNORECASE)


def replace_words(step: CommandStep, command: Command) -> None:
    old, new = old_and_new(command)
    pattern = whole_words(old)
    entries = [entry for entry in _open_story(step) if pattern.search(entry.text)]
    if not entries:
        step.draft_of = None
        step.log.gather()
        recent = step.log.entries.last(TOLD, _STORIES_BACK)
        entries = [entry for entry in recent if pattern.search(entry.text)][:1]
    if not entries:
        raise MaybeProse(f'The last stories do not have "{old}". Say "read that back" to hear one.')
    for entry in entries:
        step.revisions.append(Revision(entry.id, "text", pattern.sub(lambda _: new, entry.text)))
    step.say(f"{old} is now {new}.")
    step.label = "the correction"


def that_was(step: CommandStep, command: Command) -> None:
    player = find_player(step.players, command.argument)
    stories = _open_story(step) or step.log.entries.last(TOLD)
    if not stories:
        raise BadInput("Nothing has been told yet.")
    step.revisions += [Revision(story.id, "speaker", player) for story in stories]
    # The record may say in so many words who spoke.
    for entry in step.log.entries.made_in(stories[0].step or 0):
        if entry.kind == "event" and entry.speaker:
            text = entry.text.replace(entry.speaker, player, 1)
            step.revisions += [
                Revision(entry.id, "speaker", player),
                Revision(entry.id, "text", text),
            ]
    step.say(f"That was {player}.")
    step.label = "the change of speaker"


def replay(step: CommandStep, command: Command) -> None:
    step.log.gather()
    entries = step.log.entries
    if name := folded(command.argument):
        stories = [
            each for each in entries.last(["eulogy"], None) if name in folded(each.about or "")
        ]
    else:
        stories = entries.last(TOLD)
    paths = [entries.recordings.path(story.id) for story in reversed(stories)]
    step.say(*(Recording(path) for path in paths if path.exists()))
    if not step.parts:
        raise BadInput("There is no recording of that. They are kept only with --keep-audio.")


def _open_story(step: CommandStep) -> list[Stored]:
    """The phrases of a story still being told. A correction to them is one more draft of it."""
    phrases = step.log.entries.answering(step.position.question)
    if phrases:
        step.draft_of = step.position.question
    else:
        step.log.gather()
    return phrases
