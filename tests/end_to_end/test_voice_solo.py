"""Break and free play with no typed input: synthetic speech at the virtual microphone."""

import pytest

from tests.support.playing import files_holding, journal
from tests.support.talking import Talker, words

pytestmark = pytest.mark.audio

LOOKS = "She is looking at the sky."
EULOGY = "You were the best friend I ever had."
CLOSING = "I will remember all of it."


@pytest.fixture
def talker(play, models, steady_audio, tmp_path):
    def start(*arguments):
        playing = play(*arguments, "--voice", COMPANION_MODELS=str(models), **steady_audio)
        playing.process.stdin.close()
        return Talker(playing, steady_audio, None, tmp_path)

    return start


def test_a_whole_game_of_break(talker, home):
    player = talker("break", "--seed", 3)
    script = {
        "content": ["Veiled text."],
        "captor": ["A woman."],
        "boost": ["Raise firearms."],
        "name": ["Margaret."],
        "resist": ["I obey."],
        "looks": [LOOKS, "End story."],
        "eulogy": [EULOGY, "End story."],
        "closing": [CLOSING, "End story."],
        "step-out": ["I am ready."],
    }
    while (prompt := player.playing.prompt["id"]) != "finished":
        for line in script.pop(prompt, ["Skip this."]):
            player.say(line)
    assert script == {}
    assert player.playing.state["ending"]
    (chronicle,) = home.glob("journals/*/chronicle.md")
    written = chronicle.read_text(encoding="utf-8")
    for told in ("Margaret", LOOKS, EULOGY, CLOSING):
        assert words(told) in words(written), written


def test_a_free_session_with_every_feature(talker, home):
    player = talker("free", "--seed", 3)
    for line, reply in [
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
    ]:
        said = " ".join(player.say(line)["said"])
        assert (reply in said) if reply else (said == ""), player.playing.replies[-1]
    player.utter("Does anybody want a banana?")
    for line in ("Back on the record.", "Eulogy for Margaret.", "She saved us all.", "End story."):
        player.say(line)
    kept = words(journal(home, "Player"))
    assert "we roll into town" in kept
    assert "she saved us all" in kept.partition("eulogy for margaret")[2]
    assert "elephant" not in kept
    assert files_holding(home, "pineapple") == files_holding(home, "banana") == []
