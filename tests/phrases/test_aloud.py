import json
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.phrases.aloud import aloud
from companion.phrases.words import spoken

CASES = json.loads((Path(__file__).parents[1] / "cases/more-lines.json").read_text("utf-8"))[
    "aloud"
]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["text"])
def test_cases(companion, case):
    said = " ".join(spoken(companion("say", case["text"], "--words").stdout))
    for alternatives in case["says"]:
        assert any(" ".join(spoken(each)) in said for each in alternatives.split("|"))


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("Chapter XIV, Part I: World War I ends", "Chapter 14, Part 1: World War 1 ends"),
        ("Henry VIII met Queen Ysolde I.", "Henry the eighth met Queen Ysolde the first."),
        ("Legion IX, the XII Corps, MCMXVII", "Legion 9, the twelfth Corps, 1917"),
        ("US$5 or £0.50", "US 5 dollars or 50 pence"),
        ("£1, €2.50, $1,200 and 30€", "1 pound, 2 euros 50, 1,200 dollars and 30 euros"),
        ("$2.5m, $5-10 or 12gp", "2.5 million dollars, 5 to 10 dollars or 12 gold pieces"),
        (
            "Lt. Col. Ash, CPL Bo and the Capt.",
            "Lieutenant Colonel Ash, Corporal Bo and the Captain.",
        ),
        ("A♣, 10 ♦️ and ♡K", "ace of clubs, 10 of diamonds and king of hearts"),
        ("Only ♠ count", "Only spades count"),
        ("2/3 full, 1½ days, ¾ gone", "two thirds full, 1 and a half days, three quarters gone"),
        ("Clock 4/6, a 50/50 chance", "Clock 4 out of 6, a 50 50 chance"),
        ("6–: run. 7–9: hide. 10+: win.", "6 or less: run. 7 to 9: hide. 10 or more: win."),
        ("2d6+nerve, 3+ 4, d6/2", "2 D 6 plus nerve, 3 plus 4, D 6 divided by 2"),
        ("6:00, 6:05pm, 7:00 a.m.", "six o'clock, six oh five pm, seven a.m."),
        (
            "0530 to 1800hrs, or 23:45",
            "oh five thirty to eighteen hundred hours, or twenty-three forty-five",
        ),
        ("[[Mara|She]] left [[The Mill]]. #bad_omen", "She left The Mill."),
        ("- [x] ~~Go~~ **now**, ==fast==[^1] ^a1", "Go now, fast"),
        ('![A map](a.png) of [it](a_(b).md "c") &amp; `us`\\!', "A map of it & us!"),
        ("| Ana | 2*3*4 |", "Ana, 2 times 3 times 4"),
    ],
)
def test_what_is_said(written, said):
    assert aloud(written) == said


@pytest.mark.parametrize(
    "line",
    [
        "I told Henry I would act. I did the part I hate.",
        "Malcolm X and George V. Smith MIX an IV in DC.",
        "Gen and Col flew a B-52 in 1952, on 3/4/1952.",
        "Form 1917-13-45, a 20-year war, 0.0530 grams.",
    ],
)
def test_ordinary_words_are_left_alone(line):
    assert aloud(line) == line


PIECES = [*"012٣$¢.,:/-+½♠QIXk< ", "06", "00", "999", "MM", "Sgt", "Act ", "Henry ", "ſp", "[["]


@given(st.lists(st.sampled_from(PIECES), max_size=10).map("".join))
def test_any_notation_is_read_with_no_markup_left(line):
    assert not re.search(r"[][<>♠+]", aloud(line))


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("It is 12m long, and weighs 5kg.", "It is 12 metres long, and weighs 5 kilograms."),
        ("HP 3/10", "hit points 3 out of 10"),
        ("They cry LET US IN at the US base.", "They cry let us in at the US base."),
        ("Legion Ⅶ", "Legion 7"),
        ("We rode to the #mill. #travel #day-2", "We rode to the mill."),
    ],
)
def test_measures_shouts_and_tags(line, said):
    assert aloud(line) == said
