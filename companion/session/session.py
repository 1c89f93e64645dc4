"""An evening with one campaign: its commands, dictation and pauses."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from difflib import get_close_matches

from companion.errors import BadInput, in_words
from companion.games.protocol import Prompt
from companion.phrases import COMMANDS, DICTATION, START_STORY, Command, Phrase, Vocabulary
from companion.ports import Dictated, Heard, Listening, Tone, Typed
from companion.replies import Part, Reply, Unspoken
from companion.session.campaign import OpenCampaign
from companion.session.controls import Controls
from companion.session.conversation import Conversation
from companion.session.vocabulary import FIXED_LISTS, answers_to, game_phrases
from companion.store.connection import StoreTrouble, explained

_HINTED_STORIES = 2
_WHILE_PAUSED = ("resume", "pause", "x card", "veil", "stop", "help", "repeat", "status", "quit")
_PAUSED = Prompt(
    "paused",
    "choose",
    'Say "back on the record" to go on.',
    choices={"resume": ()},
    default="resume",
)
_NOT_STORED = "We are off the record, so that was not stored."


class Session(Conversation):
    def __init__(self, campaign: OpenCampaign, controls: Controls) -> None:
        super().__init__(controls)
        self.campaign = campaign
        self._tag = 0  # unlike a question's number, undo never brings an old one back
        self._open = (0, "")  # the number and kind of the open question
        self._after_secret = False
        self._story_started = False
        self._new_paragraph = False
        self._paused = False
        self._hints_left = _HINTED_STORIES
        self._own_commands: dict[str, Callable[[], Reply]] = {
            "undo": lambda: self._reply(campaign.undo()),
            "redo": lambda: self._reply(campaign.redo()),
            "pause": self._pause,
            "resume": self._resume,
            "quit": lambda: replace(self._reply(["Everything is saved. Goodbye."]), last=True),
            "start story": self._start_story,
            "end story": lambda: self._answer(""),
            "scratch that": self._scratch,
            "read that back": lambda: self._reply([campaign.last_story() or "Nothing yet."]),
            "new paragraph": self._paragraph,
        }

    @property
    def prompt(self) -> Prompt:
        return _PAUSED if self._paused else self.campaign.new_step().prompt

    @property
    def _at_table(self) -> bool:
        return len(self.campaign.new_step().players) > 1

    @property
    def _dictating(self) -> bool:
        """Solo, dictation opens with the question. A table talks it over first."""
        return self.prompt.kind == "story" and (self._story_started or not self._at_table)

    @property
    def _mid_story(self) -> bool:
        return self._dictating and self.campaign.has_open_story()

    def vocabulary(self) -> Vocabulary:
        step = self.campaign.new_step()
        game, position = step.setting.game, step.position
        lists = {
            **FIXED_LISTS,
            "table": step.setting.library.spoken_names(),
            "player": step.players,
            "person": (*game.names(position.state), *position.people),
            "counter": [counter.name for counter in position.counters],
        }
        phrases = (*COMMANDS, *game_phrases([game]), START_STORY, *DICTATION)
        return Vocabulary(phrases, answers_to(self.prompt), lists)

    def history(self) -> list[str]:
        return self.campaign.log.history(limit=200)

    def greet(self, parts: Sequence[Part]) -> Reply:
        if self.campaign.has_open_story():
            parts = [*parts, 'Your story so far is kept. Add to it, or say "end story".']
        self._last_told = parts
        return replace(self._reply([*parts, *self.campaign.take_notices()]), asks=True)

    def handle(self, line: Typed | Heard) -> Reply:
        secret = self.prompt.kind == "secret"
        self.campaign.update_journals()  # Edits count from the moment that they are saved.
        try:
            with explained(self.campaign.log.database):
                reply = super().handle(line)
        except (StoreTrouble, OSError) as error:
            parts: list[Part] = [in_words(error) if isinstance(error, OSError) else str(error)]
            if not secret and (words := line.text if isinstance(line, Typed) else line.words):
                parts += ["This was not stored, so give it again:", words]
            reply = replace(self._reply(parts), ok=False, tone=Tone.UNCLEAR)
        return replace(reply, parts=[*reply.parts, *self.campaign.take_notices()])

    def close(self) -> None:
        self.campaign.tidy()

    def _listening(self) -> Listening:
        prompt, vocabulary = self.prompt, self.vocabulary()
        phrases = [
            replace(phrase, unprompted=self._is_unprompted(phrase))
            for phrase in vocabulary.phrases
            if not self._paused or phrase.name in _WHILE_PAUSED
        ]
        overheard = prompt.still_secret and self._at_table
        wants_name = prompt.kind in ("name", "secret") and not overheard
        guards_story = self._mid_story and not prompt.takes_commands
        return Listening(
            self._tag,
            replace(vocabulary, phrases=phrases),
            "story" if self._dictating else "name" if wants_name else None,
            needs_wake=self._at_table or self._paused or guards_story,
            names=(*vocabulary.lists["player"], *vocabulary.lists["person"]),
        )

    def _is_unprompted(self, phrase: Phrase) -> bool:
        """Until a story has been started, "end of story" is just talk."""
        if phrase in DICTATION or phrase.name in ("replace", "spell it"):
            return self._dictating
        if phrase is START_STORY:
            return self.prompt.kind == "story"
        return phrase.unprompted or (self._paused and phrase.name == "resume")

    def _typed(self, text: str) -> Reply:
        if not self._paused:
            return super()._typed(text)
        command = self.vocabulary().typed(text.strip().removeprefix("/") or "resume")
        if command is None:
            raise BadInput(_NOT_STORED)
        return self._command(command)

    def _command(self, command: Command) -> Reply:
        if self._paused and command.name not in _WHILE_PAUSED:
            raise BadInput(_NOT_STORED)
        return super()._command(command)

    def _obey(self, command: Command) -> Reply:
        needs_story = command.name in ("start story", "end story", "scratch that", "new paragraph")
        if needs_story and self.prompt.kind != "story":
            raise BadInput("No story is open.")
        if own := self._own_commands.get(command.name):
            return own()
        return self._reply(self.campaign.run(command))

    def _store_answer(self, text: str) -> Reply:
        if self._paused:
            if text != _PAUSED.default:
                raise BadInput(_NOT_STORED)
            return self._resume()
        was_story = self.prompt.kind == "story"
        reply = self._reply(self.campaign.answer(text))
        return replace(reply, tone=Tone.SAVED) if was_story else reply

    def _pause(self) -> Reply:
        self._paused, self._story_started = True, False
        return self._reply(["Paused. Nothing is stored until you resume."])

    def _resume(self) -> Reply:
        self._paused = False
        return replace(self._reply(["We are on the record."]), asks=True)

    # Dictation

    def _start_story(self) -> Reply:
        self._story_started = True
        return replace(self._reply([Unspoken("Listening.")]), asks=False, tone=Tone.LISTENING)

    def _dictate(self, phrase: Dictated, is_late: bool) -> Reply:
        if self._paused:
            raise BadInput(_NOT_STORED)
        if is_late and self._after_secret:
            raise BadInput("That came before I had asked. Say it again?")
        if is_late and not self.prompt.takes_commands:
            self.campaign.run(Command("note", (phrase.text,)))
            return self._reply(["That came before I had asked, so I have kept it as a note."])
        self.campaign.dictate("\n\n" * self._new_paragraph + phrase.text, phrase.sound)
        self._new_paragraph = False
        return replace(self._reply([]), tone=Tone.SAVED)

    def _spell_in_story(self, word: str) -> Reply:
        """It replaces the word most like it, or else is added."""
        told = {each.lower(): each for each in re.findall(r"\w+", self.campaign.story_so_far())}
        if near := get_close_matches(word.lower(), told, n=1):
            return self._obey(Command("replace", (told[near[0]], word)))
        self.campaign.dictate(word)
        return self._reply([f"Added: {word}."])

    def _scratch(self) -> Reply:
        campaign = self.campaign
        if campaign.log.open_draft() != campaign.position.question or not campaign.has_open_story():
            raise BadInput("There is no phrase to scratch. Undo takes back the last step.")
        campaign.undo()
        return replace(self._reply(["Scratched."]), asks=False)

    def _paragraph(self) -> Reply:
        self._new_paragraph = True
        return replace(self._reply([Unspoken("New paragraph.")]), asks=False, tone=Tone.SAVED)

    def _reply(self, parts: Sequence[Part]) -> Reply:
        step, hint = self.campaign.new_step(), ""
        game = step.setting.game
        if (now_open := (step.position.question, step.prompt.kind)) != self._open:
            self._after_secret = self._open[1] == "secret"
            self._open, self._tag = now_open, self._tag + 1
            self._story_started = self._new_paragraph = False
            hint = self._hint()
        prompt, state = self.prompt, game.view(step.position.state)
        question = step.tell(prompt.words)
        return Reply(
            parts, prompt, question, state, asks=not self._mid_story, hint=hint, beat=game.beat
        )

    def _hint(self) -> str:
        if not (self._controls.by_voice and self.prompt.kind == "story" and self._hints_left):
            return ""
        self._hints_left -= 1
        if self._at_table:
            skip = f"{self._controls.settings.wake_word}, skip"
            return f'Say "start story" when ready and "end story" when done, or "{skip}".'
        return 'Take your time, and say "end story" when you are done. "Skip" passes any story.'
