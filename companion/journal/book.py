"""Sorts a campaign's entries into the parts of a chronicle."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from companion.games.entry import TOLD
from companion.games.protocol import Game
from companion.journal.map import Mark
from companion.store import Campaign, Stored


@dataclass(frozen=True)
class Fallen:
    death: Stored  # or their first eulogy
    stories: Sequence[Stored]
    eulogies: Sequence[Stored]

    @property
    def name(self) -> str:
        return str(self.death.data.get("true_name") or self.death.about)


@dataclass(frozen=True)
class Book:
    campaign: Campaign
    game: Game[Any]
    players: Sequence[str]
    entries: Sequence[Stored]

    @property
    def marks(self) -> list[Mark]:
        marks = (entry.data for entry in self.entries if entry.kind == "mark")
        return [Mark(**{**mark, "front": tuple(mark["front"])}) for mark in marks]

    @property
    def collections(self) -> Mapping[str, list[Stored]]:
        found = {
            heading: [entry for entry in self.entries if entry.topic == topic]
            for topic, heading in self.game.collections.items()
        }
        return {heading: entries for heading, entries in found.items() if entries}

    @property
    def fallen(self) -> list[Fallen]:
        told = defaultdict(list)
        for entry in self.entries:
            if entry.kind in TOLD:
                told[entry.person, entry.kind == "eulogy"].append(entry)
        # Someone with a eulogy has died, whether or not a game's rules said so.
        first: dict[str | None, Stored] = {}
        for entry in self.entries:
            if entry.kind in ("death", "eulogy"):
                first.setdefault(entry.person, entry)
        return [Fallen(each, told[key, False], told[key, True]) for key, each in first.items()]
