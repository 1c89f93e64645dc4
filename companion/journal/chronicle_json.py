"""The chronicle as JSON. Its keys are a promise, and docs/chronicle.md lists them."""

import json
from typing import Any

from companion.games.entry import TOLD
from companion.journal.book import Book, Person
from companion.journal.map_layout import STRAIGHT
from companion.store import Stored

_ENTRY_KEYS = ("at", "kind", "text", "topic", "speaker", "player", "about", "person", "faces")


def chronicle_json(book: Book) -> str:
    marks = book.marks
    front = {"front": marks[-1].front if marks else STRAIGHT, "marks": [m._asdict() for m in marks]}
    content = {
        "format": 1,
        "campaign": book.campaign.name,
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
        ],
        "company": [_person(person, book) for person in book.company],
        "fallen": [_person(person, book) for person in book.fallen.values()],
        "map": front if book.game.has_map else None,
    }
    return json.dumps(content, ensure_ascii=False, indent=2) + "\n"


def _entry(entry: Stored, evening: int) -> dict[str, Any]:
    fields = {key: getattr(entry, key) for key in _ENTRY_KEYS}
    return {"number": entry.id, "evening": evening, **fields, "data": entry.data}


def _person(person: Person, book: Book) -> dict[str, Any]:
    told = list(filter(book.includes, person.of_kind(*TOLD)))
    return {
        "person": person.key,
        "name": person.nickname,
        "true_name": person.true_name or None,
        "player": person.entries[0].player,
        "alive": person.death is None,
        "comrade_of": person.death.data.get("comrade_of") if person.death else None,
        "digits": [digit._asdict() for digit in person.digits],
        "stories": [entry.id for entry in told if entry.kind != "eulogy"],
        "eulogies": [entry.id for entry in told if entry.kind == "eulogy"],
    }
