"""What the chronicle says, and in what order, for any game."""

from collections.abc import Iterator, Sequence
from datetime import date

from companion.games.entry import TOLD
from companion.journal.book import DICE, Book, Evening, Person, marks_in
from companion.journal.pieces import (
    Contents,
    Heading,
    Link,
    Links,
    Map,
    Paragraph,
    Piece,
    Record,
    Telling,
)
from companion.store import Stored
from companion.text import counted, listed

_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth")


def outline(book: Book) -> tuple[list[Piece], list[Piece]]:
    """The title page, and the rest."""
    body = list(_Outline(book).body())
    parts = [Link(p.text, p.key) for p in body if isinstance(p, Heading) and p.level == 2]
    return [*_title_page(book), *([Contents(parts)] if len(parts) > 2 else [])], body


def _title_page(book: Book) -> Iterator[Piece]:
    yield Heading(1, book.campaign.name, "title")
    tellers = f", told by {listed(book.tellers)}" if book.tellers else ""
    yield Paragraph("fact", f"A chronicle of {book.game.title}{tellers}")
    if part := book.signature(book.player):
        yield Paragraph("fact", f"{part}'s part")
    if book.evenings:
        ends = dict.fromkeys(_day(each) for each in (book.evenings[0], book.evenings[-1]))
        yield Paragraph("caption", " to ".join(ends))


class _Outline:
    def __init__(self, book: Book) -> None:
        self._book = book
        # Where the game narrates, the players answer it. Elsewhere their words are the prose.
        self._narrated = any(entry.kind == "narration" for entry in book.record)
        self._places: dict[int, Link] = {}  # the heading that each entry stands under

    def body(self) -> Iterator[Piece]:
        book = self._book
        yield from self._company()
        for evening in book.evenings:
            yield from self._chapter(evening)
        if book.game.has_map:
            yield from self._front()
        for number, (heading, entries) in enumerate(book.collections.items(), 1):
            yield Heading(2, heading, f"collection-{number}")
            for entry in entries:
                yield self._telling(entry, self._places[entry.id].text, apart=True)
        if book.fallen:
            yield Heading(2, book.game.roll_of_the_dead, "memorial")
            for person in book.fallen.values():
                yield from self._memorial(person)
        yield Heading(2, "Credits", "credits")
        if book.game.credit:
            yield Paragraph("prose", book.game.credit)
        yield Paragraph("prose", "The players' words are their own. Companion kept the record.")

    def _company(self) -> Iterator[Piece]:
        if company := self._book.company:
            yield Heading(2, "The company", "company")
        if others := [person.nickname for person in company if not person.digits]:
            yield Paragraph("prose", f"{listed(others)}.")
        for person in company:
            if digits := person.digits:
                left = counted(sum(not digit.struck for digit in digits), "Digit")
                fate = "Fell." if person.death else f"Lives, with {left} left."
                note = f"{self._played_by(person)} {fate}".strip()
                link = Link(f"In memory of {person.name}", _key(person)) if person.death else None
                yield Record(person.nickname, digits, note, link)

    def _chapter(self, evening: Evening) -> Iterator[Piece]:
        entries = list(filter(self._book.includes, evening.entries))
        if not entries:
            return
        place = Link(_name(evening), f"evening-{evening.number}")
        yield Heading(2, *place)
        yield Paragraph("caption", _day(evening))
        dice: list[Stored] = []
        for entry in entries:
            if dice and self._ends_the_run(dice, entry):
                yield _aside(dice)
                dice = []
            if entry.kind == "heading":
                place = Link(entry.text, f"entry-{entry.id}")
                yield Heading(3, *place)
            elif entry.kind in DICE:
                dice.append(entry)
            else:
                yield from self._passage(entry)
            self._places[entry.id] = place
        if dice:
            yield _aside(dice)

    def _ends_the_run(self, dice: Sequence[Stored], entry: Stored) -> bool:
        if self._narrated:  # The narration tells what the dice did, so they wait for its end.
            return entry.kind == "heading"
        tells_of_them = entry.kind in TOLD and dice[-1].person is not None
        return not (entry.kind in DICE or tells_of_them)

    def _passage(self, entry: Stored) -> Iterator[Piece]:
        if entry.kind in TOLD:
            yield self._telling(entry, entry.topic, self._narrated or entry.kind != "story")
        elif entry.kind == "arrival" and "serial" in entry.data:
            yield Paragraph("fact", f"{entry.about} joined the company.")
        elif entry.kind == "death" and "comrade_of" in entry.data:
            yield Paragraph("fact", f"{entry.about} fell in {self._spared(entry)}'s place.")
        elif entry.kind == "draw":
            yield Paragraph("fact", entry.text)
        elif not entry.speaker:  # or it only says who spoke, as their signature does
            yield Paragraph("prose" if self._narrated else "fact", entry.text)

    def _front(self) -> Iterator[Piece]:
        yield Heading(2, "The front", "front")
        yield Map()
        for evening in self._book.evenings:
            if marks := marks_in(evening.entries):
                moves = [
                    f"{verb} in {'sector' if len(sectors) == 1 else 'sectors'} {listed(sectors)}"
                    for verb, advance in (("moved forward", True), ("fell back", False))
                    if (sectors := sorted({m.sector for m in marks if m.advance == advance}))
                ]
                when = f"{_name(evening)}, in {counted(len(marks), 'turn')}"
                yield Paragraph("prose", f"{when}: the line {', and '.join(moves)}.")

    def _memorial(self, person: Person) -> Iterator[Piece]:
        death = person.death
        assert death is not None
        yield Heading(3, person.name, _key(person))
        if "comrade_of" in death.data:
            yield Record("", person.digits, f"Fell in {self._spared(death)}'s place.")
        elif person.digits:
            called = f"Called {person.nickname}." if person.true_name else ""
            yield Record("", person.digits, f"{called} {self._played_by(person)}".strip())
        elif death.kind == "death":
            yield Paragraph("fact", death.text)
        # What they did in life is a link away. What was said of them stands here.
        for entry in filter(self._book.includes, person.of_kind(*TOLD)):
            if entry.kind != "story" or entry.id > death.id:
                yield self._telling(entry, "", apart=True)
        places = [self._places[each.id] for each in person.entries if self._book.includes(each)]
        yield Links("Their story", list(dict.fromkeys(places)))

    def _telling(self, entry: Stored, lead: str, apart: bool) -> Telling:
        return Telling(entry.text, lead, self._book.signature(entry.speaker), apart)

    def _played_by(self, person: Person) -> str:
        player = self._book.signature(person.entries[0].player)
        return f"Played by {player}." if player else ""

    def _spared(self, death: Stored) -> str:
        return self._book.people[death.data["comrade_of"]].nickname


def _aside(dice: Sequence[Stored]) -> Paragraph:
    said = (
        f"rolled {listed(entry.faces)}" if entry.data.get("bare") else entry.text.rstrip(".")
        for entry in dice
    )
    lead = "Dice: " if any(entry.faces for entry in dice) else ""  # Cards and counters have none.
    return Paragraph("dice", lead + " · ".join(said))


def _key(person: Person) -> str:
    return f"fallen-{person.entries[0].id}"


def _name(evening: Evening) -> str:
    if evening.number > len(_ORDINALS):
        return f"Evening {evening.number}"
    return f"The {_ORDINALS[evening.number - 1]} evening"


def _day(evening: Evening) -> str:
    day = date.fromisoformat(evening.date)
    return f"{day.day} {day:%B %Y}"
