"""Finds what a player asks to forget, and works out all that must go with it."""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from companion.games.board import Board
from companion.games.entry import PASSAGES, QUOTED, TOLD, Kind, as_quoted, person_key
from companion.games.protocol import Game
from companion.record.games import board_in, game_of
from companion.record.store import Entries, Erasure, Log, Stored
from companion.record.store.erasure import whole
from companion.text import folded, joined

# A roll as it is told: "2d6 for poison, needing 7 or more: 3 and 5. Total 8."
_REASON = re.compile(r" for (?P<words>.+?)(?=(, needing [^:]*)?: [^:]*$)")
_LABEL = re.compile(r" \((?P<words>[^()\d][^()]*)\)(?=.*: )")
_OTHER_PASSAGES: tuple[Kind, ...] = (*(kind for kind in PASSAGES if kind not in TOLD), "heading")
_MECHANICS: tuple[Kind, ...] = ("event", "roll")  # These stand, but for a name or a reason in them.


@dataclass(frozen=True)
class Target:
    """An entry, a name, or both."""

    entry: Stored | None = None
    name: str = ""
    reason: str = ""  # if set, the entry is a roll, and only these words of it go

    @property
    def key(self) -> tuple[str, str]:
        """What `Forgetting.again` finds it by."""
        return str(self.entry.id) if self.entry else "", self.name or self.reason


