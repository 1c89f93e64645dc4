"""The markers that git leaves in a file when it cannot merge two versions."""

import re
from typing import NamedTuple

from companion.record.store.patches import alike_at_the_ends

_MARKER = re.compile(r"^(<{7}|>{7}|\|{7}|={7})(?: [^\n]*)?\r?(?:\n|\Z)", re.MULTILINE)


class Conflict(NamedTuple):
    line: int  # of the first marker
    ours: str  # the whole file, as each side has it
    theirs: str
    agreed: str  # and without what they differ in


def conflict_in(content: str) -> Conflict | None:
    """Also one that was half resolved, and has a single marker left."""
    if "<<<<<<<" not in content and ">>>>>>>" not in content:
        return None
    markers = list(_MARKER.finditer(content))
    if not (edges := [each for each in markers if each[1][0] in "<>"]):
        return None
    parts, side, start = [], ">", 0
    for marker in markers:
        if marker[1][0] in "<>" or side != ">":  # Outside a conflict, ======= underlines a heading.
            parts.append((side, content[start : marker.start()]))
            side, start = marker[1][0], marker.end()
    parts.append((side, content[start:]))

    def version(sides: str) -> str:
        return "".join(text for side, text in parts if side in sides)

    line = content.count("\n", 0, edges[0].start()) + 1
    return Conflict(line, version("><"), version(">="), version(">"))


def versions_in(content: str) -> list[str]:
    return [conflict.ours, conflict.theirs] if (conflict := conflict_in(content)) else [content]


def as_one_file(ours: str, theirs: str | None = None) -> str:
    """With markers around all that lies between their first difference and their last."""
    if theirs is None or theirs == ours:
        return ours
    one, other = ours.splitlines(keepends=True), theirs.splitlines(keepends=True)
    start, end = alike_at_the_ends(one, other)
    middles = (each[start : len(each) - end] for each in (one, other))
    differing = ["<<<<<<<\n", *next(middles), "=======\n", *next(middles), ">>>>>>>\n"]
    return "".join([*one[:start], *differing, *one[len(one) - end :]])
