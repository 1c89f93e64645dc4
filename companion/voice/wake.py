"""Whether an utterance began with the wake word.

No hint has a say here: Whisper, once shown the wake word, finds it in talk that resembles it.
"""

from collections.abc import Callable
from typing import NamedTuple

from companion.phrases.grammar import Grammar
from companion.phrases.templates import after_word
from companion.phrases.words import located_words, words
from companion.voice.ears import Opinion, preferred
from companion.voice.phonetics import distance, in_dictionary, phones

_NEAR = 0.5  # the share of its sounds that may differ
_NEAR_IF_ODD = 0.35  # the same, for a word that is in no dictionary
_MOST_DOUBT = 0.3
_MOST_DOUBT_IF_BACKED = 0.6  # the grammar ear prefers the wake word to the free ear's word
_MOST_ROUGH_DOUBT = 0.75


class Request(NamedTuple):
    """An utterance, split after the wake word."""

    woken: bool
    text: str


def split_wake_word(
    opinion: Opinion, wake_word: str, propose: Callable[[Grammar], str], commands: Grammar
) -> Request:
    text, wanted = opinion.text, phones(wake_word)
    ends = [word.end for word in located_words(text)[: len(words(wake_word)) + 2]]
    if not ends:
        return Request(False, text)
    apart, end = min((distance(phones(text[:end]), wanted), end) for end in ends)
    woken = words(text[:end]) == words(wake_word) or (bool(wanted) and apart == 0)
    most_doubt = _MOST_ROUGH_DOUBT if opinion.is_rough else _MOST_DOUBT
    if not woken and wanted and apart <= _NEAR * len(wanted):
        mended = wake_word.capitalize() + text[end:]
        doubt = opinion.doubt([mended])
        # Whisper is sure of its own odd spelling, but talk that resembles the word is English.
        is_odd = apart <= _NEAR_IF_ODD * len(wanted) and not all(
            map(in_dictionary, words(text[:end]))
        )
        woken = doubt <= most_doubt or (
            (is_odd or doubt <= _MOST_DOUBT_IF_BACKED)
            and preferred(propose, text, mended) == mended
        )
    # Rough words may be nothing like the wake word, yet fit the sound no better than a command.
    if not woken and opinion.is_rough:
        proposal = propose(commands)
        has_wake_word = after_wake_word(proposal, wake_word) not in ("", proposal)
        woken = has_wake_word and opinion.doubt([proposal]) <= most_doubt
    return Request(woken, after_word(text[end:]).lstrip("-–— ") if woken else text)


def after_wake_word(text: str, wake_word: str) -> str:
    wake, found = words(wake_word), located_words(text)
    if wake and [word.text for word in found[: len(wake)]] == wake:
        return after_word(text[found[len(wake) - 1].end :])
    return text
