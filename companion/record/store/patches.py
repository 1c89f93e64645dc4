"""A step stores only what it changed in the position, as a patch.

A patch has the shape of a position, with the unchanged keys left out at every depth. Of a list it
has the part that changed, as [SPLICE, start, stop, *items]. So whatever takes a name out of a
position takes it out of a patch as well, if it leaves a GAP in a list to keep the places true.
"""

import json
import operator
from collections.abc import Callable
from itertools import takewhile
from typing import Any

ABSENT = "\0"  # the value of a key that the patch removes
SPLICE, GAP = "\0splice", "\0gap"
_SHORTEST_SPLICED = 4  # unchanged items; with fewer, the whole list takes no more room


def between(old: Any, new: Any) -> Any:
    """The patch that turns `old` into `new`."""
    if isinstance(old, list) and isinstance(new, list):
        start, end = alike_at_the_ends(old, new)
        splice = [SPLICE, start, len(old) - end, *new[start : len(new) - end]]
        return splice if start + end >= _SHORTEST_SPLICED else new
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return new
    changed = (key for key in new if old.get(key, ABSENT) != new[key])
    removed = dict.fromkeys(old.keys() - new.keys(), ABSENT)
    return {key: between(old.get(key), new[key]) for key in changed} | removed


def alike_at_the_ends(one: list[Any], other: list[Any]) -> tuple[int, int]:
    """How many items they start with alike, and how many more they end with."""
    start = sum(takewhile(bool, map(operator.eq, one, other)))
    return start, sum(takewhile(bool, map(operator.eq, one[start:][::-1], other[start:][::-1])))


def applied(patch: Any, old: Any) -> Any:
    if isinstance(patch, list) and patch[:1] == [SPLICE]:
        _, start, stop, *items = patch
        return [*old[:start], *items, *old[stop:]]
    if not (isinstance(old, dict) and isinstance(patch, dict)):
        return patch
    merged = old | {key: applied(value, old.get(key)) for key, value in patch.items()}
    return {key: value for key, value in merged.items() if value != ABSENT}


def change_items(patch: list[Any], change: Callable[[Any], Any]) -> None:
    """In a list, or a patch of one. `change` gives an item's new form, or GAP."""
    first = 3 if patch[:1] == [SPLICE] else 0
    patch[first:] = [item if item == GAP else change(item) for item in patch[first:]]


def without_gaps(stored: str) -> str:
    def closed(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: closed(each) for key, each in value.items()}
        return [each for each in value if each != GAP] if isinstance(value, list) else value

    return dumped(closed(loaded(stored))) if dumped(GAP) in stored else stored


def loaded(stored: str) -> Any:
    """Damaged JSON is kept as a string, so that it spoils one step and not the whole database."""
    try:
        return json.loads(stored)
    except ValueError:
        return stored


def dumped(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
