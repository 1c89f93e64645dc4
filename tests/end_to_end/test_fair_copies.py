"""Stories are heard again by the real Whisper. The voices are synthetic, and the room simulated."""

import json
import time

import numpy as np
import psutil
import pytest

from tests.support.playing import files_holding, journal, query
from tests.support.speech import RATE, recording, speak

pytestmark = pytest.mark.audio
STORY = "We followed the cart track past the burned orchard, and sheltered in a chapel."
FAIR = "We followed the cart track"  # which the draft gets wrong
OTHER = "The sergeant counted the bullets twice."


def across_a_table(text):
    """A room that rings for half a second, with a hiss."""
    random, sound = np.random.default_rng(1), np.pad(speak(text), (0, RATE // 4))
    room = random.normal(size=RATE // 2) * np.exp(-np.arange(RATE // 2) / RATE * 14) * 0.06
    room[0] = 1
    heard = np.convolve(sound, room)[: len(sound)]
    return (0.5 * heard / np.abs(heard).max() + random.normal(0, 0.004, len(heard))).astype("f")


def drafts_and_copies(home):
    return query(home, "SELECT before, after FROM revisions WHERE step IS NULL ORDER BY entry")


def whispers(playing):
    children = psutil.Process(playing.process.pid).children()
    return [
        each for each in children if each.status() != "zombie" and "whisper" in str(each.cmdline())
    ]


@pytest.fixture
def evening(play, all_models, tmp_path):
    """The story has been told, and its fair copy is under way. The recording goes on in silence."""
    audio = recording(tmp_path / "a.wav", [across_a_table(STORY), "Companion, end story."])
    with audio.open("r+b") as file:  # Hours of silence, which take no room on the disk.
        file.truncate(size := 2**30)
        for place, length in ((4, size - 8), (40, size - 44)):
            file.seek(place)
            file.write(length.to_bytes(4, "little"))
    options = ("--players=Ana", "--campaign=c", "--keep-audio", "--audio", audio)
    playing = play("free", *options, COMPANION_MODELS=str(all_models))
    while playing.receive()["command"] != "end story":
        continue
    while not whispers(playing):
        time.sleep(0.02)
    return playing


def test_a_wars_book_has_the_fair_copies(companion, play, all_models, home, tmp_path):
    start = ("true-believer", "--players=Ana,Bo,Cy", "--campaign=War", "--seed=1", "--pace=brief")
    play(*start).until("deed").quit()
    talk = across_a_table("Does anybody want more tea?")
    said = [talk, "Start story.", across_a_table(STORY), across_a_table(OTHER), "End story.", talk]
    audio = recording(tmp_path / "a.wav", [*said, "Companion, export the chronicle."])
    result = companion("play", *start, "--audio", audio, COMPANION_MODELS=str(all_models))
    ((draft, fair),) = drafts_and_copies(home)
    assert (FAIR in fair, FAIR in draft) == (True, False)
    assert "tea" not in fair.split() and "story" not in fair
    assert files_holding(home / "journals" / "War", fair) == ["Ana.md", "chronicle.md"]
    assert result.stderr == ""


def test_a_correction_made_meanwhile_stands_and_can_be_undone(evening, home):
    evening.send("/replace chapel with barn")
    while not drafts_and_copies(home):
        time.sleep(0.1)
    evening.send("/status")
    assert ("sheltered in a barn" in journal(home, "Ana"), FAIR in journal(home, "Ana")) == (1, 1)
    evening.send("/undo")
    assert "sheltered in a chapel" in journal(home, "Ana")


def test_forget_ends_the_work_at_once(evening, home):
    (whisper,) = whispers(evening)
    evening.send("/forget", "yes")
    assert psutil.wait_procs([whisper], timeout=15)[1] == []  # sooner than when it is idle
    evening.send("/quit")
    assert evening.process.wait(60) == 0
    assert files_holding(home, "chapel") + list(home.rglob("*.wav")) == []


def test_a_kill_leaves_the_draft_and_rehear_makes_the_copy(evening, companion, all_models, home):
    (whisper,) = whispers(evening)
    evening.kill()
    assert ("cart track" in journal(home, "Ana"), FAIR in journal(home, "Ana")) == (True, False)
    result = companion("rehear", COMPANION_MODELS=str(all_models))
    assert result.stdout == "Heard 1 story again, and revised 1.\n"
    assert FAIR in journal(home, "Ana")
    assert not psutil.wait_procs([whisper], timeout=60)[1] or whisper.status() == "zombie"


def test_quitting_finishes_the_work(evening, home):
    evening.send("/quit")
    assert evening.process.wait(120) == 0
    assert FAIR in journal(home, "Ana")


def test_hear_gives_the_draft_and_the_fair_copy(companion, all_models, tmp_path):
    audio = recording(tmp_path / "a.wav", [across_a_table(STORY)])
    result = companion("hear", audio, "--as=story", "--json", COMPANION_MODELS=str(all_models))
    heard = json.loads(result.stdout)
    assert ("cart track" in heard["heard"], heard["heard"] == heard["draft"]) == (True, False)
