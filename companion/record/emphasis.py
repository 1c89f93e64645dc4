"""The emphasis in a player's words: *this*, _this_, **this**, __this__ and ==this==.

It is stricter than Markdown: a mark counts only at the edge of a word, so that "2d6*10 or 1d4*5"
loses no sign.
"""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from companion.text import LINK_OR_TAG

_STYLES = {"*": ("em",), "**": ("strong",), "***": ("em", "strong"), "==": ("mark",)}
_CJK = r"\u2e80-\ud7af\uff00-\uffef"
_EMPHASIS = re.compile(
    rf"""{LINK_OR_TAG.pattern.replace("#", "[#]")}
    |(?<![^\s(\["'“‘«—–/{_CJK}-])
     (?P<sign>\*\*\*|\*\*|\*|__|_|==)(?![\s*_])
     (?P<inner>(?:(?!(?P=sign)|\n\n).|(?<=\s)\*\*\w[^*\n]*\w\*\*(?=\s))++)
     (?<![\s*_])(?P=sign)
     (?![^\s.,;:!?)\]"'”’»—–…/{_CJK}-])""",
    re.VERBOSE | re.DOTALL,
)


class Span(NamedTuple):
    text: str
    styles: tuple[str, ...] = ()  # named as HTML names them


def spans_of(text: str, styles: tuple[str, ...] = ()) -> Iterator[Span]:
    for words, sign in _parts(text):
        if sign:
            yield from spans_of(words, (*styles, *_STYLES[sign.replace("_", "*")]))
        elif words:
            yield Span(words, styles)


def without_emphasis(text: str) -> str:
    return "".join(span.text for span in spans_of(text))


def around_emphasis(text: str, change: Callable[[str], str]) -> str:
    """The text with all but the signs of its emphasis changed."""
    return "".join(
        f"{sign}{around_emphasis(words, change)}{sign}" if sign else change(words)
        for words, sign in _parts(text)
    )


def _parts(text: str) -> Iterator[tuple[str, str]]:
    """Each stretch, with the sign that stands around it, if any."""
    end = 0
    for found in _EMPHASIS.finditer(text) if "*" in text or "_" in text or "==" in text else ():
        if found["sign"]:
            yield from ((text[end : found.start()], ""), (found["inner"], found["sign"]))
            end = found.end()
    yield text[end:], ""
