"""How a row's outcomes are counted."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from benchmarks.voice import lines
from benchmarks.voice.peers import ASKS, STORY
from companion.phrases import dice_from_speech
from companion.phrases.words import spoken
from companion.voice.audio.samples import Samples

_AROUND_AN_ORDER = re.compile(r"^.*?\ban? |\b(?:with|and)\b")


class Case(NamedTuple):
    samples: Samples
    wanted: str


Heard = Sequence[Sequence[str]]  # for each case, whatever would be done, stored or asked
Score = Callable[[Sequence[Case], Heard], str]


def in_one_spelling(action: str) -> str:
    """So that "roll D20" is "roll 1d20"."""
    dice = action.startswith("roll ") and dice_from_speech(action.removeprefix("roll "))
    return (dice or " ".join(spoken(re.sub(r"(?<=\d)-", " minus ", action)))).lower()


def right_and_wrong(
    cases: Sequence[Case],
    heard: Heard,
    is_right: Callable[[str, str], bool] = lambda a, b: in_one_spelling(a) == in_one_spelling(b),
) -> str:
    outcomes = [
        [is_right(each, case.wanted) for each in actions if not each.startswith(ASKS)]
        for case, actions in zip(cases, heard, strict=True)
    ]
    right, wrong = outcomes.count([True]), sum(not all(each) for each in outcomes)
    return f"{right / len(cases):.1%} / {wrong / len(cases):.1%} of {len(cases)}"


def _has_just(order: str, things: str) -> bool:
    return sorted(_AROUND_AN_ORDER.sub("", order).split()) == sorted(things.split())


orders_right = partial(right_and_wrong, is_right=_has_just)


def acts(cases: Sequence[Case], heard: Heard) -> str:
    done = sum(any(not each.startswith((ASKS, STORY)) for each in outcomes) for outcomes in heard)
    return f"{done} of {len(cases)}"


def story_errors(cases: Sequence[Case], heard: Heard) -> str:
    """A story is heard as its draft and then its fair copy, or by a peer as one text."""
    names = {name.lower() for name in lines.story_names()}
    told = [spoken(case.wanted) for case in cases]
    words, named = sum(map(len, told)), sum(len(names.intersection(each)) for each in told)
    figures = []
    for version in (-1, 0):
        written = [spoken("".join(each[version:][:1]).replace(STORY, "")) for each in heard]
        errors = sum(map(Levenshtein.distance, told, written))
        missed = sum(len(names & {*a} - {*b}) for a, b in zip(told, written, strict=True))
        of_names = f"; {missed} of {named}" if named else ""
        figures.append(f"{errors / words:.1%} of {words}{of_names}")
    return f"{figures[0]} (the draft: {figures[1]})" if max(map(len, heard)) > 1 else figures[0]


def is_meant(action: str, wanted: str) -> bool:
    """`wanted` is any of some commands. One with no argument may have any."""
    action = re.sub(r"^roll d", "roll 1d", action.lower())
    return any(action == each or action.startswith(f"{each} ") for each in wanted.split("|"))


def meant(cases: Sequence[Case], heard: Heard) -> str:
    """A line that names no direction is right if it is asked about."""
    asked = [
        ["asks" if case.wanted == "asks" and each.startswith(ASKS) else each for each in outcomes]
        for case, outcomes in zip(cases, heard, strict=True)
    ]
    return right_and_wrong(cases, [list(dict.fromkeys(each)) for each in asked], is_meant)
