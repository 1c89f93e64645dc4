"""The decision, on readings alone: no audio and no engine."""

import pytest

from companion.evidence import Heard, Reading
from companion.phrases import Answer, Answers, Command, Vocabulary
from companion.understanding import Context, listening_in, understand_heard
from companion.voice.hearing.ear import compared
from tests.support.phrases import COMMANDS, evidence

VOCABULARY = Vocabulary(COMMANDS, Answers(numbers=range(1, 10)))


def hearing(free, sentences):
    """A sentence that ends with * has words there that the grammar left open."""
    guided = (
        Reading(text.rstrip("*"), gap, len(text.split()) - ("*" in text), "*" in text)
        for text, gap in sentences.items()
    )
    return compared([Reading(free), *guided], "companion")


def decided(*hearings, alone=True):
    heard = Heard(0, tuple(hearing(*each) for each in hearings), effort=1)
    return understand_heard(heard, Context(VOCABULARY, needs_wake=not alone)).decision


def done(free, sentences, alone=True):
    return [str(meaning) for meaning in decided((free, sentences), alone=alone).meanings]


def test_a_near_fit_is_acted_on_and_a_far_one_is_not():
    assert done("Fine.", {"five": 2, "nine": 7}) == ["5"]
    assert done("Wait.", {"eight": 7}) == ["hold on"]
    assert done("Late.", {"eight": 7}) == []


def test_two_close_meanings_are_asked_between():
    assert done("Fine.", {"five": 2, "nine": 2.4}) == ["5", "9"]


def test_two_wordings_of_one_meaning_are_no_rivals():
    assert done("Roll D20.", {"roll d twenty": 0, "roll a d twenty": 0.2}) == ["roll 1d20"]


def test_a_long_sentence_may_fit_worse():
    assert done("Roll to the sticks plus won.", {"roll two d six plus one": 7}) == ["roll 2d6+1"]
    assert done("And two.", {"undo": 7}) == ["2"]
    assert done("And do.", {"undo": 7}) == []


def test_a_sentence_must_answer_for_all_of_the_sound():
    assert done("Roll two d six.", {"roll two d six": 4}) == ["roll 2d6"]
    assert done("Roll to the six plus whatever it was.", {"roll two d six": 4}) == []


def test_a_word_written_twice_counts_once():
    assert done("Seven. Seven.", {}) == ["7"]


def test_among_talk_a_request_must_fit_almost_perfectly():
    assert done("Pass.", {"pause": 3}) == ["pass", "pause"]
    assert done("Boss.", {"pause": 3}) == ["pause"]
    assert done("Pass.", {"pause": 3}, alone=False) == []
    assert done("Paws.", {"pause": 0}, alone=False) == ["pause"]


@pytest.mark.parametrize(("gap", "wanted"), [(2, ["roll 2d6+1"]), (6, [])])
def test_a_long_command_does_not_excuse_a_wrong_wake_word(gap, wanted):
    sentences = {"companion roll two d six plus one": gap}
    assert done("Company, roll 2d6 plus 1.", sentences, alone=False) == wanted


def test_the_wake_word_with_no_command_is_known_to_be_addressed():
    decision = decided(("Companion, dance.", {"companion dance*": 0}), alone=False)
    assert (decision.woken, decision.meanings) == (True, ())


def test_the_grammars_own_words_beat_a_slot_that_anything_fits():
    sentences = {"tick box*": 0, "take that back": 1.5}
    assert done("Tick box.", sentences) == ["undo"]


def test_hearings_are_averaged():
    unsure = ("Fine.", {"five": 2, "nine": 2.4})
    assert decided(unsure).is_close
    assert decided(unsure, ("Nine.", {"nine": 0, "five": 6})).meanings == (Answer("9"),)
    assert not decided(("Nine.", {"nine": 0, "five": 6})).is_close


def test_spellings_of_a_new_name_are_one_meaning():
    names = ("Brannock", "Bannock", "Brannick", "Brannoch")
    decision = decided(*((f"Remember {name}.", {f"remember {name}*": 0}) for name in names))
    assert decision.meanings == (Command("remember", ("Brannock",)),)


def test_a_perfect_request_does_not_make_up_for_another_wake_word():
    assert done("Champion, roll two d six.", {"companion roll two d six": 6}) == []


def test_a_request_that_any_words_may_follow_waits_for_a_whole_pause():
    weigh = listening_in(Context(Vocabulary(COMMANDS))).weigh
    assert weigh(evidence("Companion, ask the oracle,")).settles_after is None
    assert weigh(evidence("Companion, flip a coin,")).settles_after is not None
