"""Takes what has changed in a file's blocks into the record, losing nothing from either."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise, starmap

from companion.games.entry import TOLD
from companion.record.journals.blocks import (
    GAP_IN_CJK,
    Block,
    Piece,
    own_text,
    said_in,
    undecorated,
    unlinked,
    words_of,
)
from companion.record.journals.layout import body_of
from companion.record.journals.reading import entry_of, fate_of, version_in
from companion.record.markdown import COMMENT, comments_in, prose, unescaped
from companion.record.store import Entries, Revision, Stored
from companion.record.store.entries import LONGEST_ENTRY

ANOTHER_VERSION = "Another version of the next entry:"


def another_version(text: str) -> str:
    return f"{ANOTHER_VERSION}\n\n{prose(text)}"


def take_edits(entries: Entries, pieces: Sequence[Piece]) -> tuple[list[Piece], int]:
    """Store changed texts as revisions. Returns the pieces to keep, and the number of revisions.

    What cannot be a revision becomes the player's own text.
    """
    kept: list[Piece] = []
    seen: set[int] = set()
    taken = 0
    for piece in pieces:
        if isinstance(piece, str) or piece.is_day:
            kept.append(piece.body if isinstance(piece, Block) and piece.edited else piece)
        elif (entry := entry_of(piece, entries)) is None:
            fate = fate_of(piece, entries)
            is_theirs = fate is None or (fate == "joined" and piece.edited)
            kept += [piece.body] if is_theirs else comments_in(piece.body)
        elif not is_news(piece, entry, entries):
            kept += _own_lead(piece, entry, entries)
            is_repeated = entry.id in seen
            kept += comments_in(piece.body) if is_repeated else [piece._replace(entry=entry.id)]
            seen.add(entry.id)
        elif entry.id in seen or not _can_be_revised(entry, piece, entries):
            kept.append(piece.body)
        else:
            kept += _own_lead(piece, entry, entries)
            if piece.edited and entry.is_visible and _was_changed_meanwhile(piece, entry, entries):
                kept.append(another_version(entry.text))
            entries.revise(Revision(entry.id, "text", text_of(piece, entry)))
            kept.append(piece._replace(entry=entry.id))
            seen.add(entry.id)
            taken += 1
    return [piece for piece in kept if piece], taken


def is_news(block: Block, entry: Stored, entries: Entries) -> bool:
    """Whether it has the player's edit, or one that another home has taken.

    Deleting the text is no edit: the entry is put back.
    """
    if block.body == body_of(entry.kind, entry.text) or not words_of(block.body):
        return False
    theirs = body_of(entry.kind, text_of(block, entry))
    texts = [entry.text] if block.edited else entries.versions(entry, "text")
    known = [body_of(entry.kind, text) for text in texts]
    # A story's first phrase had its mark before the others were joined to it.
    is_first_phrase = not block.edited and any(
        words_of(each).startswith(f"{words_of(theirs)} ") for each in known
    )
    return not is_first_phrase and said_in(theirs) not in map(said_in, known)


def _can_be_revised(entry: Stored, block: Block, entries: Entries) -> bool:
    """An edit to a hidden entry is hidden with it. One to an entry that was only undone stays."""
    is_only_undone = not entry.is_visible and entries.fates.of(entry.mark) != "hidden"
    return len(block.body) <= LONGEST_ENTRY and not is_only_undone


def _was_changed_meanwhile(block: Block, entry: Stored, entries: Entries) -> bool:
    version = version_in(block, entry, entries)
    return version != entry.text and len(entries.versions(entry, "text")) > 1


def _own_lead(block: Block, entry: Stored, entries: Entries) -> Iterator[str]:
    """A lead that the player has added words to."""
    if not (block.lead and block.edited and entry.is_visible):
        return
    captions = (entry.topic, entry.about, entry.asked, entry.speaker, "told by")
    ours = set(re.findall(r"\w+", words_of(" ".join(filter(None, captions))).lower()))
    lead = re.sub(r"\[\[[^\[\]|]*\|", "", unlinked(block.lead))  # [[another name|ours]]
    theirs = set(re.findall(r"\w+", words_of(lead).lower()))
    if theirs - ours and version_in(block, entry, entries) is None:
        yield from own_text(block.lead)


def private_in(block: Block, text: str) -> list[str]:
    """Its comments. A formatter may have unescaped what the entry's `text` has as words."""
    return [each for each in comments_in(block.body) if block.kind is None or each not in text]


def text_of(block: Block, entry: Stored) -> str:
    """A line break is kept if it is marked as one, or if the entry had it. Others are wrapping."""
    private = private_in(block, entry.text)
    body = COMMENT.sub(lambda found: "" if found[0].strip() in private else found[0], block.body)
    body = body if entry.kind in TOLD else undecorated(body)
    return unwrapped(body.strip(), set(starmap(_words_around, pairwise(entry.text.split("\n")))))


def unwrapped(markdown: str, breaks: Collection[tuple[str, str]] = ()) -> str:
    """The text. `breaks` has the words around line ends that are meant, though unmarked."""
    lines, text = markdown.split("\n"), []
    for line, following in pairwise(lines):
        last, first = _words_around(unescaped(line), unescaped(following))
        bare = re.sub(r"(?<!\\)\\$", "", line).strip()
        is_marked = line.endswith("  ") or bare != line.strip()
        if is_marked or not (last and first) or (last, first) in breaks:
            text += [bare, "\n"]
        else:
            text += [bare, "" if GAP_IN_CJK.search(f"{last[-1]} {first[0]}") else " "]
    return unescaped("".join([*text, lines[-1].lstrip()]))


def _words_around(line: str, following: str) -> tuple[str, str]:
    return "".join(line.split()[-1:]), "".join(following.split()[:1])
