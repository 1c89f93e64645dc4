"""What a chronicle is made of, before it is set in any format. Text is as it was typed."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, fields, is_dataclass
from typing import Any, Literal

from companion.games.chronicler import Box, Picture
from companion.record.emphasis import spans_of
from companion.text import plain_words, printable


@dataclass(frozen=True)
class Link:
    text: str
    key: str  # of a heading


@dataclass(frozen=True)
class Heading:
    """Of a turn, a scene or one of the dead."""

    text: str
    key: str


@dataclass(frozen=True)
class Paragraph:
    style: Literal["prose", "fact", "dice"]
    text: str


@dataclass(frozen=True)
class Telling:
    """A player's own words, under a caption and the question that they answer."""

    mark: str  # of its entry
    caption: str
    question: str
    text: str
    teller: str
    apart: bool  # set off from the prose around it


@dataclass(frozen=True)
class Card:
    """A character's card. Under a heading that names them, it has no name."""

    name: str
    boxes: Sequence[Box]
    note: str
    memorial: Link | None = None


@dataclass(frozen=True)
class Links:
    caption: str
    links: Sequence[Link]


@dataclass(frozen=True)
class Rows:
    """Labelled lines, as on a character's sheet."""

    rows: Sequence[tuple[str, str]]


Piece = Heading | Paragraph | Telling | Card | Links | Picture | Rows


@dataclass(frozen=True)
class Chapter:
    title: str
    key: str
    pieces: Sequence[Piece]
    date: str = ""


@dataclass(frozen=True)
class Outline:
    title: str
    subtitles: Sequence[str]
    dates: str
    authors: Sequence[str]
    chapters: Sequence[Chapter]  # the last is the credits


def as_data(value: Any) -> Any:
    """An outline as lists and dictionaries, for templates. Each has its class's name as `kind`.

    Links and tags become plain words, and nothing is left that XML forbids.
    """
    if isinstance(value, str):
        return plain_words(printable(value))
    if isinstance(value, Picture):
        return {"kind": "picture", "name": value.name, "svg": value.svg} | {
            "description": as_data(value.description),
            "legend": as_data(value.legend),
        }
    if is_dataclass(value):
        parts = {field.name: as_data(getattr(value, field.name)) for field in fields(value)}
        if isinstance(value, Telling):
            paragraphs = re.split(r"\n\s*\n", value.text.strip())
            parts["paragraphs"] = as_data([list(spans_of(each)) for each in paragraphs])
        return {"kind": type(value).__name__.lower(), **parts}
    return list(map(as_data, value)) if isinstance(value, Sequence) else value
