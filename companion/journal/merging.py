"""Reconciles a journal file with the record, losing nothing from either."""

from collections import deque
from collections.abc import Sequence
from dataclasses import replace

from companion.journal.blocks import Block, body_of, caption_of, checksum, written
from companion.journal.markdown import escaped, unescaped
from companion.store import Log, Revision, Stored
from companion.store.entries import LONGEST_ENTRY

Piece = Block | str  # a str is the player's own text


def another_version(text: str) -> str:
    return f"Another version of the next entry:\n\n{escaped(text)}"


def take_edits(log: Log, pieces: Sequence[Piece]) -> tuple[list[Piece], int]:
    """Store edited texts as revisions. Returns the pieces to keep, and the number of revisions.

    An edit that cannot be a revision becomes the player's own text.
    """
    kept: list[Piece] = []
    seen: set[int] = set()
    taken = 0
    for piece in pieces:
        if isinstance(piece, str):
            kept.append(piece)
            continue
        entry = log.entries.get(piece.number) if piece.edited or piece.caption else None
        if entry and _is_their_caption(piece.caption, entry, log):
            kept.append(piece.caption)
        if piece.edited and piece.text and not _was_cut_short(piece, entry):
            if entry is None or piece.number in seen or len(piece.text) > LONGEST_ENTRY:
                kept.append(piece.body)
                continue
            current = unescaped(body_of(entry))
            if current != piece.text:
                if checksum(current) != piece.checksum:  # It was changed elsewhere too.
                    kept.append(another_version(entry.text))
                log.entries.revise(Revision(entry.id, "text", piece.text))
                taken += 1
        if piece.number not in seen:
            kept.append(piece)
        seen.add(piece.number)
    return kept, taken


def merged(pieces: Sequence[Piece], entries: Sequence[Stored]) -> str:
    """The entries as they now are, in order, with the player's own text where they put it."""
    blocks = {piece.number: piece for piece in pieces if isinstance(piece, Block)}
    waiting, parts = deque(entries), []
    for piece in (*pieces, None):
        if isinstance(piece, str):
            parts.append(f"{piece}\n\n")
            continue
        while waiting and (piece is None or waiting[0].id <= piece.number):
            entry = waiting.popleft()
            parts.append(written(entry, blocks.get(entry.id)))
    return "".join(parts)


def _is_their_caption(caption: str, entry: Stored, log: Log) -> bool:
    if caption in ("", caption_of(entry)):
        return False
    speakers = log.entries.earlier_speakers(entry.id)
    return all(caption != caption_of(replace(entry, speaker=each)) for each in speakers)


def _was_cut_short(block: Block, entry: Stored | None) -> bool:
    """By a crash while we were writing it."""
    return not block.closed and entry is not None and body_of(entry).startswith(block.body)
