"""`companion hear`, with real recognisers and synthetic voices."""

import json
import subprocess

import numpy as np
import pytest

from companion.voice.hearing import utterances
from companion.voice.recording import Recording
from tests.support.speech import ESPEAK, PIPER, RATE, recording, speak

pytestmark = pytest.mark.audio

AT_TABLE = {
    "Companion, roll two d six plus one.": "roll 2d6+1",
    "Companion, take that back.": "undo",
    "Roll two d six.": None,
    "Champion, roll two d six.": None,
    "Companion, roll into town.": None,
    "Companion, roll three dice.": None,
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


def test_commands_are_heard_with_no_model_installed(hear, models):
    assert [line["command"] for line in hear(AT_TABLE)] == list(AT_TABLE.values())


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
    assert "companion setup whisper" in result.stderr


@pytest.mark.parametrize(
    "content", [None, b"", b"not sound at all", b"RIFF\0\0\0\0WAVEdata\0\0\0\0"]
)
def test_a_bad_file_is_refused(companion, tmp_path, content):
    if content is not None:
        (tmp_path / "a.wav").write_bytes(content)
    result = companion("hear", tmp_path / "a.wav")
    assert (result.returncode, result.stdout) == (2, "")
    assert "WAV" in result.stderr


@pytest.mark.parametrize(
    "options", ["-b 8", "-r 44100 -c 2 -b 24", "-r 48000 -c 6 -b 32", "-e float -b 64"]
)
def test_any_wav_format_gives_the_same_sound(tmp_path, options):
    tone = 0.5 * np.sin(np.arange(RATE) / 10)
    original, other = recording(tmp_path / "a.wav", [tone]), tmp_path / "b.wav"
    subprocess.run(["sox", original, *options.split(), other], check=True)
    first, second = (np.concatenate(list(Recording(p).chunks())) for p in (original, other))
    assert np.abs(first - second).max() < 0.05


def test_unbroken_speech_is_cut_in_time_and_kept_to_its_last_sample(tmp_path):
    sentence = np.trim_zeros(speak("and we held the line until the morning came", ESPEAK))
    file = recording(tmp_path / "a.wav", [np.tile(sentence, 14)], gap=0)
    found = list(utterances(Recording(file).chunks()))
    assert [utterance.whole for utterance in found] == [False, False]
    assert max(len(utterance.samples) for utterance in found) < 28 * RATE
    assert sum(len(utterance.samples) for utterance in found) >= 14 * len(sentence)
