"""The paragraphs that players have added to their journals and notes. The files alone hold them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from companion.record.journals import layout
from companion.record.journals.blocks import Block, Piece, said_in
from companion.record.journals.conflicts import conflict_in
from companion.record.journals.edits import ANOTHER_VERSION, text_of, unwrapped
from companion.record.journals.labels import Survey
from companion.record.journals.locating import copies_among, is_in_sight
from companion.record.journals.merging import placed
from companion.record.journals.page import is_plain, own_texts, path_of, rows_of
from companion.record.journals.reading import blocks_among, entry_of, fate_of, pieces_in, pieces_of
from companion.record.markdown import COMMENT
from companion.record.store import Log, Stored
from companion.record.store.erasure import whole
from companion.record.store.search import Match
from companion.text import decoded

_OWN_LINE = re.compile(r"(?<=\S)\n(?= *(?:[-*+]|\d+[.)]) )")  # an item of a list
_HEADING = re.compile(r"(?m)^(#{1,6} .*)$")


class OwnParagraph(NamedTuple):
    after: int  # the number of the entry that it follows, or 0
    player: str | None  # whose journal it is in
    text: str
    is_heading: bool


def for_the_book(log: Log) -> Iterator[OwnParagraph]:
    for row in (*rows_of(log, "journals"), *rows_of(log, "notes")):
        with suppress(OSError, UnicodeEncodeError):
            if not is_plain(log, row):
                content = decoded(path_of(log, row).read_bytes())
                content = conflict.agreed if (conflict := conflict_in(content)) else content
                pieces = pieces_of(layout.split_front_matter(content)[1], log.entries)
                # What stands at the top of a note goes where the person first appears.
                start = row.get("first_entry", 0)
                yield from _in_place(placed(pieces, log.entries), start, row.get("player"), log)


def _in_place(
    pieces: Sequence[Piece], after: int, player: str | None, log: Log
) -> Iterator[OwnParagraph]:
    places, texts = [], []
    for piece in pieces:
        if isinstance(piece, Block):
            after = max(after, piece.entry - piece.is_day)
        else:
            places.append(after)
            texts.append(layout.TITLE.sub("", piece).partition(ANOTHER_VERSION)[0])
    secrets = log.entries.secrets() if texts else ()
    for place, text in zip(places, _public(texts), strict=False):
        for paragraph in _paragraphs(text, secrets):
            heading = re.fullmatch(r"#+ (.*)", paragraph)
            yield OwnParagraph(place, player, heading[1] if heading else paragraph, bool(heading))


def _public(texts: Iterable[str]) -> list[str]:
    """A comment may open in one of them and close in another."""
    return COMMENT.sub(lambda found: "\n\0\n" * found[0].count("\0"), "\n\0\n".join(texts)).split(
        "\0"
    )


def _paragraphs(markdown: str, secrets: Iterable[str]) -> Iterator[str]:
    """Without any that has a True Name which is a secret again."""
    markdown = re.sub(r"(?m)^ *(?:> ?)+|^ *(?:```|~~~).*|^ *([-*_])(?: *\1){2,} *$", "", markdown)
    for part in _HEADING.sub(r"\n\1\n", _OWN_LINE.sub("  \n", markdown)).split("\n\n"):
        if (text := unwrapped(part.strip())) and not any(whole(s).search(text) for s in secrets):
            yield text


def words_only_in(path: Path, log: Log) -> Iterator[str]:
    """The player's own paragraphs, and the blocks that say something other than their entries."""
    pieces, secrets = pieces_in(path, log.entries), log.entries.secrets()
    for text in _public(own_texts(pieces)):
        yield from _paragraphs(text, secrets)
    for block in blocks_among(pieces):
        if entry := entry_of(block, log.entries):
            ours = layout.body_of(entry.kind, entry.text)
            if entry.is_visible and block.body != ours and said_in(block.body) != said_in(ours):
                yield text_of(block, entry)
        elif fate_of(block, log.entries) is None:
            yield text_of(block, Stored("story"))


def for_search(logs: Sequence[Log]) -> Iterator[Match]:
    """In the journals and notes, and in their copies."""
    labels = Survey(logs[0].home).look() if logs else {}
    for log in logs:
        rows = (*rows_of(log, "journals"), *rows_of(log, "notes"))
        files = {path_of(log, row): row.get("player") for row in rows if not is_plain(log, row)}
        for path, label in copies_among(log, labels).items():
            if label.kind in ("journal", "person") and is_in_sight(log.home.campaigns, path):
                files[path] = label.name if label.kind == "journal" else None
        found: dict[str, Match] = {}
        for path, player in files.items():
            with suppress(OSError, UnicodeEncodeError):
                for text in filter(None, words_only_in(path, log)):
                    entry = Stored("note", text, speaker=player)
                    found.setdefault(text, Match(log.campaign.name, entry, path))
        yield from found.values()
