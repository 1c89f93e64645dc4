"""Moves a play from one version of its file to another, by what the rules say and not by number."""

from dataclasses import replace
from difflib import SequenceMatcher
from typing import NamedTuple

from companion.games.board import Board
from companion.games.script.machine import Machine
from companion.games.script.memory import Call, Memory, Place
from companion.games.script.program import Program


class Found(NamedTuple):
    at: int
    is_same: bool  # or else it is the nearest place to go on from


def moved(old: Program, new: Program, place: Place, board: Board) -> tuple[Machine, bool]:
    """The play in the new program, and whether its open question is still there."""
    calls: list[Call] = []
    found = None
    for call in (*place.calls, Call(place.at)):
        if (found := _find(old, new, call.at)) is None:
            break
        calls.append(
            replace(call, at=found.at) if found.is_same else Call(found.at, interrupts=True)
        )
    if found is not None:
        at = calls.pop().at
    elif calls:  # What was under way is gone, so it is over.
        last = calls.pop()
        at = last.at if last.interrupts else last.at + 1
    else:
        at = _next_passage(old, new, (*place.calls, Call(place.at))[0].at)
    is_same = found is not None and found.is_same
    place_now = replace(place, at=at, calls=tuple(calls), faces=(place.faces if is_same else ()))
    machine = Machine(new, place_now, board)
    _move_dealt_rows(Memory(old, place, board), old, machine)
    return machine, is_same


def _find(old: Program, new: Program, at: int) -> Found | None:
    """None if its heading is gone, and the rule with it."""
    before, after = (_under(program, old.homes[at]) for program in (old, new))
    twins = [n for n, rule in enumerate(new.rules) if rule.source == old.rules[at].source]
    if not after:  # Its heading may only have been renamed.
        return Found(twins[0], True) if len(twins) == 1 else None
    matcher = SequenceMatcher(None, _sources(old, before), _sources(new, after))
    wanted = before.index(at)
    change, start, _, new_start, new_stop = next(
        each for each in matcher.get_opcodes() if each[1] <= wanted < each[2]
    )
    if change == "equal":
        return Found(after[new_start + wanted - start], True)
    if len(near := [n for n in twins if n in after]) == 1:
        return Found(near[0], True)
    # What stands in its place is played, from the first rule of its kind if there is one.
    alike = [n for n in after[new_start:new_stop] if new.rules[n].verb == old.rules[at].verb]
    return Found(alike[0] if alike else after[min(new_start, len(after) - 1)], False)


def _under(program: Program, home: str) -> list[int]:
    return [at for at, each in enumerate(program.homes) if each == home]


def _sources(program: Program, places: list[int]) -> list[tuple[str, str]]:
    return [(program.rules[at].verb, program.rules[at].source) for at in places]


def _next_passage(old: Program, new: Program, at: int) -> int:
    """The first that came after a lost one and is still there, or else the first of all."""
    kept = set(new.homes) - {"", *new.decks}
    return next((new.homes.index(home) for home in old.homes[at:] if home in kept), 0)


def _move_dealt_rows(before: Memory, old: Program, machine: Machine) -> None:
    """A row put into a list changes the totals of those after it."""
    for key in old.decks.keys() & machine.program.decks.keys():
        decks = old.decks[key], machine.program.decks[key]
        was, now = (
            {
                row.totals[0].start: row.card or _opening(program, deck.start(row)) or row.template
                for row in deck.table.rows
            }
            for program, deck in zip((old, machine.program), decks, strict=True)
        )
        if dealt := [was[total] for total in before.dealt(decks[0].table) if total in was]:
            machine.set_dealt(decks[1].table, [total for total, row in now.items() if row in dealt])


def _opening(program: Program, start: int | None) -> str:
    """What a row's rules say."""
    if start is None:
        return ""
    stop = next(at for at in range(start, len(program.rules)) if program.rules[at].verb == "back")
    return "\n".join(rule.source for rule in program.rules[start:stop])
