"""Writes the record's blocks among what the player has written in a file."""

import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence

from companion.record.journals.blocks import Block, Piece, said_in, written
from companion.record.journals.edits import private_in
from companion.record.journals.reading import entry_of
from companion.record.markdown import comments_in, unescaped
from companion.record.store import Entries

_ESCAPED_MARKUP = re.compile(r"\\[\[#*_=]")


def placed(pieces: Sequence[Piece], entries: Entries) -> list[Piece]:
    """Each block with its entry's number. A day's has that of the entry under it."""
    found: list[Piece] = []
    following = 0
    for piece in reversed(pieces):
        if isinstance(piece, Block):
            if not piece.is_day:
                entry = None if piece.entry else entry_of(piece, entries)
                following = entry.id if entry else piece.entry
            piece = piece._replace(entry=following)
        found.append(piece)
    return found[::-1]


def merged(pieces: Sequence[Piece], ours: Iterable[Block]) -> str:
    """The entries as they now are, in order, with the player's own text where they put it."""
    return "".join(written(_merged(pieces, deque(ours))))


def _merged(pieces: Sequence[Piece], waiting: deque[Block]) -> Iterator[Piece]:
    theirs = {piece.place: piece for piece in pieces if isinstance(piece, Block)}
    staying = {block.place for block in waiting}
    for piece in (*pieces, None):
        if isinstance(piece, str):
            yield piece
            continue
        while waiting and (piece is None or waiting[0].place <= piece.place):
            block = waiting.popleft()
            yield _in_their_layout(block, theirs.get(block.place))
        if piece and piece.place not in staying:
            yield from comments_in(piece.body)


def _in_their_layout(ours: Block, theirs: Block | None) -> Block:
    """Their wrapping stays, unless a [[link]], a #tag or emphasis would no longer work.

    Their comments always do.
    """
    if theirs is None or theirs.body == ours.body:
        return ours
    still_works = len(_ESCAPED_MARKUP.findall(theirs.body)) <= len(
        _ESCAPED_MARKUP.findall(ours.body)
    )
    if still_works and said_in(theirs.body) == said_in(ours.body):
        return ours._replace(body=theirs.body)
    return ours._replace(body=" ".join([ours.body, *private_in(theirs, unescaped(ours.body))]))
