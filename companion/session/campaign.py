"""A campaign being played: it turns answers and commands into stored steps."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any

from companion.errors import BadInput, in_words
from companion.evidence import Dictated
from companion.games.board import Board
from companion.games.entry import TOLD
from companion.games.protocol import Prompt, Recall
from companion.games.seats import clean_name
from companion.phrases import Command
from companion.phrases.words import parts_of, spoken
from companion.record.chronicle.exports import export
from companion.record.store import Log, Moved, Revision
from companion.record.store.connection import StoreTrouble, explained
from companion.replies import Part, Unspoken, Wipe
from companion.session.fair_copies import FairCopies
from companion.session.position import Aside, Position, decode
from companion.session.step import ROLL_FOR_ME, Ask, CampaignContext, CommandStep, Handler, Step
from companion.session.upkeep import Upkeep
from companion.text import capitalised, joined

_DRAWS_BACK = 50  # how many other draws may come between a dealt prompt and its answer

_LONGEST_PHRASE = 200  # characters


class OpenCampaign:
    """Each method stores its step and returns what to tell, or raises having stored nothing."""

    def __init__(self, context: CampaignContext, log: Log, keep_audio: bool) -> None:
        self.keeps_audio = keep_audio
        self.upkeep = Upkeep(log)
        self.fair_copies = FairCopies(log, self._cast)
        self.context = context
        self.log = log
        self.paused = bool(log.campaign.paused)
        self.last_name = ""  # the name given in the last step, which may yet be corrected
        self._stand_at(decode(log.position(), context.game))

    def _stand_at(self, position: Position) -> None:
        self.position = position
        self.players = self.context.game.players(position.state)
        self.prompt = self._prompt_at(position)
        behind = self._without_lapsing_choice()
        # The open prompt and its number, ignoring optional choices stacked on it.
        self.underlying_prompt = self.prompt if behind is position else self._prompt_at(behind)
        self.underlying_question = behind.question

    def is_asking(self, question: int) -> bool:
        """Whether that story is the next to be told, at most a roll or a choice from now."""
        position = self.position
        stories = (each.question for each in position.asides[::-1] if each.prompt.kind == "story")
        return question == next(stories, position.game_question)

    def has_waiting_command(self) -> bool:
        """Whether the underlying prompt is a command's, and not the game's."""
        return self.underlying_question != self.position.game_question

    def _prompt_at(self, position: Position) -> Prompt:
        prompt = Step(self.context, position).prompt
        if position.posed == position.question:
            for entry in self.log.entries.last(["draw"], _DRAWS_BACK):
                if entry.data.get("poses") == position.posed:
                    return replace(prompt, words=entry.text)
        return prompt

    def _without_lapsing_choice(self) -> Position:
        position = self.position
        while position.asides and (aside := position.asides[-1]).prompt.kind == "choose":
            if not ((row := self.context.rows.get(aside.command)) and row.lapses):
                break
            position = replace(position, asides=position.asides[:-1])
        return position

    @contextmanager
    def going_on(self) -> Iterator[None]:
        """The players pass over a choice that lapses. It is back if their line is refused."""
        before, standing = self.position, self._without_lapsing_choice()
        if standing is not before:
            self._stand_at(standing)
        try:
            yield
        except BadInput:
            self._stand_at(before)
            raise

    @contextmanager
    def taking_a_line(self) -> Iterator[None]:
        self._catch_up()  # Edits count from the moment that they are saved.
        with explained(self.log.database):
            yield

    def take_fair_copies(self) -> None:
        if self.fair_copies.are_pending:
            self._catch_up()  # The journals' edits come first, since they win.
            if self.fair_copies.advance():
                self._catch_up()

    def finish_fair_copies(self, progress: Callable[[int, int], None] = lambda *_: None) -> None:
        if self.fair_copies.are_pending:
            self.tidy()
            try:
                self.fair_copies.wait(progress)
            finally:
                self.take_fair_copies()
                self._catch_up()

    def _cast(self) -> list[str]:
        names = self.names()
        return [name for name in (*names["player"], *names["person"]) if name != "Player"]

    def _catch_up(self) -> None:
        if self.upkeep.catch_up(self.players):
            self._stand_at(decode(self.log.position(), self.context.game))

    def new_step(self) -> Step:
        return Step(self.context, self.position)

    def wording(self, prompt: Prompt, again: bool = False) -> str:
        return self.new_step().tell(prompt.words, again)

    def view(self) -> dict[str, Any]:
        return self.context.game.view(self.position.state, self.position.board)

    def names(self) -> dict[str, Sequence[str]]:
        """The campaign's own words that fit the slots of the commands' templates."""
        board, asked = self.position.board, (each.prompt.entry for each in self.position.asides)
        people = (*board.people, *(each.about for each in asked if each and each.about))
        return {
            "table": self.context.library.spoken_names(),
            "player": self.players,
            "person": (*self.context.game.names(self.position.state), *people),
            "counter": [counter.name for counter in board.counters],
            "track": _track_names(board),
            "list": list(board.lists),
            "item": [item for items in board.lists.values() for item in items],
            "named_roll": list(board.rolls),
            **(rulebook.spoken_names if (rulebook := self.context.game.rulebook) else {}),
        }

    def set_paused(self, paused: bool) -> None:
        """Not part of any step. It holds for this evening even if it cannot be stored."""
        self.paused = paused
        self.log.set_paused(paused)

    def story_so_far(self) -> str:
        return joined([each.text for each in self.log.entries.answering(self.position.question)])

    def has_open_story(self) -> bool:
        return bool(self.log.entries.answering(self.position.question, limit=1))

    def last_phrase(self) -> str:
        return "".join(each.text for each in self.log.entries.last(TOLD))[-_LONGEST_PHRASE:]

    def last_story(self) -> str:
        return self.story_so_far() or "".join(each.text for each in self.log.entries.last(TOLD))

    def answer(self, text: str) -> list[Part]:
        step = self.new_step()
        prompt, question = self.prompt, self.position.question
        if prompt.kind in ("name", "secret") and text:
            text = clean_name(text)
        whole = joined([self.story_so_far(), text]) if prompt.entry else text
        if self.position.asides:
            aside = self.position.asides[-1]
            # A story is in its entry alone, so the command learns only whether there was one.
            given = "told" if prompt.entry and whole else whole
            position = replace(self.position, asides=self.position.asides[:-1])
            command = Command(aside.command, aside.arguments)
            run = self.context.handlers[aside.command]
            step = self._run(run, command, position, aside, (*aside.answers, given))
            step.label = step.label or "the question"
        else:
            step.answer_game(whole)
            before, now = self.position, step.position
            changes = whole or (now.state, now.board) != (before.state, before.board)
            step.label = _label(prompt, whole) if changes else ""
            step.input = None if prompt.kind in ("story", "secret") else text
        if prompt.entry and text:
            step.entries.insert(
                0, (replace(prompt.entry, text=text, asked=self._asked()), question)
            )
        step.completes = question
        parts = self.store(step)
        self.last_name = text if prompt.kind == "name" else ""
        return parts

    def dictate(self, phrase: Dictated) -> None:
        step = self.new_step()
        entry = self.prompt.entry
        assert entry is not None
        text = phrase.text
        if last := self.log.entries.answering(self.position.question)[-1:]:
            if (mended := phrase.mend(last[0].text)) != last[0].text:
                step.revisions.append(Revision(last[0].id, "text", mended))
        elif phrase.mark_before is not None:  # the phrase before is in a story that has ended
            text = capitalised(text)
        if text:
            step.keep(replace(entry, text=text, asked=self._asked()), self.position.question)
        step.label, step.draft_of = "the words just dictated", self.position.question
        self.store(step)
        for told in self.log.entries.answering(self.position.question)[-1:]:
            self.fair_copies.add(told, phrase)
            if text and phrase.sound and self.keeps_audio:
                self.log.entries.recordings.keep(told.mark, phrase.sound)

    def _asked(self) -> str | None:
        if self.prompt.entry and self.prompt.entry.asked:
            return self.prompt.entry.asked
        return None if self.prompt.is_filler else self.wording(self.prompt)

    def run(self, command: Command, handler: Handler | None = None) -> list[Part]:
        """With its own handler from the command table, unless another is given."""
        handler = handler or self.context.handlers[command.name]
        step = self._run(handler, command, self._without_lapsing_choice())
        if not step.label:  # A report leaves the question as it was.
            step.update(asides=self.position.asides)
        elif step.position.posed == self.position.question and self.has_open_story():
            # Whoever goes on to a roll has answered the dealt prompt. A correction is no going on.
            step.update(posed=step.position.posed if step.revisions else 0)
        return self.store(step)

    def undo(self) -> list[Part]:
        return self._move(self.log.undo(), "undo", "Undone")

    def redo(self) -> list[Part]:
        return self._move(self.log.redo(), "redo", "Redone")

    def return_to(self, step: int) -> None:
        """Take back what one line has done since that step was the last."""
        if self.log.last_step() < step:
            self.redo()
        while self.log.last_step() > step:
            self.undo()

    def tidy(self) -> None:
        """Leave a half-told story as one entry, and the journals current."""
        with suppress(StoreTrouble), explained(self.log.database):
            self.log.gather()  # With no room, the next step does it.
        self._catch_up()

    def told(self, parts: Sequence[Part | Recall]) -> list[Part]:
        told: list[Part] = []
        for part in parts:
            if isinstance(part, Recall):
                stories = self.log.entries.about(part.person)
                told += [f"{story.about}: {story.text}" for story in stories]
            else:
                told.append(part)
        return told

    def _run(
        self,
        handler: Handler,
        command: Command,
        position: Position,
        aside: Aside | None = None,
        answers: Sequence[str] = (),
    ) -> Step:
        step = CommandStep(self.context, position, self.log, answers)
        try:
            handler(step, command)
        except Ask as asked:
            waiting = Step(self.context, position)
            waiting.parts, waiting.is_urgent = step.parts, step.is_urgent
            again = Command(command.name, step.arguments or command.arguments)
            waiting.suspend(again, asked.prompt, aside.question if aside else None, answers)
            return waiting
        return step

    def store(self, step: Step) -> list[Part]:
        if not step.label:
            self._stand_at(step.position)  # so that the next idea, say, is another one
            return self.told(step.parts)
        was_finished = self.new_step().game_prompt.kind == "finished"
        step.roll_for_the_game()
        if any(entry.reveals_secret for entry, _ in step.entries):
            step.label += ", and the death that followed"
        self.log.commit(step.to_store())
        if step.erasure:
            step.take_out(step.erasure)
        self._stand_at(step.position)
        self.last_name = ""
        self._catch_up()
        if step.erasure:
            step.say(self.upkeep.how_far_erased())
        if step.game_prompt.kind == "finished" and not was_finished:
            self._write_chronicle(step)
        return self.told(step.parts)

    def _move(self, moved: Moved | None, verb: str, done: str) -> list[Part]:
        if moved is None:
            raise BadInput(f"There is nothing to {verb}.")
        self._stand_at(decode(self.log.position(), self.context.game))
        self.last_name = ""
        self._catch_up()
        return [*([Wipe()] if moved.hides else []), f"{done}: {moved.label}."]

    def _write_chronicle(self, step: Step) -> None:
        """The step is already stored, so a failure here must not look like a refusal."""
        try:
            with explained(self.log.database):
                step.say("The chronicle is written.", Unspoken(str(export(self.log))))
        except (StoreTrouble, OSError) as error:
            reason = in_words(error) if isinstance(error, OSError) else error
            step.say(f"The chronicle is not up to date. {reason}")


def _track_names(board: Board) -> list[str]:
    titles = [counter.name for counter in board.counters if counter.size]
    names = (name for title in titles for name in (title, *parts_of(title)))
    return list({spoken(name): name for name in reversed(list(names))}.values())


def _label(prompt: Prompt, answer: str) -> str:
    """Undo says this aloud, so it holds no story and no secret."""
    whose = f"{prompt.player}'s" if prompt.player else "the"
    if prompt.kind == "secret":
        return f"{whose} secret"
    if prompt.entry:
        return f"{whose} {prompt.entry.kind}" if answer else "the skip"
    if prompt.kind == "card":
        return f"{whose} card"
    if prompt.kind == "roll":
        return f"{whose} roll" + ("" if answer == ROLL_FOR_ME else f" of {answer}")
    return f"{whose} answer, {answer}"
