"""Sorts a campaign's entries into evenings, people and the dead."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

from companion.games.chronicler import Names, Profile
from companion.games.entry import PLACE, THING, TOLD, Kind
from companion.games.protocol import Game
from companion.record.journals.journal import part_of
from companion.record.journals.own_words import OwnParagraph
from companion.record.store import Campaign, Stored
from companion.record.store.records import now

DICE: tuple[Kind, ...] = ("roll", "mark")
_GAP_BETWEEN_EVENINGS = timedelta(hours=4)
_NAMELESS_PLAYER = "Player"


class Evening(NamedTuple):
    number: int
    date: date
    entries: Sequence[Stored]


@dataclass(frozen=True)
class Person:
    key: str
    entries: Sequence[Stored]
    profile: Profile

    @property
    def nickname(self) -> str:
        return self.entries[0].about or ""

    @property
    def name(self) -> str:
        return self.profile.name_in_death or self.nickname

    @cached_property
    def death(self) -> Stored | None:
        """Someone with a eulogy has died, whether or not a game's rules said so."""
        return next(iter(self.of_kind("death", "eulogy")), None)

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
    sheet: Sequence[tuple[str, str]] = ()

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

    def question_over(self, entry: Stored) -> str | None:
        """An answer in several entries has its question over the first. A note needs none."""
        before = self._before.get(entry.id)
        is_repeated = before and before.asked == entry.asked
        return None if is_repeated or entry.kind == "note" else entry.asked

    def attribution(self, entry: Stored, question: str | None) -> tuple[str, str]:
        """The question as it is printed, and the teller's name unless the question has it."""
        question, teller = question or "", self.signature(entry.speaker)
        if teller and question.startswith(f"{teller}: "):
            return f"To {question}", ""  # In print, "Ana: Why?" would have Ana asking.
        return question, teller

    def unasked(self, entry: Stored) -> str:
        """The game's own words, without any that stand as the question over the next answer."""
        if entry.speaker and entry.kind == "event":  # It says who spoke, as their signature does.
            return ""
        after = self._after.get(entry.id)
        if entry.kind in ("draw", "narration") and after and after.asked:
            return "" if entry.text in after.asked else entry.text.removesuffix(after.asked).strip()
        return entry.text

    @cached_property
    def _after(self) -> Mapping[int, Stored]:
        passages = (entry for entry in self.entries if entry.kind not in DICE)
        return {entry.id: following for entry, following in pairwise(passages)}

    @cached_property
    def _before(self) -> Mapping[int, Stored]:
        return {following.id: entry for entry, following in pairwise(self.entries)}

    @property
    def label(self) -> str:
        """Every format holds it, so that `forget` finds a book that another home has made."""
        return f"{self.campaign.uid}-chronicle"

    @property
    def started(self) -> date:
        return datetime.fromisoformat(self.campaign.started_at).date()

    @property
    def tellers(self) -> list[str]:
        return [player for player in self.players if player != _NAMELESS_PLAYER]

    def signature(self, player: str | None) -> str:
        """Nothing is signed when one plays alone."""
        return player if player and player != _NAMELESS_PLAYER and len(self.players) > 1 else ""

    @cached_property
    def names(self) -> Names:
        return {entry.person: entry.about or "" for entry in reversed(self.record) if entry.person}

    @cached_property
    def people(self) -> Mapping[str, Person]:
        about = defaultdict(list)
        for entry in self.record:
            if entry.person:
                about[entry.person].append(entry)
        return {key: self._person(key, entries) for key, entries in about.items()}

    def _person(self, key: str, entries: Sequence[Stored]) -> Person:
        player = self.signature(entries[0].player)
        return Person(key, entries, self.game.chronicler.profile(entries, player, self.names))

    @property
    def company(self) -> list[Person]:
        return [
            person
            for person in self.people.values()
            if any(map(self.includes, person.of_kind("arrival", "note")))
            and not any(each.topic.startswith((PLACE, THING)) for each in person.entries)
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


def with_own_paragraphs(entries: Sequence[Stored], own: Iterable[OwnParagraph]) -> list[Stored]:
    """Each follows its entry as one more, with a number below zero."""
    waiting = deque(sorted(own, key=lambda each: each.after))
    found: list[Stored] = []
    for entry in (*entries, None):
        while waiting and (entry is None or waiting[0].after < entry.id):
            _, player, text, is_heading = waiting.popleft()
            beside = found[-1] if found else entry
            number, at = -1 - len(found), beside.at if beside else now()
            kind: Kind = "heading" if is_heading else "story"
            found.append(Stored(kind, text, speaker=player, player=player, id=number, at=at))
        found += [entry] if entry else []
    return found


def played(entries: Sequence[Stored]) -> list[Stored]:
    """Without the heading of a character's turn that was announced but never played."""
    kept: list[Stored] = []
    in_this_turn: set[str | None] = set()
    for entry in reversed(entries):
        if entry.kind != "heading":
            in_this_turn.add(entry.person)
            kept.append(entry)
            continue
        if entry.person is None or entry.person in in_this_turn:
            kept.append(entry)
        in_this_turn = set()
    return kept[::-1]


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


def _date_of(evening: Sequence[Stored]) -> date:
    first = next((entry for entry in evening if entry.kind != "heading"), evening[0])
    return _time(first).date()


def _time(entry: Stored) -> datetime:
    return datetime.fromisoformat(entry.at)
