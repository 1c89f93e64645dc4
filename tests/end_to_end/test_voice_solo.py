"""Break and free play with no typed input: synthetic speech, from a recording."""

import pytest

from tests.support.playing import files_holding, journal
from tests.support.talking import words

pytestmark = pytest.mark.audio

LOOKS = "She is looking at the sky."
EULOGY = "You were the best friend I ever had."
CLOSING = "I will remember all of it."


def test_a_whole_game_of_break(obeys, home):
    skip, end = "Skip this.", "End story."
    lines = [
        *("Veiled text.", "A woman.", "Raise firearms.", "Margaret.", skip, skip),
        *("I obey.", LOOKS, end, skip, EULOGY, end, *[skip] * 8, CLOSING, end, "I am ready."),
    ]
    assert obeys(lines, "break", "--seed", 3)[-1]["state"]["ending"]
    (chronicle,) = home.glob("journals/*/chronicle.md")
    written = chronicle.read_text(encoding="utf-8")
    for told in ("Margaret", LOOKS, EULOGY, CLOSING):
        assert words(told) in words(written), written


def test_a_free_session_with_every_feature(obeys, home):
    script = [
        ("New scene, the river.", "Scene 1"),
        ("We roll into town, and Margaret is waiting with the boat.", ""),
        ("Roll two d six plus one.", "2d6+1"),
        ("Draw weather.", "Weather"),
        ("Ask the oracle, very unlikely.", "very unlikely"),
        ("Give me a prompt.", "Warn them"),
        ("Give me an idea.", "spark"),
        ("Shuffle the deck with jokers.", "54 cards"),
        ("Draw a card.", "leaves 53 cards"),
        ("Add one to supplies.", "Supplies: 1"),
        ("Start a clock called winter with six segments.", "0 of 6"),
        ("Advance the winter clock.", "1 of 6"),
        ("End story.", "nothing in that story"),
        ("Remember Margaret.", ""),
        ("She works on the river.", ""),
        ("End story.", "I will remember Margaret"),
        ("Who is Margaret?", "works on the river"),
        ("The elephant was not supposed to be there.", ""),
        ("X card.", "struck"),
        ("My password is pineapple.", ""),
        ("Forget that entry.", "pineapple"),
        ("Yes, erase it.", "erased"),
        ("Use the veiled text.", "Veiled"),
        ("Off the record.", "Paused"),
    ]
    after = ["Does anybody want a banana?", "Back on the record.", "Eulogy for Margaret."]
    lines = [*(line for line, _ in script), *after, "She saved us all.", "End story."]
    for (_, wanted), reply in zip(script, obeys(lines, "free", "--seed", 3), strict=False):
        said = " ".join(reply["said"])
        assert (wanted in said) if wanted else (said == ""), reply
    kept = words(journal(home, "Player"))
    assert "we roll into town" in kept
    assert "she saved us all" in kept.partition("eulogy for margaret")[2]
    assert "elephant" not in kept
    assert files_holding(home, "pineapple") == files_holding(home, "banana") == []
