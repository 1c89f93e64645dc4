"""Everything that may be said at one question."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import lru_cache

from companion import dice
from companion.errors import BadInput
from companion.phrases.answers import read_answer, refusal
from companion.phrases.model import Answer, Answers, Command, Phrase
from companion.phrases.numbers import whole_number
from companion.phrases.spoken_dice import dice_from_speech
from companion.phrases.templates import Slot, after_word, match, wordings
from companion.phrases.words import Names, located_words, words, words_and_signs
from companion.text import folded

_ENDS_EXPLODING = re.compile(r"[dwt]\d+!+$", re.IGNORECASE)

_NEVER_IN_A_NAME = {
    *("i", "you", "he", "she", "it", "we", "they", "me", "him", "her", "us", "them", "your"),
    *("this", "that", "there", "here", "next", "left", "to", "with", "for", "in", "on", "at"),
    *("when", "what", "how", "why", "who", "and", "not"),
}


@dataclass(frozen=True)
class Vocabulary:
    phrases: Sequence[Phrase]
    answers: Answers = field(default_factory=Answers)
    lists: Mapping[str, Sequence[str]] = field(default_factory=dict)  # slot: the names that fit

    def command(self, line: str) -> Command | None:
        """The command that the whole line is. Prose that only starts like one is none."""
        said = located_words(line)
        found = [
            (Slot("text") in wording or Slot("name") in wording, Command(phrase.name, arguments))
            for phrase in self.phrases
            for wording in wordings(phrase)
            if (arguments := match(wording, line, said, self._fill)) is not None
        ]
        # Free text fits anything, so a wording without it is the better reading.
        return min(found, key=lambda reading: reading[0])[1] if found else None

    def typed(self, line: str) -> Command | None:
        """As `command`, but a name may be followed by anything, for the command to judge."""
        command = self.command(line)
        if command and (command.arguments or words(line.split()[-1])):  # "note :)" has a text
            return command
        for phrase in sorted(self.phrases, key=lambda phrase: -len(phrase.name)):
            name = r"\s+".join(map(re.escape, phrase.name.split()))
            start = re.match(rf"\s*{name}(?=[\s,.:;!?]|$)", line, re.IGNORECASE)
            if start and phrase.argument:
                rest = after_word(line[start.end() :])
                return Command(phrase.name, (rest,) if rest else ())
        return command

    def answer(self, line: str) -> Answer | None:
        text = read_answer(self.answers, line)
        return None if text is None else Answer(text)

    def refusal(self, line: str) -> str:
        """Why the line is no answer, and what would be one."""
        return refusal(self.answers, line)

    def nearest(self, line: str) -> str | None:
        """The command name or choice that the line, or its start, most resembles."""
        names = [*(phrase.name for phrase in self.phrases), *self.answers.choices]
        by_form = {folded(name): name for name in names}
        said = words(line)
        for attempt in (folded(line), " ".join(said[:2]), " ".join(said[:1])):
            if close := get_close_matches(attempt, by_form, n=1):
                return by_form[close[0]]
        return None

    def _fill(self, slot: Slot, text: str) -> str | None:
        if not text:
            return None
        if slot.name == "text":
            return text
        if slot.name == "name" or (slot.name == "Name" and text[0].isupper()):
            return _name(text)
        if slot.name == "dice":
            return _dice(text)
        if slot.name == "number":
            number = whole_number(words_and_signs(text))
            return None if number is None else str(number)
        return _names(tuple(self.lists.get(slot.name, ()))).find(text)


@lru_cache(maxsize=32)
def _names(names: tuple[str, ...]) -> Names:
    return Names((name, name) for name in names)


def _name(text: str) -> str | None:
    """A few words that could name someone or something. "Who is there?" is prose."""
    name, said = text.rstrip(".?!… "), words(text)
    fits = 0 < len(said) <= 3 and not _NEVER_IN_A_NAME.intersection(said)
    return name if fits and not re.search(r"[,;:?!]", name) else None


def _dice(text: str) -> str | None:
    text = text.rstrip(".,?… ")
    if "with" in words(text):  # In "d20 for stealth with advantage", not all is the reason.
        text = dice_from_speech(text) or text
    if _is_dice(text):
        return text
    if not _ENDS_EXPLODING.search(text):
        text = text.rstrip("!")
    notation = text if _is_dice(text) else dice_from_speech(text)
    return notation if notation and _is_dice(notation) else None


def _is_dice(notation: str) -> bool:
    try:
        return bool(dice.parse(notation).throws)
    except BadInput:
        return False
