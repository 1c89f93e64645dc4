"""Giving an answer, and putting it right."""

import re
from dataclasses import replace

from companion.errors import BadInput
from companion.evidence import Dictated
from companion.phrases import Command
from companion.phrases.words import words
from companion.session.prompts import answers_to
from companion.session.session import Response, Session
from companion.session.state import LOBBY, Given
from companion.text import nearest


def answer(session: Session, text: str) -> Response:
    """It answers the question behind any choice that lapses. A spoken name is read back."""
    prompt, stage = session.underlying_prompt, session.stage
    is_a_commands = session.mode is not LOBBY and session.campaign.has_waiting_command()
    with stage.going_on():
        response = session.answer(text)
    is_name = prompt.kind in ("name", "secret") and text not in prompt.choices
    if session.stage is stage and not is_a_commands:
        session.state.give(Given(answers_to(prompt), text, text if is_name else ""))
    told = [*response.parts, session.prompt.words if session.mode is LOBBY else ""]
    said = words(" ".join(each for each in told if isinstance(each, str)))
    if is_name and session.by_voice and prompt.kind == "name" and not {*words(text)} <= {*said}:
        return replace(response, parts=[f"I have {text}.", *response.parts])
    return response


def correct(session: Session, text: str) -> Response:
    """Answer the last question again."""
    session.stage.undo()
    try:
        return replace(answer(session, text), asks="whole")
    except BadInput:
        session.stage.redo()
        raise


def take_spelled(session: Session, word: str) -> Response:
    """It corrects the name just given, a word like it or the story's subject, or else is added."""
    if session.stage.last_name:
        return correct(session, word)
    if session.mode is LOBBY and (alike := [n for n in session.lobby.names if n[0] == word[0]]):
        return _replace(session, alike[-1], word)
    if session.prompt.kind != "story":
        return answer(session, word)
    told = {each.lower(): each for each in re.findall(r"\w+", session.campaign.story_so_far())}
    about = session.prompt.entry.about if session.prompt.entry else None
    near = told.get(nearest(word.lower(), told) or "")
    if about and about[0].lower() == word[0].lower():
        near = near or about
    if near:
        return _replace(session, near, word)
    session.campaign.dictate(Dictated(word))
    return Response([f"I have added {word}."])


def _replace(session: Session, old: str, new: str) -> Response:
    response: Response = session.rows["replace"].run(session, Command("replace", (old, new)))
    return response
