"""The chronicle as passages to be read aloud."""

from collections.abc import Iterator
from pathlib import Path

from companion.record.chronicle.book import Book
from companion.record.chronicle.outline import outline
from companion.record.chronicle.pieces import Card, Heading, Paragraph, Piece, Rows, Telling
from companion.record.emphasis import without_emphasis
from companion.record.store.recordings import Recordings
from companion.text import plain_words, printable

# Words, and the recording of their teller saying them if one was kept. No words is a pause.
Passage = tuple[str, Path | None]
_PAUSE = ("", None)


def as_speech(book: Book, recordings: Recordings) -> list[Passage]:
    whole = outline(book)
    passages = _said(whole.title, *whole.subtitles, whole.dates)
    for chapter in whole.chapters:
        passages += [_PAUSE, _PAUSE, *_said(chapter.title, chapter.date)]
        for piece in chapter.pieces:
            passages += _spoken(piece, recordings)
    return passages


def _spoken(piece: Piece, recordings: Recordings) -> Iterator[Passage]:
    match piece:
        case Heading(text):
            yield from (_PAUSE, *_said(text))
        case Paragraph(style, text):
            yield from _said(f"{text.replace(' · ', '; ')}." if style == "dice" else text)
        case Telling(mark, caption, question, text, teller):
            yield from _said(", told by ".join(filter(None, (caption, teller))), question)
            recording = recordings.path(mark)
            yield (
                plain_words(without_emphasis(printable(text))),
                recording if recording.is_file() else None,
            )
        case Card(name, _, note):
            yield from _said(name, note)
        case Rows(rows):
            yield from _said(*(f"{name}: {value}." for name, value in rows))


def _said(*texts: str) -> list[Passage]:
    return [(plain_words(printable(text)), None) for text in texts if text]
