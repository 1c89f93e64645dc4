"""What a typed line means. No refusal repeats the line, which may have been a secret."""

import re
from dataclasses import replace

from companion.evidence import Dictated
from companion.phrases import Answer, Command
from companion.phrases.carriers import after_wake_word
from companion.phrases.words import words
from companion.understanding.answers import refusal
from companion.understanding.commands import commands_in, misspelt, named, slip_for
from companion.understanding.context import Context, Line
from companion.understanding.meanings import Default, Meaning, Spelled, Told, Unclear
from companion.understanding.steps import by_template, meaning_of


def understand_typed(text: str, context: Context) -> tuple[Meaning, Line]:
    text = text.strip()
    request = None if text.startswith("/") else after_wake_word(text, context.wake_word)
    # "Companion animals were everywhere" keeps its first word, if it turns out to be story.
    is_set_off = request and not text[: -len(request)].rstrip()[-1:].isalpha()
    if request and not is_set_off and named(text, context.vocabulary.phrases):
        request = None  # A ruleset may have a move such as Companion Endure Harm.
    phrase = Dictated(request if request and is_set_off else text)
    line = Line(request or text, phrase, typed=True, called=request is not None)
    return _meaning(text, line, context), line


def _meaning(text: str, line: Line, context: Context) -> Meaning:
    if not text:
        return Default()
    if text.startswith("//") and (context.takes_story or context.takes_name):
        return Told(Dictated(text[1:])) if context.takes_story else Answer(text[1:])
    if text.startswith("/"):
        return _after_a_slash(text[1:], context)
    if context.is_spelling:
        return Spelled(text)
    meaning = meaning_of(_with_request(line, context), context)
    if meaning == Unclear() and not line.called and context.wants == "answer":
        # With no story open, a command's name may be followed by anything.
        command = named(text, context.vocabulary.phrases)
        answers = context.answers if context.is_final else context.vocabulary.answers
        return command or Unclear(refusal(answers, text) + _suggestion(text, context))
    return meaning


def _with_request(line: Line, context: Context) -> Line:
    phrases, lists = context.phrases(addressed=True), context.vocabulary.lists
    request = by_template(line.text, context, addressed=True, typed=True)
    if re.fullmatch(r"note \W+", line.text):  # "note :)" has a text, though it has no word
        request = named(line.text, phrases)
    if isinstance(request, Command) and context.takes_name and not line.called:
        is_name = context.wants != "name" or line.text.istitle()
        phrase = context.phrase(request.name)
        request = None if is_name and not (phrase and phrase.is_never_an_answer) else request
    if request is None and context.takes_story:
        return replace(line, near=slip_for(line.text, phrases, lists))
    return replace(line, requests=(request,) if request else ())


def _after_a_slash(text: str, context: Context) -> Meaning:
    phrases = context.phrases(addressed=True)
    by_name = named(text, phrases)
    found = commands_in(text, phrases, context.vocabulary.lists)
    phrase = context.phrase(by_name.name) if by_name else None
    is_lacking = phrase and phrase.needs and by_name and not by_name.arguments  # `/strike`
    if by_name and not (is_lacking or (by_name.arguments and words(text.split()[-1]))):
        return by_name
    if command := next(filter(context.applies, found), None) or next(iter(found), by_name):
        return command
    advice = _suggestion(text, context) or " Type /help to list them."
    return Unclear(f"That is not a command.{advice}")


def _suggestion(text: str, context: Context) -> str:
    names = [*(phrase.name for phrase in context.vocabulary.phrases), *context.answers.choices]
    name = misspelt(text, names)
    return f" Did you mean {name}?" if name else ""
