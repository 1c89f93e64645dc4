"""One step in the making. Nothing in it counts until the session stores it."""

import hashlib
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from companion import dice
from companion.errors import BadInput
from companion.games.board import Board
from companion.games.entry import Entry
from companion.games.protocol import Cue, Effect, Game, Keep, LookUp, Outcome, Prompt, Recall, Words
from companion.phrases import Command
from companion.record.store import Erasure, Log, NewStep, Revision
from companion.record.store.patches import without_gaps
from companion.replies import Heading, Part
from companion.session.position import Aside, Position, decode, encode
from companion.session.rows import Row
from companion.session.script import Script, TextFault
from companion.tables.library import Library

ROLL_FOR_ME, DEAL_FOR_ME = "roll for me", "deal for me"
_THE_DICE = ("it", "them", "that", "that one", "this one")
# How players with dice or cards of their own leave one throw or card to the companion.
_LEAVING_IT_TO_US = {
    "roll": (ROLL_FOR_ME, "you roll", *(f"roll {each} for me" for each in _THE_DICE)),
    "card": (DEAL_FOR_ME, "you deal", "draw for me"),
}
MOST_AUTOMATIC_ROLLS = 20_000  # in one step. A game file's own limit comes first, and names a line.
Handler = Callable[["CommandStep", Command], None]


@dataclass(frozen=True)
class CampaignContext:
    """What stays the same all evening."""

    game: Game[Any]
    seed: str
    script: Script
    library: Library
    rows: Mapping[str, Row]  # the command table, with the game's own commands
    handlers: Mapping[str, Handler]  # of every command that makes a step


class Ask(Exception):
    """Raised to put a question to the players."""

    def __init__(self, prompt: Prompt) -> None:
        self.prompt = prompt


class Replay:
    """Lets code that needs answers read straight down: it is run again with each new one."""

    def __init__(self, answers: Sequence[str] = ()) -> None:
        self._answers = iter(answers)

    def ask(self, prompt: Prompt) -> str:
        answer = next(self._answers, None)
        if answer is None:
            raise Ask(prompt)
        return answer


