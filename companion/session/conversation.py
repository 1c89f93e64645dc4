"""What a typed or heard line does at any question, before a campaign is open or after."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace

from companion.errors import BadInput
from companion.games.protocol import Prompt
from companion.phrases import Answer, Answers, Command, Vocabulary
from companion.ports import Dictated, Heard, Listening, Tone, Typed
from companion.replies import Part, Reply, Unspoken
from companion.session.controls import Controls
from companion.session.help import help_for, help_on
from companion.session.step import MaybeProse
from companion.session.tools.corrections import old_and_new, whole_words
from companion.session.vocabulary import FREE_TEXT, default_of, meaning_of
from companion.text import folded

_YES = ("yes", "yeah", "that's right", "yes please")
_NO = ("no", "nope", "that's wrong")


class Conversation(ABC):
    def __init__(self, controls: Controls) -> None:
        self._controls = controls
        self._last_told: Sequence[Part] = ()
        self._last_name = ""  # the name given in the last step, which may yet be corrected
        self._overheard = ""  # what may have been a name, or only talk
        self._spelling = False

    @property
    @abstractmethod
    def prompt(self) -> Prompt: ...

    @abstractmethod
    def vocabulary(self) -> Vocabulary: ...

    @abstractmethod
    def history(self) -> list[str]: ...

    @abstractmethod
    def _listening(self) -> Listening: ...

    @abstractmethod
    def _store_answer(self, text: str) -> Reply: ...

    @abstractmethod
    def _obey(self, command: Command) -> Reply: ...

    @abstractmethod
    def _reply(self, parts: Sequence[Part]) -> Reply: ...

    @property
    def _at_table(self) -> bool:
        return False

    def listening(self) -> Listening:
        listening = self._listening()
        if self._spelling:
            listening = replace(listening, dictation="spelling")
        elif self._overheard:
            vocabulary = listening.vocabulary
            answers = Answers({self._overheard: _YES, "no": _NO})
            listening = replace(listening, vocabulary=replace(vocabulary, answers=answers))
        return self._controls.adapt(listening, self._at_table)

    def handle(self, line: Typed | Heard) -> Reply:
        # Decided first: a line that came late may be the last question's secret.
        is_late = isinstance(line, Heard) and line.question != self._listening().question
        hidden = self.prompt.kind == "secret" or is_late
        try:
            reply = (
                self._typed(line.text) if isinstance(line, Typed) else self._heard(line, is_late)
            )
        except BadInput as error:
            sentence, *pointer = str(error).split("\n")
            reply = replace(
                self._reply([sentence, *map(Unspoken, pointer)]), ok=False, tone=Tone.UNCLEAR
            )
        if reply.ok and (reply.parts or reply.asks):
            self._last_told = reply.parts
        if self._spelling or self._controls.asleep:
            reply = replace(reply, asks=False)
        if isinstance(line, Heard):
            shown = isinstance(line.meaning, Command) and not line.meaning.arguments
            reply = replace(reply, heard="(hidden)" if hidden and not shown else line.words)
        return reply

    def _typed(self, text: str) -> Reply:
        prompt, vocabulary = self.prompt, self.vocabulary()
        if self._spelling and text.strip() and not text.lstrip().startswith("/"):
            return self._spelled(text.strip())
        meaning = meaning_of(text, prompt, vocabulary)
        if isinstance(meaning, Command):
            try:
                return self._command(meaning)
            except MaybeProse:
                if prompt.kind != "story" or text.lstrip().startswith("/"):
                    raise
                return self._answer(text.strip())
        reply = self._answer(meaning.text)
        if prompt.kind in FREE_TEXT and vocabulary.command(text):
            advice = "That was taken as your answer. Here a command needs a slash, such as /undo."
            return replace(reply, parts=[advice, *reply.parts])
        return reply

    def _heard(self, line: Heard, is_late: bool) -> Reply:
        meaning, in_story = line.meaning, self.listening().dictation == "story"
        if isinstance(meaning, Command):
            try:
                return self._command(meaning)
            except MaybeProse:
                if line.woken or not in_story:
                    raise
                meaning = Dictated(line.words)
        if meaning is None:
            # A lone number is the hardest thing to hear, and saying it again seldom helps.
            advice = (
                ' Try "I rolled", and then the dice.' if self.vocabulary().answers.faces else ""
            )
            raise BadInput(f"Sorry, say that again?{advice}")
        # A phrase with its sound was told into a story, though a key may since have ended it.
        if isinstance(meaning, Dictated) and (in_story or meaning.sound):
            self._last_name = ""
            return self._dictate(meaning, is_late)
        if is_late:
            raise BadInput("That came before I had asked. Say it again?")
        if isinstance(meaning, Answer):
            if self._overheard and meaning.text == "no":
                self._overheard = ""
                return self._reply([])
            return self._answer(meaning.text)
        return (
            self._spelled(meaning.text) if self._spelling else self._name(meaning.text, line.woken)
        )

    def _name(self, name: str, woken: bool) -> Reply:
        """Any few words at a table could pass for a name, so one not addressed to us is checked."""
        if woken or not self._at_table or folded(name) == folded(self._overheard):
            return self._answer(name)
        self._overheard = name
        return replace(
            self._reply([f"{name}? Say yes, or give the name again."]), ok=False, asks=False
        )

    def _dictate(self, phrase: Dictated, is_late: bool) -> Reply:
        raise BadInput("No story is open.")

    def _answer(self, text: str) -> Reply:
        was_name = self.prompt.kind == "name"
        reply = self._store_answer(text)
        self._last_name, self._overheard, self._spelling = text if was_name else "", "", False
        return reply

    def _command(self, command: Command) -> Reply:
        self._spelling = False
        if control := self._controls.commands.get(command.name):
            reply = self._reply(control(command))
            return replace(reply, asks=reply.asks and command.name == "wake up")
        match command.name:
            case "repeat":
                return replace(self._reply(self._last_told), asks=True)
            case "help" if command.argument:
                return self._reply(help_on(command.argument, self.vocabulary()))
            case "help":
                listening = self.listening() if self._controls.by_voice else None
                return self._reply(help_for(self.prompt, self.vocabulary(), listening))
            case "skip":
                return self._answer(default_of(self.prompt).text)
            case "spell it":
                return self._ask_for_letters()
            case "replace" if name := self._corrected_name(command):
                return self._rename(name)
        reply = self._obey(command)
        self._last_name = self._overheard = ""
        return reply

    # Names are read back, and then may be put right.

    def _ask_for_letters(self) -> Reply:
        if not self._last_name and self.prompt.kind not in FREE_TEXT:
            raise BadInput("There is no name or story here to spell a word of.")
        self._spelling = True
        what = (
            f"what {self._last_name} should be" if self._last_name and not self._overheard else "it"
        )
        return self._reply([f"Spell {what}, letter by letter."])

    def _spelled(self, word: str) -> Reply:
        self._spelling = False
        if self._last_name and not self._overheard:
            return self._rename(word)
        return self._spell_in_story(word) if self.prompt.kind == "story" else self._answer(word)

    def _spell_in_story(self, word: str) -> Reply:
        raise BadInput("No story is open.")

    def _corrected_name(self, command: Command) -> str | None:
        old, new = old_and_new(command)
        name, count = whole_words(old).subn(lambda _: new, self._last_name)
        return name if count else None

    def _rename(self, name: str) -> Reply:
        self._obey(Command("undo"))
        try:
            return self._answer(name)
        except BadInput:
            self._obey(Command("redo"))
            raise
