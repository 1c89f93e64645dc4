"""Puts the lobby's questions to the players, one at a time, until a campaign is open."""

import re
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from itertools import takewhile

from companion.errors import BadInput
from companion.games.protocol import Prompt
from companion.replies import Part
from companion.session.campaign import OpenCampaign
from companion.session.step import Ask, Replay

AskPlayers = Callable[[Prompt], str]
ALONE = "just me"


def names_in(answer: str) -> list[str]:
    names = re.split(r"(?i)[,;]|(?<!\S)(?:and|&)(?!\S)", answer)
    return [name.strip() for name in names if name.strip()]


class Lobby:
    def __init__(self, enter: Callable[[AskPlayers], tuple[OpenCampaign, list[Part]]]) -> None:
        self._enter = enter
        self._undone: list[str] = []
        self._asked: list[Prompt] = []  # the question of each answer
        self.answers: list[str] = []
        self.prompt = Prompt("", "finished", "")
        self.last_name = ""  # if the last answer was a name
        self.campaign: OpenCampaign | None = None

    @property
    def names(self) -> tuple[str, ...]:
        """Of the players so far."""
        given = zip(self._asked, self.answers, strict=False)
        named = (text for each, text in given if each.kind == "name" and text not in each.choices)
        return tuple(name for text in named for name in names_in(text))

    def answer(self, text: str) -> list[Part]:
        was_name = self.prompt.kind == "name"
        parts = self.go_on([*self.answers, text])
        self.last_name, self._undone = text if was_name else "", []
        return parts

    def without(self, *names: str) -> list[Part]:
        """Take players off the list, and ask for the rest."""
        staying = ", ".join(name for name in self.names if name not in names)
        before = len(list(takewhile(lambda prompt: prompt.kind != "name", self._asked)))
        return self.go_on([*self.answers[:before], *([staying] if staying else ())])

    def going_on(self) -> AbstractContextManager[None]:
        """The lobby has no choice that lapses."""
        return nullcontext()

    def undo(self) -> list[Part]:
        if not self.answers:
            raise BadInput("There is nothing to undo.")
        self._undone.append(self.answers[-1])
        return self.go_on(self.answers[:-1])

    def redo(self) -> list[Part]:
        if not self._undone:
            raise BadInput("There is nothing to redo.")
        return self.go_on([*self.answers, self._undone.pop()])

    def go_on(self, answers: list[str]) -> list[Part]:
        """Go through the lobby again with these answers, to its next question or to its end."""
        replay, prompts = Replay(answers), list[Prompt]()

        def ask(prompt: Prompt) -> str:
            prompts.append(prompt)
            return replay.ask(prompt)

        try:
            self.campaign, opening = self._enter(ask)
        except Ask:
            *self._asked, self.prompt = prompts
            self.answers, self.last_name = answers, ""
            return []
        return opening
