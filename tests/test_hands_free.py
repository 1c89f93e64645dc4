"""The session's side of voice. Synthetic speech goes through real recognisers, from recordings."""

import json
import subprocess
import sys
import wave

import pytest

from companion.voice.models import piper_voices
from tests.support.playing import files_holding, journal, query
from tests.support.speech import recording, speak
from tests.support.talking import words

pytestmark = pytest.mark.audio


@pytest.fixture
def hears(companion, models, tmp_path):
    """Plays a recording of the utterances, and returns the replies after the first."""

    def run(utterances, *arguments):
        audio = recording(tmp_path / "evening.wav", utterances)
        result = companion(
            "play", *arguments, "--audio", audio, "--json", COMPANION_MODELS=str(models)
        )
        assert result.returncode == 0, result.stderr
        return [json.loads(line) for line in result.stdout.splitlines()][1:]

    return run


def stories(home):
    return query(home, "SELECT speaker, text FROM entries WHERE live AND kind = 'story'")


def test_choosing_naming_playing_and_resuming_by_voice(hears, home):
    lobby = [
        "Free play.",
        "Margaret.",
        "Spell it.",
        "Mike, alpha, romeo, alpha.",
        "That is everyone.",
    ]
    hears([*lobby, "Roll for me.", "The river was high that spring.", "Save and quit."])
    assert stories(home) == [("Mara", "The river was high that spring.")]
    welcome, *_ = hears(["Carry on.", "Export the chronicle."])
    assert "river was high" in " ".join(welcome["said"])
    assert files_holding(home, "river was high", skip_database=True) == ["Mara.md", "chronicle.md"]


def test_dictation_outlasts_a_minute_of_silence_and_can_be_corrected(hears, home):
    replies = hears(
        [
            *("The captain crossed the river.", 60.0, "Nobody followed.", "Scratch that."),
            *("New paragraph.", "The water was very cold.", "Replace captain with doctor."),
            *("Read that back.", "End story."),
        ],
        "free",
    )
    told = "The doctor crossed the river.\n\nThe water was very cold."
    assert replies[-2]["said"] == [told]
    assert stories(home) == [("Player", told)]


def test_a_ten_minute_story_is_one_entry_with_every_phrase(hears, home):
    passage = (
        "We walked along the river until the morning came, and then we stopped under the trees, "
        "and the captain said that we should sleep, but nobody could sleep, because of the cold"
    )
    sound = speak(passage)
    times = round(600 / (len(sound) / 16_000 + 9.5)) + 1
    hears([*[sound, 8.0] * times, "End story."], "free")
    ((_, text),) = stories(home)
    assert words(text).count("along the river") == words(text).count("of the cold") == times


def test_asleep_it_hears_only_the_call_to_wake(hears, home):
    talk = ["Go to sleep.", "The pizza is here.", "Roll two d six.", "Companion, wake up."]
    replies = hears([*talk, "The night was long."], "free")
    assert len(replies) == 3
    assert stories(home) == [("Player", "The night was long.")]


def test_the_wake_word_and_the_speed_are_remembered(hears, home):
    table = ("free", "--campaign", "Table", "--players", "Ana,Bo")
    hears(["Companion, change the wake word to sergeant.", "Sergeant, speak faster."], *table)
    assert json.loads((home / "settings.json").read_text())["speed"] == 1.15
    (reply,) = hears(["Companion, draw a card.", "Sergeant, roll two d six."], *table)
    assert reply["said"][0].startswith("2d6")


def test_a_story_can_be_given_to_its_speaker(hears, home):
    talk = ["Start story.", "I lit the fire.", "End story.", "Companion, that was Robert."]
    hears(talk, "free", "--players", "Ana,Robert")
    assert stories(home) == [("Robert", "I lit the fire.")]


def test_recordings_are_kept_only_when_asked_for_and_forget_removes_them(hears, home):
    story = ["She saved us all.", "We will not see her like again.", "End story."]
    hears(story, "free", "--campaign", "Kept")
    assert list(home.rglob("*.wav")) == []
    hears(["Eulogy for Margaret.", *story], "--campaign", "Kept", "--keep-audio")
    (kept,) = home.rglob("*.wav")
    with wave.open(str(kept)) as sound:
        assert sound.getnframes() > len(speak(story[0])) + len(speak(story[1]))
    replies = hears(
        ["Play the eulogy for Margaret.", "Forget that entry.", "Yes, erase it."],
        "--campaign",
        "Kept",
    )
    assert all(reply["ok"] for reply in replies)
    assert list(home.rglob("*.wav")) == []


