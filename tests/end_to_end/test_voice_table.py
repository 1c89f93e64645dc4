"""Three synthetic voices play a war, with talk among them."""

import json

import pytest
from rapidfuzz.fuzz import partial_ratio

from tests.support.playing import files_holding
from tests.support.speech import speak
from tests.support.talking import words
from tests.support.voices import player_voices

pytestmark = pytest.mark.audio

ANA, BO, CY = range(3)
SERIAL = "I rolled four, five, six, seven, eight and nine."
DEED, FOUND = "The captain crossed the river.", "There is a letter on the table."
RITES, EULOGY = "We sing the old songs for them.", "She was the best of us."
TALK = [
    (ANA, "Does anybody want more pizza?"),
    (BO, "My company is moving to the other side of town."),
    (CY, "I rolled three sixes last week, you know."),
    (ANA, "We should end this before midnight, the last bus is at twelve."),
    (BO, "That is a champion sandwich."),
]


def says(player, *lines):
    return [(player, line) for line in lines]


def tells(player, story):
    return says(player, "Start story.", story, "End story.")


WAR = [
    *[(ANA, SERIAL), (BO, "Call him Captain."), (ANA, "Keep it on paper.")],
    *[(BO, SERIAL), (CY, "Call her Doctor."), (BO, "Keep it on paper.")],
    *[(CY, SERIAL), (ANA, "Call her Sister."), (CY, "Keep it on paper.")],
    *TALK,
    *tells(ANA, DEED),
    *says(ANA, "I roll one die.", "I rolled a ten.", "On the left."),
    *tells(CY, FOUND),
    *TALK,
    *tells(BO, DEED),
    *says(BO, "I roll two dice.", "I rolled two and three.", "On the right."),
    *tells(CY, RITES),
    *TALK,
    *tells(CY, DEED),
    *says(CY, "I roll six dice.", SERIAL, "In the middle."),
    *tells(BO, FOUND),
    *says(CY, *["Companion, skip this."] * 15, "Her name is Margaret."),
    *tells(BO, EULOGY),
    (CY, "Companion, end the war."),
]


def test_three_voices_play_a_war_and_none_of_their_talk_is_stored(hears, home, models):
    voices = player_voices(models)
    options = ("--players", "Ana,Bo,Cy", "--pace", "brief", "--dice", "physical", "--seed", 1)
    replies = hears([speak(line, voices[who]) for who, line in WAR], "true-believer", *options)
    # No line is said twice. One voice stammers once, and is asked what it meant.
    assert len([each["heard"] for each in replies if not each["ok"]]) <= 1
    state = replies[-1]["state"]
    assert [each["nickname"] for each in state["soldiers"]] == ["Captain", "Doctor", "Sister"]
    assert state["front"] == [0, 1, 0, 0, 1, 0, 0, -1, 0]
    for word in ("pizza", "other side of town", "last week", "midnight", "sandwich"):
        assert files_holding(home, word) == []
        assert word not in json.dumps(replies)
    (chronicle,) = home.glob("journals/*/chronicle.md")
    for told in (DEED, FOUND, RITES, EULOGY, "Margaret"):  # nearly: one of the voices mumbles
        assert partial_ratio(words(told), words(chronicle.read_text())) >= 80, told
