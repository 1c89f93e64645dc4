"""Reads a journal or a note of any format, and finds the entry that each block shows."""

import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from companion.games.entry import TOLD
from companion.record.journals import blocks, format_1, layout
from companion.record.journals.blocks import Block, Piece
from companion.record.journals.conflicts import versions_in
from companion.record.markdown import escaped, inline
from companion.record.store import Entries, Stored
from companion.record.store.fates import Fate
from companion.record.store.records import number_in, stamp_of
from companion.text import decoded


def pieces_of(content: str, entries: Entries | None = None) -> list[Piece]:
    """Of a file in either format, or in both. With `entries`, edits are found more surely."""
    content = re.sub(r"(?m)^[ \t]+$", "", re.sub(r"\r\n?", "\n", content))
    stored = _text_in(entries) if entries else lambda mark: ""
    if not format_1.MARKER.search(content):
        return list(blocks.parse(content, stored))
    return [
        piece
        for old in format_1.parse(content)
        for piece in (blocks.parse(old, stored) if isinstance(old, str) else [old])
    ]


def _text_in(entries: Entries) -> Callable[[str], str]:
    return lambda mark: entry.text if (entry := entries.marked(mark)) else ""


def pieces_in(path: Path, entries: Entries | None = None) -> list[Piece]:
    """Those of both sides, if it has a merge conflict."""
    bodies = (
        layout.split_front_matter(each)[1] for each in versions_in(decoded(path.read_bytes()))
    )
    return [piece for body in bodies for piece in pieces_of(body, entries)]


def blocks_among(pieces: Iterable[Piece]) -> Iterator[Block]:
    """The entries' own, without the days'."""
    return (piece for piece in pieces if isinstance(piece, Block) and not piece.is_day)


def mark_for(block: Block) -> str:
    """Format 1 had no stamp, so the checksum gives one."""
    return block.mark + stamp_of(block.checksum) if format_1.wrote(block) else block.mark


def entry_of(block: Block, entries: Entries) -> Stored | None:
    """Even an undone or struck one."""
    if (entry := entries.marked(mark_for(block))) or not format_1.wrote(block):
        return entry
    numbered = entries.numbered(number_in(block.mark))
    return next((each for each in numbered if version_in(block, each, entries) is not None), None)


def fate_of(block: Block, entries: Entries) -> Fate | None:
    """For a block with no entry. None if this record has never had it."""
    number = number_in(block.mark)
    if block.kind is None and entries.fates.was_forgotten_in_format_2(number):
        return "forgotten"
    fate = entries.fates.of(mark_for(block))
    if fate is None and format_1.wrote(block) and entries.fates.has_forgotten(number):
        return "forgotten"
    return None if fate == "back" else fate


def version_in(block: Block, entry: Stored, entries: Entries) -> str | None:
    """The entry's text when we wrote the block. None if the player has changed the lead."""

    def checksum_of(text: str) -> str:
        if format_1.wrote(block):
            return format_1.checksum_of(escaped(text) if entry.kind in TOLD else inline(text))
        return block.checksum_with(layout.body_of(entry.kind, text))

    if checksum_of(entry.text) == block.checksum:
        return entry.text
    earlier = entries.versions(entry, "text")
    return next((text for text in earlier if checksum_of(text) == block.checksum), None)
