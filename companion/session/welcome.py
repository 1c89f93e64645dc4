"""Puts the lobby's questions to the players, one at a time, until a campaign is open."""

from collections.abc import Sequence
from dataclasses import replace

from companion.errors import BadInput
from companion.games.protocol import Prompt
from companion.phrases import COMMANDS, Command, Vocabulary
from companion.ports import Listening
from companion.replies import Part, Reply
from companion.session.controls import Controls
from companion.session.conversation import Conversation
from companion.session.lobby import Lobby
from companion.session.session import Session
from companion.session.step import Ask, Replay
from companion.session.vocabulary import answers_to

_COMMANDS = ("undo", "redo", "repeat", "skip", "status", "help", "quit", "spell it", "replace")


class Welcome(Conversation):
    def __init__(self, lobby: Lobby, controls: Controls) -> None:
        super().__init__(controls)
        self._lobby = lobby
        self._answers: list[str] = []
        self._undone: list[str] = []
        self._prompt = Prompt("", "finished", "")
        self.session: Session | None = None

    @property
    def prompt(self) -> Prompt:
        return self._prompt

    def greet(self) -> Reply:
        return self._go_on([])

    def vocabulary(self) -> Vocabulary:
        names = (*_COMMANDS, *self._controls.commands)
        return Vocabulary(
            [each for each in COMMANDS if each.name in names], answers_to(self.prompt)
        )

    def history(self) -> list[str]:
        return []

    def _listening(self) -> Listening:
        # Tags count down here and up in a session, so that the two never share one.
        dictation = self.prompt.kind == "name"
        return Listening(-len(self._answers), self.vocabulary(), "name" if dictation else None)

    def _obey(self, command: Command) -> Reply:
        match command.name:
            case "undo" if self._answers:
                self._undone.append(self._answers[-1])
                return self._go_on(self._answers[:-1])
            case "redo" if self._undone:
                return self._go_on([*self._answers, self._undone.pop()])
            case "status":
                return self._reply(["No campaign is open yet."])
            case "quit":
                return replace(self._reply(["Goodbye."]), last=True)
        raise BadInput(f"There is nothing to {command.name}.")

    def _store_answer(self, text: str) -> Reply:
        reply = self._go_on([*self._answers, text])
        self._undone.clear()
        return reply

    def _go_on(self, answers: list[str]) -> Reply:
        try:
            campaign, opening = self._lobby.enter(Replay(answers).ask)
        except Ask as asked:
            self._answers, self._prompt = answers, asked.prompt
            return self._reply([])
        self.session = Session(campaign, self._controls)
        return self.session.greet(opening)

    def _reply(self, parts: Sequence[Part]) -> Reply:
        return Reply(parts, self.prompt, str(self.prompt.words))