@dataclass(frozen=True)
class Forgetting:
    entries: Entries
    board: Board
    question: int  # the open one, whose story may still be in several phrases
    answers: Mapping[str, str]  # the short answers that the game keeps
    game: Game[Any]

    @classmethod
    def of(cls, log: Log, question: int = 0) -> "Forgetting":
        game, stored = game_of(log), json.loads(log.position())
        answers = stored["state"].get(game.answers_in, {})
        return cls(log.entries, board_in(stored), question, answers, game)

    def find(self, wanted: str) -> Target | None:
        """The players' own stories come first, then names, and then what the companion wrote."""
        if wanted.isdecimal() and len(wanted) < 18:
            return self.again(wanted)
        story = self._first(self.entries.to_erase(TOLD, None, wanted))
        if story or not wanted:
            return story
        return (
            self._named(wanted)
            or self._first(self.entries.to_erase(_OTHER_PASSAGES, None, wanted))
            or self._first(self.entries.to_erase(_MECHANICS, None, wanted), wanted)
        )

    def again(self, number: str, words: str = "") -> Target | None:
        if not number:
            return Target(name=words)
        kinds = (*TOLD, *_OTHER_PASSAGES, *_MECHANICS)
        return self._first(self.entries.to_erase(kinds, int(number), ""), words)

    def erasure(self, target: Target) -> Erasure:
        if target.reason:
            return Erasure(reworded=self._without(target.reason), texts=[target.reason])
        entry, name = target.entry, target.name
        gone = (
            [entry, *self._phrases(entry), *self.entries.undone_drafts_of(entry)] if entry else []
        )
        names = [name, *self._earlier_names(target)] if name else []
        if entry and entry.data.get(QUOTED):  # The game holds it as it holds a short answer.
            names += map(as_quoted, self.entries.versions(entry, "text"))
            name = names[-1]
        for each in names:
            gone += [*self.entries.with_name(each), *self.entries.undone_about(person_key(each))]
            gone += self._taken_in_about(each)
        # A game may have repeated a short answer. A counter's name is a word of the game's own.
        is_answer = name and not _is_among(name, self._things())
        is_question = entry and entry.kind in _OTHER_PASSAGES
        return Erasure(
            entries=list({(each.id, each.at) for each in gone}),
            # A named roll's name is also the reason of each roll of it.
            reworded=self._without(name) if _is_among(name, self.board.rolls) else [],
            texts=list({text for each in gone for text in self.entries.versions(each, "text")}),
            questions=list(self.entries.versions(entry, "text")) if entry and is_question else [],
            names=names,
            answers_in=self.game.answers_in if is_answer else "",
            affixes=self.game.affixes() if is_answer else ([], []),
        )

    def _taken_in_about(self, name: str) -> list[Stored]:
        """A journal does not say which counter or item a line records, except in its words."""
        lines = (each for each in self.entries.taken_in() if each.kind == "roll" and not each.faces)
        return [each for each in lines if whole(name).search(each.text)]

    def _named(self, name: str) -> Target | None:
        if _is_among(name, (*self._things(), *self._values())) or self.entries.with_name(name):
            return Target(name=name)
        told = self.entries.live_about(person_key(name))
        last = self.again(str(told[-1])) if told else None
        return last or (Target(name=name) if _is_among(name, self.board.people) else None)

    def _earlier_names(self, target: Target) -> set[str]:
        """Those from before a rename, unless they have since been given to someone else."""
        entries, earlier = self.entries, set()
        if target.entry and target.entry.about == target.name:
            earlier |= entries.versions(target.entry, "about")
        for entry in entries.with_name(target.name):
            place = list(map(folded, entry.names)).index(folded(target.name))
            earlier |= {json.loads(each)[place] for each in entries.versions(entry, "names")}
        in_use = (target.name, *self._things(), *self._values(), *self.board.people)
        return {name for name in earlier if not _is_among(name, in_use)}

    def _values(self) -> list[str]:
        items = (item for each in self.board.lists.values() for item in each)
        return [*items, *self.answers.values()]

    def _phrases(self, entry: Stored) -> list[Stored]:
        return self.entries.answering(self.question) if entry.question == self.question else []

    def _things(self) -> list[str]:
        board = self.board
        return [*(counter.name for counter in board.counters), *board.lists, *board.rolls]

    def _first(self, entries: Iterable[Stored], words: str = "") -> Target | None:
        return next(filter(None, (self._target(entry, words) for entry in entries)), None)

    def _target(self, entry: Stored, words: str) -> Target | None:
        if entry.names:
            meant = [name for name in entry.names if words and folded(words) in folded(name)]
            return Target(entry, min(meant, key=len, default=entry.names[0]))
        if entry.kind in _MECHANICS and (entry.faces or not entry.origin):
            meant = [each for each in _reasons_in(entry) if folded(words) in folded(each)]
            return Target(entry, reason=meant[0]) if meant else None
        own = {each.id for each in (entry, *self._phrases(entry))}
        if phrases := self._phrases(entry):  # The next step will join them, under the first number.
            entry = replace(phrases[0], text=joined([each.text for each in phrases]))
        # A remembered person goes with the last entry about them. A game's own character stays.
        name = entry.about or ""
        is_remembered = entry.person == person_key(name) and not _is_among(name, self._values())
        if is_remembered and set(self.entries.live_about(person_key(name))) <= own:
            return Target(entry, name)
        return Target(entry)

    def _without(self, reason: str) -> list[tuple[int, str, str]]:
        """Every roll that was made for the reason, with its text as it is to stay."""
        rolls = self.entries.to_erase(["roll"], None, reason)
        texts = ((roll, _without_reason(roll.text, reason)) for roll in rolls if roll.faces)
        return [(roll.id, roll.at, text) for roll, text in texts if text != roll.text]


def _is_among(name: str, names: Iterable[str]) -> bool:
    return folded(name) in map(folded, names)


def _reasons_in(entry: Stored) -> list[str]:
    found = (*_REASON.finditer(entry.text), *_LABEL.finditer(entry.text))
    return [each["words"] for each in found] if entry.kind == "roll" and entry.faces else []


def _without_reason(text: str, reason: str) -> str:
    def dropped(found: re.Match[str]) -> str:
        return "" if folded(found["words"]) == folded(reason) else found[0]

    text = _REASON.sub(dropped, text)
    if (unlabelled := _LABEL.sub(dropped, text)) == text:
        return text
    return re.sub(f"(?i) {whole(reason).pattern}", "", unlabelled)  # The working repeats a label.
