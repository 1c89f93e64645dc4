"""One short word, where a number is wanted. With no context, Whisper writes "Lero" for "zero"."""

from companion.phrases import Vocabulary
from companion.phrases.numbers import spelled
from companion.phrases.templates import wordings
from companion.voice.ears import Opinion
from companion.voice.phonetics import said
from companion.voice.writing import NUMBER_HINT

_NUMERALS = {spelled(number): str(number) for number in range(13)}
_LARGER = {spelled(number).split()[0] for number in range(13, 100)}
# What else a person says when asked for a number. These compete with the numbers.
_ASIDES = ("wait", "what", "okay", "sorry", "yes", "no", "right", "sure", "done", "thanks", "um")
_MOST_DOUBT = 0.7
_LEAD = 0.25


def lone_number(opinion: Opinion, heard: str, vocabulary: Vocabulary) -> str | None:
    """The small number that fits the sound, if no other likely word comes near it."""
    if _LARGER.intersection(said(heard)):
        return None
    commands = (str(w[0]) for phrase in vocabulary.phrases for w in wordings(phrase) if len(w) == 1)
    options = list(dict.fromkeys((*_NUMERALS, *_ASIDES, *vocabulary.answers.choices, *commands)))
    spellings = [list({word, word.capitalize(), _NUMERALS.get(word, word)}) for word in options]
    plain, hinted = (opinion.first_word(spellings, hint) for hint in ("", NUMBER_HINT))
    doubts = ((one + other) / 2 for one, other in zip(plain, hinted, strict=True))
    (least, word), (second, _), *_ = sorted(zip(doubts, options, strict=True))
    return word if word in _NUMERALS and least <= _MOST_DOUBT and second - least >= _LEAD else None
