"""The Vosk adapter against the real library, with a model whose words are tones."""

import numpy as np
import pytest

from companion.phrases import COMMANDS, Answer, Answers, Command, Vocabulary
from companion.phrases.grammar import grammar
from companion.ports import Dictated, Listening
from companion.voice.ears import open_ears
from companion.voice.interpreter import Interpreter
from companion.voice.segmenter import Utterance
from tests.support.tone_model import ToneModel

pytestmark = pytest.mark.audio
WORDS = "companion roll two d six plus one undo we into town company"
MODEL = ToneModel(WORDS.split())
AT_TABLE = Listening(1, Vocabulary(COMMANDS), needs_wake=True)


@pytest.fixture(scope="module")
def ears(tmp_path_factory):
    models = tmp_path_factory.mktemp("models")
    MODEL.write(models / "vosk")
    return open_ears(models, pytest.fail)


def say(text):
    return np.frombuffer(MODEL.say(text), "<i2").astype(np.float32) / 32768


@pytest.mark.parametrize(
    ("text", "listening", "meaning"),
    [
        ("companion roll two d six plus one", AT_TABLE, Command("roll", ("2d6+1",))),
        ("company roll two d six plus one", AT_TABLE, None),
        ("roll two d six", AT_TABLE, None),
        ("companion roll into town", AT_TABLE, None),
        ("six", Listening(2, Vocabulary((), Answers(numbers=range(1, 7)))), Answer("6")),
        (
            "we roll into town",
            Listening(3, Vocabulary(COMMANDS), "story"),
            Dictated("We roll into town."),
        ),
    ],
)
def test_meanings(ears, text, listening, meaning):
    verdict = Interpreter(ears).interpret(Utterance(say(text), 0, 3), listening, False, None)
    assert verdict.meaning == meaning


def test_a_word_outside_the_grammar_spoils_the_proposal_but_not_the_next(ears):
    guide = grammar(AT_TABLE.vocabulary, "companion", ears.command.knows)
    assert ears.command.propose(say("undo [unk]"), guide) == ""
    assert ears.command.propose(say("companion undo"), guide) == "companion undo"
