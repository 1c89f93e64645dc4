"""Decides between what the recognisers heard. A wrong action costs far more than asking again.

A grammar forces any sound into some command, so nothing is done on its word alone: each reading
is weighed against the free ear's opinion, and must both be plausible and clearly beat the rest.
"""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from companion.phrases import Answer, Command, Vocabulary, dice_from_speech
from companion.phrases.numbers import spelled
from companion.phrases.templates import after_word
from companion.phrases.words import located_words, spoken, words
from companion.voice.ears import Opinion
from companion.voice.phonetics import distance, phones, pronounced

Meaning = Command | Answer
Parser = Callable[[str], Meaning | None]

_AGREEMENT = 0.5  # the doubt that is forgiven when two ears give one reading
_LEAD = 0.5  # how far the best reading must beat the next
_SOUNDS_ALIKE = 0.5  # the most doubt in a reading that is half a sound from what was heard
_AMONG_PROSE = 0.6  # the most doubt allowed where the speech may well be a story or table talk
_NEAR_WAKE_WORD = 0.4  # the share of its sounds that may differ
_DIE = re.compile(r"(?<![a-z])d(?![a-z])", re.IGNORECASE)
_DIGITS = {spelled(number): str(number) for number in range(21)}


class Request(NamedTuple):
    """An utterance, split after the wake word."""

    woken: bool
    text: str


class Choice(NamedTuple):
    meaning: Meaning | None
    plausible: bool  # something valid was probably said, even if it is unclear what


def split_wake_word(opinion: Opinion, wake_word: str) -> Request:
    """No grammar and no hint has a say here: both find the wake word in talk that resembles it."""
    text, wanted = opinion.text, phones(wake_word)
    ends = [word.end for word in located_words(text)[: len(words(wake_word)) + 2]]
    if not ends:
        return Request(False, text)
    apart, end = min((distance(phones(text[:end]), wanted), end) for end in ends)
    rest = after_word(text[end:]).lstrip("-–— ")
    woken = words(text[:end]) == words(wake_word) or (
        bool(wanted)
        and apart <= _NEAR_WAKE_WORD * len(wanted)
        and (apart == 0 or opinion.confirms(wake_word.capitalize() + text[end:]))
    )
    return Request(woken, rest if woken else text)


def hint_for(vocabulary: Vocabulary, wake_word: str) -> str:
    """Shows Whisper the style of what is wanted, with as little as possible to copy."""
    answers = vocabulary.answers
    if answers.faces or answers.numbers:
        return "Say a number: one, two, three, four, five, six, seven, eight, nine, ten, zero."
    if answers.choices:
        return f"Say one of: {', '.join(answers.choices)}."
    return f"Dice commands: d4, d6, d8, d10, d12, d20. {wake_word.capitalize()}, roll 5d30."


class CrossCheck:
    def __init__(self, opinion: Opinion, request: Request, wake_word: str, parse: Parser) -> None:
        self._opinion, self._request, self._parse = opinion, request, parse
        self._wake_word = wake_word

    def choose(self, proposal: str, known: frozenset[str], hint: str) -> Choice:
        """Without a hint the check is strict, for speech that may not be meant for us."""
        own = self._read(self._request.text) or self._read(_respelt(self._request.text, known))
        others = [self._without_wake_word(proposal)]
        if hint and (own is None or own != self._read(others[0])):
            others.append(self._without_wake_word(self._opinion.hinted(hint)))
        doubts: dict[Meaning, float] = {own: 0.0} if own else {}
        votes = Counter(list(doubts))
        for wording in others:
            if (meaning := self._read(wording)) is not None:
                votes[meaning] += 1
                if meaning != own:
                    doubts[meaning] = min(self._doubt(wording, hint), doubts.get(meaning, 99))
        # A hint invents what it suggests, so its reading counts only beside another.
        doubts = {m: doubt for m, doubt in doubts.items() if m in (own, self._read(others[0]))}
        if not doubts:
            return Choice(None, False)
        (best, meaning), *rest = sorted(
            ((doubt - _AGREEMENT * (votes[m] - 1), m) for m, doubt in doubts.items()),
            key=lambda ranked: ranked[0],
        )
        if best > (1 if hint else _AMONG_PROSE):
            return Choice(None, False)
        return Choice(None if rest and rest[0][0] - best < _LEAD else meaning, True)

    def _read(self, text: str) -> Meaning | None:
        # In recognised speech, the hyphen of "2-D6" is no minus.
        meaning = self._parse(re.sub(r"(?<=\d)-(?=[dD]\W?\d)", " ", text))
        if isinstance(meaning, Command):
            return Command(meaning.name, tuple(map(_plain_dice, meaning.arguments)))
        return meaning

    def _without_wake_word(self, text: str) -> str:
        wake, said = words(self._wake_word), located_words(text)
        if wake and [word.text for word in said[: len(wake)]] == wake:
            return after_word(text[said[len(wake) - 1].end :])
        return text

    def _doubt(self, wording: str, hint: str) -> float:
        heard = self._request.text
        opening = self._opinion.text.removesuffix(heard)
        # Follow the free ear's own capitals, so that only the words are weighed.
        case = str.upper if heard[:1].isupper() or not opening else str.lower
        forms = [opening + case(form[0]) + form[1:] for form in _written(wording)]
        doubt = min(self._opinion.doubt(form, hint) for form in forms)
        if hint and _DIE.search(wording):  # the hint alone must not turn "dice" into "d six"
            doubt = max(doubt, min(map(self._opinion.doubt, forms)))
        if distance(phones(wording), phones(heard)) <= 0.5:
            return min(doubt, _SOUNDS_ALIKE)
        return doubt


def _plain_dice(argument: str) -> str:
    """One spelling for "D20" and "a d twenty", so that two ears can agree."""
    is_sum = re.fullmatch(r"[\ddD+\s-]+", argument)
    return (is_sum and dice_from_speech(argument)) or argument


def _written(wording: str) -> Sequence[str]:
    """The ways that a recogniser might write the words: as they are, and with numerals."""
    numerals = " ".join(_DIGITS.get(word, word) for word in wording.split())
    numerals = re.sub(r"(?<=\d) (?=d \d)|(?<=\bd) (?=\d)", "", numerals)
    return list(dict.fromkeys([wording, re.sub(r"(?<=\d) (?=\d)", ", ", numerals)]))


def _respelt(text: str, known: frozenset[str]) -> str:
    """With each unexpected word replaced by an expected one that is pronounced the same."""
    by_sound = {pronounced(word): word for word in sorted(known) if pronounced(word)}
    for word in reversed(located_words(text)):
        if word.text not in known and spoken(word.text) == (word.text,):
            same = by_sound.get(pronounced(word.text), text[word.start : word.end])
            text = text[: word.start] + same + text[word.end :]
    return text
