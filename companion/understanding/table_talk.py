"""Which lines were only said across the table, by their words and by whose voice they are in.

The odds are logarithms, so that each piece of evidence adds its own. The benchmark's `exchanges`
row sets the numbers. The lines in examples/ are model-written.
"""

import re
from collections import Counter
from collections.abc import Hashable, Sequence
from functools import cache
from importlib.resources import files
from itertools import pairwise
from math import inf, log

from companion.evidence import Dictated
from companion.phrases.words import words
from companion.understanding.context import Context

MAY_BE_TALK = 1.5  # from here, the players are asked
IS_TALK = 6.0
_OUT_OF_CHARACTER = 3.0
_CALLS_A_PLAYER = 10.0
_FOLLOWS_A_QUESTION = 7.0  # that may be talk, and was in another voice
_FOR_A_VOICE = 3.5  # the most that another voice than the teller's adds, or the teller's takes off
_SAME_VOICE, _OTHER_VOICE = 0.65, 0.95  # how far apart two timbres are


def odds_of_talk(phrases: Sequence[Dictated], players: Sequence[str]) -> list[float]:
    """For each phrase. The one most like story is the teller's, and is never talk."""
    odds = [_by_words(each.text) + _calling(each.text, players) for each in phrases]
    teller = odds.index(min(odds))
    odds[teller] = -inf
    for place, phrase in enumerate(phrases):
        odds[place] += _FOR_A_VOICE * is_another_voice(phrase, phrases[teller])
        if place and odds[place - 1] >= MAY_BE_TALK and "?" in (before := phrases[place - 1]).text:
            odds[place] += _FOLLOWS_A_QUESTION * max(0, is_another_voice(phrase, before))
    return odds


def interjects(phrase: Dictated, context: Context) -> bool:
    """Whether a friend has plainly said something else, in a story that is being taken down."""
    if context.teller is None or is_another_voice(phrase, context.teller) <= 0:
        return False
    players = context.vocabulary.lists.get("player", ())
    return odds_of_talk([context.teller, phrase], players)[1] >= IS_TALK


def is_out_of_character(text: str) -> bool:
    """By its words alone, as for someone who plays by themselves."""
    return _by_words(text) >= _OUT_OF_CHARACTER


def is_another_voice(first: Dictated, second: Dictated) -> float:
    """From -1 for surely not, or unknown, to 1 for surely."""
    if not (first.timbre and second.timbre):
        return -1
    share = (first.timbre.apart(second.timbre) - _SAME_VOICE) / (_OTHER_VOICE - _SAME_VOICE)
    return 2 * min(1, max(0, share)) - 1


def _calling(text: str, players: Sequence[str]) -> float:
    names = "|".join(map(re.escape, players))
    calls = players and re.search(rf"(?i), (?:{names})\W*$|\b(?:{names}),", text)
    return _CALLS_A_PLAYER if calls else 0


def _by_words(text: str) -> float:
    """Naive Bayes. A sentence model does worse, since it knows what a line is about, and a story
    may be about tea too."""
    talk, story = _counts("talk"), _counts("story")
    return sum(log((talk[each] + 1) / (story[each] + 1)) for each in _traits(text))


def _traits(text: str) -> set[Hashable]:
    said = words(text)
    shape = ("starts", *said[:1]), ("length", min(len(said) // 3, 4)), ("asks", "?" in text)
    return {*said, *pairwise(said), *shape}


@cache
def _counts(kind: str) -> Counter[Hashable]:
    lines = files(__package__).joinpath(f"examples/{kind}.txt").read_text("utf-8").splitlines()
    return Counter(trait for line in lines for trait in _traits(line))
