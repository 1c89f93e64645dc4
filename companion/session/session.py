"""An evening with one campaign: what each typed or heard line does."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from companion.errors import BadInput
from companion.games.protocol import Prompt
from companion.phrases import COMMANDS, DICTATION, START_STORY, Answer, Command, Vocabulary
from companion.ports import Dictated, Heard, Listening, Tone, Typed
from companion.replies import Part, Reply, Unspoken
from companion.session.campaign import OpenCampaign
from companion.session.help import help_for
from companion.session.step import MaybeProse
from companion.session.vocabulary import (
    FIXED_LISTS,
    FREE_TEXT,
    answers_to,
    default_of,
    game_phrases,
    meaning_of,
)

WAKE_WORD = "companion"
_HINTED_STORIES = 2
_WHILE_PAUSED = ("resume", "pause", "x card", "veil", "help", "repeat", "status", "quit")


class Session:
    def __init__(self, campaign: OpenCampaign, by_voice: bool) -> None:
        self.campaign = campaign
        self._by_voice = by_voice
        self._tag = 0  # unlike a question's number, undo never brings an old one back
        self._open = (0, 0)
        self._story_started = False
        self._new_paragraph = False
        self._paused = False
        self._hints_left = _HINTED_STORIES
        self._last_told: Sequence[Part] = ()
        self._controls: dict[str, Callable[[], Reply]] = {
            "undo": lambda: self._reply(self.campaign.undo()),
            "redo": lambda: self._reply(self.campaign.redo()),
            "repeat": lambda: replace(self._reply(self._last_told), asks=True),
            "skip": lambda: self._answer(default_of(self.prompt).text),
            "help": self._help,
            "pause": self._pause,
            "resume": self._resume,
            "quit": lambda: replace(self._reply(["Everything is saved. Goodbye."]), last=True),
            "start story": self._start_story,
            "end story": lambda: self._answer(""),
            "scratch that": self._scratch,
            "read that back": lambda: self._reply([self.campaign.story_so_far() or "Nothing yet."]),
            "new paragraph": self._paragraph,
        }

    @property
    def prompt(self) -> Prompt:
        return self.campaign.new_step().prompt

    @property
    def _at_table(self) -> bool:
        return len(self.campaign.new_step().players) > 1

    @property
    def _dictating(self) -> bool:
        """Solo, dictation opens with the question. A table talks it over first."""
        is_open = self._story_started or not self._at_table
        return self.prompt.kind == "story" and is_open and not self._paused

    @property
    def _mid_story(self) -> bool:
        return self._dictating and bool(self.campaign.story_so_far())

    @property
    def _needs_wake(self) -> bool:
        return self._at_table or (self._mid_story and not self.prompt.takes_commands)

    def vocabulary(self) -> Vocabulary:
        step = self.campaign.new_step()
        phrases = (*COMMANDS, *game_phrases([step.setting.game]))
        if step.prompt.kind == "story":
            phrases += (START_STORY, *DICTATION)
        lists = {
            **FIXED_LISTS,
            "table": step.setting.library.names(),
            "player": step.players,
            "person": (*step.setting.game.names(step.position.state), *step.position.people),
            "counter": [counter.name for counter in step.position.counters],
        }
        return Vocabulary(phrases, answers_to(step.prompt), lists)

    def listening(self) -> Listening:
        step, vocabulary = self.campaign.new_step(), self.vocabulary()
        if self._paused:
            phrases = [
                replace(phrase, unprompted=phrase.unprompted or phrase.name == "resume")
                for phrase in vocabulary.phrases
                if phrase.name in _WHILE_PAUSED
            ]
            return Listening(self._tag, Vocabulary(phrases), needs_wake=True, wake_word=WAKE_WORD)
        if not self._dictating:  # "End of story" is just talk until one has been started.
            phrases = [
                replace(p, unprompted=False) if p in DICTATION else p for p in vocabulary.phrases
            ]
            vocabulary = replace(vocabulary, phrases=phrases)
        characters = step.setting.game.names(step.position.state)
        overheard = step.prompt.still_secret and self._at_table
        wants_name = step.prompt.kind in ("name", "secret") and not overheard
        return Listening(
            self._tag,
            vocabulary,
            "story" if self._dictating else "name" if wants_name else None,
            needs_wake=self._needs_wake,
            wake_word=WAKE_WORD,
            names=(*step.players, *characters, *step.position.people),
        )

    def history(self) -> list[str]:
        return self.campaign.log.history(limit=200)

    def greet(self, parts: Sequence[Part]) -> Reply:
        if self.prompt.entry and self.campaign.story_so_far():
            parts = [*parts, 'Your story so far is kept. Add to it, or say "end story".']
        self._last_told = parts
        return replace(self._reply(parts), asks=True)

    def handle(self, line: Typed | Heard) -> Reply:
        secret = self.prompt.kind == "secret"
        try:
            reply = self._typed(line.text) if isinstance(line, Typed) else self._heard(line)
        except BadInput as error:
            reply = replace(self._reply([str(error)]), ok=False, tone=Tone.UNCLEAR)
        if reply.ok:
            self._last_told = reply.parts
        if isinstance(line, Heard):
            late = (
                line.question != self._tag and isinstance(line.meaning, Dictated) and not reply.ok
            )
            reply = replace(reply, heard="(hidden)" if secret or late else line.words)
        return reply

    def close(self) -> None:
        self.campaign.tidy()

    def _typed(self, text: str) -> Reply:
        prompt, vocabulary = self.prompt, self.vocabulary()
        if self._paused and (
            command := vocabulary.typed(text.strip().removeprefix("/") or "resume")
        ):
            return self._command(command)
        self._refuse_if_paused()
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

    def _heard(self, line: Heard) -> Reply:
        meaning = line.meaning
        if isinstance(meaning, Command):
            try:
                return self._command(meaning)
            except MaybeProse:
                if line.woken or not self._dictating:
                    raise
                meaning = Dictated(line.words)
        if meaning is None:
            raise BadInput("Sorry, say that again?")
        self._refuse_if_paused()
        if line.question != self._tag:
            raise BadInput("That came before I had asked, so I have not kept it.")
        if isinstance(meaning, Answer) or not self._dictating:
            return self._answer(meaning.text)
        self.campaign.dictate("\n\n" * self._new_paragraph + meaning.text)
        self._new_paragraph = False
        return replace(self._reply([]), tone=Tone.SAVED)

    def _refuse_if_paused(self) -> None:
        if self._paused:
            raise BadInput("We are off the record, so that was not stored.")

    def _command(self, command: Command) -> Reply:
        if command.name not in _WHILE_PAUSED:
            self._refuse_if_paused()
        needs_story = command.name in (phrase.name for phrase in (START_STORY, *DICTATION))
        if needs_story and self.prompt.kind != "story":
            raise BadInput("No story is open.")
        if control := self._controls.get(command.name):
            return control()
        return self._reply(self.campaign.run(command))

    def _answer(self, text: str) -> Reply:
        was_story = self.prompt.kind == "story"
        reply = self._reply(self.campaign.answer(text))
        return replace(reply, tone=Tone.SAVED) if was_story else reply

    def _help(self) -> Reply:
        wake_word = WAKE_WORD if self._needs_wake else ""
        return self._reply(help_for(self.prompt, self.vocabulary(), self._by_voice, wake_word))

    def _pause(self) -> Reply:
        self._paused = True
        return self._reply(["Paused. Nothing is stored until you resume."])

    def _resume(self) -> Reply:
        self._paused = False
        return replace(self._reply(["We are on the record."]), asks=True)

    def _start_story(self) -> Reply:
        self._story_started = True
        reply = self._reply([Unspoken("Listening.")])
        return replace(reply, asks=False, tone=Tone.LISTENING)

    def _scratch(self) -> Reply:
        campaign = self.campaign
        if campaign.log.open_draft() != campaign.position.question or not campaign.story_so_far():
            raise BadInput("There is no phrase to scratch. Undo takes back the last step.")
        campaign.undo()
        return replace(self._reply(["Scratched."]), asks=False)

    def _paragraph(self) -> Reply:
        self._new_paragraph = True
        return replace(self._reply([Unspoken("New paragraph.")]), asks=False, tone=Tone.SAVED)

    def _reply(self, parts: Sequence[Part]) -> Reply:
        step = self.campaign.new_step()
        position, prompt = step.position, step.prompt
        state = step.setting.game.view(position.state)
        if self._paused:
            question = 'Say "back on the record" to go on.'
            paused = Prompt("paused", "choose", question, choices={"resume": ()}, default="resume")
            return Reply(parts, paused, question, state)
        hint = ""
        if (now_open := (position.question, len(position.asides))) != self._open:
            self._open, self._tag = now_open, self._tag + 1
            self._story_started = self._new_paragraph = False
            hint = self._hint(prompt)
        return Reply(
            parts,
            prompt,
            step.tell(prompt.words),
            state,
            asks=not self._mid_story,
            hint=hint,
            beat=step.setting.game.beat,
        )

    def _hint(self, prompt: Prompt) -> str:
        if not (self._by_voice and prompt.kind == "story" and self._hints_left):
            return ""
        self._hints_left -= 1
        if self._at_table:
            return 'Say "start story" when you are ready, and "end story" when you are done.'
        return 'Take your time, and say "end story" when you are done. "Skip" passes any story.'
