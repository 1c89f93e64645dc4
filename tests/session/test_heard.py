"""What the session listens for, and what it does with speech once that has been recognised."""

import pytest

from companion.evidence import Heard, Reading
from companion.session.context import listening_of
from tests.support.playing import files_holding, query


@pytest.fixture
def war_at(sit):
    return lambda question, players="Ana": sit("true-believer", players).until(question)


def test_speech_that_began_before_a_question_does_not_answer_it(war_at):
    war = war_at("dice-count")
    tag = war.session.state.question.tag
    assert war.say("Two.").prompt.id == "sector"
    reply = war.say("Three.", question=tag)
    assert (reply.ok, reply.prompt.id) == (False, "sector")


def test_a_spoken_secret_is_never_shown(war_at):
    war = war_at("true-name")
    assert not listening_of(war.session, 0).captions
    for unclear in (war.say("Elias.", rivals=["undo", "redo"]), war.say("Is Elias all right?")):
        assert "Elias" not in str(unclear)
    reply = war.say("His name is Elias.")
    assert (reply.heard, reply.prompt.id) == ("(hidden)", "scene")
    assert "Elias" not in str(reply)
    assert listening_of(war.session, 0).captions


def test_a_secret_is_put_right_unseen(war_at, home):
    war = war_at("true-name")
    reply = war.say("Alias.", "No, I said Elias.")
    assert "Elias" not in str(reply)
    assert (war.at, war.stories) == ("scene", [])
    assert war.session.campaign.position.state.soldier.true_name == "Elias"


def test_the_rest_of_a_secret_does_not_fall_into_the_next_story(war_at, home):
    war = war_at("true-name")
    tag = war.session.state.question.tag
    war.say("Elias.")
    reply = war.say("Thorn.", question=tag)
    assert (reply.ok, reply.heard) == (False, "(hidden)")
    assert files_holding(home, "Thorn") == []


def test_a_table_cannot_speak_a_secret(war_at):
    war = war_at("true-name", "Ana,Bo")
    assert war.say("Elias.") is None
    assert not war.say("Companion, his name is Elias.").ok


@pytest.mark.parametrize(
    ("line", "then"), [("Kettle.", "nickname"), ("Companion, Kettle.", "true-name")]
)
def test_at_a_table_a_bare_name_is_checked(war_at, line, then):
    assert war_at("nickname", "Ana,Bo").say(line).prompt.id == then


def test_a_refusal_leaves_the_choice_between_two_meanings_open(war_at):
    war = war_at("dice-count")
    assert war.say("Fine.", rivals=["five", "nine"]).parts == ["5, or 9?"]
    assert not war.say("Put that back.").ok
    assert war.type("the second", "/undo").parts == ["Undone: Ana's answer, 9."]


def test_a_dictated_answer_keeps_its_question(war_at, home):
    war = war_at("scene")
    question = war.reply.question
    war.say("Mud to the knees. End story.")
    stories = query(home, "SELECT asked, text FROM entries WHERE kind = 'story' AND live")
    assert stories == [(question, "Mud to the knees.")]


def test_at_a_table_a_request_after_a_word_like_the_wake_word_is_checked(sit):
    sitting = sit("free", "Ana,Bo")
    free = Reading("Compassion, flip a coin.", after_near_wake="flip a coin.")
    sitting.give(Heard(sitting.session.state.question.tag, ([free],), sound=bytes(320)))
    assert sitting.said == 'Did you mean "flip a coin"?'
    assert sitting.say("Yes.").command == "coin"
