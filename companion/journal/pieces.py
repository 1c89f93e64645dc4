"""What a chronicle is made of, before it is set as Markdown, HTML or speech. All text is plain."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from companion.journal.book import Digit


class Link(NamedTuple):
    text: str
    key: str  # of a heading


@dataclass(frozen=True)
class Heading:
    level: int
    text: str
    key: str


@dataclass(frozen=True)
class Paragraph:
    style: Literal["prose", "fact", "caption", "dice"]
    text: str


@dataclass(frozen=True)
class Telling:
    """A player's own words."""

    text: str
    lead: str
    teller: str
    apart: bool


@dataclass(frozen=True)
class Record:
    """A Soldier Record. Under a heading that names them, it has no name."""

    name: str
    digits: Sequence[Digit]
    note: str
    memorial: Link | None = None


@dataclass(frozen=True)
class Links:
    lead: str
    links: Sequence[Link]


@dataclass(frozen=True)
class Contents:
    links: Sequence[Link]


@dataclass(frozen=True)
class Map:
    pass


Piece = Heading | Paragraph | Telling | Record | Links | Contents | Map
