"""What an utterance means at each kind of question: real recognisers, synthetic voices."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from companion.phrases import Answer, Answers, Command, Vocabulary
from companion.session.commands import FIXED_LISTS
from companion.settings import Settings
from companion.understanding import Context
from companion.understanding.meanings import YES, FollowUp, Spelled, Talk, Told, Unclear
from companion.voice.audio.samples import pcm
from companion.voice.hearing.recogniser import Recogniser
from tests.support.phrases import COMMANDS, IN_A_STORY, meaning_of_sound
from tests.support.speech import ESPEAK, PIPER, silence, speak
from tests.support.voices import player_voices

pytestmark = pytest.mark.audio
LISTS = {**FIXED_LISTS, "table": ["Weather"], "person": ["Margaret"]}
PLAY = Vocabulary(COMMANDS, lists=LISTS)
TABLE = Context(PLAY, needs_wake=True)
NUMBER = replace(TABLE, vocabulary=replace(PLAY, answers=Answers(numbers=range(1, 10))))
NAME = replace(TABLE, wants="name")
SPELLING = Context(PLAY, "name", follow_up=FollowUp("Spell it.", spelling=True))
STORY = Context(Vocabulary(IN_A_STORY, lists={**LISTS, "player": ["Brannock"]}), "story")


@cache
def recogniser(models, engine):
    return Recogniser(models, Settings(engine=engine))


def sound(text, voice=PIPER):
    return np.concatenate([silence(0.35), speak(text, voice), silence(0.2)])


@pytest.fixture
def hear(models):
    def run(text, context, voice=PIPER, follows_up=False, engine="moonshine"):
        ears = recogniser(models, engine)
        return meaning_of_sound(ears, sound(text, voice), context, 0 if follows_up else 60)

    return run


@pytest.mark.parametrize(
    ("text", "context", "meaning"),
    [
        ("Companion, draw weather.", TABLE, Command("draw", ("Weather",))),
        ("Companion, who is Margaret?", TABLE, Command("who is", ("Margaret",))),
        ("Companion, roll six d four.", TABLE, Command("roll", ("6d4",))),
        ("Companion, roll fifteen d six.", TABLE, Command("roll", ("15d6",))),
        ("Ask the oracle, likely.", STORY, Command("ask", ("likely",))),
        ("Who is Margaret?", STORY, Command("who is", ("Margaret",))),
        ("End story.", STORY, Command("end story")),
        ("X card, please.", TABLE, Command("x card")),
        ("Pause.", TABLE, Command("pause")),
        ("Off the record.", TABLE, Command("pause")),
        ("Forget that.", TABLE, Command("forget")),
        ("Bravo, Oscar, space, Lima, India.", SPELLING, Spelled("Bo Li")),
        ("Kilo, echo, tango, tango, lima, echo.", SPELLING, Spelled("Kettle")),
    ],
)
def test_most_voices_are_obeyed_and_none_wrongly(hear, models, text, context, meaning):
    voices = [ESPEAK, *player_voices(models)]
    heard = [hear(text, context, voice) for voice in voices]
    requests = [each for each in heard if isinstance(each, Command | Answer | Spelled)]
    assert requests in ([meaning] * 3, [meaning] * 4), heard


def test_a_bare_x_card_among_talk_is_obeyed_in_two_voices_of_four(hear, models):
    """A known limit, in docs/hearing.md: the others are written "Eck is colored" and worse."""
    heard = [hear("X card.", TABLE, voice) for voice in (ESPEAK, *player_voices(models))]
    assert heard == [Talk(), Command("x card"), Command("x card"), Talk()]


def test_a_lone_veil(hear):
    assert hear("Veil.", TABLE, ESPEAK) == Command("veil")


@pytest.mark.parametrize("text", ["K, E, T, T, L, E.", "K, E, double T, L, E."])
def test_letters(hear, text):
    assert hear(text, SPELLING) == Spelled("Kettle")


def test_an_opening_before_any_words(hear):
    assert hear("New scene, the river.", STORY) == Command("scene", ("the river",))


@pytest.mark.parametrize("engine", ["moonshine", "pocketsphinx"])
@pytest.mark.parametrize(
    "text",
    [
        *("Company, roll two d six.", "My companion rolled a six.", "Forget it.", "Fail."),
        *("For the record.", "I have three left.", "It took five hours.", "I forget."),
    ],
)
def test_talk_is_dropped_even_just_after_a_question(hear, text, engine):
    assert hear(text, NUMBER, follows_up=True, engine=engine) == Talk()


@pytest.mark.parametrize(
    "text", ["He scratched that.", "We draw a card.", "You see the river.", "I forgot that."]
)
def test_prose_like_a_command_is_kept_with_its_sound(hear, text):
    story = hear(text, STORY)
    assert isinstance(story, Told)
    assert story.phrase.sound == pcm(sound(text))


@pytest.mark.parametrize(
    ("text", "meaning"),
    [("Say that again.", Command("repeat")), ("Four.", Answer("4")), ("Seven.", Answer("7"))],
)
def test_short_answers_before_any_download(hear, text, meaning):
    assert hear(text, replace(NUMBER, needs_wake=False), engine="pocketsphinx") == meaning


@pytest.mark.parametrize("voice", [PIPER, ESPEAK])
@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        *(("Zero.", Answer("10")), ("Six.", Answer("6")), ("Eight.", Answer("8"))),
        *(("What?", Command("repeat")), ("Wait.", Command("hold on"))),
        *(("Sixteen.", Unclear()), ("Undo.", Command("undo"))),
    ],
)
def test_one_word_where_a_face_is_wanted(hear, text, meaning, voice):
    face = Context(replace(PLAY, answers=Answers(faces=range(1, 11), count=1)))
    assert hear(text, face, voice) == meaning


@pytest.mark.parametrize("voice", [PIPER, ESPEAK])
@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("roll three d twenty plus ten", "roll 3d20+10"),
        ("roll five d one hundred minus eight", "roll 5d100-8"),
        ("search the journal for the bridge", "search the bridge"),
    ],
)
def test_hyphens_and_full_stops_decide_nothing(hear, text, meaning, voice):
    assert str(hear(f"Companion, {text}.", TABLE, voice)) == meaning


@pytest.mark.parametrize("voice", [PIPER, ESPEAK])
@pytest.mark.parametrize(("count", "dice"), [("a", "1d6"), ("eight", "8d6")])
def test_a_die_and_eight_dice_are_not_confused(hear, count, dice, voice):
    meaning = hear(f"Companion, roll {count} d six.", TABLE, voice)
    best = (
        meaning.outcomes["the first"] if isinstance(meaning, FollowUp) else meaning
    )  # it may ask to be sure
    assert best == Command("roll", (dice,))


def test_names_at_a_table(hear):
    assert hear("Thomas.", NAME, follows_up=True).outcomes[YES] == Answer("Thomas")
    assert hear("I have no idea what to pick.", NAME, follows_up=True) == Talk()
    assert hear("Call her Alice.", NAME) == Answer("Alice")


def test_the_campaigns_names_are_in_its_stories(hear):
    told = "We waited for Brannock until dark."
    assert hear(told, STORY).phrase.text == told


def test_a_correction_uses_the_campaigns_names(hear):
    old, new = hear("Replace banner with Brannock.", STORY).arguments
    assert (old.lower(), new) == ("banner", "Brannock")
    kettle = replace(TABLE, vocabulary=replace(PLAY, lists={**LISTS, "person": ["Kettle"]}))
    correction = hear("Companion, replace Cattle with Kettle.", kettle)
    assert correction.argument.lower() == "cattle kettle"
