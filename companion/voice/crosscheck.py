"""Decides between what the recognisers heard. A wrong action costs far more than asking again.

A grammar forces any sound into some command, so nothing is done on its word alone. Each reading
has a cost: the free ear's doubt, plus how unlike the free ear's words it sounds, less a credit if
the grammar ear chose it. The best must be cheap enough, and clearly cheaper than the next.
"""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from companion.phrases import DICTATION, Answer, Command, Vocabulary, dice_from_speech
from companion.phrases.grammar import Grammar
from companion.phrases.words import words
from companion.voice.ears import Opinion, preferred
from companion.voice.lone_number import lone_number
from companion.voice.nearest import nearest, with_nearest_opening
from companion.voice.phonetics import in_dictionary, phones, said, unlikeness
from companion.voice.wake import Request, after_wake_word
from companion.voice.writing import COMMAND_HINT, answer_hint, said_once, spellings

Meaning = Command | Answer

# The most that a reading may cost.
_EXPECTED, _EXPECTED_IF_ROUGH = 1.45, 0.85  # the speech is known to be a request
AMONG_PROSE = 0.7  # it may be a story
AMONG_TALK = 0.4  # it may not be meant for the companion at all

_AGREEMENT = 0.6  # the credit for the grammar ear's choice
_ANY_WORDS = 0.3  # the cost of a slot that anything would fit
_LEAD = 0.25
_MOST_UNHINTED_DOUBT = 1.5
# Shares of sounds that differ.
_NEAR, _CLOSE, _ROUGHLY_SAME, _VERY_CLOSE, _ALL_BUT_SAME = 0.45, 0.2, 0.15, 0.1, 0.07
_MENDED = 0.4  # of the opening alone
_FAR = 0.5  # beyond this, one text is no more unlike than another
_SHORT_WORD = 5  # sounds
_UNSURE_HYPHEN = re.compile(r"\d-\d")  # Whisper writes it for "minus", but also for "plus"
_LONGEST_NAME = 2  # words
_SURE_NAME = 0.4  # the chance that the free ear gives it
_ABOUT_THE_STORY = {phrase.name for phrase in DICTATION}


class Choice(NamedTuple):
    meaning: Meaning | None
    plausible: bool = False  # something valid was probably said, even if it is unclear what


def _is_idle(meaning: Meaning) -> bool:
    """Such as "replace Kettle with Kettle", which sounds very like a real correction."""
    return isinstance(meaning, Command) and len(set(meaning.arguments)) < len(meaning.arguments)


def _is_number(meaning: Meaning) -> bool:
    return isinstance(meaning, Answer) and meaning.text.isdecimal()


def _has_more(heard: str, wording: str) -> bool:
    """Whether a word is left over, even one as short as that of "I forget"."""
    return len(phones(heard)) > len(phones(wording)) + 1 or said(heard)[1:] == said(wording)


def _a_or_eight(wording: str) -> list[str]:
    """The other of "a d six" and "eight d six", which differ by a sound that few people make."""
    pairs = ((" a d ", " eight d "), (" eight d ", " a d "))
    return [wording.replace(one, other) for one, other in pairs if one in wording]


def _bare(meaning: Meaning) -> tuple[str, ...]:
    return said(str(meaning))


