"""Names: those that a player gives, and the campaign's own among recognised words."""

import re
from collections.abc import Sequence

from companion.voice.ears import Opinion
from companion.voice.phonetics import in_dictionary, unlikeness

_INTRODUCTION = re.compile(
    r"(?:call (?:him|her|them|me)|(?:my|his|her|their) name(?: is|['’]s))\b[\s,.:]*(\w.*)",
    re.IGNORECASE,
)
_WORD = re.compile(r"\b[^\W\d_]+\b")
_ALIKE = 0.25  # the share of sounds that may differ
_MOST_DOUBT = 0.5


def introduced(text: str) -> str | None:
    """The name in "call her Sparrow" or "my name is Thomas"."""
    found = _INTRODUCTION.fullmatch(text.strip())
    return found[1] if found else None


def as_name(text: str, opinion: Opinion, names: Sequence[str]) -> str:
    """Written as a name, and as the campaign's own if the sound bears that out."""
    given = text.rstrip(".!?,… ")
    known = most_alike(given, names)
    if known and given.casefold() not in map(str.casefold, names):
        before, _, after = opinion.text.rpartition(given)
        if not unlikeness(given, known) or opinion.doubt([before + known + after]) <= _MOST_DOUBT:
            return known
    return given[:1].upper() + given[1:]


def with_names(text: str, names: Sequence[str]) -> str:
    """A capitalised word that is in no dictionary is likely the known name that it sounds like."""
    parts = [part for name in names for part in _WORD.findall(name)]

    def respelt(word: re.Match[str]) -> str:
        is_odd = word[0].istitle() and word[0] not in parts and not in_dictionary(word[0].lower())
        return (is_odd and most_alike(word[0], parts)) or word[0]

    return _WORD.sub(respelt, text)


def most_alike(text: str, names: Sequence[str]) -> str | None:
    if not text.isascii():  # its sounds are unknown
        return None
    apart, name = min(((unlikeness(text, name), name) for name in names), default=(1, ""))
    return name if apart <= _ALIKE else None
