"""The key that stands before a result, and the dice that stand above the keys."""

import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from companion.dice import parse
from companion.errors import BadInput
from companion.tables.cards import Card, read_cards

# The far end of a key such as "12+": beyond any total that dice can give.
OPEN = 10**15
VISITS = "abcdef"
# Ends the dice of a table that is rolled with a named modifier, such as "d6 + Rank".
MODIFIED = "+?"

_NUMBER = r"[-+]?[0-9]{1,10}"
_SPAN = re.compile(rf"({_NUMBER})(?: ?(?:-|to|\.\.\.?|~) ?({_NUMBER}))??")
_TYPED_DASH = re.compile("^([0-9]+ ?)---?")  # But "-2--1" is minus two to minus one.
_UPWARD = "more|higher|above|over|greater|better|up"
_DOWNWARD = "less|lower|below|under|fewer|worse"
# Each way to write an open range, with its direction and how far from the number it starts.
_OPEN_RANGES = [
    (re.compile(pattern.replace("N", f"({_NUMBER})")), direction, step)
    for pattern, direction, step in (
        (rf"(?:≥|>=|at least) ?N|N ?(?:\+|(?:or|and|&) (?:{_UPWARD}))", 1, 0),
        (rf"(?:≤|<=|up to|at most) ?N|N ?(?:-|(?:or|and|&) (?:{_DOWNWARD}))", -1, 0),
        (r"(?:>|over|above|more than) ?N", 1, 1),
        (r"(?:<|under|below|less than) ?N", -1, 1),
    )
]
# A pattern for the totals at the start of a line.
TOTALS = (
    r"(?:[≤≥]|[<>]=?|up to|under|below|over|above|less than|more than|at least)? ?[-+−–]?[0-9]{1,9}"
    r"(?:(?: ?(?:--|[-‐‑‒–—−]) ?| to )[-+−]?[0-9]{1,9}|(?:, ?[0-9]{1,2}){1,9})?"
    rf"(?:[-+–−]| (?:or|and) (?:{_UPWARD}|{_DOWNWARD}))?"
)
_VISIT = re.compile(rf"(.*[0-9])[ .]?\(?([{VISITS}])[.:)]*", re.I)
_TWO_DICE = re.compile("[1-6] ?[-‐‑‒–—−] ?[1-6]")
_DASHES = str.maketrans(dict.fromkeys("‐‑‒–—−", "-"))

_THROW = "[0-9]{0,5}(?:d[0-9]+|d%|df|w[0-9]+)"
_DICE = (
    rf"(?:dice: ?|roll:? (?:a )?)?({_THROW}(?: ?[-+] ?[0-9]+(?:d[0-9]+)?)*)"
    r"( ?(?:\+|plus|minus|−) ?[^\W\d][\w +]*)?"
)
_KEY_TITLE = re.compile(r"#|n[or]\.?|rolls?|die|dice|(?:die|dice) roll|wurf", re.I)
_MODIFIER = re.compile(r"(?: ?\(?[+−±] ?|-| \(?plus | \(?minus )(?!d[0-9])[^\W\d][\w +]*\)?$")
_MAY_NAME_DICE = re.compile("[dw][0-9%f]", re.IGNORECASE)
_PLACES_FOR_DICE = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"[(\[]{_DICE}[)\]]",
        rf"^{_DICE}(?:$|:? (?:[-–—] )?)",
        rf"(?: [-–—]|[:,])? {_DICE}$",
    )
]


class Key(NamedTuple):
    """Every reading of a key: "2" is a total or four cards, and "2c" a visit or one card."""

    totals: tuple[range, ...]
    visit: int  # 1 for "3a", 2 for "3b"; 0 when there is no letter.
    cards: tuple[Card, ...]


@lru_cache(maxsize=1024)  # Most tables use the same few keys and titles.
def read_key(text: str) -> Key:
    """All empty when the text is no key. `are_cards` settles a key that has two readings."""
    if text.isdecimal():
        return Key(read_totals(text), 0, read_cards(text) if len(text) < 3 else ())
    if (visit := _VISIT.fullmatch(text)) and (totals := read_totals(visit[1])):
        return Key(totals, VISITS.index(visit[2].lower()) + 1, read_cards(text))
    return Key(read_totals(text), 0, read_cards(text))


def are_cards(keys: Sequence[Key]) -> bool:
    """Whether the keys of one table are better read as cards than as totals."""
    cards, numbers = sum(bool(key.cards) for key in keys), sum(bool(key.totals) for key in keys)
    # "7", "seven" and "red" could be anything, but not "king" or "seven of hearts".
    is_sure = any(
        key.cards[0].rank > 10 or len({card.suit for card in key.cards}) == 1
        for key in keys
        if key.cards and (key.visit or not key.totals)
    )
    return is_sure and cards >= numbers


