"""The campaign in Lonelog 1.6, Roberto Bisceglie's notation for solo play, in its Markdown form.

An evening is a session and a heading is a scene. Notation stands in code blocks, with prose
between them. Unlike the book, a log keeps every roll in its place and has no memorial.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import count, groupby
from typing import NamedTuple

from companion.games.entry import TOLD
from companion.record.chronicle.book import Book
from companion.record.markdown import escaped, front_matter, inline, italic, prose
from companion.record.store import Stored
from companion.text import plain_words, printable

_LONGEST_NOTATION = 160  # characters. A code block does not wrap, so a longer story is prose.

# An entry keeps a roll as the sentence that was said. The first pattern that fits is used.
_NOTATION = {
    "roll": [
        (r"([^:]+): (\d+) of (\d+)(?:, and \d ticks?)?\.(?: .+)?", r"[Clock:\1 \2/\3]"),
        (r"([^:]+): (-?\d+)\.", r"[PC:\1 \2]"),
        (r"You draw (.+?)\. .+", r"d: cards -> \1"),
        (r"(.+)", r"=> \1"),
    ],
    "dice": [
        (r"You roll (.+)\.", r"d: \1"),
        (
            r"(.+): .*(?:[Ss]core|progress) (.+?),.* against (\d+) and (\d+)\. (.+)\.",
            r"d: \1 \2 vs \3,\4 -> \5",
        ),
        (r"(.+?): (.+)\. Total ([^.]+)\.", r"d: \1 (\2) -> \3"),
        (r"(.+)[:.] (.+?)\.?", r"d: \1 -> \2"),
    ],
    "draw": [
        (r"Asked: (.+) The oracle \((.+)\) rolls (\d+): (.+)\.", r"? \1\nd: d100=\3 (\2) -> \4"),
        (r"The oracle \((.+)\) rolls (\d+): (.+)\.", r"? (\1)\nd: d100=\2 -> \3"),
        (r"(.+?), (-?\w+): (.+)", r"tbl: \1 \2 -> \3"),
    ],
}
_TAGS = {"track": "Track", "counter": "PC"}


class _Block(NamedTuple):
    is_notation: bool
    text: str


def as_lonelog(book: Book) -> str:
    properties = {
        "title": plain_words(book.campaign.name),
        "ruleset": book.game.title,
        "player": ", ".join(book.tellers),
        "start_date": book.started,
        "last_update": book.evenings[-1].date if book.evenings else book.started,
        "record": book.label,
    }
    parts = [front_matter(properties), f"# {inline(plain_words(book.campaign.name))}"]
    scenes = count(1)
    for evening in book.evenings:
        if entries := list(filter(book.includes, evening.entries)):
            parts += [f"## Session {evening.number}", f"*Date: {evening.date}*"]
            blocks = _session(book, entries, scenes)
            for is_notation, run in groupby(blocks, lambda block: block.is_notation):
                texts = [block.text for block in run]
                parts += ["\n".join(["```lonelog", *texts, "```"])] if is_notation else texts
    return "\n\n".join(filter(None, [*parts, italic(book.game.credit)])) + "\n"


def _session(book: Book, entries: Sequence[Stored], scenes: Iterator[int]) -> Iterator[_Block]:
    if entries[0].kind != "heading":
        yield _Block(False, f"### S{next(scenes)}")
    for before, entry, after in zip([None, *entries], entries, [*entries[1:], None], strict=False):
        if entry.kind == "heading":
            title = re.sub(r"^Scene \d+(?:: |$)", "", _line(entry.text))
            yield _Block(False, f"### S{next(scenes)} {italic(title)}".strip())
        elif entry.kind in TOLD:
            symbol = "=>" if _resolves(before) else "@" if after and _is_dice(after) else ""
            yield from _told(book, entry, symbol if entry.kind == "story" else "")
        elif text := book.unasked(entry):
            is_prose = entry.kind == "narration"
            yield _Block(not is_prose, escaped(plain_words(text)) if is_prose else _fact(entry))


def _told(book: Book, entry: Stored, symbol: str) -> Iterator[_Block]:
    """A short story that leads to a roll is an action, and one that follows it a consequence."""
    question, teller = map(_line, book.attribution(entry, book.question_over(entry)))
    caption = question or ("" if entry.asked and entry.kind == "story" else _line(entry.topic))
    if symbol and len(entry.text) <= _LONGEST_NOTATION and "\n" not in entry.text.strip():
        if caption:
            yield _Block(True, f"(prompt: {caption})")
        yield _Block(True, f"{symbol}{f'({teller})' if teller else ''} {_line(entry.text)}")
        return
    yield _Block(False, italic(caption))
    yield _Block(False, prose(plain_words(entry.text) + (f" ({teller})" if teller else "")))
    if entry.kind != "story" and entry.about:
        yield _Block(True, _tag(entry.about, "dead" if entry.kind == "eulogy" else ""))


def _fact(entry: Stored) -> str:
    text = _line(entry.text)
    if answer := entry.data.get("answer"):  # The oracle's is written with a capital.
        text = f"{text.removesuffix(f'{answer}.')}{answer.capitalize()}."
    if entry.kind in ("arrival", "death") and entry.about:
        return f"=> {text} {_tag(entry.about, 'dead' if entry.kind == 'death' else '')}"
    for pattern, notation in _NOTATION.get("dice" if _is_dice(entry) else entry.kind, ()):
        if found := re.fullmatch(pattern, text):
            tag = _TAGS.get(entry.data.get("counter", ""), "Clock")
            return found.expand(notation.replace("Clock", tag))
    if entry.kind == "draw":
        return f"tbl: {_line(entry.topic) or 'draw'} -> {text}"
    return f"d: {text}" if _is_dice(entry) else f"=> {text}"


def _is_dice(entry: Stored) -> bool:
    return entry.kind == "roll" and bool(entry.faces)


def _resolves(entry: Stored | None) -> bool:
    return entry is not None and entry.kind in ("roll", "draw") and bool(entry.faces)


def _tag(name: str, state: str) -> str:
    name = re.sub(r"[\[\]|]", "", _line(name))
    return f"[N:{name}|{state}]" if state else f"[N:{name}]"


def _line(text: str) -> str:
    """On one line, behind a symbol, no text can close the code block."""
    return " ".join(plain_words(printable(text)).split())
