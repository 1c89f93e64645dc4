"""The listener as the session uses it, with real recognisers and synthetic voices."""

import queue
from contextlib import closing
from dataclasses import replace
from types import SimpleNamespace

import pytest

from companion.evidence import Heard
from companion.phrases import Answer, Answers, Command, Vocabulary
from companion.ports import Ended, Lull
from companion.understanding import Context, listening_in, understand_heard
from companion.understanding.meanings import Called, FollowUp, Held, Told, Unclear
from companion.voice.hearing.listener import ThreadedListener
from tests.support.phrases import COMMANDS, IN_A_STORY
from tests.support.speech import recording

pytestmark = pytest.mark.audio
NUMBER = Context(Vocabulary(COMMANDS, Answers(numbers=range(1, 10))))


@pytest.fixture
def play(models, tmp_path):
    """The meaning of everything delivered from a recording, with a new question after each."""

    def run(context, utterances, lull=None):
        inbox, meanings = queue.Queue(), []
        audio = recording(tmp_path / "talk.wav", utterances)
        with closing(ThreadedListener(models, inbox.put, None, audio)) as listener:
            while True:
                now = replace(context, question=len(meanings))
                listener.listen(
                    replace(listening_in(now), lull=None if Lull() in meanings else lull)
                )
                if (event := inbox.get(timeout=120)) == Ended():
                    return meanings
                is_heard = isinstance(event, Heard)
                meanings.append(understand_heard(event, now).meaning if is_heard else event)

    return run


def test_alone_nothing_needs_the_wake_word(play):
    heard = play(NUMBER, ["Three dice.", "Can you pass the crisps?", "Companion, say that again."])
    assert heard == [Answer("3"), Unclear(), Command("repeat")]


def test_at_a_table_talk_does_not_arrive_and_a_late_answer_is_checked(play):
    talk = ["Can you pass the crisps?", "Sector five.", "Say that again.", 8.0, "Three dice."]
    talk += ["Off the record.", "Companion.", "Companion, draw your sword."]
    soon, late, *rest = play(replace(NUMBER, needs_wake=True), talk)
    assert (soon, *rest) == (Answer("5"), Command("pause"), Called(), Unclear())
    assert isinstance(late, FollowUp)
    assert late.outcomes["yes"] == Answer("3")


def test_at_a_table_a_story_is_prose_but_for_what_steers_it(play):
    story = Context(Vocabulary(IN_A_STORY), "story", needs_wake=True)
    talk = ["Draw a card.", "And glory.", "Say that again.", "Companion, roll two d six."]
    first, second, *rest = play(story, [*talk, "End story."])
    assert isinstance(first, Told)
    assert "glory" in second.phrase.text.lower()
    assert rest == [Command("repeat"), Command("roll", ("2d6",)), Command("end story")]


def test_a_lull_is_timed_by_the_sound(play):
    held = Context(Vocabulary(COMMANDS), "held story", needs_wake=True)
    talk = ["The river was high.", 6.0, "Nobody crossed it.", 12.0, "Then the snow came."]
    assert list(map(type, play(held, talk, lull=10))) == [Held, Held, Lull, Held]


def test_a_name(play):
    heard = play(Context(Vocabulary(COMMANDS), "name"), ["Margaret.", "Skip this."])
    assert heard == [Answer("Margaret"), Command("skip")]


def test_a_recording_waits_for_the_session_and_the_speaker(home, models, tmp_path):
    inbox, speaker = queue.Queue(), SimpleNamespace(busy=True)
    audio = recording(tmp_path / "talk.wav", ["Say that again.", "What can I say?"])
    with closing(ThreadedListener(home, inbox.put, speaker, audio)) as listener:
        listener.listen(listening_in(NUMBER))
        with pytest.raises(queue.Empty):
            inbox.get(timeout=2)
        speaker.busy = False
        assert understand_heard(inbox.get(timeout=120), NUMBER).meaning == Command("repeat")
        with pytest.raises(queue.Empty):
            inbox.get(timeout=2)
        listener.listen(listening_in(NUMBER))
        assert understand_heard(inbox.get(timeout=120), NUMBER).meaning == Command("help")
