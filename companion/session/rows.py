"""The rows of the command table, which say where each command works."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from companion.phrases import Command, Phrase
from companion.session.state import IN_PLAY, Mode


@dataclass(frozen=True, eq=False)
class Row:
    """One command. See `commands/family.py` for how to add one."""

    phrase: Phrase
    family: str  # its heading in help and in the manual
    run: Callable[[Any, Command], Any]
    is_step: bool  # `run` takes a `CommandStep`; otherwise it takes the `Session`
    modes: frozenset[Mode] = IN_PLAY
    unprompted_in: frozenset[Mode] = frozenset()  # where it needs no wake word at a table
    # Given the `Session`, which it only reads. In a story, a line that does not apply is story.
    applies: Callable[[Any, Command], bool] = lambda session, command: True
    lapses: bool = False  # a choice that it offers is dropped when the players just go on
    is_final: bool = False  # unless this is set: a yes to that choice cannot be undone
    is_chance: bool = False  # "another one" runs it again


@lru_cache(maxsize=16)
def _phrases(rows: tuple[Row, ...], mode: Mode) -> tuple[Phrase, ...]:
    return tuple(
        replace(row.phrase, unprompted=mode in row.unprompted_in)
        for row in rows
        if mode in row.modes or not mode.is_deaf
    )


def phrases_in(mode: Mode, rows: Iterable[Row]) -> tuple[Phrase, ...]:
    """The commands that the mode listens for."""
    return _phrases(tuple(rows), mode)