def are_two_dice(texts: Sequence[str]) -> bool:
    """Whether keys such as 1-1 to 6-6 are the two dice of a d66. As ranges, they would overlap."""
    return len(set(texts)) > 6 and all(map(_TWO_DICE.fullmatch, texts))


def are_keys(texts: Sequence[str]) -> bool:
    """Whether these are a table's keys, allowing for slips. A few hundred are enough to tell."""
    keys = [read_key(text) for text in texts[:200]]
    if are_cards(keys):
        return 4 * sum(bool(key.cards) for key in keys) >= 3 * len(keys)
    return 2 * sum(bool(key.totals) for key in keys) >= max(len(keys), 1)


def read_totals(text: str) -> tuple[range, ...]:
    """The totals meant by '3', '1–4', '11,12' or '6+'. Empty when the text is none of these."""
    if text.isdecimal() and len(text) <= 10:
        return (range(int(text), int(text) + 1),)
    plain = unicodedata.normalize("NFKC", text).translate(_DASHES).lower().rstrip(".:)")
    spans = tuple(_read_span(part.strip()) for part in plain.split(","))
    return spans if all(spans) else ()


def _read_span(text: str) -> range:
    if match := _SPAN.fullmatch(_TYPED_DASH.sub(r"\1-", text)):
        low, high = int(match[1]), int(match[2] or match[1])
        if low > 0 and match[2] in ("0", "00"):
            high = 10 ** len(match[2])
        # "7-3" is a slip, but "-1 to -3" is how people count down from zero.
        return range(high, low + 1) if high < low <= 0 else range(low, high + 1)
    for pattern, direction, step in _OPEN_RANGES:
        if match := pattern.fullmatch(text):
            end = int(match[1] or match[2]) + direction * step
            return range(end, OPEN) if direction > 0 else range(-OPEN, end + 1)
    return range(0)


def follows(before: tuple[range, ...], key: tuple[range, ...]) -> bool:
    """Whether the key comes next, on any die: 21 follows 16 on a d66, and 00 follows 99."""
    stop, start = before[-1].stop, key[0].start
    is_next_ten = stop % 10 == 7 and start == stop + 4
    return start == stop or is_next_ten or (start == 0 and stop in (10, 100))


def count_up(texts: Sequence[str]) -> bool:
    """Whether these are a die's totals, in any order. A slip or two is left for a fault to name."""
    if are_two_dice(texts):
        return True
    keys = list(map(read_totals, texts))
    if not keys or not all(keys):
        return False
    keys.sort(key=lambda key: key[0].start or 100)  # 00 comes last.
    steps = sum(follows(*pair) or follows(*reversed(pair)) for pair in pairwise(keys))
    starts = {key[0].start for key in keys}
    is_low = min(starts) <= 3 or min(starts) == 11
    return is_low and len(starts) == len(keys) and 3 * steps >= 2 * (len(keys) - 1)


def names_keys(title: str) -> bool:
    """Whether a column's title says that it holds the rolls: "Roll", "d6" or "Roll + Luck"."""
    rest, dice = split_dice(_MODIFIER.sub("", title) if len(title) < 80 else title)
    return bool(_KEY_TITLE.fullmatch(rest) or (dice and not rest))


def key_dice(title: str, otherwise: str) -> str:
    """The dice for a column of keys. They end in MODIFIED if its title adds to them."""
    bare = _MODIFIER.sub("", title) if names_keys(title) else title
    dice = split_dice(title)[1] or split_dice(bare)[1] or otherwise
    return dice if bare == title else dice.removesuffix(MODIFIED) + MODIFIED


def asked_dice(prose: str) -> str:
    """The dice in a sentence such as "Roll 2d6 and add your Nerve", or ""."""
    asked = re.search(r"\broll (?:an? )?([0-9]*d[0-9]+)\b(?! ?[-+] ?[0-9])(.*)", prose, re.I)
    if not asked or not (dice := split_dice(asked[1])[1]):
        return ""
    return dice + (MODIFIED if re.search(r"[+]|\b(?:add|plus|subtract|minus)", asked[2]) else "")


@lru_cache(maxsize=256)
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
                dice = _canonical(match[1]) + (MODIFIED if match[2] else "")
            except BadInput:
                continue
            rest = f"{title[: match.start()]} {title[match.end() :]}"
            return " ".join(rest.split()), dice
    return title, ""


def _canonical(dice: str) -> str:
    written = str(parse(dice))
    return "d66" if written == "1d66" else written
