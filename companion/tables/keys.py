"""The numbers that stand before a result, and the dice that stand above them."""

import re
import unicodedata
from contextlib import suppress

from companion.dice import parse
from companion.errors import BadInput

# The far end of a key such as "12+": beyond any total that dice can give.
OPEN = 10**15

_NUMBER = r"[-+]?[0-9]{1,10}"
_SPAN = re.compile(rf"({_NUMBER})(?: ?(?:--?|to|\.\.\.?|~) ?({_NUMBER}))??")
_AT_LEAST = re.compile(rf"(?:≥|>=) ?({_NUMBER})|({_NUMBER}) ?(?:\+|or (?:more|higher|above))")
_AT_MOST = re.compile(rf"(?:≤|<=) ?({_NUMBER})|({_NUMBER}) ?or (?:less|lower|below)")
_DASHES = str.maketrans(dict.fromkeys("‐‑‒–—−", "-"))

_THROW = "[0-9]{0,5}(?:d[0-9]+|d%|df|w[0-9]+)"
_DICE = rf"(?:dice: ?|roll:? (?:a )?)?({_THROW}(?: ?[-+] ?[0-9]+(?:d[0-9]+)?)*)"
_MAY_NAME_DICE = re.compile("[dw][0-9%f]", re.IGNORECASE)
_PLACES_FOR_DICE = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"[(\[]{_DICE}[)\]]",
        rf"^{_DICE}(?:$|:? (?:[-–—] )?)",
        rf"(?: [-–—]|[:,])? {_DICE}$",
    )
]


def read_key(text: str) -> tuple[range, ...]:
    """The totals meant by '3', '1–4', '11,12' or '6+'. Empty when the text is no key."""
    if text.isdecimal() and len(text) <= 10:
        return (range(int(text), int(text) + 1),)
    plain = unicodedata.normalize("NFKC", text).translate(_DASHES).lower().rstrip(".:)")
    spans = tuple(_read_span(part.strip()) for part in plain.split(","))
    return spans if all(spans) else ()


def _read_span(text: str) -> range:
    if match := _SPAN.fullmatch(text):
        low, high = int(match[1]), int(match[2] or match[1])
        if low > 0 and match[2] in ("0", "00"):
            high = 10 ** len(match[2])
        # "7-3" is a slip, but "-1 to -3" is how people count down from zero.
        return range(high, low + 1) if high < low <= 0 else range(low, high + 1)
    if match := _AT_LEAST.fullmatch(text):
        return range(int(match[1] or match[2]), OPEN)
    if match := _AT_MOST.fullmatch(text):
        return range(-OPEN, int(match[1] or match[2]) + 1)
    return range(0)


def split_dice(title: str) -> tuple[str, str]:
    """'Rumours (d4)' is ('Rumours', '1d4'). The dice are empty when the title names none."""
    if title[:5].lower() == "dice:":
        with suppress(BadInput):
            return "", _canonical(title[5:].partition("|")[0].strip().replace("d66%", "d66"))
    if not _MAY_NAME_DICE.search(title):
        return title, ""
    for place in _PLACES_FOR_DICE:
        if match := place.search(title):
            try:
                dice = _canonical(match[1])
            except BadInput:
                continue
            rest = f"{title[: match.start()]} {title[match.end() :]}"
            return " ".join(rest.split()), dice
    return title, ""


def _canonical(dice: str) -> str:
    written = str(parse(dice))
    return "d66" if written == "1d66" else written
