"""Entries are the record. Journals, the chronicle, search and recaps read nothing else."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

Kind = Literal[
    "heading",  # a turn or a scene begins
    "event",  # a fact of play
    "narration",  # the game's own prose
    "roll",  # dice, cards and counters; data: crossed, bare (its text says only its faces)
    "draw",  # from a table, a deck or the oracle
    "arrival",  # a person enters the story; data: serial
    "death",  # data: serial, true_name, comrade_of
    "mark",  # the front moves; data: turn, sector, front, advance, symbol
    "story",
    "note",
    "eulogy",
]

TOLD: tuple[Kind, ...] = ("story", "note", "eulogy")  # the players' own words
PASSAGES: tuple[Kind, ...] = (*TOLD, "narration", "draw")  # what may be struck or erased


@dataclass(frozen=True)
class Entry:
    kind: Kind
    text: str = ""
    topic: str = ""  # a caption, such as "What was found"
    speaker: str | None = None  # the player who told it
    player: str | None = None  # whose tale it is part of; None is everyone's
    about: str | None = None  # the character's name
    person: str | None = None  # the character's key, since two may share a name
    faces: tuple[int, ...] = ()
    data: Mapping[str, Any] = field(default_factory=dict)
