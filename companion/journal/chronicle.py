"""The chronicle as Markdown."""

from collections.abc import Iterator
from urllib.parse import quote

from companion.games.entry import TOLD
from companion.journal.book import Book, Fallen
from companion.journal.markdown import escaped, inline, quoted
from companion.store import Stored
from companion.text import listed


def chronicle(book: Book, map_file: str) -> str:
    return "\n\n".join(_parts(book, map_file)) + "\n"


def _parts(book: Book, map_file: str) -> Iterator[str]:
    yield f"# {inline(book.campaign.name)}"
    yield f"*A chronicle of {inline(book.game.title)}, told by {inline(listed(book.players))}*"
    yield from map(_passage, book.entries)
    if book.game.has_map:
        yield "## The front"
        yield f"![The front line, with its symbols and earlier lines]({quote(map_file)})"
    for heading, entries in book.collections.items():
        yield f"## {heading}"
        yield from map(_attributed, entries)
    if fallen := book.fallen:
        yield f"## {book.game.roll_of_the_dead}"
        for each in fallen:
            yield from _memorial(each)
    if book.game.credit:
        yield "## Credits"
        yield escaped(book.game.credit)


def _passage(entry: Stored) -> str:
    if entry.kind == "heading":
        return f"## {inline(entry.text)}"
    if entry.kind == "eulogy":
        return _attributed(entry)
    return escaped(entry.text) if entry.kind in (*TOLD, "narration") else f"*{inline(entry.text)}*"


def _attributed(entry: Stored) -> str:
    teller = f"\n\n— {inline(entry.speaker)}" if entry.speaker else ""
    return quoted(escaped(entry.text) + teller)


def _memorial(fallen: Fallen) -> Iterator[str]:
    yield f"### {inline(fallen.name)}"
    serial = fallen.death.data.get("serial")
    if fallen.death.kind == "death":
        yield (f"~~{serial}~~ " if serial else "") + f"*{inline(fallen.death.text)}*"
    yield from map(_attributed, fallen.eulogies or fallen.stories)
