"""The chronicle typeset as a small book. Typst is given the words as data, never as markup."""

import json
from pathlib import Path

from companion.errors import CompanionError, how_to_install
from companion.record.chronicle.book import Book
from companion.record.chronicle.outline import outline
from companion.record.chronicle.pieces import as_data


def as_pdf(book: Book) -> bytes:
    try:
        import typst
    except ImportError as error:
        raise CompanionError(
            "A PDF needs the typst library, which is not installed. EPUB and HTML do not.\n"
            f"{how_to_install('typst')}"
        ) from error
    template = Path(__file__).with_name("templates") / "book.typ"
    inputs = {"book": json.dumps(as_data(outline(book))), "label": book.label}
    pdf = typst.compile(template.read_bytes(), format="pdf", sys_inputs=inputs)
    assert isinstance(pdf, bytes)
    return pdf
