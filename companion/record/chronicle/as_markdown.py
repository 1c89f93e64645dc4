"""The chronicle as Markdown, for Obsidian and GitHub alike.

Obsidian finds a heading by its words, and GitHub by an anchor. So a link here is the heading's
words, and an anchor with the same name stands above the heading.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from urllib.parse import quote

from companion.games.chronicler import Picture
from companion.record.chronicle.book import Book
from companion.record.chronicle.outline import outline
from companion.record.chronicle.pieces import (
    Card,
    Chapter,
    Heading,
    Link,
    Links,
    Outline,
    Paragraph,
    Piece,
    Rows,
    Telling,
)
from companion.record.markdown import (
    escaped,
    front_matter,
    inline,
    italic,
    labelled,
    literal,
    prose,
    quoted,
)
from companion.text import plain_words

Save = Callable[[Picture], str]  # writes a picture beside the chronicle, and gives the file's name
_IGNORED_BY_OBSIDIAN = re.compile(r'[!"#$%&()*+,./:;<=>?@\[\\\]^`{|}~]')


def as_markdown(book: Book, save: Save | None) -> str:
    properties = {
        "title": book.campaign.name,
        "game": book.game.title,
        "players": book.tellers,
        "started": book.started,
        "evenings": len(book.evenings),
        "record": book.label,
    }
    blocks = _Writer(outline(book), save).blocks()
    return "\n\n".join(filter(None, [front_matter(properties), *blocks])) + "\n"


class _Writer:
    def __init__(self, book: Outline, save: Save | None) -> None:
        self._book, self._save = book, save
        self._linked = {link.key for chapter in book.chapters for link in _links_of(chapter)}
        self._headings: dict[str, str] = {}  # the Markdown of each, by its key
        seen = Counter(["", _anchor(inline(book.title))])
        for key, text in _headings_of(book):
            heading = plain = inline(text)
            # Obsidian goes to the first of two headings that are alike, so the later is numbered.
            while key in self._linked and _anchor(heading) in seen:
                seen[_anchor(plain)] += 1
                heading = f"{plain} ({seen[_anchor(plain)]})"
            seen.setdefault(_anchor(heading), 1)
            self._headings[key] = heading

    def blocks(self) -> Iterator[str]:
        book = self._book
        yield f"# {inline(book.title)}"
        yield from map(italic, (*book.subtitles, book.dates))
        if len(book.chapters) > 2:
            yield "\n".join(f"- {self._link(Link(c.title, c.key))}" for c in book.chapters)
        for chapter in book.chapters:
            yield self._heading("##", chapter.key)
            yield italic(chapter.date)
            yield from map(self._block, chapter.pieces)

    def _block(self, piece: Piece) -> str:
        match piece:
            case Heading(key=key):
                return self._heading("###", key)
            case Paragraph("dice", text):
                return f"<sub>{inline(text)}</sub>"
            case Paragraph(style, text):
                return escaped(text) if style == "prose" else italic(text)
            case Telling():
                return _telling(piece)
            case Card(name, boxes, note, memorial):
                row = " ".join(f"~~{figure}~~" if struck else figure for figure, struck in boxes)
                link = self._link(memorial) if memorial else ""
                return _in_a_row([f"**{inline(name)}**" if name else "", row, inline(note), link])
            case Links(caption, links):
                return f"<sub>{caption}: {_in_a_row(list(map(self._link, links)))}</sub>"
            case Rows(rows):
                return "\n".join(labelled(name, value) for name, value in rows)
            case Picture() if self._save:
                legend = _in_a_row(list(map(inline, piece.legend)))
                picture = f"![{literal(piece.description)}]({quote(self._save(piece))})"
                return f"{picture}\n\n<sub>{legend}</sub>" if legend else picture
        return ""

    def _heading(self, level: str, key: str) -> str:
        heading = self._headings[key]
        anchor = f'<a name="{_anchor(heading)}"></a>\n\n' if key in self._linked else ""
        return f"{anchor}{level} {heading}"

    def _link(self, link: Link) -> str:
        return f"[{literal(plain_words(link.text))}](#{quote(_anchor(self._headings[link.key]))})"


def _telling(telling: Telling) -> str:
    above = f"*{inline(telling.caption)}:* " if telling.caption else ""
    teller = f" *—\u00a0{inline(telling.teller)}*" if telling.teller else ""
    if telling.question:
        above = italic(f"{telling.caption}\n{telling.question}") + "\n\n"
    words = above + prose(telling.text) + teller
    return quoted(words) if telling.apart else words


def _in_a_row(parts: Sequence[str]) -> str:
    return " · ".join(filter(None, parts))


def _anchor(heading: str) -> str:
    return " ".join(_IGNORED_BY_OBSIDIAN.sub(" ", heading).lower().split())


def _headings_of(book: Outline) -> Iterator[tuple[str, str]]:
    for chapter in book.chapters:
        yield chapter.key, chapter.title
        yield from ((each.key, each.text) for each in chapter.pieces if isinstance(each, Heading))


def _links_of(chapter: Chapter) -> Iterator[Link]:
    yield Link(chapter.title, chapter.key)
    for piece in chapter.pieces:
        if isinstance(piece, Links):
            yield from piece.links
        elif isinstance(piece, Card) and piece.memorial:
            yield piece.memorial
