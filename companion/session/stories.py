"""Taking down a story, phrase by phrase or whole."""

import re
from dataclasses import replace

from companion.evidence import Dictated
from companion.phrases import Command
from companion.ports import Tone
from companion.session.session import Response, Session
from companion.session.state import AT_A_STORY
from companion.understanding.meanings import Told


def tell(session: Session, told: Told, typed: bool) -> Response:
    campaign = session.campaign
    if told.is_late and not (
        session.mode in AT_A_STORY and campaign.underlying_prompt.takes_commands
    ):
        campaign.run(Command("note", (told.phrase.text,)))
        return Response(["That came before I had asked, so I have kept it as a note."])
    if typed:
        with campaign.going_on():
            response = session.answer(told.phrase.text)
        # What reads as a sentence gets no remark, though a retry would still take it out.
        if not told.near or re.search(r"[.?!]$|, [a-z]+ ", told.phrase.text):
            return response
        return response.remarking(
            "That is in the story. If it was a command, try it again and I will take it out. "
            f"See /help {told.near}."
        )
    if told.opens:
        start(session)
    keep_held(session, story_follows=True)
    dictate(session, told.phrase)
    return Response(tone=Tone.SAVED)


def start(session: Session) -> None:
    with session.campaign.going_on():
        session.take_up_question()
    session.state.start_story()


def dictate(session: Session, phrase: Dictated) -> None:
    text = f"\n\n{phrase.text}" if session.state.question.new_paragraph else phrase.text
    with session.campaign.going_on():
        session.campaign.dictate(replace(phrase, text=text))
    session.state.break_paragraph(is_due=False)


def keep_held(session: Session, story_follows: bool = False) -> None:
    """Each phrase is let go only once it is stored, so a full disk loses none."""
    if not session.state.held:
        return
    session.state.leave_out_talk(story_follows)
    while session.state.held:
        dictate(session, session.state.held[0].phrase)
        session.state.drop_held(0)
    start(session)


def close(session: Session) -> Response:
    with session.campaign.going_on():
        return session.answer("")
