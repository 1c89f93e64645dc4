"""The chronicle as one HTML file, with no script and no outside request."""

import html
from pathlib import Path

from markdown_it import MarkdownIt

from companion.journal.book import Book
from companion.journal.chronicle import link_to
from companion.journal.map import draw_map, told
from companion.journal.markdown import escaped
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

_MARKDOWN = MarkdownIt("js-default")  # the preset that lets no HTML through


def chronicle_html(book: Book) -> str:
    title_page, body = outline(book)
    style = Path(__file__).with_name("chronicle.css").read_text(encoding="utf-8")
    lines = [
        '<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        '<meta http-equiv="Content-Security-Policy" '
        "content=\"default-src 'none'; style-src 'unsafe-inline'\">",
        f"<title>{_text(book.campaign.name)}</title>",
        f"<style>\n{style}</style>\n</head>\n<body>\n<header>",
        *(_element(piece, book) for piece in title_page),
        "</header>\n<main>",
        *(_element(piece, book) for piece in body),
        "</main>\n</body>\n</html>\n",
    ]
    return "\n".join(lines)


def _element(piece: Piece, book: Book) -> str:
    match piece:
        case Heading(level, text, key):
            return f'<h{level} id="{key}">{_text(text)}</h{level}>'
        case Paragraph("dice", text):
            return f'<aside class="dice">{_text(text)}</aside>'
        case Paragraph(style, text):
            return f'<div class="{style}">{_paragraphs(text)}</div>'
        case Telling():
            return _telling(piece)
        case Record():
            return _record(piece)
        case Links(lead, links):
            return f'<p class="links">{lead}: {" · ".join(map(_link, links))}</p>'
        case Contents(links):
            return f"<nav>{''.join(map(_link, links))}</nav>"
        case Map():
            return _map(book)


def _map(book: Book) -> str:
    """On a phone the key and the symbols are too small to read, so a caption stands in."""
    key = "<p>Blue is ground won, and red is ground lost. The faint lines are earlier ones.</p>"
    turns = "".join(f"<li>{_text(told(mark))}</li>" for mark in book.marks)
    caption = (
        f"{key}<details><summary>Its symbols, turn by turn</summary><ul>{turns}</ul></details>"
    )
    return (
        f"<figure><div>{draw_map(book.marks, book.campaign.name)}</div>"
        f"{f'<figcaption>{caption}</figcaption>' if turns else ''}</figure>"
    )


def _telling(telling: Telling) -> str:
    words = _paragraphs(telling.text).removeprefix("<p>").removesuffix("</p>")
    lead = f'<span class="lead">{_text(telling.lead)}</span> ' if telling.lead else ""
    teller = f" <cite>—&nbsp;{_text(telling.teller)}</cite>" if telling.teller else ""
    tag = "blockquote" if telling.apart else "div"
    return f'<{tag} class="told"><p>{lead}{words}{teller}</p></{tag}>'


def _record(record: Record) -> str:
    digits = "".join(
        f"<s>{figure}</s>" if struck else f"<b>{figure}</b>" for figure, struck in record.digits
    )
    name = f"<strong>{_text(record.name)}</strong>" if record.name else ""
    link = f" {_link(record.memorial)}" if record.memorial else ""
    return (
        f'<div class="record{" card" if name else ""}">{name}<span class="serial">{digits}</span>'
        f"<p>{_text(record.note)}{link}</p></div>"
    )


def _link(link: Link) -> str:
    return str(_MARKDOWN.renderInline(link_to(link, link.key)))


def _paragraphs(text: str) -> str:
    return str(_MARKDOWN.render(escaped(text))).strip()


def _text(words: str) -> str:
    return html.escape(printable(words))
