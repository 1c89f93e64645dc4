"""Vosk behind the same seam: the real library, with a model whose words are tones."""

import numpy as np
import pytest

from companion.evidence import Dictated
from companion.phrases import Answer, Answers, Command, Vocabulary
from companion.ports import Guide
from companion.settings import Settings
from companion.understanding import Context
from companion.understanding.meanings import Talk, Told, Unclear
from companion.voice.hearing.recogniser import Recogniser
from tests.support.phrases import COMMANDS, meaning_of_sound
from tests.support.speech import ESPEAK, recording
from tests.support.tone_model import ToneModel

WORDS = "companion roll two d six plus one undo we into town company no nine that's for"
MODEL = ToneModel(WORDS.split())
AT_TABLE = Context(Vocabulary(COMMANDS), needs_wake=True)
FACE = Context(Vocabulary((), Answers(faces=range(1, 11), count=1)))


@pytest.fixture
def recogniser(home):
    MODEL.write(home / "models" / "vosk")
    return Recogniser(home / "models", Settings(), captions=True)


def say(text):
    return np.frombuffer(MODEL.say(text), "<i2").astype(np.float32) / 32768


def heard(recogniser, text, context):
    return meaning_of_sound(recogniser, say(text), context)


@pytest.mark.parametrize(
    ("text", "context", "meaning"),
    [
        ("companion roll two d six plus one", AT_TABLE, Command("roll", ("2d6+1",))),
        ("companion roll d six for town", AT_TABLE, Command("roll", ("1d6 for town",))),
        ("company roll two d six plus one", AT_TABLE, Talk()),
        ("roll two d six", AT_TABLE, Talk()),
        ("companion roll into town", AT_TABLE, Unclear()),
        ("six", FACE, Answer("6")),
        ("that's nine", FACE, Answer("9")),
        ("no", FACE, Unclear()),
        (
            "we roll into town",
            Context(Vocabulary(COMMANDS), "story"),
            Told(Dictated("We roll into town.")),
        ),
    ],
)
def test_meanings(recogniser, text, context, meaning):
    assert heard(recogniser, text, context) == meaning


def test_a_word_outside_the_grammar_voids_neither_the_wake_word_nor_the_next_command(recogniser):
    unclear = heard(recogniser, "companion we [unk]", AT_TABLE)
    assert unclear == Unclear()
    assert heard(recogniser, "companion undo", AT_TABLE) == Command("undo")


def test_a_wake_word_or_a_name_that_it_cannot_hear_is_named_once(recogniser):
    assert recogniser.notices(Guide({})) == []
    odd = Guide({}, "sergeant", names=("Town", "Ysolde"))
    wake_word, name = recogniser.notices(odd)
    assert ('"sergeant"' in wake_word, "Ysolde" in name) == (True, True)
    assert recogniser.notices(odd) == []


def test_captions_grow_and_start_afresh(recogniser):
    first, rest = np.split(say("we roll into town"), [18_000])
    assert recogniser.caption(first, is_new=True).startswith("we")
    assert recogniser.caption(rest, is_new=False) == "we roll into town"
    assert recogniser.caption(say("undo"), is_new=True) == "undo"


@pytest.mark.audio
def test_hear_runs_on_it(companion, home, tmp_path):
    ToneModel(["xylophone"]).write(home / "models" / "vosk")
    file = recording(tmp_path / "a.wav", ["Hold the line."], ESPEAK)
    done = companion("hear", file, "--engine", "vosk")
    assert (done.returncode, done.stdout.endswith("no action\n")) == (0, True)
    assert 'Vosk does not know the word "companion"' in done.stderr


@pytest.mark.audio
def test_installing_it_does_not_change_who_hears(recogniser, home, models):
    (home / "models" / "moonshine").symlink_to(models / "moonshine")
    assert Recogniser(home / "models", Settings()).engine == "moonshine"
    assert Recogniser(home / "models", Settings(engine="vosk")).engine == "vosk"
