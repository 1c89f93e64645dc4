"""Erases an entry together with the name that it brought into play.

Each step stores the people and counters of its time, so a name must be taken out of them all.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from companion.games.protocol import Game
from companion.session.position import Position, decode, encode
from companion.session.tools import counters, people
from companion.store import Log, Stored
from companion.text import folded

ERASED = "nothing, since what was erased stays erased"  # what undo calls such a step


@dataclass(frozen=True)
class Erasure:
    game: Game[Any]
    entry: Stored
    counter: str | None  # the one whose change the entry records

    def apply(self, log: Log) -> list[int]:
        """To the campaign, or to a backup's copy of it. Returns the erased entries' numbers."""
        numbers = log.entries.erase(self.entry)
        if self.counter:
            label = counters.CHANGE.format(self.counter)
            for entry in log.made_by_steps_called(label):
                numbers += log.entries.erase(entry)
            self._rewrite(log, [label], lambda old: self.without_name(log, old))
        elif name := self._person_left_untold(log):
            for entry in log.entries.ever_about(people.key_of(name)):  # the undone ones
                numbers += log.entries.erase(entry)
            labels = [each.format(name) for each in (people.REMEMBERING, people.EULOGY)]
            self._rewrite(log, labels, lambda old: _without_person(old, name))
        return numbers

    def without_name(self, log: Log, position: Position) -> Position:
        """Once the entry is erased."""
        if self.counter:
            kept = (each for each in position.counters if folded(each.name) != folded(self.counter))
            return replace(position, counters=tuple(kept))
        name = self._person_left_untold(log)
        return _without_person(position, name) if name else position

    def _person_left_untold(self, log: Log) -> str | None:
        """A game's own characters are part of its mechanics, and stay."""
        name = self.entry.about
        if name and self.entry.person == people.key_of(name):
            return None if log.entries.has_live_about(self.entry.person) else name
        return None

    def _rewrite(self, log: Log, labels: list[str], change: Callable[[Position], Position]) -> None:
        log.relabel(labels, ERASED)
        log.rewrite_positions(lambda stored: encode(change(decode(stored, self.game))))


def _without_person(position: Position, name: str) -> Position:
    key = people.key_of(name)
    return replace(
        position,
        people=tuple(each for each in position.people if people.key_of(each) != key),
        asides=tuple(
            each
            for each in position.asides
            if not (each.prompt.entry and each.prompt.entry.person == key)
        ),
    )
