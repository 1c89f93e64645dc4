"""From the words that an engine wrote to a phrase of a story: marks, and where sentences end."""

import re
from collections.abc import Callable
from itertools import pairwise

from companion.phrases.words import located_words, words
from companion.text import capitalised

SPOKEN_MARKS = {"comma": ",", "full stop": ".", "question mark": "?", "exclamation mark": "!"}

_SIGNS = {name.replace(" ", ""): sign for name, sign in SPOKEN_MARKS.items()}
# After an article it is a noun: "the train came to a full stop".
_SPOKEN_MARK = re.compile(
    rf"(?<!\ba)(?<!\bthe)(?:^|[\s,.?!]+)\b({'|'.join(SPOKEN_MARKS).replace(' ', '[ -]?')})\b"
    r"[\s,.?!]*(?P<next>\w*)",
    re.IGNORECASE,
)
_NEVER_LAST = """a an the and or but because if although while whether of to from into onto towards
    at with my your our their its very"""


def with_marks(text: str, names: tuple[str, ...]) -> str:
    """Spoken marks in place of their names, and of the engine's own marks around them.

    The engine often ends a short phrase with a comma. Only the next phrase can show that the
    sentence goes on, so until then it has a full stop.
    """

    def mark(found: re.Match[str]) -> str:
        sign = _SIGNS["".join(words(found[1]))]
        following = found["next"]
        following = _uncapitalised(following, names) if sign == "," else capitalised(following)
        return f"{sign} {following}".rstrip()

    return _SPOKEN_MARK.sub(mark, re.sub(",$", ".", text))


def after_a_pause(
    before: str, text: str, names: tuple[str, ...], heard_together: Callable[[], str]
) -> tuple[str | None, str]:
    """The mark that should end the phrase `before` if the sentence goes on, and the new phrase.

    An engine ends every phrase like a sentence. So the two sides of the pause are heard together,
    to see what it writes between them then.
    """
    last, first = words(before)[-1:], words(text)[:1]
    if before.endswith(",") or (last and last[0] in _NEVER_LAST.split()):
        return "," * before.endswith(","), _uncapitalised(text, names)
    bridge = heard_together()
    for one, other in pairwise(located_words(bridge)):
        mark = bridge[one.end : other.start].strip()
        if [one.text, other.text] == last + first and mark in ("", ","):
            is_capital = bridge[other.start].isupper()
            return mark, text if is_capital else _uncapitalised(text, names)
    return None, text


def _uncapitalised(text: str, names: tuple[str, ...]) -> str:
    """As it would be written in the middle of a sentence."""
    first = re.split(r"\W", text)[0]
    keeps_capital = (first.isupper() and first != "A") or first in " ".join(names).split()
    return text if keeps_capital else text[:1].lower() + text[1:]
