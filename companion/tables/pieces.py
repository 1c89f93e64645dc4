"""A result's template: a string of plain text, with marks where dice and links stand.

Readers join marks and text like any strings: `f"{inline_dice('2d4')} crows on {link('Trees')}"`.
A mark holds no space and no markup, so it survives cleaning, and can stand in a grid's cell.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from companion.text import printable

_FIELD = "(?:[0-9a-f]{2})*"
_MARK = re.compile(rf"(\x02{_FIELD}(?:(?:\.{_FIELD}){{4}})?\x03)")


class Dice(NamedTuple):
    expression: str


class Link(NamedTuple):
    table: str
    file: str
    times: str
    unique: bool
    fallback: str


def inline_dice(expression: str) -> str:
    """Replaced by a roll's total. Dice that cannot be read are shown as written, with a warning."""
    return _mark(expression)


def link(
    table: str = "", file: str = "", times: str = "1", unique: bool = False, fallback: str = ""
) -> str:
    """Replaced by a draw from another table; several draws are joined with commas.

    table: a name, alias or id, sought in the same file first, then in the whole folder tree.
    file: a path or a bare name, with or without its suffix. Alone, it means that file's table.
        With neither, the link means the table itself ("roll twice").
    times: a number or dice. unique: these draws repeat no row, nor the row that holds the link.
    fallback: if given, a link that leads nowhere is only a warning, and reads as this text.
    """
    return _mark(table, file, times, "y" * unique, fallback)


def _mark(*fields: str) -> str:
    return "\x02" + ".".join(printable(field).strip().encode().hex() for field in fields) + "\x03"


def pieces(template: str) -> Iterator[str | Dice | Link]:
    for place, part in enumerate(_MARK.split(template)):
        if place % 2 == 0:
            yield part
            continue
        first, *rest = (bytes.fromhex(f).decode(errors="replace") for f in part[1:-1].split("."))
        yield Link(first, rest[0], rest[1], bool(rest[2]), rest[3]) if rest else Dice(first)


def has_marks(template: str) -> bool:
    return "\x02" in template


def tidied(template: str) -> str:
    """On one line, with nothing that a terminal would obey. The builder does this to every row."""
    parts = _MARK.split(" ".join(template.replace("\u200b", "").replace("\ufeff", "").split()))
    parts[::2] = map(printable, parts[::2])
    return "".join(parts)


def shown(template: str) -> str:
    """As text, with nothing rolled or drawn."""
    return "".join(map(_shown, pieces(template))) if has_marks(template) else template


def _shown(piece: str | Dice | Link) -> str:
    if isinstance(piece, Link):
        return piece.fallback or written(piece).replace("^", "") or "roll again"
    return piece.expression if isinstance(piece, Dice) else piece


def written(link: Link) -> str:
    return " ".join(filter(None, (link.file, link.table)))
