"""The board as a character's sheet: in words, and as labelled lines for a screen or a page."""

from collections.abc import Iterator

from companion.games.board import RANKS, Board, Counter
from companion.text import capitalised, counted, listed

_MOST_BOXES_DRAWN = 20
_RANK_OF = {ticks: rank for rank, ticks in RANKS.items()}


def title_of(name: str) -> str:
    return capitalised(name.replace("_", " "))


def rank_of(counter: Counter) -> str:
    return "" if counter.is_lasting else _RANK_OF.get(counter.ticks_per_mark, "")


def standing(counter: Counter) -> str:
    """Such as "3", "4 of 5" or "1 of 10, and 2 ticks"."""
    top = _top(counter)
    ticks = f", and {counted(counter.ticks, 'tick')}" if counter.ticks else ""
    return f"{counter.value} of {top}{ticks}" if top else str(counter.value)


def in_words(counter: Counter, with_rank: bool = False) -> str:
    rank = f", {rank_of(counter)}" if with_rank and rank_of(counter) else ""
    full = f" The {counter.kind} is full." if counter.value == counter.size else ""
    return f"{title_of(counter.name)}{rank}: {standing(counter)}.{full}"


def list_in_words(board: Board, name: str) -> str:
    return f"{title_of(name)}: {listed(board.lists[name]) or 'nothing'}."


def lines_of(board: Board) -> Iterator[tuple[str, str]]:
    counters = sorted(board.counters, key=lambda each: each.size is not None)
    yield from ((title_of(each.name), _drawn(each)) for each in counters)
    yield from ((title_of(name), ", ".join(items)) for name, items in board.lists.items() if items)
    yield from ((f"Roll {name}", dice) for name, dice in board.rolls.items())


def _top(counter: Counter) -> int | None:
    """Of one that runs from zero."""
    low, high = counter.bounds or (0, counter.size)
    return None if low else high


def _drawn(counter: Counter) -> str:
    top = _top(counter)
    if counter.bounds and not top:
        return f"{counter.value} (from {counter.bounds[0]} to {counter.bounds[1]})"
    drawn = standing(counter)
    if top and top <= _MOST_BOXES_DRAWN:
        drawn = f"{'■' * counter.value}{'□' * (top - counter.value)} {drawn}"
    return f"{drawn} ({rank_of(counter)})" if rank_of(counter) else drawn
