import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.dice import parse_line
from companion.phrases import Command, Vocabulary, dice_from_speech
from tests.support.phrases import COMMANDS, command

VOCABULARY = Vocabulary(COMMANDS)


@pytest.mark.parametrize(
    ("said", "notation"),
    [
        ("a d twenty with advantage", "2d20kh1"),
        ("a D20, with disadvantage.", "2d20kl1"),
        ("a d twenty with advantage plus five", "2d20kh1+5"),
        ("with advantage plus five", "2d20kh1+5"),
        ("d20+5 with advantage", "2d20kh1+5"),
        ("a d twenty plus a d four with advantage", "2d20kh1+1d4"),
        ("two d six with advantage", "{2d6,2d6}kh1"),
        ("four d six drop the lowest", "4d6dl1"),
        ("4d6, dropping the two lowest dice", "4d6dl2"),
        ("four d six and keep the highest three", "4d6kh3"),
        ("percentile", "1d100"),
        ("percentile dice", "1d100"),
        ("three d six exploding", "3d6!"),
        ("three exploding d six plus one", "3d6!+1"),
        ("a d ten exploding on nine or more", "1d10!>=9"),
        ("two d six re-roll ones once", "2d6ro1"),
        ("two d six rerolling sixes", "2d6r6"),
        ("four fate dice plus two", "4dF+2"),
        ("Fate dice", "4dF"),
        ("three d six times ten", "3d6*10"),
        ("a d six divided by two!", "1d6/2"),
        ("a d twenty plus six for Mara's stealth", "1d20+6 for Mara's stealth"),
        ("2W6+1 for stealth", "2W6+1 for stealth"),
        ("D20 for stealth, with advantage.", "2d20kh1 for stealth"),
        ("2d20kh1 for stealth with advantage", "2d20kh1 for stealth with advantage"),
        ("2d6!", "2d6!"),
        ("2d20kh1 plus three", "2d20kh1+3"),
        ("a twenty-sided die minus one", "1d20-1"),
        ("a 20‑sided die plus -2", "1d20+-2"),
        ("3 six sided dice", "3d6"),
        ("a pair of dice plus 1", "2d6+1"),
        ("a d six plus two against two d ten", "1d6+2 vs 2d10"),
        ("seven versus two d ten", "7 vs 2d10"),
        ("a d six against two d ten for the climb, plus two", "1d6+2 vs 2d10 for the climb"),
        ("d20 plus five for stealth against a DC of fifteen", "1d20+5 vs 15 for stealth"),
        ("d20 for a blow against the ogre", "d20 for a blow against the ogre"),
        ("4d6kh3 for strength plus one", "4d6kh3+1 for strength"),
        ("a d twenty plus twenty, two d six", "1d20+20, 2d6"),
        ("a d20 for attack, and then a d eight for harm", "1d20 for attack, 1d8 for harm"),
        ("a d six plus one hundred and two", "1d6+102"),
        ("1d20+5!", "1d20+5"),
    ],
)
def test_rolls(said, notation):
    assert command(f"roll {said}", VOCABULARY) == Command("roll", (notation,))


@pytest.mark.parametrize(
    "said",
    [
        *("for initiative", "3 barrels", "3 for d6", "two times", "the fate dice away", "1d1!"),
        *("two d six? plus 1", "2d6 plus .5", "four d six drop the sword", "three with advantage"),
        *("a d twenty with advantage over him", "a d twenty with advantage with disadvantage"),
    ],
)
def test_no_word_is_ignored(said):
    assert command(f"Roll {said}", VOCABULARY) is None


WORDS = "a two d six d20 plus - times with advantage keep drop highest exploding reroll fate for !"
WORDS += " , and against dice"


@given(st.lists(st.sampled_from(WORDS.split()), max_size=7).map(" ".join) | st.text())
def test_any_words_are_a_roll_or_prose(said):
    roll = command(f"roll {said}", VOCABULARY)
    assert roll in (None, Command("roll")) or all(each.throws for each in parse_line(roll.argument))


def test_the_spoken_forms_in_the_manual():
    page = (Path(__file__).parents[2] / "docs" / "dice.md").read_text(encoding="utf-8")
    rows = re.findall(r'^\| "(.*)" \| `(.*)` \|$', page, re.MULTILINE)
    assert rows
    assert [(said, dice_from_speech(said)) for said, _ in rows] == rows
