"""What a typed or heard line means at the open question. Nothing here changes anything.

No refusal repeats the line, which may have been a secret.
"""

from dataclasses import dataclass, replace

from companion.errors import BadInput
from companion.games.protocol import Prompt
from companion.phrases import Answer, Command, Vocabulary
from companion.phrases.names import is_talk, is_written_as_a_name
from companion.ports import LONGEST_LINE, Dictated, Either, Heard
from companion.session import state
from companion.session.evening import Evening
from companion.session.follow_ups import FIRST, NEITHER, NO, SECOND, DoubtfulName, Spelling
from companion.session.prompts import FREE_TEXT, answers_to, default_of
from companion.text import folded

_TOO_EARLY = "That came before I had asked. Say it again?"


@dataclass(frozen=True)
class Spelled:
    word: str


@dataclass(frozen=True)
class GoingOn:
    """An answer to the question behind a choice that lapses."""

    text: str


@dataclass(frozen=True)
class LatePhrase:
    """Part of a story that was told before its question was put."""

    text: str


Meaning = Command | Answer | GoingOn | Dictated | LatePhrase | Spelled | DoubtfulName | Either


@dataclass(frozen=True)
class Understood:
    meaning: Meaning | None  # None only closes the follow-up
    remark: str = ""  # for a line that may have been meant another way
    as_story: Meaning | None = None  # what it is instead, if its command raises `MaybeProse`


def typed(evening: Evening, text: str) -> Understood:
    if len(text) > LONGEST_LINE:
        raise BadInput(
            f"That line is too long, at over {LONGEST_LINE:,} characters. None of it was stored."
        )
    line, vocabulary, follow_up = text.strip(), evening.vocabulary(), evening.follow_up
    if evening.mode is state.PAUSED:
        if command := vocabulary.typed(line.removeprefix("/") or "resume"):
            return Understood(command)
        raise BadInput(state.PAUSED.refusal)
    if follow_up == Spelling() and line and not line.startswith("/"):
        return Understood(Spelled(line))
    if follow_up and (answer := vocabulary.answer(line)):
        return Understood(_answer(evening, answer))
    prompt = evening.prompt
    standing = prompt if evening.mode is state.LOBBY else evening.campaign.standing_prompt
    if standing is prompt or not line or vocabulary.answer(line):
        return _typed_at(prompt, line, vocabulary)
    found = _typed_at(standing, line, replace(vocabulary, answers=answers_to(standing)))
    return Understood(_going_on(found.meaning), found.remark, _going_on(found.as_story))


def _going_on(meaning: Meaning | None) -> Meaning | None:
    return GoingOn(meaning.text) if isinstance(meaning, Answer) else meaning


def _typed_at(prompt: Prompt, line: str, vocabulary: Vocabulary) -> Understood:
    if line.startswith("//") and prompt.kind in FREE_TEXT:
        return Understood(Answer(line[1:]))
    if line.startswith("/"):
        if command := vocabulary.typed(line[1:]):
            return Understood(command)
        advice = _suggestion(line[1:], vocabulary) or " Type /help to list them."
        raise BadInput(f"That is not a command.{advice}")
    if answer := vocabulary.answer(line) if line else default_of(prompt):
        return Understood(answer)
    if prompt.kind in FREE_TEXT:
        return _free_text(prompt, line, vocabulary)
    if command := vocabulary.typed(line):
        return Understood(command)
    if answer := vocabulary.shortened_choice(line):
        return Understood(answer)
    raise BadInput(vocabulary.refusal(line) + _suggestion(line, vocabulary))


def _free_text(prompt: Prompt, line: str, vocabulary: Vocabulary) -> Understood:
    """Any words could be the answer, so a command has to be unmistakable."""
    answer, command = Answer(line), vocabulary.unmistakable(line)
    is_bare = prompt.takes_commands or (prompt.names_someone and not line.istitle())
    # Nobody means "x card" as a story, and nobody who needs it should have to find the slash.
    if command and (is_bare or command.name == "x card"):
        return Understood(command, as_story=answer if prompt.kind == "story" else None)
    if prompt.names_someone and is_talk(line) and not line.istitle():
        return Understood(DoubtfulName(line))
    if command:
        remark = "That was taken as your answer. Here a command needs a slash, such as /undo."
        return Understood(answer, remark)
    if prompt.kind == "story" and (near := vocabulary.near_miss(line)):
        remark = f"That is in the story. If you meant a command, /undo it and see /help {near}."
        return Understood(answer, remark)
    return Understood(answer)


def _suggestion(line: str, vocabulary: Vocabulary) -> str:
    nearest = vocabulary.nearest(line)
    return f" Did you mean {nearest}?" if nearest else ""


def heard(evening: Evening, line: Heard, is_late: bool) -> Understood:
    meaning = line.meaning
    in_story = evening.mode is state.DICTATING and evening.follow_up != Spelling()
    if isinstance(meaning, Command):
        as_story = Dictated(line.words) if in_story and not line.woken else None
        return Understood(meaning, as_story=as_story)
    if isinstance(meaning, Either) and evening.prompt.kind != "secret":
        return Understood(meaning)
    if meaning is None or isinstance(meaning, Either):
        # A lone number is the hardest thing to hear, and saying it again seldom helps.
        advice = ' Try "I rolled", and then the dice.' * (evening.prompt.kind == "roll")
        raise BadInput(f"Sorry, say that again?{advice}")
    # A phrase with its sound was told into a story, though a key may since have ended it.
    if isinstance(meaning, Dictated) and (in_story or meaning.sound):
        return _phrase(evening, meaning, line.woken, is_late)
    if is_late:
        raise BadInput(_TOO_EARLY)
    if isinstance(meaning, Answer):
        return Understood(_answer(evening, meaning))
    return Understood(_name(evening, meaning.text, line.woken))


def _phrase(evening: Evening, phrase: Dictated, woken: bool, is_late: bool) -> Understood:
    if evening.mode not in state.IN_PLAY:
        raise BadInput(evening.mode.refusal)
    if is_late and evening.question.follows_secret:
        raise BadInput(_TOO_EARLY)
    if evening.mode is state.PLAYING or (
        is_late and not evening.campaign.standing_prompt.takes_commands
    ):
        return Understood(LatePhrase(phrase.text))
    remark = 'I know no such command, so it is in the story. "Scratch that" drops it.'
    if evening.prompt.kind == "choose":  # It may have been a misheard answer.
        return Understood(phrase, "That was no answer, so it is in the story.")
    return Understood(phrase, remark if woken and not phrase.ends_story else "")


def _answer(evening: Evening, answer: Answer) -> Meaning | None:
    follow_up = evening.follow_up
    if isinstance(follow_up, Either) and answer.text in (FIRST, SECOND, NEITHER):
        return {FIRST: follow_up.first, SECOND: follow_up.second}.get(answer.text)
    if isinstance(follow_up, DoubtfulName) and answer.text == NO:
        return None
    return Spelled(answer.text) if follow_up == Spelling() else answer


def _name(evening: Evening, name: str, woken: bool) -> Meaning:
    """Any few words could pass for a name, so one that may have been talk is checked."""
    is_meant = woken or not evening.at_table
    is_sure = is_meant and (is_written_as_a_name(name) or evening.prompt.kind == "secret")
    asked = evening.follow_up
    is_repeated = isinstance(asked, DoubtfulName) and folded(asked.name) == folded(name)
    return Answer(name) if is_sure or is_repeated else DoubtfulName(name)
