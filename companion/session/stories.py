"""Taking down a story, phrase by phrase or whole."""

import re
from collections.abc import Sequence
from dataclasses import replace

from companion.evidence import Dictated
from companion.phrases import Command
from companion.ports import Tone
from companion.session.session import Response, Session
from companion.session.state import AT_A_STORY, CONFERRING
from companion.text import counted, excerpt, listed
from companion.understanding.meanings import FollowUp, Held, Meaning, Told
from companion.understanding.table_talk import IS_TALK, MAY_BE_TALK, odds_of_talk

_MOST_QUOTED = 2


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
    if session.mode is CONFERRING:  # Once a story has started, only talk is held, until it ends.
        keep_held(session)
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
    session.state.take_breath(phrase)


def keep_held(session: Session) -> None:
    """Each phrase is let go only once it is stored, so a full disk loses none."""
    if not session.state.held:
        return
    held, odds = session.state.held, _odds(session)
    talk = (n for n, each in enumerate(held) if _is_talk(each, odds[n]))
    session.state.leave_out(sorted(talk, key=odds.__getitem__))
    while session.state.held:
        dictate(session, session.state.held[0].phrase)
        session.state.drop_held(0)
    start(session)


def doubt(session: Session, waiting: Meaning) -> FollowUp | None:
    """A question about the first held line that could be either."""
    for place, odds in enumerate(_odds(session)):
        line = session.state.held[place]
        if line.is_story is None and MAY_BE_TALK <= odds < IS_TALK:
            return session.state.ask_if_story(place, _quoted(line.phrase.text), waiting)
    return None


def _odds(session: Session) -> list[float]:
    return odds_of_talk([each.phrase for each in session.state.held], session.campaign.players)


def _is_talk(line: Held, odds: float) -> bool:
    return odds >= IS_TALK if line.is_story is None else not line.is_story


def _quoted(text: str) -> str:
    return f'"{excerpt(text, 50).rstrip(".,")}"'


def on_leaving_out(lines: Sequence[str]) -> str:
    """The least certain are quoted, so that a teller hears if one was theirs."""
    quoted = map(_quoted, lines[:_MOST_QUOTED])
    more = [counted(len(lines[_MOST_QUOTED:]), "more line")] if lines[_MOST_QUOTED:] else []
    return f'I left out {listed([*quoted, *more])} as talk. If it was story, say "keep that".'


def close(session: Session) -> Response:
    with session.campaign.going_on():
        return session.answer("")
