"""Cuts what has been taken back out of any copy of a journal, and leaves the rest as it is."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path

from companion.files import write_whole
from companion.record.journals import format_1, layout
from companion.record.journals.blocks import Block, Piece, written
from companion.record.journals.conflicts import as_one_file, versions_in
from companion.record.journals.edits import another_version, is_news, text_of
from companion.record.journals.reading import blocks_among, entry_of, fate_of, pieces_of
from companion.record.markdown import comments_in
from companion.record.store import Entries, Revision
from companion.record.store.entries import LONGEST_ENTRY
from companion.text import decoded

_OUR_PROPERTIES = ("campaign", "player", "name", "game", "started", "record")


def cut_from(path: Path, entries: Entries, texts: Iterable[str] = ()) -> None:
    """Only what we once wrote there: blocks, and versions of `texts` kept when edits clashed.

    A copy with nothing left in it goes, since its name may be a forgotten one.
    """
    content = decoded(path.read_bytes())
    if "\0" in content:  # An archive may hold a journal, but cutting it would break it.
        return
    rest = without_withdrawn(content, entries)
    for text in texts:
        words = map(re.escape, another_version(text).split())
        rest = re.sub(r"\s+".join(words) + r" *(\r?\n|$)(\r?\n)*", "", rest)
    if rest == content:
        return
    properties, body = layout.split_front_matter(rest)
    if "<!--" not in body and not layout.TITLE.search(body):
        rest = f"{layout.without_properties(properties, _OUR_PROPERTIES)}\n{body}".lstrip()
    if rest:
        write_whole(path, rest)
    else:
        path.unlink()


def without_withdrawn(content: str, entries: Entries) -> str:
    versions = versions_in(content)
    cut = [_without_withdrawn(each, entries) for each in versions]
    return content if cut == versions else as_one_file(*cut)


def _without_withdrawn(content: str, entries: Entries) -> str:
    pieces = pieces_of(content, entries)
    gone = {id(block) for block in blocks_among(pieces) if _withdraw(block, entries)}
    if not gone:
        return content
    kept: list[Piece] = []
    for piece in pieces:
        kept += (
            comments_in(piece.body) if isinstance(piece, Block) and id(piece) in gone else [piece]
        )
    if not any(blocks_among(kept)):
        kept = [piece for piece in kept if isinstance(piece, str)]  # The days have nothing left.
    return "".join(_as_read(kept)).replace("\n", "\r\n" if "\r\n" in content else "\n")


def _withdraw(block: Block, entries: Entries) -> bool:
    """Whether it must go. An edit to a hidden entry is stored first, for undo to bring back."""
    entry = entry_of(block, entries)
    if entry is None:
        fate = fate_of(block, entries)
        return fate is not None and not (fate == "joined" and block.edited)
    if entry.is_visible or not (entry.struck or entries.fates.of(entry.mark) == "hidden"):
        return False
    if is_news(block, entry, entries):
        if len(block.body) > LONGEST_ENTRY:
            return False
        entries.revise(Revision(entry.id, "text", text_of(block, entry)))
    return True


def _as_read(pieces: Iterable[Piece]) -> Iterator[str]:
    for is_old, group in groupby(
        pieces, lambda each: isinstance(each, Block) and format_1.wrote(each)
    ):
        if is_old:
            yield from map(format_1.written, blocks_among(list(group)))
        else:
            yield from written(group)
