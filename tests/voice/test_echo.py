"""Echo cancellation in simulated rooms, which the virtual devices cannot imitate."""

from unittest.mock import Mock

import numpy as np
import pytest
import soxr

from companion.ports import Guide, Listening
from companion.voice.audio.echo import EchoCanceller
from companion.voice.audio.playback import Playback
from companion.voice.audio.samples import CHUNK, RATE
from companion.voice.hearing.capture import Capture
from companion.voice.speech.speaker import QueuedSpeaker
from tests.support.speech import ESPEAK, silence, speak

pytestmark = pytest.mark.audio
LINE = 'The line holds through the night. Say "x card" to strike a passage, or "pause" to rest.'


def ringing(sound):
    tail = np.random.default_rng(0).normal(size=5000) * np.exp(-np.arange(5000) / 700)
    return np.convolve(sound, [1, *(0.7 * tail / np.linalg.norm(tail))])


ROOMS = {
    "headphones": lambda sound: 0 * sound,
    "ringing": ringing,
    "two clocks": lambda sound: soxr.resample(ringing(sound), RATE, RATE * 1.00006),
    "a skip": lambda sound: np.insert(ringing(sound), 5 * RATE, np.zeros(1500)),
    "turned up": lambda sound: sound * np.where(np.arange(len(sound)) < 4 * RATE, 0.3, 1),
}


def test_an_echo_that_got_through_is_known_by_its_waves(models):
    played, canceller = speak(LINE)[: 120 * CHUNK], EchoCanceller()
    for chunk in played.reshape(-1, CHUNK):
        canceller.clean(0 * chunk, chunk)
    assert canceller.is_copy(0.1 * ringing(played)[RATE : 2 * RATE])
    assert not canceller.is_copy(speak("The line holds.", ESPEAK))


@pytest.mark.parametrize("room", ROOMS)
def test_the_player_is_kept_and_the_echo_is_not(models, room):
    played = np.concatenate([silence(0.5), *[speak(LINE)] * 4])[: 500 * CHUNK]
    player, words = np.zeros_like(played), speak("Companion, stop.", ESPEAK)
    player[12 * RATE :][: len(words)] = words
    echo = 0.5 * np.pad(ROOMS[room](played), (2100, 0))[: len(played)]
    heard = (echo + player).astype(np.float32)
    canceller = EchoCanceller()
    pairs = zip(heard.reshape(-1, CHUNK), played.reshape(-1, CHUNK), strict=True)
    clean = np.concatenate([chunk for pair in pairs for chunk in canceller.clean(*pair)])
    wrong = np.square(clean - player[: len(clean)])
    assert wrong[9 * RATE : 12 * RATE].mean() < 1e-3 * np.square(played).mean()
    assert wrong[12 * RATE :].sum() < 0.05 * np.square(player).sum()


@pytest.mark.audio
@pytest.mark.parametrize("late", [1.4, 2.0])
def test_a_short_question_from_a_late_speaker_is_no_players_speech(models, late):
    question = speak("How many dice?")
    speaker = Mock(QueuedSpeaker, playback=Playback())
    capture, heard = Capture(speaker), []
    capture.listen(Listening(1, Guide({}), weigh=None))
    played = np.concatenate([silence(1), question, silence(5)])
    in_the_room = 0.3 * np.concatenate([silence(late), played])
    for start in range(0, len(played) - CHUNK, CHUNK):
        speaker.busy = RATE <= start < RATE + len(question)
        speaker.playback.add(played[start : start + CHUNK], RATE, "How many dice?" * speaker.busy)
        heard += capture.overhear(in_the_room[start : start + CHUNK])
    assert [each.is_echo for each in heard] == [True]
