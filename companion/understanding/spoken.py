"""What an utterance means: which of its readings to believe, and then what that one says."""

import re
from dataclasses import replace
from typing import NamedTuple

from companion.evidence import Dictated, Heard, Reading
from companion.phrases import Answer, Command, dice_from_speech
from companion.phrases.carriers import bare, is_hesitation, is_only_carriers
from companion.phrases.words import words
from companion.text import capitalised
from companion.understanding.answering import check_of, settled
from companion.understanding.context import Context, Line, Request
from companion.understanding.decide import SPELLING, Candidate, Decision, decide
from companion.understanding.likely import offer_of
from companion.understanding.meanings import (
    Called,
    Correction,
    Held,
    Meaning,
    Talk,
    Told,
    Unclear,
)
from companion.understanding.overlap import despite_overlap, interrupts, is_over_the_question
from companion.understanding.steps import by_template, meaning_of

IN_TIME = 8.0  # seconds after a question in which, at a table, an answer needs no check
_EAGER = 1.5  # seconds before the companion falls silent from which that counts
# How much worse a safety word may fit than the story's own words, in log probability.
_AMONG_WORDS = 5.0
_BY_ITSELF = 2.5
_TOO_EARLY = "That came before I had asked. Say it again?"


class Understood(NamedTuple):
    meaning: Meaning
    line: Line
    decision: Decision


def understand_heard(heard: Heard, context: Context) -> Understood:
    awake = heard.began <= context.called_until
    decision, is_doubtful = _decided(heard, context, awake), False
    if not decision.woken and (called := _as_if_called(heard, context.wake_word)):
        # The wake word and the request are judged together: a near one needs a whole request.
        other = _decided(called, context, awake)
        is_alone = not words(called.hearings[0][0].request) and not context.takes_story
        if other.meanings or (is_alone and not context.takes_name):
            is_all_there = context.wake_word in heard.words.lower()  # "Companions, skip this"
            is_doubtful = context.needs_wake and not (awake or is_all_there)
            heard, decision = called, other
    woken = [each for each in heard.hearings[0] if each.woken and decision.woken]
    text = min(woken, key=lambda each: each.gap).request if woken else heard.words
    phrase = heard.written or Dictated(heard.words, heard.sound, draft=heard.words)
    if (free := heard.hearings[0][0]).woken:
        phrase = Dictated(capitalised(free.request), heard.sound, draft=heard.words)
    near = decision.near
    line = Line(
        text,
        phrase,
        called=heard.whole and (awake or decision.woken),
        timely=-_EAGER <= heard.waited <= IN_TIME or is_over_the_question(heard, context),
        whole=heard.whole,
        requests=tuple(_with_known_name(each, context) for each in decision.meanings),
        near=near.meaning.name if near and isinstance(near.meaning, Command) else "",
    )
    if not words(heard.words):
        meaning: Meaning = Talk()
    elif woken and not line.requests and set(words(text)) <= set(words(context.wake_word)):
        meaning = Called()
    else:
        meaning = meaning_of(line, context)
        if isinstance(meaning, Told) and not meaning.then:
            meaning = _safety_word(line, heard, context) or meaning
        elif near and meaning in (Unclear(), Talk()) and not heard.overlap:
            meaning = _checked(near, line, context) or meaning
    if is_doubtful and isinstance(meaning, Command) and not interrupts(meaning, context):
        meaning = offer_of(meaning, context)  # It may have been a word of talk, like "compassion".
    if heard.question != context.question:
        meaning = _before_its_question(meaning, heard, context)
    return Understood(despite_overlap(meaning, line, heard, context), line, decision)


def _decided(heard: Heard, context: Context, awake: bool) -> Decision:
    addressed = awake or not context.needs_wake
    is_open = context.takes_name or (context.takes_story and not context.answers.choices)
    may_reply = context.wants == "answer" or is_only_carriers(heard.words)  # "Now" for "no"
    is_a_reply = bool(context.follow_up) and heard.waited <= IN_TIME and may_reply
    return decide(
        [[_candidate(each, context, addressed) for each in hearing] for hearing in heard.hearings],
        expected=awake or (addressed and not is_open) or is_a_reply,
        is_quick=heard.effort == 0,
    )


