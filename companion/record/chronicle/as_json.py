"""The chronicle as JSON. Its keys are a promise, and docs/chronicle.md lists them.

Format 1 promises some keys for every game, although only one fills them. They are empty here.
"""

import json
from collections.abc import Iterator
from typing import Any

from companion.games.entry import TOLD
from companion.record.chronicle.book import Book, Person
from companion.record.store import Stored

_KEYS = ("at", "kind", "text", "topic", "speaker", "player", "about", "person", "faces", "data")


def as_json(book: Book) -> str:
    content = {
        "format": 1,
        "campaign": book.campaign.name,
        "record": book.label,
        "game": book.game.name,
        "credit": book.game.credit,
        "started_at": book.campaign.started_at,
        "players": book.players,
        "player": book.player,
        "story_only": book.story_only,
        "entries": [
            _entry(entry, evening.number)
            for evening in book.evenings
            for entry in filter(book.includes, evening.entries)
            if entry.id > 0
        ],
        "own_paragraphs": list(_own_paragraphs(book)),
        "company": [_person(person, book) for person in book.company],
        "fallen": [_person(person, book) for person in book.fallen.values()],
        "map": None,
        **book.game.chronicler.json(book.record),
    }
    return json.dumps(content, ensure_ascii=False, indent=2) + "\n"


def _own_paragraphs(book: Book) -> Iterator[dict[str, Any]]:
    after = None
    for entry in book.entries:
        if entry.id > 0:
            after = entry.id
        else:
            yield {"after": after, "player": entry.player, "kind": entry.kind, "text": entry.text}


def _entry(entry: Stored, evening: int) -> dict[str, Any]:
    fields = {key: getattr(entry, key) for key in _KEYS}
    return {"number": entry.id, "evening": evening, "question": entry.asked, **fields}


def _person(person: Person, book: Book) -> dict[str, Any]:
    told = list(filter(book.includes, person.of_kind(*TOLD)))
    return {
        "person": person.key,
        "name": person.nickname,
        "true_name": None,
        "player": person.entries[0].player,
        "alive": person.death is None,
        "comrade_of": None,
        "digits": [],
        "stories": [entry.id for entry in told if entry.kind != "eulogy"],
        "eulogies": [entry.id for entry in told if entry.kind == "eulogy"],
        **person.profile.json,
    }