@dataclass
class CrossCheck:
    opinion: Opinion
    request: Request
    wake_word: str
    vocabulary: Vocabulary
    grammar: Grammar
    propose: Callable[[Grammar], str]
    names: tuple[str, ...]

    def as_request(self) -> Choice:
        """For speech that is known to be meant as a command or an answer."""
        is_sure = not self.opinion.is_rough and not _UNSURE_HYPHEN.search(self._heard)
        if self._exact and (is_sure or self._exact == self._read(self._proposal)):
            return Choice(self._exact, True)
        choice = self._weighed()
        answers = self.vocabulary.answers
        wants_number = answers.numbers or answers.count == 1
        is_other = choice.meaning and not _is_number(choice.meaning)
        if self.opinion.is_rough or is_other or not wants_number:
            return choice
        return self._with_lone_number(choice)

    def _with_lone_number(self, choice: Choice) -> Choice:
        if len(words(self._heard)) > 1 or self._opening:
            return choice
        number = lone_number(self.opinion, self._heard, self.vocabulary)
        answer = self.vocabulary.answer(number) if number else None
        return Choice(answer, choice.plausible or bool(answer))

    def _weighed(self) -> Choice:
        proposed = self._read(self._proposal)
        first = self._read(self._near[0]) if self._near else None
        apart = unlikeness(self._proposal, self._heard)
        limit = 0 if proposed and self._unknown_words(proposed) else _VERY_CLOSE
        rivals = [] if self.opinion.is_rough else _a_or_eight(self._proposal)
        if proposed and proposed == first and apart <= limit and not (self._own or rivals):
            return Choice(proposed, True)
        hint = COMMAND_HINT if isinstance(first, Command) else answer_hint(self.vocabulary.answers)
        hinted = after_wake_word(self.opinion.hinted(hint, self._opening), self.wake_word)
        near = (*self._near, *rivals, *self._nearest(hinted)[:1])
        readings = self._readings(self._proposal, *near, hinted)
        costs = {
            meaning: self._cost(meaning, wording, hint)
            for meaning, wording in readings.items()
            if all(
                in_dictionary(word) or (word in words(hinted) and word in words(self._heard))
                for word in self._unknown_words(meaning)
            )
        }
        choice = self._cheapest(costs, _EXPECTED_IF_ROUGH if self.opinion.is_rough else _EXPECTED)
        best = choice.meaning
        if best and (
            self._is_invented(best, readings[best])
            or self._is_a_guess(best, readings[best], hinted)
            or self._has_unsure_name(best)
        ):
            return Choice(None, True)
        return choice

    def _is_a_guess(self, meaning: Meaning, wording: str, hinted: str) -> bool:
        """Among a few short words the grammar always finds one, so the free ear must have too."""
        if self.opinion.is_rough:  # it can be asked no more than to back the rarer of a pair
            return " eight d " in wording and "eight" not in said(self._heard)
        if not _is_number(meaning):
            return False
        return not any(
            self._read(text) == meaning or unlikeness(wording, text) <= _NEAR
            for text in (self._heard, hinted)
        )

    def _has_unsure_name(self, meaning: Meaning) -> bool:
        """Nothing else checks a new name. One with a capital is spared, since it may be sure in
        sound and not in spelling, as with Ana and Anna."""
        unknown = self._unknown_words(meaning)
        if self.opinion.is_rough or len(unknown) > _LONGEST_NAME:
            return False
        spared = words(" ".join(self._capitalised))
        return any(self.opinion.chance(w) < _SURE_NAME for w in unknown if w not in spared)

    def among_speech(self, most: float) -> Choice:
        """For speech that is more likely a story or table talk. No hint is given."""
        if not (self._own or self._near or set(words(self._heard)) & self._known):
            return Choice(None)
        choice, readings = Choice(self._exact, True), self._readings(*self._near)
        if not self._exact:
            # A rough ear's doubt is too often low for talk, so its words must be close as well.
            near = _ROUGHLY_SAME if self.opinion.is_rough and most == AMONG_TALK else _NEAR
            readings = {
                meaning: wording
                for meaning, wording in self._readings(self._proposal, *self._near).items()
                if unlikeness(wording, self._heard) < near and not _has_more(self._heard, wording)
            }
            costs = {meaning: self._cost(meaning, each, "") for meaning, each in readings.items()}
            choice = self._cheapest(costs, most)
        meaning = choice.meaning if choice.plausible else self._unmistakable(readings)
        if meaning is None:
            return choice
        return Choice(None) if self._follows_a_word(meaning, readings) else Choice(meaning, True)

    def _unmistakable(self, readings: dict[Meaning, str]) -> Meaning | None:
        """Whisper doubts any odd phrase, but speech is not this like the proposal by chance."""
        proposed = self._read(self._proposal)
        if proposed is None or proposed not in readings or self._own:
            return None
        has_name = any(name.casefold() in self._proposal.split() for name in self.names)
        most = _CLOSE if has_name else _ALL_BUT_SAME
        return proposed if unlikeness(readings[proposed], self._heard) <= most else None

    def _follows_a_word(self, meaning: Meaning, readings: dict[Meaning, str]) -> bool:
        """Whisper can drop a faint first word, as in "he scratched that"."""
        if isinstance(meaning, Answer) or meaning.name not in _ABOUT_THE_STORY:
            return False
        rivals = [f"{subject} {readings[meaning]}" for subject in ("he", "she", "we", "i")]
        return preferred(self.propose, readings[meaning], *rivals) in rivals

    def _is_invented(self, meaning: Meaning, wording: str) -> bool:
        """The hint alone must not turn "three dice" into "three d six"."""
        is_roll = isinstance(meaning, Command) and "d" in said(wording)
        if self.opinion.is_rough or not is_roll or unlikeness(wording, self._heard) <= _CLOSE:
            return False
        return self.opinion.doubt(self._spellings(wording)) > _MOST_UNHINTED_DOUBT

    def _spellings(self, wording: str) -> list[str]:
        return spellings(wording, self._opening, (*self._capitalised, *self.names))

    def _cost(self, meaning: Meaning, wording: str, hint: str) -> float:
        is_proposed = meaning == self._read(self._proposal)
        unknown = len(self._unknown_words(meaning))
        apart = unlikeness(wording, self._heard)
        if self.opinion.is_rough:
            # A short word fits almost any sound, so both ears must have heard something like it.
            is_chance = apart > _FAR and len(phones(wording)) <= _SHORT_WORD
            if is_chance or not (is_proposed or meaning == self._own):
                return math.inf
            cost = min(apart, _FAR) + _ANY_WORDS * unknown
        else:
            cost = 2 * min(apart, _FAR) + _ANY_WORDS * bool(unknown)
        cost -= _AGREEMENT * (is_proposed and not unknown)
        reading = self.opinion.hinted(hint)
        if meaning != self._read(after_wake_word(reading, self.wake_word)):
            cost += self.opinion.doubt(self._spellings(wording), hint)
        return cost

    def _cheapest(self, costs: dict[Meaning, float], most: float) -> Choice:
        ranked = sorted(costs, key=lambda meaning: costs[meaning])
        if not ranked or costs[ranked[0]] > most:
            return Choice(None)
        best, proposed = ranked[0], self._read(self._proposal)
        # The grammar ear knows commands well, and only a wide lead overrules it.
        is_strong = isinstance(proposed, Command) and not self._unknown_words(proposed)
        is_close = any(
            costs[other] - costs[best] < _LEAD * (2 if is_strong and other == proposed else 1)
            for other in ranked[1:]
        )
        return Choice(None if is_close else best, True)

    def _readings(self, *wordings: str) -> dict[Meaning, str]:
        """Each meaning, in the wording that is most like what was heard."""
        ranked = sorted((*wordings, self._heard), key=lambda each: -unlikeness(each, self._heard))
        readings = {meaning: each for each in ranked if (meaning := self._read(each))}
        # Readings that differ only in marks and capitals are no rivals.
        distinct = {_bare(meaning): meaning for meaning in (*readings, self._own) if meaning}
        return {m: readings[m] for m in distinct.values() if m == self._own or not _is_idle(m)}

    def _unknown_words(self, meaning: Meaning) -> list[str]:
        """What fills a slot for any words, unless the campaign knows it."""
        given = words(meaning.argument) if isinstance(meaning, Command) else []
        return [word for word in given if word.isalpha() and word not in self._known]

    @cached_property
    def _known(self) -> set[str]:
        lists = (name for names in self.vocabulary.lists.values() for name in names)
        return {"d", *(word for name in (*self.names, *lists) for word in words(name))}

    @cached_property
    def _heard(self) -> str:
        text = self.request.text
        return text if self.vocabulary.answers.count > 1 else said_once(text)

    @cached_property
    def _capitalised(self) -> list[str]:
        return re.findall(r"(?<=[ -])[A-Z][a-z]+", self._heard)

    @cached_property
    def _opening(self) -> str:
        return f"{self.wake_word.capitalize()}," if self.request.woken else ""

    @cached_property
    def _own(self) -> Meaning | None:
        return self._read(self._heard)

    @cached_property
    def _near(self) -> list[str]:
        if self._own or self.opinion.is_rough:
            return self._nearest(self._heard)
        mended = with_nearest_opening(self.vocabulary.phrases, self._heard, _MENDED)
        return [*self._nearest(self._heard), *mended]

    @cached_property
    def _exact(self) -> Meaning | None:
        """The one thing in the grammar that sounds just like the free ear's words."""
        same = {self._read(each) for each in self._near if not unlikeness(each, self._heard)}
        meaning = self._own if self._own in same else same.pop() if len(same) == 1 else None
        return None if meaning is None or self._unknown_words(meaning) else meaning

    @cached_property
    def _proposal(self) -> str:
        return after_wake_word(self.propose(self.grammar), self.wake_word)

    def _nearest(self, text: str) -> list[str]:
        sounds = phones(text)
        found = nearest(self.grammar, sounds, max(2, _NEAR * len(sounds)))
        near = [wording for apart, wording in found[:3] if apart <= found[0][0] + 1]
        return [after_wake_word(wording, self.wake_word) for wording in near]

    def _read(self, text: str) -> Meaning | None:
        # In recognised speech, the hyphen of "2-D6" is no minus, and "2d6!" does not explode.
        line = re.sub(r"(?<=\d)(-(?=[dD]\W?\d)|!+)", " ", text).replace("++", "+")
        meaning = self.vocabulary.answer(line) or self.vocabulary.command(line)
        if isinstance(meaning, Command):
            return Command(meaning.name, tuple(map(self._plain, meaning.arguments)))
        return meaning

    def _plain(self, argument: str) -> str:
        """One spelling for "D20" and "a d twenty", or "mara" and "Mara", so that ears can agree."""
        if re.fullmatch(r"[\ddD+\s-]+", argument):
            return dice_from_speech(argument) or argument
        if any(argument in names for names in self.vocabulary.lists.values()):
            return argument
        argument = re.sub(r"^-(?=[^\W\d])", "", argument)  # from "add a player-Mara"
        written = (*self.names, *re.findall(r"[\w'’]+", self._heard))
        return next((name for name in written if name.casefold() == argument.casefold()), argument)
