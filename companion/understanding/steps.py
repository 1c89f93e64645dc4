"""What a line means. It is the same for speech and for typing, and this is the only place."""

import re
from dataclasses import replace

from companion.phrases import Answer, Command
from companion.phrases.carriers import bare, is_hesitation
from companion.phrases.spelling import spelt
from companion.phrases.words import words
from companion.understanding import nearest
from companion.understanding.answers import read_answer, refusal, shortened_choice
from companion.understanding.commands import commands_in
from companion.understanding.context import Context, Line, Request
from companion.understanding.faces import are_only_faces
from companion.understanding.in_line import LONGEST, answer_in, faces_in
from companion.understanding.meanings import (
    YES,
    FollowUp,
    Held,
    Meaning,
    SomeFaces,
    Spelled,
    Talk,
    Told,
    Unclear,
    check,
    either,
)
from companion.understanding.names import as_said, is_talk, name_in
from companion.understanding.repairs import nod_or_shake, repair
from companion.understanding.slots import OPEN, fill, found_in
from companion.understanding.stories import has_story_in_it, is_quoted, may_be_a_request, with_edges
from companion.understanding.yes_no import is_yes_or_no, yes_or_no

_FACES_THAT_ARE_NO_TALK = 3
_OF_THE_WORLD = re.compile(r"(?i)(is|are|was|were|do|does|did|has|will)\b")
_LONGEST_NAME = 8  # words that are still checked as a name
_LONGEST_FOR_THE_ORACLE = 6  # words; of a longer question, it asks whether the oracle was meant


def by_template(text: str, context: Context, addressed: bool, typed: bool) -> Request | None:
    """The first step. Hearing's readings each go through it, to see which are requests."""
    if (answer := read_answer(context.answers, text)) is not None:
        return Answer(answer)
    if command := _with_missing(text, context, whole=True):
        return command
    if YES in context.answers.choices and not context.takes_name and is_yes_or_no(text[:LONGEST]):
        return None  # "yes, forget that" answers the question, which the second step sees
    commands = commands_in(text, context.phrases(addressed), context.vocabulary.lists, typed)
    if commands:
        return next(filter(context.applies, commands), commands[0])
    word = spelt(text) if context.is_spelling and not typed else None
    return Answer(word) if word else None


def meaning_of(line: Line, context: Context) -> Meaning:
    if not line.typed and is_hesitation(line.text) and not line.requests:
        is_a_mark = context.takes_story and line.phrase.mark_before and not line.phrase.text
        return _otherwise(line, context) if is_a_mark else Talk()
    if not line.whole or (context.takes_story and not line.called and is_quoted(line.text)):
        return _otherwise(line, context)
    is_heeded = _is_addressed(line, context) or line.timely
    return (
        (repair(line, context) if is_heeded else None)
        or _requested(line, context)
        or _answered(line, context)
        or (nod_or_shake(line, context) if is_heeded else None)
        or _named(line, context)
        or _by_likeness(line, context)
        or _otherwise(line, context)
    )


def _is_addressed(line: Line, context: Context) -> bool:
    """Whether it is for the companion, as a request or as story."""
    return line.called or line.typed or not context.needs_wake


def _must_be_a_request(line: Line, context: Context) -> bool:
    return line.called or (_is_addressed(line, context) and not context.takes_story)


def _requested(line: Line, context: Context) -> Meaning | None:
    match line.requests:
        case (first, second):
            if context.wants == "secret":  # to ask between them would give it away
                return Unclear()
            question = f"{first}, or {second}?"
            return either(_settled(first, context), _settled(second, context), question)
        case (Answer() as answer,):
            return _answer(answer.text, line, context)
        case (Command() as command,):
            if _must_be_a_request(line, context):
                return _instead_of(command, line, context) or _settled(command, context)
            if _fits_the_story(command, line, context):
                return _settled(command, context)
            return _otherwise(replace(line, near=command.name), context)
    return None


def _settled(request: Request, context: Context) -> Meaning:
    """What a request comes to, given the follow-up and the faces so far."""
    if isinstance(request, Command):
        # With dice in their hands, "roll the dice" leaves this throw to the companion.
        left_to_us = read_answer(context.answers, "roll for me") if context.answers.faces else None
        return Answer(left_to_us) if request == Command("roll") and left_to_us else request
    if context.follow_up and request.text in context.follow_up.outcomes:
        return context.follow_up.outcomes[request.text]
    if request.text in context.answers.choices:
        return request
    if context.is_spelling:
        return Spelled(request.text)
    return Answer(" ".join([*map(str, context.faces), request.text]))


