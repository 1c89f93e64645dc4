"""The chronicle as Markdown."""

import json
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from urllib.parse import quote

from companion.journal.book import Book
from companion.journal.markdown import escaped, inline, quoted
from companion.journal.outline import outline
from companion.journal.pieces import (
    Contents,
    Heading,
    Link,
    Links,
    Map,
    Paragraph,
    Piece,
    Record,
    Telling,
)
from companion.text import printable


def chronicle(book: Book, map_file: str | None) -> str:
    title_page, body = outline(book)
    pieces = [*title_page, *body]
    anchors = dict(_anchors(pieces))
    blocks = (_block(piece, anchors, map_file) for piece in pieces)
    return "\n\n".join(filter(None, [_front_matter(book), *blocks])) + "\n"


def link_to(link: Link, anchor: str) -> str:
    return f"[{inline(link.text)}](#{quote(anchor)})"


def _block(piece: Piece, anchors: Mapping[str, str], map_file: str | None) -> str:
    def linked(links: Sequence[Link]) -> list[str]:
        return [link_to(link, anchors[link.key]) for link in links]

    match piece:
        case Heading(level, text):
            return f"{'#' * level} {inline(text)}"
        case Paragraph():
            return _paragraph(piece)
        case Telling():
            return _telling(piece)
        case Record(name, digits, note, memorial):
            serial = " ".join(f"~~{figure}~~" if struck else figure for figure, struck in digits)
            links = linked([memorial] if memorial else [])
            parts = [f"**{inline(name)}**" if name else "", serial, inline(note), *links]
            return " · ".join(filter(None, parts))
        case Links(lead, places):
            return f"<sub>{lead}: {' · '.join(linked(places))}</sub>"
        case Contents(chapters):
            return "\n".join(f"- {link}" for link in linked(chapters))
        case Map():
            picture = "![The front line, with its symbols and earlier lines]"
            return f"{picture}({quote(map_file)})" if map_file else ""


def _paragraph(paragraph: Paragraph) -> str:
    if paragraph.style == "dice":
        return f"<sub>{inline(paragraph.text)}</sub>"
    if paragraph.style == "prose":
        return escaped(paragraph.text)
    return "\n\n".join(f"*{inline(line)}*" for line in paragraph.text.splitlines() if line.strip())


def _telling(telling: Telling) -> str:
    lead = f"*{inline(telling.lead)}:* " if telling.lead else ""
    teller = f" *—\u00a0{inline(telling.teller)}*" if telling.teller else ""
    words = lead + escaped(telling.text) + teller
    return quoted(words) if telling.apart else words


def _anchors(pieces: Sequence[Piece]) -> Iterator[tuple[str, str]]:
    """The anchor that GitHub gives each heading."""
    seen: Counter[str] = Counter()
    for heading in (piece for piece in pieces if isinstance(piece, Heading)):
        letters = "-".join(heading.text.lower().split())
        slug = anchor = "".join(
            c for c in letters if c in "-_" or unicodedata.category(c)[0] in "LMN"
        )
        while anchor in seen:
            seen[slug] += 1
            anchor = f"{slug}-{seen[slug]}"
        seen[anchor] = 0
        yield heading.key, anchor


def _front_matter(book: Book) -> str:
    lines = [
        f"title: {_scalar(book.campaign.name)}",
        f"game: {_scalar(book.game.title)}",
        f"players: [{', '.join(map(_scalar, book.tellers))}]",
        f"started: {book.campaign.started_at[:10]}",
        f"evenings: {len(book.evenings)}",
    ]
    return "\n".join(["---", *lines, "---"])


def _scalar(text: str) -> str:
    """A JSON string is a YAML one. Markup is coded, for viewers that know no front matter."""
    string = json.dumps(printable(" ".join(text.split())), ensure_ascii=False)
    return re.sub("[<\\[\ufffe\uffff]", lambda found: f"\\u{ord(found[0]):04x}", string)