class Step:
    def __init__(self, context: CampaignContext, position: Position) -> None:
        self.context = context
        self.position = position
        self.label = ""  # what undo will call it; a step with no label is not stored
        self.input: str | None = None
        self.parts: list[Part | Recall] = []
        self.entries: list[tuple[Entry, int | None]] = []
        self.revisions: list[Revision] = []
        self.draft_of: int | None = None
        self.completes: int | None = None
        self.renames: Mapping[str, str] | None = None
        self.erasure: Erasure | None = None
        self.is_urgent = False  # a safety word: it counts even if the disk has no room for it

    @property
    def prompt(self) -> Prompt:
        position = self.position
        prompt = position.asides[-1].prompt if position.asides else self.game_prompt
        if (ways := _LEAVING_IT_TO_US.get(prompt.kind)) is None:
            return prompt
        return replace(prompt, choices={ways[0]: ways[1:]}, default=ways[0])

    @property
    def game_prompt(self) -> Prompt:
        return self.context.game.prompt(self.position.state, self.board)

    @property
    def players(self) -> tuple[str, ...]:
        return self.context.game.players(self.position.state)

    @property
    def board(self) -> Board:
        return self.position.board

    @board.setter
    def board(self, board: Board) -> None:
        self.update(board=self.context.game.settled(board))

    def update(self, **changes: Any) -> None:
        self.position = replace(self.position, **changes)

    def say(self, *parts: Part) -> None:
        self.parts += parts

    def keep(self, entry: Entry, question: int | None = None) -> None:
        self.entries.append((entry, question))

    def announce(self, entry: Entry) -> None:
        self.keep(entry)
        self.say(Heading(entry.text) if entry.kind == "heading" else entry.text)

    def tell(self, words: Words, again: bool = False) -> str:
        told = Counter(self.position.cues)
        try:
            text = self.context.script.tell(words, told, again)
        except TextFault as fault:
            return str(fault)  # The rules can go on without these words.
        self.update(cues=dict(told))
        return text

    def perform(self, effects: Sequence[Effect]) -> None:
        for effect in effects:
            if isinstance(effect, Board):
                self.board = effect
            elif isinstance(effect, LookUp):
                self.announce(Entry("draw", self._looked_up(effect)))
            elif isinstance(effect, Keep):
                entry = replace(effect.entry, text=self.tell(effect.words))
                (self.announce if effect.aloud else self.keep)(entry)
            else:
                self.parts.append(self.tell(effect) if isinstance(effect, Cue | str) else effect)

    def _looked_up(self, row: LookUp) -> str:
        library, dice = self.context.library, partial(self.throw_unseen, stream="game")
        try:
            return library.look_up(library.find(row.table), row.total, dice, row.visit).text
        except BadInput:
            return row.text

    def play(self, outcome: Outcome[Any]) -> None:
        state, effects = outcome
        self.update(state=state)
        self.perform(effects)

    def interpose(self, outcome: Outcome[Any]) -> None:
        """Play what is no answer. The open question stays, unless the game now has another."""
        asked = self.game_prompt
        self.play(outcome)
        if (self.game_prompt.id, self.game_prompt.entry) != (asked.id, asked.entry):
            self.next_question()

    def answer_game(self, answer: str) -> None:
        prompt = self.game_prompt
        if prompt.kind == "roll" and answer == ROLL_FOR_ME:
            answer = " ".join(str(die[self.random("game", len(die))]) for die in prompt.faces)
        elif prompt.kind == "card" and answer == DEAL_FOR_ME:
            answer = prompt.cards[self.random("game", len(prompt.cards))]
        if self._is_for_the_players(prompt):
            self.tell(prompt.words)  # It has been put, so its next wording is due.
        self.play(self.context.game.step(self.position.state, self.board, answer))
        self.next_question()

    def next_question(self) -> None:
        number = self.position.questions + 1
        self.update(questions=number, game_question=number)

    def suspend(
        self, command: Command, prompt: Prompt, question: int | None, answers: Sequence[str]
    ) -> None:
        """Leave a command waiting for an answer. All its questions share one number."""
        position = self.position
        question = question or position.questions + 1
        aside = Aside(command.name, command.arguments, prompt, question, tuple(answers))
        self.update(asides=(*position.asides, aside), questions=max(question, position.questions))
        self.label, self.draft_of = "the question", question

    def _is_for_the_players(self, prompt: Prompt) -> bool:
        is_theirs = {"roll": self.position.physical_dice, "card": self.position.physical_cards}
        return is_theirs.get(prompt.kind, True) and not prompt.quiet

    def roll_for_the_game(self) -> None:
        """And deal for it, up to its next question for the players."""
        for _ in range(MOST_AUTOMATIC_ROLLS):
            if self.position.asides or self._is_for_the_players(prompt := self.prompt):
                return
            self.answer_game(prompt.default or "")
        raise BadInput(
            f"The game rolled {MOST_AUTOMATIC_ROLLS:,} times without asking anything, "
            "so I stopped it. The campaign is as it was."
        )

    def random(self, stream: str, below: int) -> int:
        """Fixed by the seed and a count, so undo cannot fish for a better roll.

        The game has a stream of its own, so a roll on the side cannot change its next one.
        """
        count = self.position.draws.get(stream, 0)
        self.update(draws={**self.position.draws, stream: count + 1})
        digest = hashlib.sha256(f"{self.context.seed} {stream} {count}".encode()).digest()
        return int.from_bytes(digest) % below

    def throw_unseen(self, count: int, die: dice.Die, stream: str = "side") -> list[int]:
        return [die.faces[self.random(stream, len(die.faces))] for _ in range(count)]

    def take_out(self, erasure: Erasure) -> None:
        """From the position alone."""
        cleaned = without_gaps(erasure.cleaned(encode(self.position)))
        self.position = decode(cleaned, self.context.game)

    def to_store(self) -> NewStep:
        return NewStep(
            self.label,
            encode(self.position),
            self.entries,
            self.revisions,
            self.input,
            self.draft_of,
            self.completes,
            self.renames,
            self.erasure,
            self.is_urgent,
        )


class CommandStep(Step):
    """A step made by a command, which may read the record and ask questions of its own."""

    def __init__(
        self, context: CampaignContext, position: Position, log: Log, answers: Sequence[str]
    ) -> None:
        super().__init__(context, position)
        self.log = log
        self.answers = answers
        self.ask = Replay(answers).ask
        self.arguments: tuple[str, ...] | None = None  # to run again with, if not the same ones
        self._rolling_for_them = not position.physical_dice

    @property
    def player(self) -> str | None:
        """Whose tale a roll or a note belongs to: the one whose question is open."""
        prompt = self.game_prompt
        return prompt.entry.player if prompt.entry else prompt.player

    @property
    def speaker(self) -> str | None:
        """Known only when playing alone."""
        return self.players[0] if len(self.players) == 1 else None

    def pose(self, entry: Entry) -> None:
        """Announce a prompt. If the game is not asking anything, the next story answers it."""
        if self.prompt.takes_commands:
            self.next_question()
            self.update(posed=self.position.question)
            entry = replace(entry, data={"poses": self.position.question})
        self.announce(entry)

    def quote(self, entry: Entry, text: str) -> str:
        teller = "You" if entry.speaker in (None, self.speaker) else entry.speaker
        return f"{teller} told: {text}"

    def throw(self, count: int, die: dice.Die) -> list[int]:
        """A source of dice: the players' own, if they use them."""
        if not self._rolling_for_them:
            name, span = f"{count}{die.name}", (die.faces[0], die.faces[-1])
            question = f"Roll {name}. What do you get?"
            answer = self.ask(Prompt("faces", "roll", question, span=span, dice=name))
            if answer != ROLL_FOR_ME:
                return [int(face) for face in answer.split()]
            self._rolling_for_them = True
        return self.throw_unseen(count, die)
