import json
import os
import subprocess
import sys
import textwrap
from unittest.mock import Mock

import numpy as np
import pytest
import soundfile
from hypothesis import given
from hypothesis import strategies as st

from companion.settings import LOUDEST, SOFTEST
from companion.voice.speech.engines import SystemEngine, is_english
from companion.voice.speech.sound import RATE, at_volume
from companion.voice.speech.wording import LONGEST_PIECE, pieces
from tests.support import speech


@pytest.mark.parametrize(
    ("written", "spoken"),
    [
        ("Choose 1-5.", ["Choose 1 to 5."]),
        ("2d6+1, then 1d20-1", ["2 D 6 plus 1, then 1 D 20 minus 1"]),
        ("A 69% chance.", ["A 69 percent chance."]),
        ("Serial Number 407123.", ["Serial Number 4, 0, 7, 1, 2, 3."]),
        ("**Serial Number** 4 10 7 1 2 3", ["Serial Number 4, 10, 7, 1, 2, 3"]),
        ("# Sgt. Kettle fell. _Who_ saw?", ["Sergeant Kettle fell.", "Who saw?"]),
        ("\x1b[31m[[h@loU]] [map](map.svg)\x00", ["h@loU map"]),
        ("───\n...", []),
    ],
)
def test_text_is_worded_as_a_person_would_say_it(written, spoken):
    assert pieces(written) == spoken


@given(st.text() | st.text("[]<>\x01\x1b d6-+. ", max_size=400))
def test_no_text_becomes_engine_markup(text):
    for piece in pieces(text):
        assert piece.isprintable()
        assert not set(piece) & set("[]<>")
        assert len(piece) <= LONGEST_PIECE


@pytest.mark.audio
@pytest.mark.parametrize("voice", ["system", "piper"])
def test_say_to_a_file_is_understood_and_leaves_no_words(
    companion, models, all_models, tmp_path, voice
):
    temp, wav = tmp_path / "temp", tmp_path / "said.wav"
    temp.mkdir()
    chosen = {"COMPANION_MODELS": str(models)} if voice == "piper" else {}
    text = "Good morning. You have a 69% chance."
    result = companion("say", text, "--to", wav, TMPDIR=str(temp), **chosen)
    assert (result.returncode, result.stdout, result.stderr) == (0, "", "")
    assert not list(temp.glob("companion-*"))
    heard = companion("hear", wav, "--as", "story", COMPANION_MODELS=str(all_models))
    assert "69" in heard.stdout.rpartition(": ")[2]


@pytest.mark.audio
def test_a_damaged_piper_voice_falls_back(companion, models, home, tmp_path):
    folder = home / "models" / "piper"
    folder.mkdir(parents=True)
    (folder / "bad.onnx").write_text("bad")
    (folder / "bad.onnx.json").write_text("{}")
    result = companion("say", "Hold the line.", "--to", tmp_path / "said.wav")
    assert result.returncode == 0
    assert "Using the system's voice" in result.stderr


@pytest.mark.audio
@pytest.mark.parametrize("voice", ["john", "scottish"])
def test_the_settings_choose_voice_and_speed(companion, models, home, tmp_path, voice):
    def seconds(**settings):
        home.mkdir(exist_ok=True)
        (home / "settings.json").write_text(json.dumps(settings))
        text, wav = "The line holds through the long night.", tmp_path / "said.wav"
        result = companion("say", text, "--to", wav, COMPANION_MODELS=str(models))
        assert (result.returncode, result.stderr) == (0, "")
        return soundfile.info(wav).duration

    assert seconds(voice=voice, speed=2) < 0.7 * seconds(voice=voice, speed=0.7)


def test_the_aiff_that_a_mac_writes_under_a_wav_name_is_read(tmp_path, monkeypatch):
    tone = 0.5 * np.sin(np.arange(RATE) / 10)
    mac = Mock(save_to_file=lambda text, file: soundfile.write(file, tone, RATE, format="AIFF"))
    monkeypatch.setattr("pyttsx3.Engine", lambda: mac)
    monkeypatch.setattr("sys.platform", "darwin")
    assert SystemEngine(tmp_path, "").render("Ready.", 1) == pytest.approx(tone, abs=1e-4)


def with_speaker(audio, steps):
    """Run the steps in a process that has the virtual devices, and give the notices."""
    program = f"""
import queue, subprocess, time
from pathlib import Path
from companion.ports import Tone
from companion.voice.speech.speaker import QueuedSpeaker
speaker = QueuedSpeaker(Path("no-models"), lambda notice: print(notice.text))
{textwrap.dedent(steps)}
speaker.close()
"""
    command = [sys.executable, "-c", program]
    result = subprocess.run(
        command, env=os.environ | audio, capture_output=True, text=True, timeout=120
    )
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout.splitlines()


@pytest.mark.audio
def test_say_sounds_at_the_speaker(companion, virtual_audio):
    audio = virtual_audio()
    with audio.record() as recording:
        result = companion("say", "Seven and one. The line holds.", **audio)
    assert (result.returncode, result.stderr) == (0, "")
    assert recording.seconds_of_sound > 1


def decibels(samples):
    """Of all the sound, so that silence around it makes no difference."""
    return 10 * np.log10(np.sum(np.square(samples)))


