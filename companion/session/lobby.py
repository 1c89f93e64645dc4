"""Puts the lobby's questions to the players, one at a time, until a campaign is open."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext

from companion.errors import BadInput
from companion.games.protocol import Prompt
from companion.replies import Part
from companion.session.campaign import OpenCampaign
from companion.session.step import Ask, Replay

AskPlayers = Callable[[Prompt], str]


class Lobby:
    def __init__(self, enter: Callable[[AskPlayers], tuple[OpenCampaign, list[Part]]]) -> None:
        self._enter = enter
        self._undone: list[str] = []
        self.answers: list[str] = []
        self.prompt = Prompt("", "finished", "")
        self.last_name = ""  # if the last answer was a name
        self.campaign: OpenCampaign | None = None

    def answer(self, text: str) -> list[Part]:
        was_name = self.prompt.kind == "name"
        parts = self.go_on([*self.answers, text])
        self.last_name, self._undone = text if was_name else "", []
        return parts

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
        try:
            self.campaign, opening = self._enter(Replay(answers).ask)
        except Ask as asked:
            self.answers, self.prompt, self.last_name = answers, asked.prompt, ""
            return []
        return opening
