"""A pasted row's lines as one text, with a warning wherever joining them is a guess."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from companion.tables.model import Fault
from companion.text import capitalised, excerpt, printable

# A shorter line would have had room for the next word.
WRAPS_AFTER = 24
DANGLING = re.compile(r"(?:,|\b(?:an?|the|of|to|for|with|by|and|or|at|in|within|than|see))$")

_FOOTER = re.compile(
    r"(?:Page|PAGE|Seite) [0-9]+(?: ?(?:of|OF|von|/) ?[0-9]+)?|[-–—~•] ?[0-9]+ ?[-–—~•]"
    r"|(?:Chapter|CHAPTER|Appendix|APPENDIX) [0-9A-Z]+\b[^.]*|.* [|•·] (?:Page )?[0-9]+"
    r"|(?:©|Copyright [©(0-9]|Permission (?:is )?granted|Not for resale).*"
    r"|.*\((?:Order #[0-9]+|[Cc]ont(?:inued|\.|'d))\)|(?:https?://|www\.)\S+"
)
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_BROKEN = re.compile("(?<![\\w-])([\\w-]*\\w)([-‐\u00ad])$")
_ENDING = re.compile(r"(?:l?ing|[ts]ion|ment|ness|ture|ous|ful|ish|ly|e[dr]|ty|teen|[ai]ble)s?")
_COMPOUND_START = re.compile(r"half|self|well|one|two|three|four|five|six|eight")
_COMPOUND_END = re.compile(r"like|eyed|headed|handed|legged|haired|shaped|sized|colou?red|covered")


class Part(NamedTuple):
    """One line's share of a row."""

    number: int
    text: str
    spaced: bool  # A blank line stands above it.


def is_footer(line: str) -> bool:
    return len(line) <= 120 and bool(_FOOTER.fullmatch(line))


def joined(rows: Sequence[Sequence[Part]]) -> tuple[list[str], list[Fault]]:
    """Each row's text, and the warnings."""
    wrapped = [row for row in rows if len(row) > 1]
    lines = (part.text.lower() for row in rows for part in row) if wrapped else ()
    words = {word for line in lines for word in _WORD.findall(line)}
    # Some tables give each row a short name, and its description on the next line.
    named = 2 * sum(_stands_apart(row[0], row[1]) for row in wrapped) > len(rows)
    texts, warnings = [], []
    for row in rows:
        pieces = [part.text for part in row[:1]]
        for above, part in pairwise(row):
            pieces[-1], doubt = _line_end(pieces[-1], part.text, words)
            pieces.append(part.text)
            warnings += [Fault(above.number, doubt)] if doubt else []
        texts.append("".join(pieces))
        warnings += _strays(row, named)
    return texts, warnings


def _line_end(above: str, below: str, words: set[str]) -> tuple[str, str]:
    """The upper line, ready for the lower to follow; and a warning if its hyphen is in doubt."""
    broken = _BROKEN.search(above[-80:])
    if not broken:
        return f"{above} ", ""
    if broken[2] == "\u00ad":
        return above[:-1], ""
    start, word = broken[1], _WORD.match(below)
    if not word or not below[0].islower() or not start.isalpha() or "-" in word[0]:
        return above, ""
    closed, hyphened = start + word[0], f"{start}-{word[0]}"
    if hyphened.lower() in words:
        return above, ""
    if closed.lower() in words or _ENDING.fullmatch(word[0]):
        return above[:-1], ""
    keeps = _COMPOUND_START.fullmatch(start.lower()) or _COMPOUND_END.fullmatch(word[0])
    chosen, other = (hyphened, closed) if keeps else (closed, hyphened)
    doubt = f'This is read as "{chosen}", not "{other}". To settle it, put the word on one line.'
    return above if keeps else above[:-1], doubt


def _stands_apart(above: Part, part: Part) -> bool:
    if part.text[0].islower() or DANGLING.search(above.text) or above.text.endswith("-"):
        return False
    return part.spaced or len(above.text) < WRAPS_AFTER


def _strays(row: Sequence[Part], named: bool) -> Iterator[Fault]:
    """The first line, if any, that reads more like a footer or a note than more of the row."""
    for place, (above, part) in enumerate(pairwise(row), 1):
        goes_on = place + 1 < len(row) and row[place + 1].text[0].islower()
        is_heading = part.text[0].isupper() and part.text[-1].isalnum() and not goes_on
        if (
            part.text.isdecimal()
            or part.text.isupper()
            or is_footer(capitalised(part.text))
            or (is_heading and not named and not DANGLING.search(above.text))
            or (is_heading and place > 1)
            or (_stands_apart(above, part) and not named)
        ):
            read = printable(f'"{excerpt(part.text, 40)}" is read as part of the row above.')
            yield Fault(part.number, f"{read} Remove it if it is a footer, or else join the lines.")
            return