def _answer(text: str, line: Line, context: Context) -> Meaning:
    """At a table, an answer that comes late and might be talk is checked."""
    meaning, follow_up = _settled(Answer(text), context), context.follow_up
    if _is_addressed(line, context) or line.timely:
        return meaning
    if follow_up and text in follow_up.outcomes:
        # Any talk since a question about a story would have been story, and have closed it.
        return meaning if context.takes_story else follow_up
    if text in context.answers.choices:
        is_unmistakable = len(words(text)) > 1 and len(words(line.text)) > 1
    elif context.answers.faces:
        is_unmistakable = context.vocabulary.answers.count >= _FACES_THAT_ARE_NO_TALK
    else:
        is_unmistakable = context.answers.cards or context.is_spelling
    if is_unmistakable:
        return meaning
    return check(f"{bare(line.text).rstrip('.?!')}?", meaning)


def _answered(line: Line, context: Context) -> Meaning | None:
    """The second step. A line that may be talk, story or a name must hold nothing else."""
    may_say_more = _must_be_a_request(line, context) and not (
        context.takes_name or context.is_final
    )
    if may_say_more and (command := _with_missing(line.text, context, whole=False)):
        return command
    may_be_short = line.typed and context.wants == "answer" and not context.is_final
    if may_be_short and (choice := shortened_choice(context.answers, line.text)):
        return _answer(choice, line, context)
    question = context.follow_up.question if context.follow_up else context.wording
    found = answer_in(line.text, context.answers, question)
    if found and (found.is_plain or may_say_more):
        return _answer(found.text, line, context)
    return None if line.typed else _some_faces(line, context, may_say_more)


def _some_faces(line: Line, context: Context, may_say_more: bool) -> Meaning | None:
    """Faces may come in several breaths, or start again from the first."""
    answers = context.vocabulary.answers
    if not answers.faces or len(line.text) > LONGEST:
        return None
    for count in (answers.count, *range(context.answers.count - 1, 0, -1)):
        found = faces_in(line.text, answers, count)
        is_enough = count >= _FACES_THAT_ARE_NO_TALK
        if found and (found.is_plain or may_say_more or (count == answers.count and is_enough)):
            if count == answers.count:
                return _answer(found.text, line, replace(context, faces=()))
            if _is_addressed(line, context) or line.timely or count > 1:
                return SomeFaces((*context.faces, *map(int, found.text.split())))
    is_heeded = _is_addressed(line, context) or line.timely
    if is_heeded and are_only_faces(bare(line.text)):
        return Unclear(refusal(context.answers, bare(line.text)))
    return None


def _with_missing(text: str, context: Context, whole: bool) -> Command | None:
    """The command that asked for an argument, if the line is that or, unless `whole`, has it."""
    command = context.follow_up.missing if context.follow_up else None
    if command is None or (phrase := context.phrase(command.name)) is None:
        return None
    arguments, lists = [*command.arguments] or [""] * len(phrase.needs), context.vocabulary.lists
    slot = phrase.needs[place := arguments.index("")][0]
    if whole or slot in (*OPEN, "name"):
        is_command = slot in (*OPEN, "name") and commands_in(text, context.phrases(True), lists)
        value = None if is_command else fill(slot, bare(text), lists)
    else:
        value = (found_in(text[:LONGEST], slot, lists) or ("", None))[1]
    arguments[place] = value or ""
    return Command(command.name, tuple(arguments)) if value else None


def _named(line: Line, context: Context) -> Meaning | None:
    if not context.takes_name or (context.is_overheard and not line.typed):
        return None
    if line.typed and (context.wants == "words" or line.text.istitle()):
        return Answer(line.text)
    name = name_in(line.text)
    if line.typed and not (name and (name.is_introduced or is_talk(line.text))):
        return None if is_talk(line.text) else Answer(line.text)
    if name is None or nearest.nearest(line.text, context, True, nearest.WORD_FOR_WORD):
        return None
    was_asked = context.follow_up and context.follow_up.outcomes.get(YES) == Answer(name.text)
    if name.is_introduced or was_asked or _is_addressed(line, context):
        return Answer(name.text)
    return _check_name(name.text)


