"""Reads a journal as the first release wrote it. The next write puts it in today's format.

    **What was found**, told by Bo <!-- entry 7 5f3a9c01 -->

    A letter, folded the way my mother folds them.

    <!-- end -->

    *The line moved forward in sector 2.* <!-- line 8 0c11d2e4 -->

Its blocks have no stamp, and their checksum covers the text alone.
"""

import re
import zlib
from collections.abc import Iterator

from companion.record.journals.blocks import Block, Piece, own_text, undecorated
from companion.record.markdown import unescaped

MARKER = re.compile(r"(?<!\\)<!-- (entry|line) (\d{1,17}) ([0-9a-f]{8}) -->")
_END = re.compile(r"(?<!\\)<!-- end -->")
# What stands before a marker: a heading, emphasis that a formatter may have wrapped, or one line.
_BEFORE = re.compile(r"(?m)^(?:[*_](?:.|\n(?![*_]))*|.*)\Z")


def wrote(block: Block) -> bool:
    return block.mark.endswith(":")


def checksum_of(markdown: str) -> str:
    return f"{zlib.crc32(unescaped(markdown).encode()):08x}"


def parse(content: str) -> Iterator[Piece]:
    text, *parts = MARKER.split(content)
    for kind, number, checksum, after in zip(*[iter(parts)] * 4, strict=True):
        # A line's marker follows its text, so a formatter may have moved it to a line of its own.
        text, before = _last_line(text.rstrip() if kind == "line" else text)
        yield from own_text(text)
        if kind == "line":
            edited = checksum_of(undecorated(before)) != checksum
            yield Block(f"{number}:", "", before, checksum=checksum, edited=edited)
            text = after
        else:
            body, text = _END.split(after, maxsplit=1) if _END.search(after) else _unclosed(after)
            edited = checksum_of(body) != checksum
            yield Block(f"{number}:", before, body.strip(), checksum=checksum, edited=edited)
    yield from own_text(text)


def written(block: Block) -> str:
    """As it was read."""
    mark = f"{block.mark[:-1]} {block.checksum}"
    if not block.lead and "\n" not in block.body and undecorated(block.body) != block.body:
        return f"{block.body} <!-- line {mark} -->\n\n"
    return f"{block.lead} <!-- entry {mark} -->\n\n{block.body}\n\n<!-- end -->\n\n".lstrip()


def _last_line(text: str) -> tuple[str, str]:
    found = _BEFORE.search(text, text.rfind("\n\n") + 1)
    assert found is not None
    return text[: found.start()], found[0].strip()


def _unclosed(text: str) -> tuple[str, str]:
    """With its closing marker gone, an entry is taken to be one paragraph."""
    body, _, rest = text.lstrip().partition("\n\n")
    return body, rest
