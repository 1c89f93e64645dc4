"""Giving an answer, and putting it right."""

import re
from dataclasses import replace

from companion.errors import BadInput
from companion.evidence import Dictated
from companion.phrases import Command
from companion.phrases.words import words
from companion.session.evening import Evening, Response
from companion.session.prompts import answers_to
from companion.session.state import LOBBY, Given
from companion.text import nearest


def answer(evening: Evening, text: str) -> Response:
    """It answers the question behind any choice that lapses. A spoken name is read back."""
    prompt, stage = evening.underlying_prompt, evening.stage
    is_a_commands = evening.mode is not LOBBY and evening.campaign.has_waiting_command()
    with stage.going_on():
        response = evening.answer(text)
    is_name = prompt.kind in ("name", "secret") and text not in prompt.choices
    if evening.stage is stage and not is_a_commands:
        evening.state.give(Given(answers_to(prompt), text if is_name else ""))
    told = [*response.parts, evening.prompt.words if evening.mode is LOBBY else ""]
    said = words(" ".join(each for each in told if isinstance(each, str)))
    if is_name and evening.by_voice and prompt.kind == "name" and not {*words(text)} <= {*said}:
        return replace(response, parts=[f"I have {text}.", *response.parts])
    return response


def correct(evening: Evening, text: str) -> Response:
    """Answer the last question again."""
    evening.stage.undo()
    try:
        return replace(answer(evening, text), asks="whole")
    except BadInput:
        evening.stage.redo()
        raise


def take_spelled(evening: Evening, word: str) -> Response:
    """It corrects the name just given, or the story's word most like it. Or else it is added."""
    if evening.stage.last_name:
        return correct(evening, word)
    if evening.prompt.kind != "story":
        return answer(evening, word)
    told = {each.lower(): each for each in re.findall(r"\w+", evening.campaign.story_so_far())}
    if near := nearest(word.lower(), told):
        response: Response = evening.rows["replace"].run(
            evening, Command("replace", (told[near], word))
        )
        return response
    evening.campaign.dictate(Dictated(word))
    return Response([f"I have added {word}."])
