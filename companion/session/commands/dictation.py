"""Telling a story aloud, phrase by phrase, and spelling a word."""

import re
from dataclasses import replace

from companion.errors import BadInput
from companion.phrases import Command
from companion.ports import Dictated, Tone
from companion.replies import Unspoken
from companion.session.commands import corrections
from companion.session.commands.family import Family
from companion.session.evening import Evening, Response
from companion.session.state import AT_A_STORY, DICTATING
from companion.text import nearest

family = Family("Dictation")
# Until a story has been started, "end of story" is just talk.
_ONCE_STARTED = frozenset({DICTATING})


def dictate(evening: Evening, phrase: Dictated) -> Response:
    text = "\n\n" * evening.question.new_paragraph + phrase.text
    with evening.campaign.going_on():
        evening.campaign.dictate(replace(phrase, text=text))
    evening.question = replace(evening.question, new_paragraph=False)
    return evening.answer("") if phrase.ends_story else Response(tone=Tone.SAVED)


def take_spelled(evening: Evening, word: str) -> Response:
    """It corrects the name just given, or the story's word most like it. Or else it is added."""
    if evening.stage.last_name:
        return evening.correct_last_name(word)
    if evening.prompt.kind != "story":
        return evening.answer(word)
    told = {each.lower(): each for each in re.findall(r"\w+", evening.campaign.story_so_far())}
    if near := nearest(word.lower(), told):
        return corrections.replace_words(evening, Command("replace", (told[near], word)))
    evening.campaign.dictate(Dictated(word))
    return Response([f"Added: {word}."])


@family.control(
    "start story", "(start|begin) [the|my] story", modes=AT_A_STORY, unprompted_in=AT_A_STORY
)
def start(evening: Evening, _: Command) -> Response:
    """Open dictation."""
    with evening.campaign.going_on():
        evening.take_up_question()
    evening.question = replace(evening.question, story_started=True)
    return Response([Unspoken("Listening.")], asks="nothing", tone=Tone.LISTENING)


@family.control("end story", "end (the|of|my) story", modes=AT_A_STORY, unprompted_in=_ONCE_STARTED)
def end(evening: Evening, _: Command) -> Response:
    """Close dictation and go on."""
    with evening.campaign.going_on():
        return evening.answer("")


@family.control("scratch that", modes=AT_A_STORY, unprompted_in=_ONCE_STARTED)
def scratch(evening: Evening, _: Command) -> Response:
    """Drop the last phrase."""
    campaign = evening.campaign
    if campaign.log.open_draft() != campaign.position.question or not campaign.has_open_story():
        raise BadInput("There is no phrase to scratch. Undo takes back the last step.")
    campaign.undo()
    return Response(["Scratched."], asks="nothing")


@family.control("read that back", "read it back", unprompted_in=_ONCE_STARTED)
def read_back(evening: Evening, _: Command) -> Response:
    """Hear the story so far."""
    return Response([evening.campaign.last_story() or "Nothing yet."])


@family.control("new paragraph", modes=AT_A_STORY, unprompted_in=_ONCE_STARTED)
def paragraph(evening: Evening, _: Command) -> Response:
    """Start a paragraph."""
    evening.question = replace(evening.question, new_paragraph=True)
    return Response([Unspoken("New paragraph.")], asks="nothing", tone=Tone.SAVED)
