"""A whole war with no typed input: synthetic speech, real devices, real recognisers."""

import json

import pytest

from tests.support.playing import journal, query
from tests.support.talking import Talker, words

pytestmark = pytest.mark.audio

DEED = "We roll into town at night, and I carry the flag across the bridge."
FOUND = "There is a letter on the table, and it reminds me of my mother."
MEMORY = "He always gave away his bread."
EULOGY = ["Thomas was the best of us.", "He never left a friend behind."]


def test_a_solo_war_from_enlistment_to_export(play, home, models, steady_audio, tmp_path):
    (home / "models").mkdir(parents=True)
    (home / "models" / "moonshine").symlink_to(models / "moonshine")  # no Piper: pyttsx3 speaks
    (home / "settings.json").write_text('{"speed": 2}')  # most of this test is listening
    script = {
        "serial": ["I rolled four, ten, seven, five, two and nine."],
        "nickname": ["Captain."],
        "true-name": ["Thomas."],
        "deed": [DEED, "End story."],
        "dice-count": ["Six dice."],
        "action": ["I rolled two, four, five, seven, nine and ten."],
        "sector": ["On the left."],
        "found": [FOUND, "End story."],
        "comrade-serial": ["Roll for me."],
        "comrade-name": ["Sparrow."],
        "memory": [MEMORY, "End story."],
        "eulogy": [EULOGY[0], "It rained all week.", "Scratch that.", EULOGY[1], "End story."],
        "after-death": ["I sit out."],
    }
    with steady_audio.record() as speaker:
        options = ("--players", "Ana", "--dice", "physical", "--pace", "brief", "--seed", 1)
        playing = play("true-believer", *options, "--voice", "--speak", **steady_audio)
        playing.process.stdin.close()
        talker = Talker(playing, steady_audio, speaker, tmp_path)
        while (prompt := playing.prompt["id"]) != "finished":
            sounded = speaker.seconds_of_sound
            for line in script.pop(prompt, ["Skip this."]):
                talker.say(line)
            speaker.wait_for_quiet()
            assert speaker.seconds_of_sound > sounded + 0.5, f"nothing was said after {prompt}"
        (chronicle,) = home.glob("journals/*/chronicle.md")
        chronicle.unlink()
        talker.say("Export the chronicle.")
        talker.say("Save and quit.")
        assert playing.process.wait(timeout=60) == 0

    assert script == {}
    assert len(talker.said_again) <= 1, talker.said_again
    stored = " | ".join(text for (text,) in query(home, "SELECT text FROM entries WHERE live"))
    for record in (stored, journal(home, "Ana"), chronicle.read_text()):
        for told in (DEED, FOUND, MEMORY, " ".join(EULOGY), "Their True Name was Thomas"):
            assert words(told) in words(record)
        assert "rained" not in record
    death = next(n for n, reply in enumerate(playing.replies) if "is dead" in str(reply["said"]))
    assert "Thomas" not in json.dumps(playing.replies[:death])
