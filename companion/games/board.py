"""What lies on the table. The commands of play and the games read and change the same board.

It is stored as JSON with every step, so its fields are a format: a new one needs a default.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from companion.text import folded

TRACK_BOXES, TICKS_IN_A_BOX = 10, 4
RANKS = {"troublesome": 12, "dangerous": 8, "formidable": 4, "extreme": 2, "epic": 1}  # in ticks


@dataclass(frozen=True)
class Counter:
    name: str
    value: int = 0
    size: int | None = None  # the segments of a clock, or the boxes of a progress track
    ticks_per_mark: int = 0  # of a progress track
    ticks: int = 0  # in the box that is not yet full
    bounds: tuple[int, int] | None = None  # the least and the most, of one that has no size
    is_lasting: bool = False  # a track that a character always has, such as their bonds

    @property
    def kind(self) -> str:
        return "track" if self.ticks_per_mark else "clock" if self.size else "counter"

    def at(self, value: int) -> "Counter":
        """As near to the value as it can be."""
        low, high = (0, self.size) if self.size else self.bounds or (value, value)
        value = min(max(value, low), high)
        return replace(self, value=value, ticks=0 if value == self.size else self.ticks)


def _key(name: str) -> str:
    """A game file writes the counter "lamp oil" as lamp_oil."""
    return folded(name.replace("_", " "))


@dataclass(frozen=True)
class Board:
    counters: tuple[Counter, ...] = ()
    lists: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # by folded name
    dealt: Mapping[str, tuple[int, ...]] = field(default_factory=dict)  # from each deck
    visits: Mapping[str, int] = field(default_factory=dict)  # how often each row was looked up
    people: tuple[str, ...] = ()
    rolls: Mapping[str, str] = field(default_factory=dict)  # dice notation, by folded name
    turn: int | None = None  # the seat whose turn it is, from 0; None until turns are taken

    def counter(self, name: str) -> Counter | None:
        return next((each for each in self.counters if _key(each.name) == _key(name)), None)

    def with_counter(self, counter: Counter) -> "Board":
        """It replaces the one of that name."""
        by_name = {_key(each.name): each for each in (*self.counters, counter.at(counter.value))}
        return replace(self, counters=tuple(by_name.values()))

    def without_counter(self, counter: Counter) -> "Board":
        return replace(self, counters=tuple(each for each in self.counters if each != counter))

    def with_list(self, name: str, items: Sequence[str]) -> "Board":
        return replace(self, lists={**self.lists, folded(name): tuple(items)})

    def with_dealt(self, deck: str, cards: Sequence[int]) -> "Board":
        return replace(self, dealt={**self.dealt, deck: tuple(cards)})

    def visited(self, table: str, row: int | str | None) -> tuple["Board", int]:
        """With one more visit to a row, which is known by its lowest total, and which one it is."""
        key = f"{table}: {row}"
        visit = self.visits.get(key, 0) + 1
        return replace(self, visits={**self.visits, key: visit}), visit

    def whose_turn(self, players: Sequence[str]) -> str:
        return players[(self.turn or 0) % len(players)]

    def passed(self, players: Sequence[str]) -> "Board":
        """With the turn given to the next seat."""
        return replace(self, turn=((self.turn or 0) + 1) % len(players))
