"""A game file once it has been read: one flat list of rules, with its tables."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from companion.games.script.rules import Rule
from companion.games.script.values import is_computed, name_key
from companion.tables.model import Fault, Row, Table


class Deck(NamedTuple):
    table: Table
    starts: Mapping[tuple[int, str], int]  # of each row's rules; empty for a table of the user's

    def start(self, row: Row) -> int | None:
        return self.starts.get((row.line, row.template))


@dataclass
class Program:
    """Play starts at the first rule. Each passage and each row ends with a "back"."""

    file: str
    title: str = ""
    credit: str = ""
    content_note: str = ""
    players: tuple[int, int] | None = None  # the fewest and the most, if the file says
    rules: list[Rule] = field(default_factory=list)
    homes: list[str] = field(default_factory=list)  # the heading that each rule stands under
    decks: dict[str, Deck] = field(default_factory=dict)
    commands: dict[str, int] = field(default_factory=dict)  # where each one's passage starts
    examples: dict[str, tuple[str, ...]] = field(default_factory=dict)  # of each command
    arguments: dict[str, str] = field(default_factory=dict)  # the name that a command sets
    faults: list[Fault] = field(default_factory=list)
    warnings: list[Fault] = field(default_factory=list)

    @cached_property
    def lists(self) -> Sequence[str]:
        own = (rule.items for rule in self.rules if rule.items and not is_computed(rule.items))
        is_filled = any(rule.verb == "put" and rule.items == "players" for rule in self.rules)
        return [name for name in dict.fromkeys(own) if name != "players" or is_filled]

    @cached_property
    def own_names(self) -> Sequence[str]:
        return list(dict.fromkeys(rule.name for rule in self.rules if rule.name))

    @cached_property
    def names(self) -> frozenset[str]:
        """The writer's own, and those that a roll or a table sets."""
        names = set(self.own_names)
        for rule in self.rules:
            deck = self.decks.get(name_key(rule.table))
            if rule.verb.startswith("roll"):
                names.add(f"{rule.name}_hits")
            if rule.verb in ("look up", "turn over"):
                names.add("visit")
            if rule.table and (deck is None or deck.table.has_cards or deck.table.faults):
                names |= {"card", "rank", "suit"}
        return frozenset(names)

    @cached_property
    def secrets(self) -> frozenset[str]:
        return frozenset(rule.name for rule in self.rules if rule.verb == "ask secret")

    @cached_property
    def stories(self) -> frozenset[str]:
        return frozenset(rule.name for rule in self.rules if rule.verb == "ask" and rule.name)

    @cached_property
    def takes_turns(self) -> bool:
        return any(rule.verb in ("next player", "do each") and rule.line for rule in self.rules)

    def place(self, line: int) -> str:
        return f"{self.file}:{line}" if line else self.file

    def sentences(self, faults: Sequence[Fault]) -> list[str]:
        return [f"{self.place(fault.line)}: {fault.sentence}" for fault in faults]
