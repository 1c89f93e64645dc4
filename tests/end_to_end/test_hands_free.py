"""The session's side of voice. Synthetic speech goes through real recognisers, from recordings."""

import json
import subprocess
import sys
import wave

import pytest

from tests.support.playing import files_holding, journal, query
from tests.support.speech import recording, speak
from tests.support.talking import Talker, words

pytestmark = pytest.mark.audio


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
    ((_, told),) = stories(home)
    assert told.lower() == "the doctor crossed the river.\n\nthe water was very cold."
    assert replies[-2]["said"] == [told]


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
    hears(["Companion, new wake word sergeant.", "Sergeant, speak faster."], *table)
    assert json.loads((home / "settings.json").read_text())["speed"] == 1.15
    (reply,) = hears(["Companion, draw a card.", "Sergeant, roll two d six."], *table)
    assert reply["said"][0].startswith("2d6")


def test_a_story_can_be_given_to_its_speaker(hears, home):
    talk = ["Start story.", "I lit the fire.", "End story.", "Companion, that was Robert."]
    hears(talk, "free", "--players", "Ana,Robert")
    assert stories(home) == [("Robert", "I lit the fire.")]


@pytest.mark.parametrize(
    ("players", "hint"),
    [
        ("Ana", 'say "end story" when you are done'),
        ("Ana,Bo", 'say "start story" as the story begins'),
    ],
)
def test_the_first_two_stories_say_how_to_tell_one(companion, models, tmp_path, players, hint):
    game = tmp_path / "Three.game.md"
    game.write_text("`ask` Who left?\n\n`ask` Who stayed?\n\n`ask` Who came back?\n")
    audio = recording(tmp_path / "said.wav", ["Start story.", "End story."] * 2)
    options = ("--players", players, "--audio", audio)
    shown = companion("play", game, *options, COMPANION_MODELS=str(models)).stdout
    before, third, after = shown.partition("Who came back?")
    assert (before.count(hint), third, after.count(hint)) == (2, "Who came back?", 0), shown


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
    assert [reply for reply in replies if not reply["ok"]] == []
    assert list(home.rglob("*.wav")) == []


def test_quitting_by_keyboard_keeps_the_phrase_being_recognised(
    play, home, models, steady_audio, tmp_path
):
    playing = play("free", "--voice", COMPANION_MODELS=str(models), **steady_audio)
    player = Talker(playing, steady_audio, None, tmp_path)
    player.say("The night was long.")
    player.utter("Nobody spoke until the morning.", pause=0.5)
    playing.offer("/quit")
    assert playing.process.wait(timeout=60) == 0
    assert "until the morning" in journal(home, "Player")


def test_a_bare_name_at_a_table_is_checked_before_it_is_kept(hears):
    talk = ["More pizza.", "Thomas.", "No.", "Captain.", "Yes please."]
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


def test_faces_that_were_not_understood_bring_advice(hears):
    war = ("true-believer", "--players", "Ana", "--dice", "physical")
    unclear, *_ = hears(["The weather was lovely in the mountains."], *war)
    assert not unclear["ok"]
    assert 'Say "I rolled"' in " ".join(unclear["said"])


def test_a_pause_for_thought_and_spoken_marks(hears, home):
    told = ["We walked down to the", "river and waited.", "Full stop.", "Who would come"]
    hears([*told, "Question mark.", "Nobody came. Companion, end story."], "free")
    story = "We walked down to the river and waited. Who would come? Nobody came."
    assert stories(home) == [("Player", story)]
    hears(["The sun rose."], "--campaign", query(home, "SELECT name FROM campaigns")[0][0])
    assert [text for _, text in stories(home)] == [story, "The sun rose."]


def test_scratching_a_phrase_gives_the_one_before_its_full_stop_again(hears, home):
    hears(["The night was long.", "Question mark.", "Scratch that.", "End story."], "free")
    assert stories(home) == [("Player", "The night was long.")]


def test_a_command_or_a_stray_phrase_takes_no_seat(hears):
    strays = ["Roll two d six.", "Scratch that.", "What do I do?", "Pass the salt.", "Help."]
    lobby = ["Margaret.", *strays, "Thomas.", "That is everyone.", "Roll for me."]
    assert hears(["Free play.", *lobby])[-1]["state"]["players"] == ["Margaret", "Thomas"]


def test_it_asks_between_two_things_that_sound_alike(hears, home):
    (home / "tables").mkdir(parents=True)
    for name in ("Knights", "Nights"):
        (home / "tables" / f"{name}.md").write_text(f"# {name}\n\n- of {name}\n- of {name} too\n")
    asked, drawn = hears(["Companion, draw knights.", "The second one."], "free")
    first, second = asked["said"][0].removesuffix("?").lower().split(", or ")
    assert ({first, second}, asked["ok"]) == ({"draw knights", "draw nights"}, False)
    assert f"of {second.removeprefix('draw ')}" in drawn["said"][0].lower()