def _check_name(name: str) -> Meaning:
    return check(f"{name}? Say yes, or give the name again.", Answer(name))


def _by_likeness(line: Line, context: Context) -> Meaning | None:
    """The third step. The likelier that a line is something else, the more alike it must be."""
    addressed = _is_addressed(line, context)
    if _must_be_a_request(line, context):
        may_be_a_name = context.takes_name and not is_talk(line.text)
        is_doubtful = not line.called and (may_be_a_name or not may_be_a_request(line.text))
        least = nearest.IN_A_STORY if is_doubtful else nearest.ADDRESSED
        found = nearest.nearest(line.text, context, addressed, least)
        if isinstance(found, Command):
            return _settled(found, context)
        return found or _for_the_oracle(line, context)
    if not may_be_a_request(line.text) or has_story_in_it(line.text, context.wake_word):
        return None
    least = nearest.IN_A_STORY if context.wants == "story" else nearest.AMONG_TALK
    found = nearest.nearest(line.text, context, addressed, least)
    if not isinstance(found, Command) or not _fits_the_story(found, line, context):
        return None
    if found.arguments and not all(found.arguments):
        return None
    if found.name != "quit":
        return found
    # With their eyes closed, nobody can start play again, so a doubtful goodbye is checked.
    if context.is_solemn:
        return None
    is_sure = nearest.nearest(line.text, context, addressed, nearest.WORD_FOR_WORD) == found
    return found if is_sure else check("Shall we stop for now?", found, _otherwise(line, context))


def _fits_the_story(command: Command, line: Line, context: Context) -> bool:
    """At a table, "That's it?" is a question for a friend, and closes nothing."""
    is_a_question = line.text.endswith("?") and bare(line.text) == line.text
    if is_a_question and context.wants == "held story":
        return command.name not in ("end story", "skip") and context.applies(command)
    return context.applies(command)


def _instead_of(command: Command, line: Line, context: Context) -> Meaning | None:
    """Any words fit an open slot, so "set the volume to four" would start a counter."""
    known = {name for names in context.vocabulary.lists.values() for name in names}
    if line.typed or all(each in known or re.search(r"\d", each) for each in command.arguments):
        return None
    found = nearest.nearest(line.text, context, addressed=True, least=nearest.IN_A_STORY)
    return found if isinstance(found, FollowUp) else None


def _for_the_oracle(line: Line, context: Context) -> Meaning | None:
    """A yes-or-no question that is put to the companion, and is not about it or about them."""
    said = words(line.text[:LONGEST])
    if not (line.called and _OF_THE_WORLD.match(line.text) and context.phrase("ask")):
        return None
    if "ask" in context.refused or len(said) < 3 or {"you", "your", "my", "me"} & set(said):
        return None
    command = Command("ask", (line.text,))
    is_short = len(said) <= _LONGEST_FOR_THE_ORACLE
    return command if is_short else check("Shall I put that to the oracle?", command)


def _otherwise(line: Line, context: Context) -> Meaning:
    """No request: so it is story, a doubtful name, talk, or not understood."""
    if context.takes_story:
        if line.typed and not line.called:
            return Told(line.phrase, closes=True, near=line.near)
        told = replace(with_edges(line.phrase, context.wake_word), near=line.near)
        if told.opens or (not line.called and (told.closes or context.wants == "story")):
            return told
        return Unclear() if line.called else Held(line.phrase)
    if not _is_addressed(line, context):
        return Talk()
    if context.takes_name and line.whole and not (context.is_overheard and not line.typed):
        name, said = line.text if line.typed else as_said(line.text), yes_or_no(line.text[:LONGEST])
        if (said and not said[1]) or (not line.typed and len(words(name)) > _LONGEST_NAME):
            return Unclear()
        was_asked = context.follow_up and context.follow_up.outcomes.get(YES) == Answer(name)
        if was_asked or (context.wants != "name" and (line.typed or not is_talk(name))):
            return Answer(name)
        return Unclear() if context.wants == "secret" else _check_name(name)
    return Unclear()
