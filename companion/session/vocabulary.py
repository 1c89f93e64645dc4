"""What may be said at a question, and what a typed line means there."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from companion.errors import BadInput
from companion.games import GAMES
from companion.games.protocol import Game, Prompt
from companion.home import Home
from companion.phrases import (
    COMMANDS,
    DICTATION,
    START_STORY,
    Answer,
    Answers,
    Command,
    Phrase,
    Vocabulary,
)
from companion.session.tools.chance import LIKELIHOODS, OTHER_LIKELIHOODS
from companion.tables import open_library

FREE_TEXT = ("story", "name", "secret")
_TAKE_ANY_TEXT = ("note ", "forget ", "search ")
FIXED_LISTS: Mapping[str, Sequence[str]] = {
    "dice_mode": ("auto", "physical"),
    "pace": ("brief", "full"),
    "format": ("md", "html", "json"),
    "jokers": ("with jokers", "without jokers"),
    "likelihood": (*LIKELIHOODS, *OTHER_LIKELIHOODS),
}


def game_phrases(games: Iterable[Game[Any]]) -> tuple[Phrase, ...]:
    moves = {move.name: move for game in games for move in game.moves}.values()
    return tuple(Phrase(m.name, m.templates, m.help, m.argument, m.example) for m in moves)


def idle_vocabulary(home: Home) -> Vocabulary:
    """Every command. With no story open, those of dictation need the wake word like the rest."""
    dictation = (replace(phrase, unprompted=False) for phrase in (START_STORY, *DICTATION))
    phrases = (*COMMANDS, *game_phrases(GAMES), *dictation)
    return Vocabulary(
        phrases, lists={**FIXED_LISTS, "table": open_library(home.tables).spoken_names()}
    )


def answers_to(prompt: Prompt) -> Answers:
    span = range(prompt.span[0], prompt.span[1] + 1) if prompt.span else None
    if prompt.dice:
        return Answers(prompt.choices, faces=span, count=int(prompt.dice.partition("d")[0]))
    return Answers(prompt.choices, numbers=span)


def meaning_of(line: str, prompt: Prompt, vocabulary: Vocabulary) -> Command | Answer:
    """No refusal repeats the line, which may have been a secret."""
    line = line.strip()
    if line.startswith("//") and prompt.kind in FREE_TEXT:
        return Answer(line[1:])
    if line.startswith("/"):
        if command := vocabulary.typed(line[1:]):
            return command
        advice = _suggestion(line[1:], vocabulary) or " Type /help to list them."
        raise BadInput(f"That is not a command.{advice}")
    if not line:
        return default_of(prompt)
    if answer := vocabulary.answer(line):
        return answer
    if prompt.kind in FREE_TEXT:
        command = vocabulary.command(line)
        if line.startswith(_TAKE_ANY_TEXT):  # with no capital, so unlike a sentence
            command = vocabulary.typed(line)
        # Nobody means "x card" as a story, and nobody who needs it should have to find the slash.
        is_meant = command and (prompt.takes_commands or command.name == "x card")
        return command if command and is_meant else Answer(line)
    if command := vocabulary.typed(line):
        return command
    raise BadInput(vocabulary.refusal(line) + _suggestion(line, vocabulary))


def default_of(prompt: Prompt) -> Answer:
    if prompt.default is None and prompt.kind not in ("story", "secret"):
        raise BadInput("There is nothing to skip here.")
    return Answer(prompt.default or "")


def _suggestion(line: str, vocabulary: Vocabulary) -> str:
    nearest = vocabulary.nearest(line)
    return f" Did you mean {nearest}?" if nearest else ""
