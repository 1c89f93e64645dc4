"""A campaign being played: it turns answers and commands into stored steps."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from companion.errors import BadInput, in_words
from companion.games.entry import TOLD
from companion.games.protocol import Move, Prompt, Recall
from companion.games.seats import clean_name
from companion.journal.exports import export, refresh_exports
from companion.journal.journals import try_to_update_journals
from companion.phrases import Command
from companion.replies import Part, Unspoken, Wipe
from companion.session.position import Aside, decode
from companion.session.step import ROLL_FOR_ME, Ask, CommandStep, Setting, Step
from companion.session.tools import TOOLS
from companion.store import Log, Moved
from companion.store.connection import StoreTrouble, explained
from companion.store.entries import joined


class OpenCampaign:
    """Each method stores its step and returns what to tell, or raises having stored nothing."""

    def __init__(self, setting: Setting, log: Log, keep_audio: bool) -> None:
        self._keep_audio = keep_audio
        self._notices: dict[str, None] = {}  # in order, without repeats
        self.setting = setting
        self.log = log
        self.position = decode(log.position(), setting.game)

    def new_step(self) -> Step:
        return Step(self.setting, self.position)

    def story_so_far(self) -> str:
        return joined([each.text for each in self.log.entries.answering(self.position.question)])

    def has_open_story(self) -> bool:
        return bool(self.log.entries.answering(self.position.question, limit=1))

    def last_story(self) -> str:
        return self.story_so_far() or "".join(each.text for each in self.log.entries.last(TOLD))

    def answer(self, text: str) -> list[Part]:
        step = self.new_step()
        prompt, question = step.prompt, self.position.question
        if prompt.kind in ("name", "secret") and text:
            text = clean_name(text)
        whole = joined([self.story_so_far(), text]) if prompt.entry else text
        if self.position.asides:
            aside = self.position.asides[-1]
            # A story is in its entry alone, so the command learns only whether there was one.
            given = "told" if prompt.entry and whole else whole
            step = self._run(
                Command(aside.command, aside.arguments), aside, (*aside.answers, given)
            )
            step.label = step.label or "the question"
        else:
            step.answer_game(whole)
            changes = whole or step.position.state != self.position.state
            step.label = _label(prompt, whole) if changes else ""
            step.input = None if prompt.kind in ("story", "secret") else text
        if prompt.entry and text:
            step.entries.insert(0, (replace(prompt.entry, text=text), question))
        step.completes = question
        return self._store(step)

    def dictate(self, phrase: str, sound: bytes = b"") -> None:
        step = self.new_step()
        entry = step.prompt.entry
        assert entry is not None
        step.keep(replace(entry, text=phrase), self.position.question)
        step.label, step.draft_of = "the words just dictated", self.position.question
        self._store(step)
        if sound and self._keep_audio:
            entries = self.log.entries
            entries.recordings.keep(entries.answering(self.position.question)[-1].id, sound)

    def run(self, command: Command) -> list[Part]:
        return self._store(self._run(command))

    def undo(self) -> list[Part]:
        return self._move(self.log.undo(), "undo", "Undone")

    def redo(self) -> list[Part]:
        return self._move(self.log.redo(), "redo", "Redone")

    def tidy(self) -> None:
        """Leave a half-told story as one entry, and the journals current."""
        self.log.gather()
        self.update_journals()

    def told(self, parts: Sequence[Part | Recall]) -> list[Part]:
        told: list[Part] = []
        for part in parts:
            if isinstance(part, Recall):
                stories = self.log.entries.told_of(part.person)
                told += [f"{story.about}: {story.text}" for story in stories]
            else:
                told.append(part)
        return told

    def _run(
        self, command: Command, aside: Aside | None = None, answers: Sequence[str] = ()
    ) -> Step:
        position = (
            replace(self.position, asides=self.position.asides[:-1]) if aside else self.position
        )
        step = CommandStep(self.setting, position, self.log, answers)
        moves = {move.name: move for move in self.setting.game.moves}
        try:
            if command.name in moves:
                _make_move(step, moves[command.name], command)
            else:
                TOOLS[command.name](step, command)
        except Ask as asked:
            waiting = Step(self.setting, position)
            waiting.parts = step.parts
            again = Command(command.name, step.arguments or command.arguments)
            waiting.suspend(again, asked.prompt, aside.question if aside else None, answers)
            return waiting
        return step

    def _store(self, step: Step) -> list[Part]:
        if not step.label:
            self.position = step.position  # so that the next idea, say, is another one
            return self.told(step.parts)
        was_finished = self.new_step().game_prompt.kind == "finished"
        step.roll_for_the_game()
        if any(entry.kind == "death" and entry.data.get("true_name") for entry, _ in step.entries):
            step.label += ", and the death that followed"
        self.log.commit(step.to_store())
        self.position = step.position
        self.update_journals()
        if Wipe() in step.parts:
            self._write_exports(refresh_exports)
        if step.game_prompt.kind == "finished" and not was_finished:
            self._write_exports(
                lambda log: step.say("The chronicle is written.", Unspoken(str(export(log))))
            )
        return self.told(step.parts)

    def _move(self, moved: Moved | None, verb: str, done: str) -> list[Part]:
        if moved is None:
            raise BadInput(f"There is nothing to {verb}.")
        self.position = decode(self.log.position(), self.setting.game)
        self.update_journals()
        if moved.hides:
            self._write_exports(refresh_exports)
        return [*[Wipe()] * moved.hides, f"{done}: {moved.label}."]

    def update_journals(self) -> None:
        notices = try_to_update_journals(self.log, self.new_step().players)
        self._notices |= dict.fromkeys(notices)

    def take_notices(self) -> list[str]:
        notices, self._notices = list(self._notices), {}
        return notices

    def _write_exports(self, write: Callable[[Log], object]) -> None:
        """The step is already stored, so a failure here must not look like a refusal."""
        try:
            with explained(self.log.database):
                write(self.log)
        except (StoreTrouble, OSError) as error:
            reason = in_words(error) if isinstance(error, OSError) else error
            self._notices[f"The chronicle is not up to date. {reason}"] = None


def _make_move(step: Step, move: Move[object], command: Command) -> None:
    state, asked = step.position.state, step.game_prompt
    step.play(move.run(state, command.argument))
    if step.position.state != state:
        step.label, step.input = str(command), f"/{command}"
    if (step.game_prompt.id, step.game_prompt.entry) != (asked.id, asked.entry):
        step.next_question()


def _label(prompt: Prompt, answer: str) -> str:
    """Undo says this aloud, so it holds no story and no secret."""
    whose = f"{prompt.player}'s" if prompt.player else "the"
    if prompt.kind == "secret":
        return f"{whose} secret"
    if prompt.entry:
        return f"{whose} {prompt.entry.kind}" if answer else "the skip"
    if prompt.kind == "roll":
        return f"{whose} roll" + ("" if answer == ROLL_FOR_ME else f" of {answer}")
    return f"{whose} answer, {answer}"
