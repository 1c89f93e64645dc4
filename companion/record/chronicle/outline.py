"""What the chronicle says, and in what order, for any game and every format."""

import re
from collections.abc import Iterator, Sequence

from companion.games.chronicler import Section
from companion.games.entry import TOLD
from companion.record.chronicle.book import DICE, Book, Evening, Person
from companion.record.chronicle.pieces import (
    Card,
    Chapter,
    Heading,
    Link,
    Links,
    Outline,
    Paragraph,
    Piece,
    Rows,
    Telling,
)
from companion.record.store import Stored
from companion.text import listed

_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth")
_AS_STORY = (
    (r"Asked: (.+) The oracle \(.+\) rolls \d+: (.+)", r"\1 The oracle says \2"),
    (r"The oracle \(.+\) rolls \d+: (.+)", r"The oracle says \1"),
    (r"(.+: (?:finished|given up)), at \d+ of .+", r"\1."),
    (r"([^:]+?), -?\d+: (.+)", r"\1: \2"),
)


def outline(book: Book) -> Outline:
    tellers = f", told by {listed(book.tellers)}" if book.tellers else ""
    subtitles = [f"A chronicle of {book.game.title}{tellers}"]
    if part := book.signature(book.player):
        subtitles.append(f"{part}'s part")
    dates = " to ".join(dict.fromkeys(map(_day, book.evenings[:1] + book.evenings[-1:])))
    chapters = [chapter for chapter in _Outliner(book).chapters() if chapter.pieces]
    return Outline(book.campaign.name, subtitles, dates, book.tellers, chapters)


class _Outliner:
    def __init__(self, book: Book) -> None:
        self._book = book
        # Where the game narrates, the players answer it. Elsewhere their words are the prose.
        self._narrated = any(entry.kind == "narration" for entry in book.record)
        self._places: dict[int, Link] = {}  # the heading that each entry stands under

    def chapters(self) -> Iterator[Chapter]:
        book = self._book
        yield Chapter("The company", "company", list(self._company()))
        for evening in book.evenings:
            place = Link(_name(evening), f"evening-{evening.number}")
            yield Chapter(place.text, place.key, list(self._evening(evening, place)), _day(evening))
        evenings = {_name(evening): evening.entries for evening in book.evenings}
        for section in book.game.chronicler.sections(book.campaign.name, evenings):
            yield Chapter(section.heading, section.key, list(self._section(section)))
        if book.sheet and not book.story_only:
            yield Chapter("The sheet", "sheet", [Rows(book.sheet)])
        dead = [piece for person in book.fallen.values() for piece in self._memorial(person)]
        yield Chapter(book.game.roll_of_the_dead, "memorial", dead)
        credits = (book.game.credit, "The players' words are their own. Companion kept the record.")
        yield Chapter("Credits", "credits", [Paragraph("prose", text) for text in credits if text])

    def _company(self) -> Iterator[Piece]:
        company = self._book.company
        if others := [person.nickname for person in company if not person.profile.boxes]:
            yield Paragraph("prose", f"{listed(others)}.")
        for person in company:
            if boxes := person.profile.boxes:
                is_mourned = person.key in self._book.fallen
                link = Link(f"In memory of {person.name}", _key(person)) if is_mourned else None
                yield Card(person.nickname, boxes, person.profile.standing, link)

    def _evening(self, evening: Evening, place: Link) -> Iterator[Piece]:
        dice: list[Stored] = []
        for entry in filter(self._book.includes, evening.entries):
            if dice and self._ends_the_run(dice, entry):
                yield _aside(dice)
                dice = []
            if entry.kind == "heading":
                place = Link(entry.text, f"entry-{entry.id}")
                yield Heading(place.text, place.key)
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
        book = self._book
        if entry.kind in TOLD:
            is_story = entry.kind == "story"
            caption = "" if is_story and entry.asked else entry.topic
            question = book.question_over(entry)
            yield self._telling(entry, caption, question, self._narrated or not is_story)
        elif text := book.game.chronicler.retold(entry, book.names) or book.unasked(entry):
            is_prose = self._narrated and entry.kind != "draw"
            text = _without_dice(text) if book.story_only and not is_prose else text
            yield Paragraph("prose" if is_prose else "fact", text)

    def _section(self, section: Section) -> Iterator[Piece]:
        if section.picture:
            yield section.picture
        yield from (Paragraph("prose", text) for text in section.paragraphs)
        for entry in self._book.entries:
            if entry.topic == section.gathers:
                yield self._telling(entry, self._places[entry.id].text, entry.asked, apart=True)

    def _memorial(self, person: Person) -> Iterator[Piece]:
        death = person.death
        assert death is not None
        yield Heading(person.name, _key(person))
        if person.profile.boxes:
            yield Card("", person.profile.boxes, person.profile.epitaph)
        elif death.kind == "death":
            yield Paragraph("fact", death.text)
        # What they did in life is a link away. What was said of them stands here.
        for entry in filter(self._book.includes, person.of_kind(*TOLD)):
            if entry.kind != "story":
                yield self._telling(entry, "", None, apart=True)
            elif entry.id > death.id:
                yield self._telling(entry, "", entry.asked, apart=True)
        places = [self._places[each.id] for each in person.entries if self._book.includes(each)]
        yield Links("Their story", list(dict.fromkeys(places)))

    def _telling(self, entry: Stored, caption: str, question: str | None, apart: bool) -> Telling:
        question, teller = self._book.attribution(entry, question)
        return Telling(entry.mark, caption, question, entry.text, teller, apart)


def _without_dice(text: str) -> str:
    """What the oracle or a table said, or how a track ended, is story. Its number is not."""
    for pattern, plain in _AS_STORY:
        if found := re.fullmatch(pattern, text, re.DOTALL):
            return found.expand(plain)
    return text


def _aside(dice: Sequence[Stored]) -> Paragraph:
    """Of a counter that changes several times with no roll between, only where it ends."""
    said: dict[object, str] = {}
    rolls = 0
    for entry in dice:
        rolls += bool(entry.faces)
        key = (rolls, entry.names) if "counter" in entry.data else entry.id
        said[key] = _in_brief(entry)
    is_labelled = any(entry.faces and "score" not in entry.data for entry in dice)
    return Paragraph("dice", ("Dice: " if is_labelled else "") + " · ".join(said.values()))


def _in_brief(entry: Stored) -> str:
    if entry.data.get("bare"):
        return f"rolled {listed(entry.faces)}"
    if "score" in entry.data:  # a move
        move, verdict = entry.text.rpartition(": ")[0], entry.text.rpartition(". ")[2]
        against = f"{entry.data['score']} against {listed(entry.faces[-2:])}"
        return f"{move}: {verdict.lower().rstrip('.')} ({against})"
    return entry.text.rstrip(".")


def _key(person: Person) -> str:
    return f"fallen-{person.entries[0].id}"


def _name(evening: Evening) -> str:
    if evening.number > len(_ORDINALS):
        return f"Evening {evening.number}"
    return f"The {_ORDINALS[evening.number - 1]} evening"


def _day(evening: Evening) -> str:
    return f"{evening.date.day} {evening.date:%B %Y}"
