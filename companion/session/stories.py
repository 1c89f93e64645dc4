"""Taking down a story, phrase by phrase or whole."""

import re
from dataclasses import replace

from companion.evidence import Dictated
from companion.phrases import Command
from companion.ports import Tone
from companion.session.evening import Evening, Response
from companion.session.state import AT_A_STORY
from companion.understanding.meanings import Told


def tell(evening: Evening, told: Told, typed: bool) -> Response:
    campaign = evening.campaign
    if told.is_late and not (
        evening.mode in AT_A_STORY and campaign.underlying_prompt.takes_commands
    ):
        campaign.run(Command("note", (told.phrase.text,)))
        return Response(["That came before I had asked, so I have kept it as a note."])
    if typed:
        with campaign.going_on():
            response = evening.answer(told.phrase.text)
        # What reads as a sentence gets no remark, though a retry would still take it out.
        if not told.near or re.search(r"[.?!]$|, [a-z]+ ", told.phrase.text):
            return response
        return response.remarking(
            "That is in the story. If it was a command, try it again and I will take it out. "
            f"See /help {told.near}."
        )
    if told.opens:
        start(evening)
    keep_held(evening)
    dictate(evening, told.phrase)
    return Response(tone=Tone.SAVED)


def start(evening: Evening) -> None:
    with evening.campaign.going_on():
        evening.take_up_question()
    evening.state.start_story()


def dictate(evening: Evening, phrase: Dictated) -> None:
    text = f"\n\n{phrase.text}" if evening.state.question.new_paragraph else phrase.text
    with evening.campaign.going_on():
        evening.campaign.dictate(replace(phrase, text=text))
    evening.state.break_paragraph(is_due=False)


def keep_held(evening: Evening) -> None:
    """Each phrase is let go only once it is stored, so a full disk loses none."""
    if not evening.state.held:
        return
    evening.state.leave_out_talk()
    while evening.state.held:
        dictate(evening, evening.state.held[0].phrase)
        evening.state.drop_held(0)
    start(evening)


def close(evening: Evening) -> Response:
    with evening.campaign.going_on():
        return evening.answer("")
