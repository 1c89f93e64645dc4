"""What fits each slot of a template, and finding such a thing in a line."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from companion.phrases.named_numbers import adds_in, dice_with_names
from companion.phrases.numbers import whole_number
from companion.phrases.words import Names, located_words, words, words_and_signs
from companion.understanding.names import is_talk

Lists = Mapping[str, Sequence[str]]
# Any words fit these. The last three are for typed wordings only.
OPEN = ("text", "question", "title", "introduction", "word")
FREE = (*OPEN, "name", "thing")  # nothing marks these off within a sentence
LONGEST_REQUEST = 2000  # characters, apart from the text of an open slot
_YES_OR_NO = r"(?i)(is|are|am|was|were|do|does|did|has|have|had|will|would|can|could|should|if)\b"

_ENDS_EXPLODING = re.compile(r"[dwt]\d+!+$", re.IGNORECASE)
_NEVER_IN_A_NAME = {
    *("i", "you", "he", "she", "it", "we", "they", "me", "him", "her", "us", "them", "your"),
    *("this", "that", "there", "here", "next", "left", "to", "with", "for", "in", "on", "at"),
    *("when", "what", "how", "why", "who", "and", "not", "again"),
}
_AMOUNTS = {"a": "1", "an": "1", "another": "1", "to": "2", "too": "2"}  # as engines write "two"
_LONGEST_SPAN = 12  # words of one argument within a sentence
# "A die with eight sides" and "a die, eight sided" are both "an eight sided die".
_SIDES_LAST = re.compile(
    r"(?i)\b(?:die|dice)\b[a-z ,]*?\b([\w-]+)[ -](?:sides|sided|faces)\b(?! (?:die|dice))"
)


def fill(slot: str, text: str, lists: Lists) -> str | None:
    """The typed form of the text, if all of it fits the slot."""
    if slot in OPEN:
        return text if text and _fits(slot, text) else None
    if not text or len(text) > LONGEST_REQUEST:
        return None
    if slot == "name" or (slot == "Name" and text[0].isupper()):
        return _name(text)
    if slot == "thing":  # such as "a loaf of bread"
        return _name(text, most_words=5)
    if slot == "dice":
        text = text.rstrip(".,?… ")
        text = text if _ENDS_EXPLODING.search(text) else text.rstrip("!")
        return dice_with_names(text, lists.get("counter", ()))
    if slot == "amount" and text.lower() in _AMOUNTS:
        return _AMOUNTS[text.lower()]
    if slot in ("number", "amount"):  # "Suffer -1 health" says twice which way it goes.
        number = whole_number(words_and_signs(re.sub(r"(?i)^(\+|plus )", "", text)))
        return None if number is None else str(abs(number) if slot == "amount" else number)
    if slot == "adds":
        return adds_in(text, lists.get("counter", ()))
    return _names(tuple(lists.get(slot, ())), slot in ("counter", "list", "item", "table")).find(
        text
    )


def found_in(line: str, slot: str, lists: Lists) -> tuple[str, str] | None:
    """The longest stretch of the line that fits the slot, and its typed form."""
    if slot == "dice":
        line = _SIDES_LAST.sub(r"\1 sided dice", line)
        line = re.sub(r"(?i)\btoo? (?=\w+[ -]sided)", "two ", line)
    if slot == "item":  # "the rope" is "a rope"
        named = [each for each in lists.get(slot, ()) if set(words(each)[-1:]) & set(words(line))]
        return (named[0], named[0]) if len(named) == 1 else None
    fitting = ((span, fill(slot, span, lists)) for span in _spans(line))
    return next(((span, value) for span, value in fitting if value), None)


def _spans(line: str) -> Iterator[str]:
    said = located_words(line)
    for length in range(min(len(said), _LONGEST_SPAN), 0, -1):
        for first, last in zip(said, said[length - 1 :], strict=False):
            yield line[first.start : last.end]


def _fits(slot: str, text: str) -> bool:
    match slot:
        case "question":
            return "?" in text or bool(re.match(_YES_OR_NO, text))
        case "title":
            return text[0].isupper() or not is_talk(text)
        case "introduction":  # "Mara, a smuggler"
            return _name(re.split("[,:.?]", text)[0]) is not None and not text.startswith("the ")
        case "word":
            return " " not in text
    return True


class _Things(Names):
    """People lose "one supply" from their supplies."""

    def __init__(self, names: tuple[str, ...]) -> None:
        super().__init__((name, name) for name in names)
        self._singular = Names((_singular(name), name) for name in names)

    def find(self, text: str) -> str | None:
        return super().find(text) or self._singular.find(_singular(text))


def _singular(name: str) -> str:
    return re.sub(r"(?:(?<=ch|sh)es|(?<!s)s)$", "", re.sub("ies$", "y", " ".join(words(name))))


@lru_cache(maxsize=32)
def _names(names: tuple[str, ...], are_things: bool) -> Names:
    return _Things(names) if are_things else Names((name, name) for name in names)


def _name(text: str, most_words: int = 3) -> str | None:
    """A few words that could name someone or something. "Who is there?" is prose."""
    name, said = text.rstrip(".,?!… "), words(text)
    fits = 0 < len(said) <= most_words and not _NEVER_IN_A_NAME.intersection(said)
    return name if fits and not re.search(r"[,;:?!]|/$", name) else None
