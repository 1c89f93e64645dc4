"""Where a play stands, and what its rules can read and change.

Numbers, lists, decks, visits and the turn are the board's, so the commands of play reach them too.
A name is spelt with spaces there: `lamp_oil` is the counter "lamp oil".
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from companion.errors import BadInput
from companion.games.board import Board, Counter
from companion.games.script.program import Program
from companion.games.script.values import (
    OWN,
    Value,
    filled,
    is_computed,
    likeness_key,
    list_parts,
    name_key,
)
from companion.games.seats import find_player
from companion.tables.model import Row, Table
from companion.text import folded

MAX_VALUE = 10_000  # characters in one value or item
GIVEN = "(given)"  # among the texts: a command's argument, until its first rule takes it
MAX_ITEMS = 1_000  # in one list


@dataclass(frozen=True)
class Call:
    """A passage or a row that is under way."""

    at: int  # the rule that began it
    again: int = 0  # how many more times
    seat: int | None = None  # whose go it is, in `for each player`
    turn: int | None = None  # whose turn it was before that
    interrupts: bool = False  # a command began it, so the rule is still to be answered


@dataclass(frozen=True)
class Place:
    """The game's state. It is stored as JSON with every step, so its fields are a format."""

    version: str  # of the file, whose rules `at` counts
    players: tuple[str, ...]
    at: int = 0
    calls: tuple[Call, ...] = ()
    texts: Mapping[str, str] = field(default_factory=dict)
    told: Mapping[str, int] = field(default_factory=dict)  # how often, for wordings used in turn
    faces: tuple[int, ...] = ()  # thrown so far in a roll that explodes
    spent: int = 0  # rules played since the last question
    ending: str | None = None


def spaced(name: str) -> str:
    return name.replace("_", " ")


class Memory:
    """A working copy of the board and the texts."""

    def __init__(self, program: Program, place: Place, board: Board) -> None:
        self.players, self.texts = place.players, dict(place.texts)
        self._program, self._board = program, board
        self._counters = {name_key(spaced(each.name)): each for each in board.counters}

    def board(self) -> Board:
        return replace(self._board, counters=tuple(self._counters.values()))

    @property
    def player(self) -> str:
        return self._board.whose_turn(self.players)

    @property
    def turn(self) -> int | None:
        return self._board.turn

    @turn.setter
    def turn(self, seat: int | None) -> None:
        self._board = replace(self._board, turn=seat)

    def pass_turn(self) -> None:
        self._board = self._board.passed(self.players)

    def _spelt(self, name: str) -> tuple[str, str]:
        """A name as its counter shows it, and the key that it is kept by."""
        if is_computed(name):
            shown = _short(filled(list_parts(name)[0], self))
            return spaced(shown), spaced(shown)
        if not name.startswith(OWN):
            return spaced(name), spaced(name)
        shown = spaced(f"{self.player}'s {name.removeprefix(OWN)}")
        return shown, name_key(shown)

    def value(self, name: str) -> Value:
        if name == "player":
            return self.player
        key = self._spelt(name)[1]
        return self._counters[key].value if key in self._counters else self.texts.get(key, 0)

    def set(self, name: str, value: Value, size: int | None = None) -> None:
        """A `size` makes it a track, which stays between 0 and that from now on."""
        shown, key = self._spelt(name)
        if name == "player":
            self.turn = self.players.index(find_player(self.players, str(value)))
        elif isinstance(value, str) or name in self._program.secrets:  # a counter would show it
            self._counters.pop(key, None)
            self.texts[key] = _short(str(value))
        else:
            self.texts.pop(key, None)
            counter = self._counters.get(key) or Counter(shown)
            counter = replace(counter, size=None, bounds=(0, size)) if size else counter
            self._counters[key] = counter.at(value)

    def values(self) -> dict[str, Value]:
        """All but the secrets, by name."""
        unset = (spaced(name) for name in self._program.own_names if not name.startswith(OWN))
        values: dict[str, Value] = {**dict.fromkeys(unset, 0), **self.texts}
        values |= {key: each.value for key, each in self._counters.items()}
        secret = tuple(spaced(name.removeprefix(OWN[:-3])) for name in self._program.secrets)
        own = tuple(each for each in secret if each.startswith("'s "))
        return {
            key.replace(" ", "_"): value
            for key, value in values.items()
            if key not in secret and not key.endswith(own)
        }

    def items(self, name: str) -> Sequence[str] | None:
        if name in self._program.lists or is_computed(name):
            return self._board.lists.get(folded(self._spelt(name)[0]), ())
        return self.players if name == "players" and name not in self._program.names else None

    def put(self, name: str, item: str) -> None:
        items = self.items(name) or ()
        if len(items) >= MAX_ITEMS:
            raise BadInput(f"A list can hold {MAX_ITEMS:,} things, and {name} is full.")
        if item:
            self._board = self._board.with_list(self._spelt(name)[0], (*items, _short(item)))

    def strike(self, name: str, item: str) -> None:
        items = list(self.items(name) or ())
        known = list(map(likeness_key, items))
        if (name in self._program.lists or is_computed(name)) and likeness_key(item) in known:
            del items[known.index(likeness_key(item))]
            self._board = self._board.with_list(self._spelt(name)[0], items)

    def remember(self, person: str) -> None:
        if folded(person) not in map(folded, self._board.people):
            self._board = replace(self._board, people=(*self._board.people, person))

    # A row is known by its lowest total.

    def left_in(self, table: str) -> int:
        return len(self.undealt(self._program.decks[name_key(table)].table))

    def undealt(self, table: Table) -> list[Row]:
        dealt = set(self.dealt(table))
        return [row for row in table.rows if row.totals[0].start not in dealt]

    def dealt(self, table: Table, spot: str = "") -> tuple[int, ...]:
        """With a `spot`, the one row that was turned over there."""
        return self._board.dealt.get(f"table {table.name}{spot}", ())

    def set_dealt(self, table: Table, totals: Sequence[int], spot: str = "") -> None:
        self._board = self._board.with_dealt(f"table {table.name}{spot}", totals)

    def visit(self, table: Table, row: Row) -> int:
        self._board, visit = self._board.visited(table.name, row.totals[0].start)
        return visit


def _short(text: str) -> str:
    if len(text) > MAX_VALUE:
        raise BadInput(f"A value can have {MAX_VALUE:,} characters, and this has {len(text):,}.")
    return text
