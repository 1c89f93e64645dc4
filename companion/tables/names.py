"""What tables are called: names of their own, and the form in which names are compared."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count

from companion.errors import BadInput
from companion.tables.model import Table
from companion.tables.pieces import shown, tidied
from companion.text import excerpt, folded, listed

_UNSAID = re.compile(r"[\W_]+")


class Ambiguous(BadInput):
    """The name fits several tables, or only comes close. Each of `names` finds one."""

    def __init__(self, sentence: str, names: Sequence[str]) -> None:
        super().__init__(sentence)
        self.names = list(names)


def spoken(name: str) -> str:
    """Nobody says the hyphen in 'morning-sky'."""
    return _UNSAID.sub("", folded(name)) or folded(name)


def likely_meant(given: str, name: str) -> bool:
    """Whether it is a slip for the name, or the start of one of the name's words."""
    from rapidfuzz.distance import OSA

    wanted, whole = spoken(given), spoken(name)
    words = _UNSAID.split(folded(name))
    if len(wanted) > 2 and any("".join(words[n:]).startswith(wanted) for n in range(len(words))):
        return True
    # People seldom slip on the first letter: "faction" is another word than "action".
    starts_alike = wanted[:1] == whole[:1] or wanted[:2] == whole[1::-1]
    slips = 1 if min(len(wanted), len(whole)) < 7 else 2
    return starts_alike and OSA.distance(wanted, whole, score_cutoff=slips) <= slips


def choice(names: Sequence[str]) -> str:
    shortened = [f'"{name}"' for name in names[:6]]
    return listed(shortened + ([f"one of {len(names) - 6:,} more"] if len(names) > 6 else []), "or")


def named_apart(tables: Sequence[Table], stem: str) -> list[Table]:
    """Tables that share a name take their group's too, or else a number."""
    names = [_usable(table.name) or _usable(stem) or "Table" for table in tables]
    uses = Counter(map(folded, names))
    in_group = Counter(zip(map(folded, names), (table.group for table in tables), strict=True))
    longer = [
        _usable(f"{table.group} {name}")
        if uses[folded(name)] > in_group[folded(name), table.group]
        else name
        for name, table in zip(names, tables, strict=True)
    ]
    return [
        replace(
            table,
            name=own,
            aliases=((name,) if own != name else ()) + tuple(map(_usable, table.aliases)),
        )
        for table, name, own in zip(tables, names, numbered_apart(longer), strict=True)
    ]


def numbered_apart(names: Sequence[str]) -> Iterator[str]:
    written, taken = set(map(folded, names)), set[str]()
    numbers: dict[str, Iterator[int]] = {}
    for name in names:
        own = name
        while folded(own) in taken or (own != name and folded(own) in written):
            own = f"{name} {next(numbers.setdefault(folded(name), count(2)))}"
        taken.add(folded(own))
        yield own


def _usable(name: str) -> str:
    # The shell would take a leading hyphen for an option.
    return excerpt(shown(tidied(name))).lstrip("- ")
