"""The chronicle as one web page, or as an EPUB. Neither has a script or makes a request."""

import io
import re
import unicodedata
import uuid
import zipfile
from datetime import UTC, datetime
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from companion.record.chronicle.book import Book
from companion.record.chronicle.outline import outline
from companion.record.chronicle.pieces import as_data


def as_html(book: Book) -> str:
    return _render("page.html", book=as_data(outline(book)), label=book.label)


def as_epub(book: Book) -> bytes:
    data = as_data(outline(book))
    pictures = []
    files: dict[str, str] = {}  # the one that each heading is in
    for chapter in data["chapters"]:
        pictures += [piece for piece in chapter["pieces"] if piece["kind"] == "picture"]
        keys = [each["key"] for each in (chapter, *chapter["pieces"]) if "key" in each]
        files |= dict.fromkeys(keys, f"{chapter['key']}.xhtml")
    # The same for each export of one book, so that a reader's library takes it for an update.
    edition = f"{book.campaign.started_at} {book.player} {book.story_only}"
    package = {"id": uuid.uuid5(uuid.NAMESPACE_OID, edition), "now": datetime.now(UTC)}
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as epub:
        epub.comment = book.label.encode()
        epub.writestr("mimetype", "application/epub+zip", zipfile.ZIP_STORED)
        epub.writestr("META-INF/container.xml", _render("container.xml"))
        epub.writestr("book.opf", _render("book.opf", book=data, pictures=pictures, **package))
        epub.writestr("book.css", _render("book.css"))
        for page in ("title", "contents"):
            epub.writestr(f"{page}.xhtml", _render("page.xhtml", book=data, files=files, page=page))
        for chapter in data["chapters"]:
            xhtml = _render("page.xhtml", book=data, files=files, page=chapter)
            epub.writestr(files[chapter["key"]], xhtml)
        for picture in pictures:
            epub.writestr(f"{picture['name']}.svg", picture["svg"])
    return content.getvalue()


def _render(template: str, **values: object) -> str:
    return _templates().get_template(template).render(values)


@cache
def _templates() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["paragraphs"] = lambda text: re.split(r"\n\s*\n", text.strip())
    environment.tests["right_to_left"] = _is_right_to_left
    return environment


def _is_right_to_left(text: str) -> bool:
    """By its first letter."""
    strong = (kind for kind in map(unicodedata.bidirectional, text) if kind in ("L", "R", "AL"))
    return next(strong, "L") != "L"
