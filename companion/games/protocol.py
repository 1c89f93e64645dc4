"""What a game is.

A game is pure functions over a frozen state: it sees no terminal, clock, database or random
generator. It names its words by cue, and the session looks them up in the game's script. Its
state stays small and never holds a story, because it is stored at every step.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Generic, Literal, TypeVar

from companion.games.entry import Entry
from companion.games.figures import Figure

State = TypeVar("State")
PromptKind = Literal["choose", "number", "roll", "name", "secret", "story", "finished"]


@dataclass(frozen=True)
class Cue:
    """A heading in the game's script, and what fills its braces. A slot may hold another cue."""

    key: str
    slots: Mapping[str, Any] = field(default_factory=dict)


def cue(key: str, /, **slots: object) -> Cue:
    return Cue(key, slots)


Words = Cue | str


@dataclass(frozen=True)
class Prompt:
    id: str
    kind: PromptKind
    words: Words
    player: str | None = None
    choices: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # answer: other wordings
    default: str | None = None
    span: tuple[int, int] | None = None  # the lowest and highest number or face
    dice: str | None = None  # such as "6d10"
    entry: Entry | None = None  # how a story is filed; the session adds its text
    still_secret: bool = False  # the answer must not be said where others can hear
    takes_commands: bool = False  # a line that is, whole, a command needs no slash or wake word


@dataclass(frozen=True)
class Keep:
    """Words for the record, filed as `entry`."""

    words: Words
    entry: Entry
    aloud: bool = False


@dataclass(frozen=True)
class Recall:
    """Read out what the players have told of one person."""

    person: str


Effect = Words | Keep | Recall | Figure
Outcome = tuple[State, Sequence[Effect]]


def after(effects: Sequence[Effect], outcome: Outcome[State]) -> Outcome[State]:
    """The outcome, with some effects put before its own."""
    return outcome[0], [*effects, *outcome[1]]


@dataclass(frozen=True)
class Move(Generic[State]):
    """A command that a game adds to play. The wording fields are those of a `Phrase`."""

    name: str
    templates: tuple[str, ...]
    help: str
    run: Callable[[State, str], Outcome[State]]
    argument: str = ""
    example: str = ""


@dataclass(frozen=True)
class Game(Generic[State]):
    name: str
    title: str
    credit: str
    script: Path
    state_type: type[State]
    start: Callable[[tuple[str, ...], tuple[str, ...]], Outcome[State]]  # players, house rules
    prompt: Callable[[State], Prompt]
    # The answer is in typed form and has been checked against the prompt. A skipped story is "".
    step: Callable[[State, str], Outcome[State]]
    status: Callable[[State], Sequence[Effect]]
    view: Callable[[State], dict[str, Any]]  # `state` in the JSON protocol
    players: Callable[[State], tuple[str, ...]]
    names: Callable[[State], tuple[str, ...]]  # of characters, to help recognition
    moves: tuple[Move[State], ...] = ()
    house_rules: tuple[str, ...] = ()
    seats: int = 12
    asks_for_players: bool = False  # or else starts solo, when the command line names none
    offers_veil: bool = False  # it opens with a choice of full or veiled text
    beat: float = 0  # seconds of silence between one spoken passage and the next
    has_map: bool = False
    roll_of_the_dead: str = "The roll of the fallen"
    # Story topics that the chronicle gathers again under a heading of their own.
    collections: Mapping[str, str] = field(default_factory=dict)
