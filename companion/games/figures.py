"""Things that a game shows on screen. They are never spoken, so words must carry the same facts."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Sheet:
    """A character's record: a row of boxes, some struck through, over labelled lines."""

    title: str
    boxes: tuple[tuple[str, bool], ...] = ()  # text, struck
    lines: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True)
class Front:
    heights: tuple[int, ...]
    symbols: tuple[str, ...]  # the latest in each sector


Figure = Sheet | Front
