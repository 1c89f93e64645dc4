"""A journal file: one block for each entry, among whatever else the player has written.

    **What was found**, told by Bo <!-- entry 7 5f3a9c01 -->

    A letter, folded the way my mother folds them.

    <!-- end -->

    *The line moved forward in sector 2.* <!-- line 8 0c11d2e4 -->

A marker holds a checksum of the text as we wrote it. That tells a player's edit from a copy that
is merely out of date, as when an editor saves a file that it opened an hour ago.
"""

import re
import zlib
from collections.abc import Collection, Iterator
from typing import NamedTuple

from companion.games.entry import TOLD
from companion.journal.markdown import escaped, inline, unescaped
from companion.store import Stored

MARKER = r"<!-- (entry|line) (\d{1,18}) ([0-9a-f]{8}) -->"
_END = "<!-- end -->"
_DECORATION = re.compile(r"#+ (.*)|\*(.*)\*|_(.*)_|(.*)")


class Block(NamedTuple):
    number: int
    checksum: str
    caption: str
    body: str  # as Markdown
    closed: bool = True

    @property
    def text(self) -> str:
        return unescaped(self.body)

    @property
    def edited(self) -> bool:
        return checksum(self.text) != self.checksum


def checksum(text: str) -> str:
    return f"{zlib.crc32(text.encode()):08x}"


def caption_of(entry: Stored) -> str:
    teller = f", told by {inline(entry.speaker)}" if entry.speaker else ""
    return f"**{inline(entry.topic)}**{teller}" if entry.topic and entry.kind in TOLD else ""


def body_of(entry: Stored) -> str:
    return escaped(entry.text) if entry.kind in TOLD else inline(entry.text)


def written(entry: Stored, theirs: Block | None = None) -> str:
    """Where the player's own Markdown says the same, it is left as they wrote it."""
    body = body_of(entry)
    if theirs and theirs.text == unescaped(body):
        body = theirs.body
    mark = f"{entry.id} {checksum(unescaped(body))}"
    if entry.kind in TOLD:
        return f"{caption_of(entry)} <!-- entry {mark} -->\n\n{body}\n\n{_END}\n\n".lstrip()
    line = f"## {body}" if entry.kind == "heading" else f"*{body}*"
    return f"{line} <!-- line {mark} -->\n\n"


def parse(content: str) -> Iterator[Block | str]:
    """The blocks, and the player's own text between them."""
    lines = content.split("\n")
    starts = [n for n, line in enumerate(lines) if re.search(rf"(?<!\\){MARKER}", line)]
    yield from _own("\n".join(lines[: starts[0]] if starts else lines))
    for start, stop in zip(starts, [*starts[1:], len(lines)], strict=False):
        before, kind, number, mark, after = re.split(rf"(?<!\\){MARKER}", lines[start], maxsplit=1)
        rest = "\n".join([after, *lines[start + 1 : stop]])
        if kind == "line":
            bare = _DECORATION.fullmatch(before.strip())
            assert bare is not None and bare.lastindex
            yield Block(int(number), mark, "", bare[bare.lastindex])
        else:
            body, *ended = re.split(rf"(?<!\\){_END}", rest, maxsplit=1)
            yield Block(int(number), mark, before.strip(), body.strip(), closed=bool(ended))
            rest = "".join(ended)
        yield from _own(rest)


def _own(text: str) -> Iterator[str]:
    if text.strip():
        yield text.strip("\n")


def without(content: str, numbers: Collection[int]) -> str:
    """The file with some entries' blocks cut out."""
    for number in numbers:
        story = rf"<!-- entry {number} \w+ -->(?s:.*?)(?<!\\){_END}"
        content = re.sub(rf"(?m)^.*(<!-- line {number} \w+ -->|{story})\s*", "", content)
    return content
