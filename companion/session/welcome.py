"""Puts the lobby's questions to the players, one at a time, until a campaign is open."""

from dataclasses import replace

from companion.errors import BadInput
from companion.games.protocol import Prompt
from companion.phrases import COMMANDS, Command, Vocabulary
from companion.ports import Heard, Listening, Tone, Typed
from companion.replies import Part, Reply
from companion.session.help import help_for
from companion.session.lobby import Lobby
from companion.session.session import WAKE_WORD, Session
from companion.session.step import Ask, Replay
from companion.session.vocabulary import answers_to, default_of, meaning_of

_COMMANDS = ("undo", "redo", "repeat", "skip", "status", "help", "quit")


class Welcome:
    def __init__(self, lobby: Lobby, by_voice: bool) -> None:
        self._lobby = lobby
        self._by_voice = by_voice
        self._answers: list[str] = []
        self._undone: list[str] = []
        self._prompt = Prompt("", "finished", "")
        self.session: Session | None = None

    def greet(self) -> Reply:
        return self._go_on([])

    def vocabulary(self) -> Vocabulary:
        phrases = [phrase for phrase in COMMANDS if phrase.name in _COMMANDS]
        return Vocabulary(phrases, answers_to(self._prompt))

    def listening(self) -> Listening:
        dictation = self._prompt.kind == "name"
        # Tags count down here and up in a session, so that none is ever used twice.
        tag = -len(self._answers)
        return Listening(tag, self.vocabulary(), "name" if dictation else None, wake_word=WAKE_WORD)

    def history(self) -> list[str]:
        return []

    def handle(self, line: Typed | Heard) -> Reply:
        try:
            reply = self._handle(line)
        except BadInput as error:
            reply = replace(self._reply([str(error)]), ok=False, tone=Tone.UNCLEAR)
        return replace(reply, heard=line.words) if isinstance(line, Heard) else reply

    def _handle(self, line: Typed | Heard) -> Reply:
        if isinstance(line, Typed):
            meaning = meaning_of(line.text, self._prompt, self.vocabulary())
            return (
                self._command(meaning)
                if isinstance(meaning, Command)
                else self._answer(meaning.text)
            )
        if isinstance(line.meaning, Command):
            return self._command(line.meaning)
        if line.meaning is None or line.question != self.listening().question:
            raise BadInput("Sorry, say that again?")
        return self._answer(line.meaning.text)

    def _command(self, command: Command) -> Reply:
        match command.name:
            case "skip":
                return self._answer(default_of(self._prompt).text)
            case "undo" if self._answers:
                self._undone.append(self._answers.pop())
                return self._go_on(self._answers)
            case "redo" if self._undone:
                return self._go_on([*self._answers, self._undone.pop()])
            case "undo" | "redo":
                raise BadInput(f"There is nothing to {command.name}.")
            case "help":
                return self._reply(help_for(self._prompt, self.vocabulary(), self._by_voice, ""))
            case "status":
                return self._reply(["No campaign is open yet."])
            case "quit":
                return replace(self._reply(["Goodbye."]), last=True)
        return self._reply([])

    def _answer(self, text: str) -> Reply:
        reply = self._go_on([*self._answers, text])
        self._undone.clear()
        return reply

    def _go_on(self, answers: list[str]) -> Reply:
        try:
            campaign, opening = self._lobby.enter(Replay(answers).ask)
        except Ask as asked:
            self._answers, self._prompt = answers, asked.prompt
            return self._reply([])
        self.session = Session(campaign, self._by_voice)
        return self.session.greet(opening)

    def _reply(self, parts: list[Part]) -> Reply:
        return Reply(parts, self._prompt, str(self._prompt.words))