TALK = [
    "Does anybody want more pizza?",
    "My company is moving to the other side of town.",
    "I rolled three sixes last week, you know.",
    "We should end this before midnight, the last bus is at twelve.",
    "That is a champion sandwich.",
]


def test_three_voices_play_a_war_and_none_of_their_talk_is_stored(play, hears, home, models):
    voices = dict(zip(("Ana", "Bo", "Cy"), piper_voices(models / "piper"), strict=True))
    options = ("true-believer", "--players", "Ana,Bo,Cy", "--pace", "brief", "--seed", 5)
    nicknames = iter(["Captain", "Doctor", "Tiger"])
    lines = {
        "true-name": (["Keep it on paper."], "on paper"),
        "deed": (["Start story.", "I run across the field.", "End story."], "Told."),
        "dice-count": (["Twenty dice."], "20"),
        "sector": (["On the left."], "left"),
        "found": (["Start story.", "There is a letter from home.", "End story."], "A letter."),
        "eulogy": (["Start story.", "She was the best of us.", "End story."], "Told."),
        "after-death": (["I sit out."], "sit out"),
    }
    # The seed fixes the questions, so a typed rehearsal gives the script of the recording.
    rehearsal, evening = play(*options, "--campaign", "Rehearsal"), []
    while (prompt := rehearsal.prompt)["kind"] != "finished":
        said, typed = lines.get(prompt["id"], (["Companion, skip this."], ""))
        if prompt["id"] == "nickname":
            typed = next(nicknames)
            said = [f"Companion, {typed}."]
        if prompt["id"] == "true-name" and "Unfold" in prompt["text"]:
            said, typed = ["Companion, Margaret."], "Margaret"
        if prompt["id"] in ("deed", "found", "eulogy"):
            evening += [speak(text, list(voices.values())[n % 3]) for n, text in enumerate(TALK)]
        if prompt["id"] == "after-death" and rehearsal.state["turn"] >= 3:
            said, typed = ["Companion, end the war."], "/end the war"
        evening += [speak(text, voices[prompt["player"] or "Ana"]) for text in said]
        rehearsal.send(typed)
    replies = hears(evening, *options, "--campaign", "Spoken")
    assert all(reply["ok"] for reply in replies), [r for r in replies if not r["ok"]]
    assert replies[-1]["state"] == rehearsal.state
    assert replies[-1]["prompt"]["kind"] == "finished"
    for word in ("pizza", "other side of town", "last week", "midnight", "sandwich"):
        assert files_holding(home, word) == []
        assert word not in json.dumps(replies)
    assert "She was the best of us." in (home / "journals/Spoken/chronicle.md").read_text()


def test_a_bare_name_at_a_table_is_checked_before_it_is_kept(hears):
    talk = ["More pizza.", "No.", "Captain.", "Yes please."]
    *unsure, kept = hears(talk, "true-believer", "--players", "Ana,Bo")
    assert [reply["state"]["soldiers"][0]["nickname"] for reply in unsure] == [None] * 3
    assert kept["state"]["soldiers"][0]["nickname"] == "Captain"


def test_play_opens_no_network_connection(models, virtual_audio, tmp_path, home, monkeypatch):
    """strace sees every process and thread, native libraries included."""
    audio = recording(tmp_path / "a.wav", ["The night was long.", "Roll two d six."])
    trace = tmp_path / "trace"
    for name, value in {**virtual_audio(), "COMPANION_MODELS": str(models)}.items():
        monkeypatch.setenv(name, value)
    strace = ["strace", "-f", "--seccomp-bpf", "-e", "trace=socket", "-o", trace]
    play = [sys.executable, "-m", "companion", "play", "free", "--speak", "--audio", audio]
    subprocess.run([*strace, *play], stdin=subprocess.DEVNULL, check=True, timeout=300)
    assert "The night was long." in journal(home, "Player")
    assert "AF_UNIX" in trace.read_text()  # the sound server: so the trace does see sockets
    assert "AF_INET" not in trace.read_text()