@pytest.mark.audio
@pytest.mark.parametrize("voice", ["john", "scottish"])
def test_the_loudest_voice_is_louder_and_not_clipped(companion, models, home, tmp_path, voice):
    home.mkdir()
    (home / "settings.json").write_text(json.dumps({"voice": voice}))
    text, wav = "The line holds through the long night.", tmp_path / "said.wav"
    companion("say", text, "--to", wav, COMPANION_MODELS=str(models))
    usual, _ = soundfile.read(wav, dtype="float32")
    loud = at_volume(usual, LOUDEST)
    assert decibels(loud) - decibels(usual) > 2.5
    assert np.abs(loud).max() < 0.96


def test_a_note_at_full_scale_keeps_its_shape_at_the_loudest():
    note = np.sin(2 * np.pi * 110 * np.arange(RATE) / RATE).astype(np.float32)
    assert at_volume(note, LOUDEST) == pytest.approx(0.95 * note, abs=0.001)


@given(st.lists(st.floats(-1, 1, width=32)), st.floats(SOFTEST, LOUDEST))
def test_no_volume_passes_full_scale_or_changes_the_length(values, volume):
    samples = at_volume(np.array(values, np.float32), volume)
    assert (len(samples), samples.dtype) == (len(values), np.float32)
    assert np.abs(samples).max(initial=0) <= 1


@pytest.mark.audio
@pytest.mark.parametrize(
    "sound", ["say(['The line holds.'])", "tone(Tone.SAVED)", "play(Path(told))"]
)
def test_the_volume_holds_from_the_next_sound_and_for_the_echo(virtual_audio, tmp_path, sound):
    audio = virtual_audio()
    told = speech.recording(tmp_path / "told.wav", ["The line holds."], speech.ESPEAK, gap=0)
    steps = f"""
        import numpy
        from companion.settings import Settings
        told = {str(told)!r}
        for volume in (1, {SOFTEST}, {LOUDEST}):
            speaker.configure(Settings(volume=volume))
            speaker.{sound}
            speaker.wait()
            print(numpy.square(speaker.playback.take()[0]).sum())
    """
    with audio.record() as recording:
        for_the_echo = np.array(with_speaker(audio, steps), float)
    usual, soft, loud = 10 * np.log10(for_the_echo)
    assert soft - usual == pytest.approx(-12, abs=1)
    assert loud - usual > 2.5
    assert decibels(recording.samples) == pytest.approx(10 * np.log10(for_the_echo.sum()), abs=1)


@pytest.mark.audio
def test_stop_drops_speech_and_tones_are_not_busy(virtual_audio):
    audio = virtual_audio()
    steps = """
        speaker.say(["The line holds through the night."] * 100)
        assert speaker.busy
        speaker.stop()
        for tone in Tone:
            speaker.tone(tone)
        assert not speaker.busy
        speaker.wait()
    """
    with audio.record() as recording:
        assert with_speaker(audio, steps) == []
    assert 0.2 < recording.seconds_of_sound < 2


@pytest.mark.audio
def test_a_recording_is_played_and_a_missing_one_is_left_out(virtual_audio, tmp_path):
    audio = virtual_audio()
    wav = speech.recording(tmp_path / "told.wav", ["The line holds."], speech.ESPEAK, gap=0)
    steps = f"""
        speaker.play(Path("missing.wav"))
        speaker.play(Path({str(wav)!r}))
        speaker.wait()
    """
    with audio.record() as recording:
        assert with_speaker(audio, steps) == [
            "A recording is missing or damaged, and was left out."
        ]
    assert recording.seconds_of_sound > 0.4


@pytest.mark.audio
def test_a_dead_voice_is_started_again(virtual_audio):
    audio = virtual_audio()
    steps = """
        speaker._renderer._child._process.kill()
        speaker.say(["The line holds."])
        speaker.wait()
    """
    with audio.record() as recording:
        assert with_speaker(audio, steps) == ["The voice stopped working and was started again."]
    assert recording.seconds_of_sound > 0.4


@pytest.mark.audio
def test_a_stalled_device_is_announced_and_opened_again(virtual_audio):
    steps = """
        subprocess.run(["pactl", "suspend-sink", "speaker", "1"], check=True)
        speaker.say(["The line holds through the night."] * 3)
        speaker.wait()
        subprocess.run(["pactl", "suspend-sink", "speaker", "0"], check=True)
        speaker.say(["Back."])
        speaker.wait()
        assert speaker._player.spoke_at
    """
    notices = with_speaker(virtual_audio(), steps)
    assert notices == ["The speaker has stopped. Check that it is connected."]


@pytest.mark.audio
def test_doctor_tries_the_devices_and_names_remedies(companion, virtual_audio):
    audio = virtual_audio()
    assert "is silent. Unmute it, allow its use" in companion("doctor", **audio).stdout
    audio.pactl("load-module", "module-sine", f"sink={audio['VIRTUAL_MIC']}")
    result = companion("doctor", **audio)
    assert result.returncode == 0
    for expected in (
        "ok  Microphone",
        "ok  Speaker",
        "ok  Voice",
        "scottish",
        "`companion setup vosk`",
    ):
        assert expected in result.stdout


def test_doctor_fails_when_nothing_can_be_saved(companion, home):
    home.mkdir()
    (home / "journals").write_text("a file in the way")
    result = companion("doctor")
    assert result.returncode == 1
    assert "COMPANION_HOME" in result.stderr


@pytest.mark.parametrize(
    ("languages", "english"),
    [("409;9", True), ("809", True), ("407", False), ("['en_GB']", True), ("['de_DE']", False)],
)
def test_a_system_voice_is_known_to_be_english_by_its_language(languages, english):
    assert is_english(languages) == english
