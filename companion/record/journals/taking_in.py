"""Makes entries of the blocks that this record has never had: those told in another home, or
since the copy of it that has been put back."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from companion.games.entry import TOLD, Kind, person_key
from companion.record.journals import layout
from companion.record.journals.blocks import Block, Piece, undecorated, unlinked, words_of
from companion.record.journals.edits import text_of, unwrapped
from companion.record.journals.labels import Label
from companion.record.journals.page import rows_of
from companion.record.journals.reading import entry_of, fate_of, mark_for
from companion.record.store import Log, Stored
from companion.record.store.entries import LONGEST_ENTRY
from companion.record.store.records import number_in

# As `layout` writes them: a caption, its teller and its question; or a question and its teller.
_CAPTIONED = re.compile(r"\*\*(.+?)\*\*(?:, told by (.+?))?(?:\n[*_](.+)[*_])?", re.DOTALL)
_UNCAPTIONED = re.compile(r"\*\*Told by (.+)\*\*|\*\*(.+)\*\* Told by (.+)|\*\*(.+[.?!…])\*\*")
_EULOGIES = ("Eulogy for ", "Last words for ")  # as formats 1 and 2 caption them
_NAMING = re.compile(rf"(?:About |{'|'.join(_EULOGIES)})(.+)")
_DICE = re.compile(r"\brolled \d|\b\d*d(?:\d+|F)\b.*: |^[^:.]+: -?\d+(?: of \d+)?\.")


class Source(NamedTuple):
    path: Path
    label: Label
    pieces: Sequence[Piece]


class _Sighting(NamedTuple):
    block: Block
    source: Source
    day: datetime


def take_in(log: Log, sources: Iterable[Source]) -> list[Stored]:
    """It belongs inside a transaction. Returns the new entries."""
    sightings: dict[str, list[_Sighting]] = defaultdict(list)
    for source in sources:
        for sighting in _unknown_in(source, log):
            sightings[mark_for(sighting.block)].append(sighting)
    if not sightings:
        return []
    players = {row["player"] for row in rows_of(log, "journals")}
    people = {each.about: each.person for each in log.entries.about_anyone()}
    new = []
    for mark in sorted(sightings, key=number_in):
        entry = _entry(mark, sightings[mark], players)
        if entry.about:
            entry = replace(entry, person=people.get(entry.about) or person_key(entry.about))
        log.entries.take_in(entry)
        new.append(entry)
    return new


def _unknown_in(source: Source, log: Log) -> Iterator[_Sighting]:
    day = datetime.fromtimestamp(source.path.stat().st_mtime)  # Format 1 has no dates.
    above = ""
    for block in (piece for piece in source.pieces if isinstance(piece, Block)):
        if block.is_day:
            with suppress(ValueError):
                day = datetime.fromisoformat(words_of(block.body)[-10:])
        elif entry := entry_of(block, log.entries):
            above = entry.text
        elif fate_of(block, log.entries) is None and len(block.body) <= LONGEST_ENTRY:
            words = words_of(block.body)
            # Earlier formats kept no fate for a phrase that was joined to the story above it.
            if words and (block.kind or words not in words_of(above)):
                yield _Sighting(
                    block, source, day.replace(hour=0, minute=0, second=0, microsecond=0)
                )


def _entry(mark: str, sightings: Sequence[_Sighting], players: set[str]) -> Stored:
    block, _, day = min(sightings, key=lambda each: each.block.edited)  # An edit comes after.
    # A journal names no teller who is its owner, so the fullest lead is in another file.
    topic, speaker, asked = max(map(_lead_of, sightings), key=lambda lead: sum(map(bool, lead)))
    labels = [each.source.label for each in sightings]
    owners = {label.name for label in labels if label.kind == "journal"}
    notes = [label.name for label in labels if label.kind == "person"]
    named = _NAMING.fullmatch(topic)
    kind = _kind_of(block, topic)
    if kind in TOLD and not speaker and len(owners) == 1 and (len(players) == 1 or not topic):
        (speaker,) = owners
    others = sorted(owners - {speaker}) or sorted(owners)
    entry = Stored(
        kind,
        topic=topic if kind in TOLD else "",
        speaker=speaker or None,
        player=others[0] if others and not owners >= players else None,
        about=notes[0] if notes else named[1] if named else topic if kind == "death" else None,
        asked=asked or None,
        id=number_in(mark),
        at=(day + layout.time_in(block)).astimezone().isoformat(timespec="microseconds"),
        origin=mark,
    )
    return replace(entry, text=text_of(block, entry))


def _lead_of(sighting: _Sighting) -> tuple[str, str, str]:
    """Its caption, its teller and its question."""
    lead = unwrapped(unlinked(sighting.block.lead).strip())
    if (found := _UNCAPTIONED.fullmatch(lead)) and "\n" not in lead:
        return "", found[1] or found[3] or "", found[2] or found[4] or ""
    if found := _CAPTIONED.fullmatch(lead):
        return found[1], found[2] or "", found[3] or ""
    return lead, "", ""


def _kind_of(block: Block, topic: str) -> Kind:
    if block.kind:
        return "event" if block.kind == "mark" else block.kind  # The map needs more than its words.
    if block.body.startswith("#") and undecorated(block.body) != block.body:
        return "heading"
    if undecorated(block.body) != block.body and (not block.lead or block.lead.endswith(")**")):
        if block.lead:
            return "death"
        return "roll" if _DICE.search(words_of(block.body)) else "event"
    if topic.startswith(_EULOGIES):
        return "eulogy"
    return "note" if topic.startswith(("About ", "A note")) else "story"
