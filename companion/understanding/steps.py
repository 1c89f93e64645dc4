"""What a line means. It is the same for speech and for typing, and this is the only place."""

from dataclasses import replace

from companion.phrases import Answer, Command
from companion.phrases.carriers import bare, is_hesitation, is_only_carriers
from companion.phrases.spelling import spelt
from companion.phrases.words import words
from companion.understanding.answering import (
    answered,
    answered_with,
    confirmed,
    settled,
    with_missing,
)
from companion.understanding.answers import read_answer
from companion.understanding.commands import commands_in, first_words, when_called
from companion.understanding.context import Context, Line, Request
from companion.understanding.in_line import LONGEST, answer_in
from companion.understanding.likely import (
    fits_the_story,
    instead_of,
    likely_among_speech,
    likely_request,
    offer_of,
)
from companion.understanding.meanings import (
    YES,
    Held,
    Meaning,
    Talk,
    Told,
    Unclear,
    either,
)
from companion.understanding.naming import doubtful_name, name_among_words, named
from companion.understanding.repairs import nod_or_shake, repair, repeats_last_answer
from companion.understanding.stories import END_STORY, is_quoted, with_edges
from companion.understanding.table_talk import interjects
from companion.understanding.unmeant import is_small_talk
from companion.understanding.yes_no import is_yes_or_no

_MISHEARD_VERB = 0.35  # the share of its sounds that may differ
_MISSED_A_LETTER = 'I missed a letter. Spell it again; words such as "alpha, bravo" are surer.'


def by_template(text: str, context: Context, addressed: bool, typed: bool) -> Request | None:
    """The first step. Hearing's readings each go through it, to see which are requests."""
    if command := with_missing(text, context, whole=True):
        return command
    if (answer := read_answer(context.answers, text)) is not None:
        return Answer(answer)
    if YES in context.answers.choices and not context.takes_name and is_yes_or_no(text[:LONGEST]):
        found = answer_in(text, context.answers)  # "yes, forget that" is no second command
        return Answer(found.text) if found and found.is_plain else None
    commands = commands_in(text, context.phrases(addressed), context.vocabulary.lists, typed)
    if commands:
        return next(filter(context.applies, commands), commands[0])
    word = spelt(text) if context.is_spelling and not typed else None
    return Answer(word) if word else None


def meaning_of(line: Line, context: Context) -> Meaning:
    # "Mm-hmm" is a yes, and "uh" only sounds like one.
    may_answer = line.requests and (words(line.text)[1:] or not context.follow_up)
    if not line.typed and is_hesitation(line.text) and not may_answer:
        is_a_mark = context.takes_story and line.phrase.mark_before and not line.phrase.text
        return _otherwise(line, context) if is_a_mark else Talk()
    if not line.whole or (context.takes_story and not line.called and is_quoted(line.text)):
        return _otherwise(line, context)
    is_heeded = context.is_addressed(line) or line.timely
    return (
        ((confirmed(line, context) or repair(line, context)) if is_heeded else None)
        or _requested(line, context)
        or answered(line, context)
        or (nod_or_shake(line, context) if is_heeded else None)
        or named(line, context)
        or _by_likeness(line, context)
        or _otherwise(line, context)
    )


def _requested(line: Line, context: Context) -> Meaning | None:
    match line.requests:
        case (first, second):
            if context.wants == "secret":  # to ask between them would give it away
                return Unclear()
            question = f"{first}, or {second}?"
            return either(settled(first, context), settled(second, context), question)
        case (Answer() as answer,):
            return answered_with(answer.text, line, context)
        case (Command() as command,):
            if command.name in context.refused and (instead := answered(line, context)):
                return instead  # "You can roll", where there is nothing to roll yet
            if context.must_be_a_request(line):
                return instead_of(command, line, context) or settled(command, context)
            if fits_the_story(command, line, context):
                return settled(command, context)
            return _otherwise(replace(line, near=command.name), context)
    return None


def _after_the_wake_word(line: Line, context: Context) -> Command | None:
    """The verb is what an engine most often mishears there: "Companion changed red to blue"."""
    if not line.called:
        return None
    phrases, lists = context.phrases(addressed=True), context.vocabulary.lists
    commands = commands_in(line.text, when_called(phrases), lists)
    verb, _, rest = bare(line.text).partition(" ")
    if " " in rest and not line.typed and verb.lower() not in (verbs := first_words(phrases)):
        from companion.phrases.phonetics import unlikeness  # slow to load

        for apart, mended in sorted((unlikeness(verb, each), each) for each in verbs):
            if apart <= _MISHEARD_VERB:
                commands += commands_in(
                    f"{mended} {rest}", (*phrases, *when_called(phrases)), lists
                )
    return next(filter(context.applies, commands), None)


def _by_likeness(line: Line, context: Context) -> Meaning | None:
    if context.must_be_a_request(line):
        found = _after_the_wake_word(line, context) or likely_request(line, context)
        return settled(found, context) if isinstance(found, Command) else found
    command, is_sure = likely_among_speech(line, context)
    if command is None or is_sure:
        return command
    told = _otherwise(line, context)
    if not isinstance(told, Told) or told.then:
        return told
    return replace(told, near=command.name, offer=offer_of(command, context))


def _otherwise(line: Line, context: Context) -> Meaning:
    """No request: so it is story, a doubtful name, talk, or not understood."""
    if context.takes_story:
        return _in_a_story(line, context)
    if context.is_spelling and line.timely:
        return Unclear(_MISSED_A_LETTER)
    if repeats_last_answer(line, context) or (context.is_lobby and is_small_talk(line, context)):
        return Talk()
    if name := name_among_words(line, context):
        return name
    if not context.is_addressed(line):
        return Talk()
    return doubtful_name(line, context) or Unclear()


def _in_a_story(line: Line, context: Context) -> Meaning:
    if line.typed and not line.called:
        return Told(line.phrase, near=line.near)
    told = replace(with_edges(line.phrase, context), near=line.near)
    if told.then and not (told.phrase.text or told.opens):
        return told.then
    if not (told.opens or told.then or line.called) and interjects(line.phrase, context):
        return Held(line.phrase, is_story=False)
    if told.opens or (not line.called and (told.then == END_STORY or context.wants == "story")):
        return told
    if line.called:
        return Unclear()
    if is_only_carriers(line.text):  # "Yeah."
        return Talk()
    return told.then or Held(line.phrase)
