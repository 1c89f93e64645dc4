"""A Datasworn ruleset, with its expansions. A campaign keeps it as JSON, so this is a format."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from companion.tables.model import Table
from companion.text import listed

MOMENTUM, IMPACTS, ASSETS = "momentum", "impacts", "assets"  # a counter and two lists
LEAST_MOMENTUM, MOST_MOMENTUM, MOMENTUM_RESET = -6, 10, 2
Roll = Literal["action_roll", "progress_roll", "special_track", "no_roll"]


@dataclass(frozen=True)
class Meter:
    name: str
    low: int
    high: int
    start: int


@dataclass(frozen=True)
class Way:
    """One way to roll a move: with one counter, the highest or lowest of some, or a fixed value."""

    counters: tuple[str, ...]
    method: str = ""
    value: int | None = None

    @property
    def name(self) -> str:
        if len(self.counters) == 1:
            return self.counters[0]
        return f"the {'lower' if self.method == 'lowest' else 'higher'} of {listed(self.counters)}"


@dataclass(frozen=True)
class Move:
    name: str
    roll: Roll
    text: str
    ways: tuple[Way, ...] = ()
    outcomes: Mapping[str, str] = field(default_factory=dict)  # by verdict, such as "weak hit"
    asset: str = ""  # that it comes with


@dataclass(frozen=True)
class Ability:
    name: str  # its own, or else its number
    text: str
    is_marked: bool  # from the start


@dataclass(frozen=True)
class Asset:
    name: str
    text: str
    abilities: tuple[Ability, ...]
    meters: tuple[Meter, ...] = ()
    is_impact: bool = False

    @property
    def marked(self) -> str:
        """The list that holds its marked abilities."""
        return f"{self.name} abilities"


@dataclass(frozen=True)
class Rulebook:
    title: str
    credit: str
    stats: tuple[str, ...]
    meters: tuple[Meter, ...]
    impacts: Mapping[str, tuple[str, ...]]  # each with the meters that it keeps from recovering
    tracks: tuple[str, ...]
    moves: tuple[Move, ...]
    assets: tuple[Asset, ...]
    oracles: tuple[Table, ...]

    @cached_property
    def spoken_names(self) -> dict[str, Sequence[str]]:
        assets = [each.name for each in self.assets]
        abilities = (each.name for asset in self.assets for each in asset.abilities)
        return {
            "asset": assets,
            "ability": [name for name in dict.fromkeys(abilities) if not name.isdecimal()],
            "impact": list(self.impacts),
            "rule": list(dict.fromkeys([*(each.name for each in self.moves), *assets])),
        }
