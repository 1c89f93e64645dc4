"""What an utterance means at each kind of question: real recognisers, synthetic voices."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from companion.phrases import COMMANDS, DICTATION, Answer, Answers, Command, Vocabulary
from companion.phrases.grammar import grammar
from companion.ports import Dictated, Listening
from companion.session.vocabulary import FIXED_LISTS
from companion.voice.ears import open_ears
from companion.voice.interpreter import Interpreter
from companion.voice.names import introduced, with_names
from companion.voice.nearest import nearest
from companion.voice.phonetics import phones
from companion.voice.samples import pcm
from companion.voice.segmenter import Utterance
from tests.support.speech import ESPEAK, PIPER, silence, speak

pytestmark = pytest.mark.audio
LISTS = {**FIXED_LISTS, "table": ["Weather"], "person": ["Margaret"]}
PLAY = Vocabulary(COMMANDS, lists=LISTS)
TABLE = Listening(0, PLAY, needs_wake=True, names=("Margaret",))
NUMBER = replace(TABLE, vocabulary=replace(PLAY, answers=Answers(numbers=range(1, 10))))
NAME = replace(TABLE, dictation="name")
SPELLING = Listening(0, PLAY, "spelling")
STORY = Listening(
    0, replace(PLAY, phrases=(*COMMANDS, *DICTATION)), "story", names=("Margaret", "Brannock")
)


@cache
def interpreter(models):
    return Interpreter(open_ears(models, pytest.fail))


def sound(text, voice=PIPER):
    return np.concatenate([silence(0.35), speak(text, voice), silence(0.2)])


@pytest.fixture
def hear(models, tmp_path_factory):
    def run(text, listening, voice=PIPER, follows_up=False, whisper=True):
        folder = models if whisper else tmp_path_factory.getbasetemp() / "no models"
        utterance = Utterance(sound(text, voice), 0, 3)
        return interpreter(folder).interpret(utterance, listening, follows_up, None)

    return run


@pytest.mark.parametrize("voice", [PIPER, ESPEAK])
@pytest.mark.parametrize(
    ("text", "listening", "meaning"),
    [
        ("Companion, draw weather.", TABLE, Command("draw", ("Weather",))),
        ("Companion, who is Margaret?", TABLE, Command("who is", ("Margaret",))),
        ("Companion, roll six d four.", TABLE, Command("roll", ("6d4",))),
        ("Companion, roll fifteen d six.", TABLE, Command("roll", ("15d6",))),
        ("Ask the oracle, likely.", STORY, Command("ask", ("likely",))),
        ("Who is Margaret?", STORY, Command("who is", ("Margaret",))),
        ("End story.", STORY, Command("end story")),
        ("X card.", TABLE, Command("x card")),
        ("Pause.", TABLE, Command("pause")),
        ("Off the record.", TABLE, Command("pause")),
        ("Forget that.", TABLE, Command("forget")),
        ("Bravo, Oscar, space, Lima, India.", SPELLING, Dictated("Bo Li")),
        ("Kilo, echo, tango, tango, lima, echo.", SPELLING, Dictated("Kettle")),
    ],
)
def test_requests(hear, text, listening, meaning, voice):
    verdict = hear(text, listening, voice)
    assert verdict.meaning == meaning, verdict.words


def test_a_lone_veil(hear):
    assert hear("Veil.", TABLE, ESPEAK).meaning == Command("veil")


@pytest.mark.parametrize("text", ["K, E, T, T, L, E.", "K, E, double T, L, E."])
def test_letters(hear, text):
    assert hear(text, SPELLING).meaning == Dictated("Kettle")


def test_a_misheard_opening_before_any_words(hear):
    assert str(hear("New scene, the river.", STORY).meaning).startswith("scene the river")


@pytest.mark.parametrize("whisper", [True, False])
@pytest.mark.parametrize(
    "text",
    [
        *("Company, roll two d six.", "My companion rolled a six.", "Forget it.", "Fail."),
        *("For the record.", "I have three left.", "It took five hours.", "I forget."),
    ],
)
def test_talk_is_dropped_even_just_after_a_question(hear, text, whisper):
    assert not hear(text, NUMBER, follows_up=True, whisper=whisper).addressed


@pytest.mark.parametrize(
    "text", ["He scratched that.", "We draw a card.", "You see the river.", "I forgot that."]
)
def test_prose_like_a_command_is_kept_with_its_sound(hear, text):
    story = hear(text, STORY).meaning
    assert isinstance(story, Dictated)
    assert story.sound == pcm(sound(text))


@pytest.mark.parametrize(
    ("text", "meaning"),
    [("Skip this.", Command("skip")), ("Four.", Answer("4")), ("Seven.", Answer("7"))],
)
def test_short_answers_without_whisper(hear, text, meaning):
    assert hear(text, replace(NUMBER, needs_wake=False), whisper=False).meaning == meaning


@pytest.mark.parametrize("voice", [PIPER, ESPEAK])
@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        *(("Zero.", Answer("10")), ("Six.", Answer("6")), ("Eight.", Answer("8"))),
        *(("What?", None), ("Wait.", None), ("Sixteen.", None), ("Undo.", Command("undo"))),
    ],
)
def test_one_word_where_a_face_is_wanted(hear, text, meaning, voice):
    face = Listening(0, replace(PLAY, answers=Answers(faces=range(1, 11), count=1)))
    assert hear(text, face, voice).meaning == meaning


def test_a_garbled_number_is_not_taken_for_another(hear):
    face = Listening(0, replace(PLAY, answers=Answers(faces=range(1, 11), count=1)))
    assert hear("Nine.", face, ESPEAK).meaning in (Answer("9"), None)


@pytest.mark.parametrize("voice", [PIPER, ESPEAK])
@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("roll three d twenty plus ten", "roll 3d20+10"),
        ("roll five d one hundred minus eight", "roll 5d100-8"),
        ("search the journal for the bridge", "search the bridge"),
    ],
)
def test_whispers_hyphens_and_full_stops_decide_nothing(hear, text, meaning, voice):
    assert str(hear(f"Companion, {text}.", TABLE, voice).meaning).rstrip(".") == meaning


@pytest.mark.parametrize("whisper", [True, False])
@pytest.mark.parametrize("voice", [PIPER, ESPEAK])
@pytest.mark.parametrize(("count", "dice"), [("a", "1d6"), ("eight", "8d6")])
def test_a_die_and_eight_dice_are_not_confused(hear, count, dice, voice, whisper):
    meaning = hear(f"Companion, roll {count} d six.", TABLE, voice, whisper=whisper).meaning
    assert meaning == Command("roll", (dice,)) or (meaning is None and not whisper)


@pytest.mark.parametrize("text", ["Scratch that.", "Read that back.", "End story."])
def test_a_dictation_command_is_never_a_name(hear, text):
    verdict = hear(text, replace(NAME, needs_wake=False))
    assert not isinstance(verdict.meaning, Dictated)
    assert verdict.addressed


def test_names_at_a_table(hear):
    assert hear("Thomas.", NAME, follows_up=True).meaning == Dictated("Thomas")
    assert not hear("Thomas.", NAME).addressed
    assert not hear("I have no idea what to pick.", NAME, follows_up=True).addressed
    given = hear("Call her Alice.", NAME)
    assert (given.meaning, given.woken) == (Dictated("Alice"), True)


def test_the_campaigns_names_are_used(hear):
    assert "Brannock" in hear("We waited for Brannock until dark.", STORY).meaning.text
    old, new = hear("Replace banner with Brannock.", STORY).meaning.arguments
    assert (old.lower(), new) == ("banner", "Brannock")
    correction = hear("Companion, replace Cattle with Kettle.", replace(TABLE, names=("Kettle",)))
    assert correction.meaning.argument.lower() == "cattle kettle"


def test_only_odd_words_become_names():
    assert with_names("Branock saw a bannock in Boston.", ["Brannock", "Bostin"]) == (
        "Brannock saw a bannock in Boston."
    )


def test_introductions():
    lines = ["My name's Ana.", "their name is Old Tom", "Call them.", "They call him Bo."]
    assert list(map(introduced, lines)) == ["Ana.", "Old Tom", None, None]


def test_the_nearest_sentence_by_sound():
    guide = grammar(PLAY, "companion", str.isascii)
    assert nearest(guide, phones("Role for D12 + 9"), 3)[0] == (0, "roll four d twelve plus nine")
    assert nearest(guide, phones("pass the crisps please"), 3) == []
