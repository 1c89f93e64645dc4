"""`companion hear`, with real recognisers and synthetic voices."""

import json

import numpy as np
import pytest

from companion.cli import soundcheck_lines
from companion.understanding import Context
from companion.voice.audio.recording import Recording
from companion.voice.hearing.segmenter import utterances
from tests.support.speech import ESPEAK, PIPER, RATE, recording, speak
from tests.support.tone_model import ToneModel

pytestmark = pytest.mark.audio

AT_TABLE = {
    "Companion, roll two d six plus one.": "roll 2d6+1",
    "Companion, take that back.": "undo",
    "Companion, roll a d twenty for luck.": "roll 1d20 for luck",
    "Roll two d six.": None,
    "Champion, roll two d six.": None,
    "Companion, roll into town.": None,
    "Companion, roll a d six plus two against two d ten.": "roll 1d6+2 vs 2d10",
}


@pytest.fixture
def hear(companion, tmp_path):
    def run(texts, *options, voice=PIPER, **environment):
        files = [recording(tmp_path / f"{i}.wav", [text], voice) for i, text in enumerate(texts)]
        result = companion("hear", *files, "--json", *options, **environment)
        assert result.returncode == 0, result.stderr
        return [json.loads(line) for line in result.stdout.splitlines()]

    return run


@pytest.mark.parametrize("voice", [PIPER, ESPEAK])
def test_only_commands_with_the_wake_word_are_obeyed(hear, models, voice):
    lines = hear(AT_TABLE, voice=voice, COMPANION_MODELS=str(models))
    assert [line["command"] for line in lines] == list(AT_TABLE.values())


def test_voice_works_without_moonshine(hear, models):
    # PocketSphinx cannot tell "a d six" from "eight d six".
    said = {text: command for text, command in AT_TABLE.items() if "a d " not in text}
    assert [line["command"] for line in hear(said)] == list(said.values())


def test_the_wake_word_is_the_one_in_the_settings(hear, models, home):
    home.mkdir()
    (home / "settings.json").write_text('{"wake_word": "hey sergeant"}')
    texts = ["Hey sergeant, draw a card.", "Companion, draw a card."]
    assert [line["command"] for line in hear(texts, COMPANION_MODELS=str(models))] == ["card", None]


def test_a_choice_is_given_as_written(hear, models):
    texts = ["Go on.", "Yes.", "Door two.", "Maybe later."]
    lines = hear(texts, "--choices", "Yes, no,Go on!,Door 2", COMPANION_MODELS=str(models))
    assert [line["command"] for line in lines] == ["Go on!", "Yes", "Door 2", None]


def test_phrases_from_a_file(hear, models, tmp_path):
    phrases = tmp_path / "phrases.txt"
    phrases.write_text("I'd like (a|two) [large] coffee[s] [with brown sugar]\n", "utf-8-sig")
    texts = ["I'd like two coffees with brown sugar.", "I'd like to go home."]
    lines = hear(texts, "--phrases", phrases, COMPANION_MODELS=str(models))
    assert [line["command"] for line in lines] == ["i'd like two coffees with brown sugar", None]


@pytest.mark.parametrize(
    ("options", "status", "sentence"),
    [
        (["--engine", "moonshine"], 1, "companion setup moonshine"),
        (["--choices", " , "], 2, "Name the choices"),
        (["--choices", "a,b", "--as", "story"], 2, "only one of"),
        (["--phrases", "nowhere.txt"], 2, "Cannot read"),
    ],
)
def test_what_cannot_be_done_is_a_sentence(companion, tmp_path, options, status, sentence):
    result = companion("hear", recording(tmp_path / "a.wav", [0.1]), *options)
    assert (result.returncode, result.stdout) == (status, "")
    assert sentence in result.stderr


def test_soundcheck_keeps_the_engine_that_hears_best(companion, models, home, tmp_path):
    ToneModel(["roll"]).write(home / "models" / "vosk")
    (home / "models" / "moonshine").symlink_to(models / "moonshine")
    (home / "settings.json").write_text('{"engine": "vosk", "speed": 1.3}')
    script = [line.text for line in soundcheck_lines.lines(Context())]
    cut_short = companion("soundcheck", "--audio", recording(tmp_path / "a.wav", script[:3]))
    assert (cut_short.returncode, "Line 4 was not heard" in cut_short.stderr) == (2, True)
    assert json.loads((home / "settings.json").read_text())["engine"] == "vosk"
    result = companion("soundcheck", "--audio", recording(tmp_path / "a.wav", script))
    assert "moonshine hears commands" in result.stdout, result.stderr
    assert all(f"\n{engine} " in result.stdout for engine in ("vosk", "pocketsphinx"))
    settings = json.loads((home / "settings.json").read_text())
    assert (settings["engine"], settings["speed"]) == ("moonshine", 1.3)


def test_numbers(hear, models):
    texts = ["It's a four.", "Zero.", "Pass the crisps.", 1.0]
    lines = hear(texts, "--as", "number", COMPANION_MODELS=str(models))
    assert [line["command"] for line in lines] == ["4", "10", None, None]
    assert lines[-1]["heard"] == ""


def test_a_story(hear, models):
    story = "We roll into town, and nobody speaks."
    (line,) = hear([story], "--as", "story", COMPANION_MODELS=str(models))
    assert (line["heard"].replace(",", ""), line["command"]) == (story.replace(",", ""), None)


def test_damaged_models_are_named_and_done_without(companion, home, tmp_path, models):
    for name in ("vosk/am/final.mdl", "whisper/model.bin", "whisper/tokenizer.json"):
        (home / "models" / name).parent.mkdir(parents=True, exist_ok=True)
        (home / "models" / name).write_text("damaged")
    result = companion("hear", recording(tmp_path / "a.wav", ["Companion, say that again."]))
    assert result.stdout.endswith("-> repeat\n")
    assert "companion setup vosk" in result.stderr
    result = companion("hear", recording(tmp_path / "a.wav", ["We went home."]), "--as", "story")
    assert ("home" in result.stdout, "Whisper failed" in result.stderr) == (True, True)


def test_unbroken_speech_is_cut_in_time_and_kept_to_its_last_sample(tmp_path):
    sentence = np.trim_zeros(speak("and we held the line until the morning came", ESPEAK))
    file = recording(tmp_path / "a.wav", [np.tile(sentence, 14)], gap=0)
    found = list(utterances(Recording(file).chunks()))
    assert len(found) > 2
    assert not any(utterance.whole for utterance in found)
    assert max(len(utterance.samples) for utterance in found) < 13 * RATE
    assert sum(len(utterance.samples) for utterance in found) >= 14 * len(sentence)
