"""Entries are the record. Journals, the chronicle, search and recaps read nothing else."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from companion.text import excerpt, folded

Kind = Literal[
    "heading",  # a turn or a scene begins
    "event",  # a fact of play
    "narration",  # the game's own prose
    "roll",  # dice, cards and counters; data in format 1: bare (its text has only its faces)
    "draw",  # from a table, a deck or the oracle
    "arrival",  # a person enters the story
    "death",
    "mark",  # something is put on the game's map
    "story",
    "note",
    "eulogy",
]

TOLD: tuple[Kind, ...] = ("story", "note", "eulogy")  # the players' own words
PASSAGES: tuple[Kind, ...] = (*TOLD, "narration", "draw")  # what may be struck or erased
QUOTED = "quoted"  # in the data of a story that the game keeps under a name
_LONGEST_QUOTED = 9_000  # characters
PLACE, THING = "A place:", "A thing:"  # how the topic starts of a note that is of no person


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
    data: Mapping[str, Any] = field(default_factory=dict)  # details for the game to read back
    asked: str | None = None  # the question that it answers, in the words that were used
    reveals_secret: bool = False  # undoing it must take it off the screen and out of the exports
    # The counters, lists, items, named rolls or short answers that it records, the chief one first.
    # Forgetting the entry forgets that one, and forgetting a name erases every entry that has it.
    names: tuple[str, ...] = ()


def person_key(name: str) -> str:
    """`Entry.person` of someone whom the players have asked to remember."""
    return f"person {folded(name)}"


def as_quoted(story: str) -> str:
    """How a game keeps a story that it will quote. Its own sentence brings the full stop."""
    return excerpt(story, _LONGEST_QUOTED).rstrip(".")
