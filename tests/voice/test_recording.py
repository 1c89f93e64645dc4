"""Sound files as people really save them."""

import json
import shutil
import struct
import subprocess
from functools import partial

import numpy as np
import pytest
import soundfile

from companion.errors import BadInput
from companion.voice.audio.recording import Recording
from companion.voice.audio.samples import CHUNK, RATE
from tests.support.speech import recording

M4A = b"\0\0\0\x1cftypM4A \0\0\2\0M4A isomiso2" + bytes(100)


def tone(rate=RATE):
    return 0.5 * np.sin(2 * np.pi * 250 * np.arange(2 * rate) / rate) * np.hanning(2 * rate)


def read(path):
    return np.concatenate(list(Recording(path).chunks()))


def assert_is_the_tone(path):
    samples = read(path)
    assert len(samples) == 2 * RATE + -2 * RATE % CHUNK
    assert np.abs(samples[: 2 * RATE] - tone()).max() < 0.03


@pytest.mark.parametrize(
    ("name", "subtype", "rate", "channels"),
    [
        ("a.wav", "PCM_U8", 8000, 1),
        ("a.wav", "ULAW", 8000, 1),
        ("a.wav", "PCM_24", 44_100, 2),
        ("a.wav", "PCM_32", 48_000, 6),
        ("a.wav", "DOUBLE", 16_000, 1),
        ("a.aiff", "PCM_16", 22_050, 1),
        ("a.flac", "PCM_24", 96_000, 2),
        ("a.ogg", "VORBIS", 44_100, 2),
        ("a.ogg", "OPUS", 48_000, 1),
        ("a.mp3", "MPEG_LAYER_III", 44_100, 2),
    ],
)
def test_any_format_gives_the_same_sound(tmp_path, capfd, name, subtype, rate, channels):
    soundfile.write(tmp_path / name, np.tile(tone(rate)[:, None], channels), rate, subtype)
    assert_is_the_tone(tmp_path / name)
    assert capfd.readouterr().err == ""


@pytest.mark.skipif(not shutil.which("sox"), reason="needs sox")
@pytest.mark.parametrize(
    "options", ["-b 8", "-r 44100 -c 2 -b 24", "-r 48000 -c 6 -b 32", "-e float -b 64"]
)
def test_another_programs_wav_gives_the_same_sound(tmp_path, options):
    soundfile.write(tmp_path / "a.wav", tone(), RATE)
    subprocess.run(["sox", "a.wav", *options.split(), "b.wav"], cwd=tmp_path, check=True)
    assert_is_the_tone(tmp_path / "b.wav")


def test_floats_that_are_not_sound_are_tamed(tmp_path):
    soundfile.write(tmp_path / "a.wav", [np.nan, np.inf, -7, 0.25], RATE, "FLOAT")
    assert read(tmp_path / "a.wav")[:4] == pytest.approx([0, 1, -1, 0.25])


@pytest.mark.parametrize("subtype", ["PCM_16", "PCM_24", "FLOAT"])
@pytest.mark.parametrize(("whole", "data"), [(0, 0), (8, 0), (36, 0), (2**32 - 1, 2**32 - 1)])
def test_a_wav_whose_recorder_was_cut_off_is_read_whole(tmp_path, subtype, whole, data):
    path = tmp_path / "a.wav"
    soundfile.write(path, tone(), RATE, subtype)
    content = bytearray(path.read_bytes())
    struct.pack_into("<I", content, 4, whole)
    struct.pack_into("<I", content, content.index(b"data") + 4, data)
    path.write_bytes(content)
    assert_is_the_tone(path)


def test_a_wav_with_no_samples_is_no_sound(tmp_path):
    soundfile.write(tmp_path / "a.wav", [], RATE)
    assert list(Recording(tmp_path / "a.wav").chunks()) == []


def test_a_file_that_breaks_off_gives_its_start_and_then_a_sentence(tmp_path):
    path = tmp_path / "a.flac"
    soundfile.write(path, np.tile(tone(), 5), RATE)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    chunks = []
    with pytest.raises(BadInput, match="damaged"):
        chunks.extend(Recording(path).chunks())
    assert len(chunks) * CHUNK > 4 * RATE


@pytest.mark.parametrize(
    ("name", "make", "sentence"),
    [
        ("a.wav", lambda path: None, "No such file"),
        ("a.wav", lambda path: path.mkdir(), "Cannot read"),
        ("a.wav", lambda path: path.touch(), "is empty"),
        ("a.wav", lambda path: path.write_text("not sound at all"), "ffmpeg -i"),
        ("a.wav", lambda path: path.write_bytes(b"RIFF\0\0\0\0WAVEdata\0\0\0\0"), "damaged"),
        ("a.wav", lambda path: soundfile.write(path, tone(), 1), "damaged"),
        ("a.raw", lambda path: path.write_bytes(bytes(100)), "ffmpeg -i"),
        ("my memo.m4a", lambda path: path.write_bytes(M4A), "my memo.m4a' converted.wav"),
    ],
)
def test_a_bad_file_is_refused(companion, tmp_path, name, make, sentence):
    make(tmp_path / name)
    result = companion("hear", tmp_path / name)
    assert (result.returncode, result.stdout) == (2, "")
    (line,) = result.stderr.splitlines()
    assert sentence in line
    assert "WAV, FLAC, Ogg or MP3" in line


@pytest.mark.audio
@pytest.mark.parametrize("suffix", [".flac", ".ogg", ".mp3"])
def test_hear_and_play_take_compressed_recordings(companion, models, tmp_path, suffix):
    wav = recording(tmp_path / "a.wav", ["Companion, roll two d six plus one."])
    file = wav.with_suffix(suffix)
    soundfile.write(file, *soundfile.read(wav))
    run = partial(companion, COMPANION_MODELS=str(models))
    assert json.loads(run("hear", file, "--json").stdout)["command"] == "roll 2d6+1"
    played = run("play", "free", "--players", "Ana", "--audio", file, "--json")
    assert "2d6+1" in played.stdout


def test_channels_in_opposite_phase_do_not_cancel(tmp_path):
    tone = 0.5 * np.sin(np.arange(16_000) / 5)
    soundfile.write(tmp_path / "a.flac", np.column_stack([tone, -tone]), 16_000)
    assert np.concatenate(list(Recording(tmp_path / "a.flac").chunks())).max() > 0.45
