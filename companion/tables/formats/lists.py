"""Lines or items to a table, whether they start with keys, end with weights, or neither."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from companion.tables.build import faulty_table, numbered_table, unnumbered_table
from companion.tables.cards import CARD
from companion.tables.keyed import KeyedRow, keyed_table
from companion.tables.keys import TOTALS, are_cards, are_two_dice, read_key
from companion.tables.model import Row, Table

WEIGHT = re.compile(r" \^([0-9]{1,5})$")
_MARK = r"[.:)]\s++|[.:),;|](?![0-9])|\s++(?:[-–—|:]|--)\s|\s*\t"
_KEYED = re.compile(rf"({CARD}(?! ?[-–,] ?[0-9]| or )|{TOTALS}[a-f]?)(?:$|({_MARK})|\s)(.*)", re.I)
_KEYED_BY_TOTALS = re.compile(rf"(?:on an? )?({TOTALS})(?:$|({_MARK})|\s)(.*)", re.I)
_DASHED = re.compile(r"^([0-9]+)- ")


class Split(NamedTuple):
    key: str  # Empty when the line starts with none.
    rest: str
    marked: bool  # Its key is more than a bare number, so it cannot be a sentence running on.


def split_keys(texts: Sequence[str]) -> list[Split]:
    """Each line's key and the rest. Cards and visits count only where most lines have one."""
    if sum(bool(_DASHED.match(text)) for text in texts) > 1:  # Alone, "6-" is six or less.
        texts = [_DASHED.sub(r"\1. ", text) for text in texts]
    pairs = [found for text in texts if (found := _KEYED_BY_TOTALS.fullmatch(text))]
    if len(pairs) == len(texts) and are_two_dice([each[1] for each in pairs]):
        return [Split(each[1], each[3].strip(), True) for each in pairs]
    is_lettered = has_letters([_split(_KEYED, text) for text in texts[:200]])
    return [_split(_KEYED if is_lettered else _KEYED_BY_TOTALS, text) for text in texts]


def has_letters(splits: Sequence[Split]) -> bool:
    """Whether the keys are cards or visits. "A hat" and "A boat" are not two aces."""
    texts = [split.key.casefold() for split in splits[:200] if split.key]
    keys = list(map(read_key, texts))
    is_varied = len(set(texts)) > max(len(texts) / 5, 1) and 4 * len(texts) > len(splits[:200])
    if are_cards(keys):
        return is_varied and (len(texts) > 3 or all(split.marked for split in splits if split.key))
    return is_varied and {1, 2} <= {key.visit for key in keys}


def _split(pattern: re.Pattern[str], text: str) -> Split:
    match = pattern.fullmatch(text)
    if not match or not any(read_key(match[1])):
        return Split("", text, False)
    is_word = match[1].isdecimal() or match[1].isalpha()
    return Split(match[1], match[3].strip(), bool(match[2]) or not is_word)


def list_table(name: str, dice: str, rows: list[Row]) -> Table:
    splits = split_keys([row.template for row in rows])
    # Markdown lets every item of a numbered list be "1."
    if len({row.totals for row in rows}) > 1 and not has_letters(splits):
        return numbered_table(name, dice, rows)
    keyed = [
        KeyedRow(key, rest, row.line) for (key, rest, _), row in zip(splits, rows, strict=True)
    ]
    if not _are_keys([split for split in splits if split.key and split.rest], len(rows)):
        return unnumbered_table(name, dice, list(map(_weighted, rows)))
    if bare := next((row for row in keyed if not row.key), None):
        sentence = "The other rows start with a number, a range or a card. Give this one its own."
        return faulty_table(name, bare.line, sentence)
    return keyed_table(name, dice, keyed)


def _are_keys(found: list[Split], count: int) -> bool:
    """'1-3 Slugs' and '4: Moles' have keys, but '10 coins' and '20 coins' have none."""
    if len(found) < 2 or 2 * len(found) <= count:
        return False
    if has_letters(found):
        return 4 * len({split.key for split in found}) > 3 * count
    marked = any(split.marked for split in found)
    starts = [totals[0].start for split in found if (totals := read_key(split.key).totals)]
    if len(found) < count:
        return marked and starts == sorted(set(starts))
    return marked or (count > 3 and starts == list(range(1, count + 1)))


def _weighted(row: Row) -> Row:
    match = WEIGHT.search(row.template)
    return Row((), row.template[: match.start()], row.line, int(match[1])) if match else row
