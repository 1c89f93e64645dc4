"""How like a command a line must be. The likelier it is something else, the more alike."""

import re

from companion.phrases import Command
from companion.phrases.carriers import bare, is_only_carriers
from companion.phrases.words import words
from companion.understanding.commands import commands_in
from companion.understanding.context import Context, Line
from companion.understanding.in_line import LONGEST
from companion.understanding.meanings import FollowUp, Meaning, check
from companion.understanding.names import is_talk
from companion.understanding.nearest import WORD_FOR_WORD, clauses_of, nearest
from companion.understanding.slots import found_in
from companion.understanding.stories import (
    asks_something,
    may_be_a_request,
    sentences_of,
    with_edges,
)
from companion.understanding.table_talk import is_out_of_character

# The least likeness that is acted on. The benchmark's wording rows set these.
_SOME_REQUEST = 0.5  # in each clause of a line that may be story
_ADDRESSED = 0.55  # in a line for the companion
_ASKED_IN_A_STORY = 0.6  # in a line that may be story, but asks something or sounds like talk
_IN_A_STORY = 0.74
_WORTH_ASKING = 0.58  # in free play, where requests are many: from here, it asks
_AMONG_TALK = 0.95
_OF_THE_WORLD = re.compile(r"(?i)(is|are|was|were|do|does|did|has|will|would)\b")
_LONGEST_FOR_THE_ORACLE = 10  # words; of a longer question, it asks whether the oracle was meant


def likely_request(line: Line, context: Context) -> Meaning | None:
    """For a line that can only be for the companion."""
    may_be_a_name = context.takes_name and not is_talk(line.text)
    is_doubtful = not line.called and (may_be_a_name or not may_be_a_request(line.text))
    question = _for_the_oracle(line, context) if line.called else None
    least = _IN_A_STORY if is_doubtful or question else _ADDRESSED
    found = nearest(line.text, context, True, least, by_clause=True)
    if found == Command("quit") and not (line.called or is_word_for_word(line.text, context)):
        return offer_of(Command("quit"), context)
    if found or not question:
        return found
    said = words(question.arguments[-1])
    is_plain = len(said) <= _LONGEST_FOR_THE_ORACLE and {"i", "my", "me"}.isdisjoint(said)
    return question if is_plain and context.is_free_play else offer_of(question, context)


def offer_of(command: Command, context: Context) -> FollowUp:
    if command.name == "ask" and command.arguments:
        return check("Shall I put that to the oracle?", command)
    phrase = context.phrase(command.name)
    wording = phrase.example if phrase and not phrase.argument else command
    return check(f'Did you mean "{wording}"?', command)


def likely_among_speech(line: Line, context: Context) -> tuple[Command | None, bool]:
    """For a line that may be story or talk: its command, and whether that is sure enough to run."""
    if with_edges(line.phrase, context).opens:
        return None, False
    may_be_one = may_be_a_request(line.text)
    if context.wants != "story":
        return _command(line, context, _AMONG_TALK) if may_be_one else None, True
    is_aside = may_be_one and (asks_something(line.text) or is_out_of_character(line.text))
    least = _ASKED_IN_A_STORY if is_aside else _IN_A_STORY
    sure = _command(line, context, least) if may_be_one else None
    last = nearest(sentences_of(line.text)[-1], context, context.is_addressed(line), WORD_FOR_WORD)
    clause = "".join(clauses_of(line.text)[-1:])
    if len(words(clause)) > 3:  # Not "she says, goodbye"
        last = last or _whole(clause, context, context.is_addressed(line), WORD_FOR_WORD)
    if not sure and last == Command("quit") and not line.typed:  # "That was lovely. Good night."
        sure = Command("quit")
    if sure == Command("quit"):
        # With their eyes closed, nobody can start play again, so a doubtful goodbye is checked.
        is_sure = all(is_word_for_word(each, context) for each in sentences_of(line.text))
        return (None, False) if context.is_solemn else (sure, is_sure)
    if sure or not context.is_free_play or context.needs_wake or line.typed:
        return sure, True
    least = _WORTH_ASKING if may_be_one else _AMONG_TALK
    found = nearest(line.text, context, True, least, by_clause=may_be_one)
    if isinstance(found, Command) and context.applies(found):
        return found, False
    return _for_the_oracle(line, context) if line.text.endswith("?") else None, False


def is_word_for_word(text: str, context: Context) -> bool:
    return nearest(text, context, True, WORD_FOR_WORD) is not None


def fits_the_story(command: Command, line: Line, context: Context) -> bool:
    """At a table, "That's it?" is a question for a friend, and closes nothing."""
    is_a_question = line.text.endswith("?") and bare(line.text) == line.text
    if is_a_question and context.wants == "held story" and command.name in ("end story", "skip"):
        return False
    return context.applies(command)


def instead_of(command: Command, line: Line, context: Context) -> Meaning | None:
    """Any words fit an open slot, so "set the volume to four" would start a counter."""
    known = {"", *(name for names in context.vocabulary.lists.values() for name in names)}
    if line.typed or all(each in known or re.search(r"\d", each) for each in command.arguments):
        return None
    if not context.applies(command):
        return nearest(line.text, context, True, _ADDRESSED)
    found = nearest(line.text, context, True, _IN_A_STORY)
    rivals = found.outcomes.values() if isinstance(found, FollowUp) else ()
    # Not "add, or take?", which is only like it for being about a counter too.
    is_another_kind = not any(isinstance(each, Command) and each.arguments for each in rivals)
    return found if rivals and is_another_kind else None


def among_clauses(text: str, context: Context, addressed: bool, least: float) -> list[Command]:
    """The commands that a line may be. Each of its clauses must be some request, or else words of
    the story would go with the command."""
    clauses = [each for each in clauses_of(bare(text)) if not is_only_carriers(each)]
    if len(clauses) > 1 and not all(_whole(each, context, True, _SOME_REQUEST) for each in clauses):
        return []
    found = (_whole(each, context, addressed, least) for each in (text, *clauses))
    return [each for each in found if isinstance(each, Command) and all(each.arguments)]


def _command(line: Line, context: Context, least: float) -> Command | None:
    found = among_clauses(line.text, context, context.is_addressed(line), least)
    return next((each for each in found if fits_the_story(each, line, context)), None)


def _whole(text: str, context: Context, addressed: bool, least: float) -> Meaning | None:
    found = commands_in(text, context.phrases(addressed), context.vocabulary.lists)
    return found[0] if found else nearest(text, context, addressed, least)


def _for_the_oracle(line: Line, context: Context) -> Command | None:
    """A yes-or-no question that is not about the companion."""
    question, *more = sentences_of(bare(line.text))
    odds = found_in(" ".join(more)[:LONGEST], "likelihood", context.vocabulary.lists)
    said = words(question[:LONGEST])
    is_one = _OF_THE_WORLD.match(question) and len(said) > 2 and {"you", "your"}.isdisjoint(said)
    can_ask = context.phrase("ask") and "ask" not in context.refused
    arguments = (odds[1], question) if odds else (question,)  # "Is he in? I think it's likely."
    return Command("ask", arguments) if is_one and can_ask and (odds or not more) else None