def _as_if_called(heard: Heard, wake_word: str) -> Heard | None:
    """The evidence, if the words that sound like the wake word were that."""
    hearings = []
    for free, *others in heard.hearings:
        if (rest := free.after_near_wake) is not None:
            woken = [each for each in others if each.woken]
            least = min((each.gap for each in woken), default=0)
            called = Reading(f"{wake_word} {rest}".strip(), after_wake=rest)
            hearings.append([called, *(each._replace(gap=each.gap - least) for each in woken)])
    is_near = heard.whole and 2 * len(hearings) >= len(heard.hearings)
    return replace(heard, hearings=tuple(hearings)) if is_near else None


def _safety_word(line: Line, heard: Heard, context: Context) -> Meaning | None:
    """By a reading that fits nearly as well. In a story a false one costs only a "keep that"."""
    for reading in heard.hearings[0] if context.wants == "story" else ():
        if reading.guided and reading.gap <= (_AMONG_WORDS if reading.has_any else _BY_ITSELF):
            request = by_template(reading.text, context, addressed=False, typed=False)
            requests = (request,) if request else ()
            meaning = meaning_of(replace(line, text=reading.text, requests=requests), context)
            if interrupts(meaning, context) and meaning != Command("forget"):
                return meaning
    return None


def _checked(near: Candidate, line: Line, context: Context) -> Meaning | None:
    """A line that is nothing else, and nearly sounds like a request, is asked about."""
    is_only_a_part = near.reading.left_over > SPELLING  # "sixteen" is no "six"
    if near.reading.has_any or is_only_a_part or context.follow_up or is_hesitation(line.text):
        return None
    if isinstance(near.meaning, Command):
        is_possible = context.is_addressed(line) and context.applies(near.meaning)
        return offer_of(near.meaning, context) if is_possible else None
    is_a_reply = line.timely and not is_only_carriers(line.text)
    if near.meaning and (context.is_addressed(line) or is_a_reply):
        return check_of(near.meaning.text, line, settled(near.meaning, context))
    return None


def _candidate(reading: Reading, context: Context, addressed: bool) -> Candidate:
    # In recognised speech, the hyphen of "2-D6" is no minus, and "2d6!" does not explode.
    text = re.sub(r"(?<=\d)(-(?=[dD]\W?\d)|!+)", " ", reading.request).rstrip(",")
    meaning = by_template(text, context, addressed or reading.woken, typed=False)
    if isinstance(meaning, Command):
        meaning = Command(meaning.name, tuple(map(_plain, meaning.arguments)))
    # The wake word and the carriers tell nothing of which request it is.
    extra = len(words(reading.text)) - len(words(bare(reading.request)))
    return Candidate(reading, meaning, max(0, reading.guided - extra))


def _plain(argument: str) -> str:
    """One form for "D20." and "a d twenty", so that they are not rivals."""
    argument = argument.rstrip(".").lstrip("-")
    return dice_from_speech(argument) or argument


def _with_known_name(request: Request, context: Context) -> Request:
    """In "replace Cattle with Kettle", the first word is the mishearing, and is left alone."""
    if isinstance(request, Command) and request.name == "replace":
        from companion.phrases.phonetics import known_name  # slow to load

        old, new = request.arguments
        known = known_name(new, [name for name in context.names if name not in old])
        return Command("replace", (old, known or new))
    if isinstance(request, Command) and request.name == "remember" and request.argument.islower():
        return Command(request.name, (capitalised(request.argument),))
    return request


def _before_its_question(meaning: Meaning, heard: Heard, context: Context) -> Meaning:
    """Speech that began before a question was put cannot answer it."""
    if isinstance(meaning, Command | Correction | Called):
        return meaning
    if context.follows_secret:  # it may be the rest of that secret
        return Talk() if isinstance(meaning, Talk | Held) else Unclear(_TOO_EARLY)
    if isinstance(meaning, Told):
        return replace(meaning, is_late=True)
    if heard.written and not isinstance(meaning, Held):  # a key has since ended its story
        return Told(heard.written, is_late=True)
    return Unclear(_TOO_EARLY) if isinstance(meaning, Answer) else meaning
