"""Whether a line answers a question for a name, a secret or a few words."""

import re
from dataclasses import replace

from companion.phrases import Answer, Command
from companion.phrases.words import words
from companion.understanding.context import Context, Line
from companion.understanding.in_line import LONGEST, answer_in
from companion.understanding.likely import is_word_for_word, likely_request
from companion.understanding.meanings import YES, Meaning, check
from companion.understanding.names import (
    as_said,
    capitalised_in,
    is_talk,
    name_in,
    with_capitals,
    without_frame,
)
from companion.understanding.yes_no import starts_with_yes_or_no, yes_or_no

_LONGEST_NAME, _LONGEST_IF_TALK = 8, 4  # words that are still checked as a name
_MOST_STRAYS = 3  # other words beside a choice


def named(line: Line, context: Context) -> Meaning | None:
    """For a line that reads as one."""
    if not _may_name(line, context):
        return None
    if line.typed and (context.wants == "words" or line.text.istitle()):
        return Answer(line.text)
    name = name_in(line.text)
    if line.typed and not (name and (name.is_introduced or is_talk(line.text))):
        return None if is_talk(line.text) else Answer(line.text)
    if is_word_for_word(line.text, context):
        return None
    if name is None:
        return _in_lower_case(line, context)
    if name.is_introduced or context.is_addressed(line) or _is_repeated(name.text, context):
        return Answer(name.text)
    return _check(name.text)


def name_among_words(line: Line, context: Context) -> Meaning | None:
    """For a line that is no request: "Oh, I know, Patch". A list of players is read back anyway."""
    is_heeded = context.is_addressed(line) or line.timely
    if context.wants != "name" or line.typed or "?" in line.text or not (is_heeded and line.whole):
        return None
    if line.called or (len(words(line.text)) > _LONGEST_NAME and not context.is_lobby):
        return None
    known = (*context.names, *context.vocabulary.lists.get("seated", ()), context.wake_word.title())
    names = [each for each in capitalised_in(line.text) if each not in known]
    if context.is_lobby and names[1:]:
        return Answer(", ".join(names))
    return _check(names[-1]) if names and _may_name(line, context) else None


def _in_lower_case(line: Line, context: Context) -> Meaning | None:
    """An engine gives a name no capitals if it is a common word, or stands after a "no"."""
    name = with_capitals(as_said(without_frame(line.text)))
    if is_talk(name) or not 0 < len(words(name)) < 3:
        return None
    if context.follow_up and line.timely:
        is_meant = context.is_addressed(line) or starts_with_yes_or_no(line.text)
        return Answer(name) if is_meant else doubtful_name(line, context)
    is_one_word = line.called and " " not in name
    return Answer(name) if is_one_word and not likely_request(line, context) else None


def doubtful_name(line: Line, context: Context) -> Meaning | None:
    """For a line that is nothing else. Any few words could pass for a name."""
    if not (_may_name(line, context) and line.whole):
        return None
    # "Close enough, nobody else" is that choice, if no name stands beside it.
    choice = answer_in(line.text, context.vocabulary.answers)
    has_a_name = re.search(r"[^.?!] [A-Z][a-z]", line.text)
    if choice and choice.strays <= _MOST_STRAYS and not (line.typed or has_a_name):
        return Answer(choice.text)
    name, said = line.text if line.typed else as_said(line.text), yes_or_no(line.text[:LONGEST])
    if context.wants == "name" and not line.typed and not is_talk(short := without_frame(name)):
        name = with_capitals(short)  # "That was old boots"
    longest = _LONGEST_IF_TALK if context.wants == "name" and is_talk(name) else _LONGEST_NAME
    is_too_much = line.text.endswith("?") or len(words(name)) > longest
    if (said and not said[1]) or (is_too_much and not line.typed):
        return None
    if _is_repeated(name, context) or (
        context.wants != "name" and (line.typed or not is_talk(name))
    ):
        return Answer(name)
    return None if context.wants == "secret" else _check(name)  # which would say it aloud


def _may_name(line: Line, context: Context) -> bool:
    return context.takes_name and (line.typed or not context.is_overheard)


def _is_repeated(name: str, context: Context) -> bool:
    return context.follow_up is not None and context.follow_up.outcomes.get(YES) == Answer(name)


def _check(name: str) -> Meaning:
    asked = check(f"{name}? Say yes, or give the name again.", Answer(name))
    return replace(asked, outcomes={**asked.outcomes, "spell it": Command("spell it")})
