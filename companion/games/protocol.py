"""What a game is.

A game is pure functions over its frozen state and the shared board: it sees no terminal, clock,
database or random generator. It names its words by cue, and the session looks them up in the
game's script. Its state stays small and never holds a story, because it is stored at every step.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Concatenate, Generic, Literal, ParamSpec, TypeVar

from companion.errors import BadInput
from companion.games.board import Board
from companion.games.chronicler import Chronicler
from companion.games.entry import Entry
from companion.games.figures import Figure
from companion.games.rulebook import Rulebook

State = TypeVar("State")
Result = TypeVar("Result")
Rest = ParamSpec("Rest")
PromptKind = Literal["choose", "number", "roll", "card", "name", "secret", "story", "finished"]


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
    takes_commands: bool = False  # it asks nothing of its own, so commands may pose a prompt
    names_someone: bool = False  # so a typed command or a stray sentence is not the answer
    mixed_dice: tuple[tuple[int, int], ...] = ()  # each die's span, for dice such as "1d6+1d4"
    quiet: bool = False  # the session rolls it, even for players with dice of their own
    cards: tuple[str, ...] = ()  # those still in the deck, such as "QS"

    @property
    def is_filler(self) -> bool:
        """Free play's "Go on" is no question to keep or repeat, but a prompt dealt there is."""
        return self.takes_commands and not isinstance(self.words, str)

    @property
    def faces(self) -> list[range]:
        """Of each die in a roll."""
        count = int(self.dice.partition("d")[0]) if self.dice else 0
        spans = self.mixed_dice or ([self.span] * count if self.span else [])
        return [range(low, high + 1) for low, high in spans]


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


@dataclass(frozen=True)
class LookUp:
    """Tell a row of one of the players' own tables, with its dice and links rolled."""

    table: str
    total: int
    visit: int
    text: str  # told instead if the table is gone


class GameFault(BadInput):
    """The answer was fine, but the game's rules could not go on from it."""


# A board replaces the one on the table.
Effect = Words | Keep | Recall | LookUp | Figure | Board
Outcome = tuple[State, Sequence[Effect]]


def after(effects: Sequence[Effect], outcome: Outcome[State]) -> Outcome[State]:
    """The outcome, with some effects put before its own."""
    return outcome[0], [*effects, *outcome[1]]


def boardless(
    function: Callable[Concatenate[State, Rest], Result],
) -> Callable[Concatenate[State, Board, Rest], Result]:
    """For a game that keeps all it needs in its own state."""

    def ignoring_board(state: State, _: Board, /, *rest: Rest.args, **named: Rest.kwargs) -> Result:
        return function(state, *rest, **named)

    return ignoring_board


@dataclass(frozen=True)
class Move(Generic[State]):
    """A command that a game adds to play. The wording fields are those of a `Phrase`."""

    name: str
    templates: tuple[str, ...]
    help: str
    run: Callable[[State, str], Outcome[State]]
    argument: str = ""
    example: str = ""
    typed: tuple[str, ...] = ()
    examples: tuple[str, ...] = ()  # ordinary sentences that mean it
    needs: tuple[tuple[str, str], ...] = ()
    is_never_an_answer: bool = False


@dataclass(frozen=True)
class Game(Generic[State]):
    name: str
    title: str
    credit: str
    script: str  # the package whose text.md holds its words
    state_type: type[State]
    start: Callable[[tuple[str, ...], tuple[str, ...]], Outcome[State]]  # players, house rules
    prompt: Callable[[State, Board], Prompt]
    # The answer is in typed form and has been checked against the prompt. A skipped story is "".
    step: Callable[[State, Board, str], Outcome[State]]
    status: Callable[[State, Board], Sequence[Effect]]
    view: Callable[[State, Board], dict[str, Any]]  # `state` in the JSON protocol
    players: Callable[[State], tuple[str, ...]]
    names: Callable[[State], tuple[str, ...]]  # of characters, to help recognition
    # Given the old name and the new. A name that the state does not hold changes nothing.
    renamed: Callable[[State, str, str], State]
    # For a state from an earlier version of the game: the step that brings it up to date.
    catch_up: Callable[[State, Board], Outcome[State] | None] = lambda state, board: None
    moves: tuple[Move[State], ...] = ()
    house_rules: tuple[str, ...] = ()
    answers_in: str = ""  # a field of its state that maps names to the players' short answers
    # The letters that its words set right before such an answer, and right after, as the "s" of
    # "{boat}s". "" stands for another value, whose letters may be any.
    affixes: Callable[[], tuple[list[str], list[str]]] = lambda: ([], [])
    seats: int = 12
    fewest_players: int = 1
    asks_who_rolls: bool = True  # when it has had to ask for the players
    asks_for_players: bool = False  # or else starts solo, when the command line names none
    offers_veil: bool = False  # it opens with a choice of full or veiled text
    beat: float = 0  # seconds of silence between one spoken passage and the next
    roll_of_the_dead: str = "The roll of the fallen"
    rulebook: Rulebook | None = None  # the moves, assets and oracles of free play with a ruleset
    settled: Callable[[Board], Board] = lambda board: board  # with what follows from each change
    chronicler: Chronicler = field(default_factory=Chronicler)
