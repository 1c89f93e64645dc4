"""Sorts a campaign's entries into evenings, people and the dead."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property
from typing import Any, NamedTuple

from companion.games.entry import TOLD, Kind
from companion.games.protocol import Game
from companion.journal.journals import part_of
from companion.journal.map import Mark
from companion.store import Campaign, Stored

DICE: tuple[Kind, ...] = ("roll", "mark")
_GAP_BETWEEN_EVENINGS = timedelta(hours=4)
_NAMELESS_PLAYER = "Player"


class Evening(NamedTuple):
    number: int
    date: str
    entries: Sequence[Stored]


class Digit(NamedTuple):
    figure: str
    struck: bool


@dataclass(frozen=True)
class Person:
    key: str
    entries: Sequence[Stored]

    @property
    def nickname(self) -> str:
        return self.entries[0].about or ""

    @property
    def true_name(self) -> str:
        return str(self.death.data.get("true_name", "")) if self.death else ""

    @property
    def name(self) -> str:
        return self.true_name or self.nickname

    @cached_property
    def death(self) -> Stored | None:
        """Someone with a eulogy has died, whether or not a game's rules said so."""
        return next(iter(self.of_kind("death", "eulogy")), None)

    @property
    def digits(self) -> list[Digit]:
        """Their Serial Number, if they have one."""
        faces = next((entry.faces for entry in self.entries if "serial" in entry.data), ())
        lost = [face for roll in self.of_kind("roll") for face in roll.data.get("crossed", ())]
        digits = []
        for face in faces:
            digits.append(Digit(str(face % 10), face in lost or self.death is not None))
            if face in lost:
                lost.remove(face)
        return digits

    def of_kind(self, *kinds: Kind) -> list[Stored]:
        return [entry for entry in self.entries if entry.kind in kinds]


@dataclass(frozen=True)
class Book:
    campaign: Campaign
    game: Game[Any]
    players: Sequence[str]
    record: Sequence[Stored]  # the whole campaign, whatever part of it the book tells
    player: str | None = None
    story_only: bool = False

    @cached_property
    def entries(self) -> list[Stored]:
        wanted = (each for each in self.record if not (self.story_only and each.kind in DICE))
        return list(part_of(self.player, wanted) if self.player else wanted)

    @cached_property
    def _included(self) -> set[int]:
        return {entry.id for entry in self.entries}

    def includes(self, entry: Stored) -> bool:
        return entry.id in self._included

    @cached_property
    def evenings(self) -> list[Evening]:
        """Of the whole campaign."""
        runs = filter(None, _between_long_gaps(self.record))
        return [Evening(number, _date_of(run), run) for number, run in enumerate(runs, 1)]

    @property
    def tellers(self) -> list[str]:
        return [player for player in self.players if player != _NAMELESS_PLAYER]

    def signature(self, player: str | None) -> str:
        """Nothing is signed when one plays alone."""
        return player if player and player != _NAMELESS_PLAYER and len(self.players) > 1 else ""

    @property
    def marks(self) -> list[Mark]:
        return marks_in(self.record)

    @property
    def collections(self) -> Mapping[str, list[Stored]]:
        found = {
            heading: [entry for entry in self.entries if entry.topic == topic]
            for topic, heading in self.game.collections.items()
        }
        return {heading: entries for heading, entries in found.items() if entries}

    @cached_property
    def people(self) -> Mapping[str, Person]:
        about = defaultdict(list)
        for entry in self.record:
            if entry.person:
                about[entry.person].append(entry)
        return {key: Person(key, entries) for key, entries in about.items()}

    @property
    def company(self) -> list[Person]:
        return [
            person
            for person in self.people.values()
            if any(map(self.includes, person.of_kind("arrival", "note")))
        ]

    @cached_property
    def fallen(self) -> Mapping[str, Person]:
        """In the order that they fell."""
        dead = {
            person.death.id: person
            for person in self.people.values()
            if person.death and any(map(self.includes, person.of_kind("death", *TOLD)))
        }
        return {dead[number].key: dead[number] for number in sorted(dead)}


def marks_in(entries: Sequence[Stored]) -> list[Mark]:
    marks = (entry.data for entry in entries if entry.kind == "mark")
    return [Mark(**{**mark, "front": tuple(mark["front"])}) for mark in marks]


def _between_long_gaps(entries: Sequence[Stored]) -> Iterator[list[Stored]]:
    run: list[Stored] = []
    for entry in entries:
        if run and _time(entry) - _time(run[-1]) > _GAP_BETWEEN_EVENINGS:
            # A turn is announced as the last one ends, but belongs to the evening it is played in.
            opening = [run.pop()] if run[-1].kind == "heading" else []
            yield run
            run = opening
        run.append(entry)
    yield run


def _date_of(evening: Sequence[Stored]) -> str:
    first = next((entry for entry in evening if entry.kind != "heading"), evening[0])
    return _time(first).date().isoformat()


def _time(entry: Stored) -> datetime:
    return datetime.fromisoformat(entry.at)
