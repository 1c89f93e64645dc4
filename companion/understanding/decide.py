"""What to do about one utterance, from its scored readings alone.

The question is always the same: which valid sentence fits the sound best, and how much worse does
it fit than what the engine wrote freely? Every number here is a difference of log probabilities.
"""

import re
from collections.abc import Sequence
from math import log2
from statistics import fmean
from typing import NamedTuple

from companion.evidence import Reading
from companion.phrases import Answer, Command

WAKE_GAP = 4.3  # how much worse the wake word may fit
EXPECTED_GAP = 4.5  # the same for a request of one word, when a request is expected,
GAP_PER_DOUBLING = 2.3  # and more each time that its length doubles
UNEXPECTED_GAP = 2.4  # the same among talk or in a story, where most speech is no request
ANY_WORDS_COST = 3.0  # the handicap of a sentence with a place that any words would fit
LEFT_OVER_COST = 0.8  # for each letter of the free reading that a sentence does not account for
LEAD = 1.0  # how far behind the next meaning must be
SPREAD = 3.0  # how much a gap varies between two hearings of the same speech

_UNHEARD = 15.0  # stands for the gap of something that one hearing did not find at all
SPELLING = 2  # letters by which two ways to write the same sound often differ
_DISTINCT = 1 / 3  # the share of differing sounds from which a gap counts in full


class Candidate(NamedTuple):
    reading: Reading
    meaning: Command | Answer | None  # None: it is no request
    length: int  # in the grammar's own words, without the wake word and the carriers


class Decision(NamedTuple):
    woken: bool
    meanings: tuple[Command | Answer, ...]  # one to act on, two to ask between, or none
    is_close: bool  # another hearing could change it
    may_go_on: bool = True  # more words could still make it another request
    near: Candidate | None = None  # the request that it just failed to be


def decide(hearings: Sequence[Sequence[Candidate]], expected: bool, is_quick: bool) -> Decision:
    """From the average of one or more hearings. Speech is `expected` if it is meant for the
    companion even without the wake word."""
    wake_gaps = [
        min([_UNHEARD, *(c.reading.gap for c in each if c.reading.woken)]) for each in hearings
    ]
    woken = fmean(wake_gaps) <= WAKE_GAP
    fits: list[dict[int, _Fit]] = []  # each meaning's best, in each hearing
    for number, hearing in enumerate(hearings):
        requests = (each for each in hearing if each.meaning and each.reading.woken == woken)
        found = (
            _fit(each, (wake_gaps[number] if woken else 0), expected or woken) for each in requests
        )
        for fit in sorted(found, key=lambda fit: fit.cost):
            if same := [each for each in fits if _are_one(fit, next(iter(each.values())))]:
                same[0].setdefault(number, fit)
            else:
                fits.append({number: fit})
    ranked = sorted((_mean(each, len(hearings)) for each in fits), key=lambda f: f.cost)
    is_close = abs(fmean(wake_gaps) - WAKE_GAP) < SPREAD
    if not ranked or ranked[0].margin < 0:
        near = next((fit.candidate for fit in ranked if fit.margin > -SPREAD), None)
        # The first search is quick, and may miss a request that a wider one finds.
        is_close = is_close or bool(near) or (is_quick and (expected or woken))
        return Decision(woken, (), is_close, near=near)
    best, lead = ranked[0], ranked[1].cost - ranked[0].cost if ranked[1:] else _UNHEARD
    reading = best.candidate.reading
    is_close = is_close or lead < SPREAD or sum(reading.doubts) > LEAD
    is_close = is_close or (reading.gap > 0 and best.margin < SPREAD)
    chosen = (fit.candidate.meaning for fit in ranked[: 2 if lead < LEAD else 1])
    its_readings = (c.reading for c in hearings[0] if c.meaning == best.candidate.meaning)
    may_go_on = all(each.may_go_on for each in its_readings)
    return Decision(woken, tuple(filter(None, chosen)), is_close, may_go_on)


class _Fit(NamedTuple):
    candidate: Candidate
    cost: float  # for comparing meanings
    margin: float  # how far it is within its limit


def _fit(candidate: Candidate, wake_gap: float, expected: bool) -> _Fit:
    gap = candidate.reading.gap - wake_gap
    left_over = LEFT_OVER_COST * max(0, candidate.reading.left_over - SPELLING)
    credit = GAP_PER_DOUBLING * log2(max(1, (candidate.length + 1) / 2))
    cost = gap + left_over - credit + (ANY_WORDS_COST if candidate.reading.has_any else 0)
    # Between texts that sound alike, as "and story" and "end story" do, most of the gap is the
    # engine's taste in words. Length earns nothing here: a long near miss is still talk.
    margin = UNEXPECTED_GAP - gap * min(1, candidate.reading.unlike / _DISTINCT) - left_over
    return _Fit(candidate, cost, max(margin, EXPECTED_GAP - cost) if expected else margin)


def _are_one(first: _Fit, second: _Fit) -> bool:
    """Two spellings of a new name are one meaning, but two numbers are not."""
    one, other = (fit.candidate.meaning for fit in (first, second))
    if isinstance(one, Command) and isinstance(other, Command) and one.name == other.name:
        is_open = first.candidate.reading.has_any or second.candidate.reading.has_any
        if is_open and not (one.name == "roll" or len(one.arguments) != len(other.arguments)):
            return re.findall(r"\d+", one.argument) == re.findall(r"\d+", other.argument)
    return str(one).casefold() == str(other).casefold()


def _mean(fits: dict[int, _Fit], hearings: int) -> _Fit:
    best, missing = next(iter(fits.values())).candidate, hearings - len(fits)
    # A search tries only a few of the wordings of an open slot, so a miss there proves less.
    missed = -SPREAD if best.reading.has_any else EXPECTED_GAP - _UNHEARD
    cost = fmean([*(fit.cost for fit in fits.values()), *[_UNHEARD] * missing])
    return _Fit(best, cost, fmean([*(fit.margin for fit in fits.values()), *[missed] * missing]))
