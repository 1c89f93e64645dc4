"""Three synthetic voices play a round of a war from across a simulated table, and export its book.

The devices are virtual, with 30% echo. The room has a kitchen's noise, and the players talk.
"""

import queue
import time
from contextlib import suppress
from itertools import cycle
from pathlib import Path

from rapidfuzz.distance import Levenshtein

from benchmarks.voice import lines
from benchmarks.voice.live_table import Table, table
from benchmarks.voice.sounds import Voice, in_room, read_sound, speech
from companion.phrases.words import spoken
from tests.support.playing import files_holding, query
from tests.support.speech import recording

_VOICES = {
    "Ana": Voice("en_US-ljspeech-medium"),
    "Bo": Voice("en_US-norman-medium"),
    "Cy": Voice("en_GB-cori-high"),
}
_ANSWERS = {
    "serial": ["I rolled four, five, six, seven, eight and nine."] * 3,
    "nickname": ["Let's call him Captain.", "Let's call her Doctor.", "Let's call her Sister."],
    "true-name": ["I will keep it on paper."] * 3,
    "dice-count": ["I will roll two dice."] * 3,
    "action": ["I rolled a ten and a three.", "I rolled two and three.", "I rolled ten and two."],
    "sector": ["On the left.", "On the right.", "In the middle."],
}
_TALK = {
    "pizza": "Does anybody want more pizza?",
    "sandwich": "That is a champion sandwich.",
    "midnight": "The last bus goes at midnight, you know.",
}
_TRIES = 4


class _Players:
    def __init__(self, at: Table, models: Path, recordings: Path) -> None:
        self._at, self._models = at, models
        self._noise = read_sound(recordings / "noise/kitchen.flac")
        self._room = read_sound(recordings / "rooms/kitchen-far.wav")
        options = ("--players=Ana,Bo,Cy", "--dice=physical", "--pace=brief", "--voice")
        self.playing = at.play("true-believer", *options)
        self.lines = self.said_again = 0

    def utter(self, text: str, player: str, speed: float = 1) -> None:
        voice = _VOICES[player]._replace(speed=speed)
        sound = in_room(speech(text, voice, self._models), self._noise, self._room)
        self._at.speaker.wait_for_quiet(1.2)
        self._at.audio.play(recording(self._at.folder / "said.wav", [sound], gap=0.3))

    def say(self, text: str, player: str) -> None:
        """Until play moves on. As people do, they slow down and add the wake word to try again."""
        before, self.lines = self.playing.prompt, self.lines + 1
        for attempt in range(_TRIES):
            self.said_again += attempt == 1
            self.utter(text, player, speed=1 - attempt / 10)
            with suppress(queue.Empty):
                while self.playing.prompt == before:
                    self.playing.receive(patience=4)
                return
            text = f"Companion, {text.removeprefix('Companion, ')}"
        raise AssertionError(f"{text!r} was not understood: {self.playing.replies[-3:]}")


def table_war(models: Path, recordings: Path) -> str:
    stories, told = iter(lines.stories(held_out=True)), []
    answers, talk = {key: iter(each) for key, each in _ANSWERS.items()}, cycle(_TALK.values())
    with table(models, ("whisper", "piper"), echo=30) as at:
        (at.home / "settings.json").write_text('{"speed": 1.5}')
        players, start = _Players(at, models, recordings), time.monotonic()
        at.speaker.first_after(0, patience=60)
        while len(told) < 2 * len(_VOICES):
            prompt = players.playing.prompt
            if prompt["kind"] != "story":
                players.say(next(answers[prompt["id"]]), prompt["player"])
                continue
            told.append(next(stories))
            players.utter(next(talk), "Bo" if prompt["player"] == "Ana" else "Ana")
            players.utter("Okay, start story.", prompt["player"])
            players.utter(told[-1], prompt["player"])
            players.say("End story.", prompt["player"])
        players.say("Companion, end the war.", "Ana")
        players.playing.offer("/quit")
        players.playing.process.wait(120)
        kept = [text for (text,) in query(at.home, "SELECT text FROM entries WHERE kind = 'story'")]
        copies = query(at.home, "SELECT before, after FROM revisions WHERE step IS NULL")
        (book,) = (" ".join(spoken(e.read_text())) for e in at.home.glob("journals/*/chronicle.md"))
        in_book = sum(" ".join(spoken(text)) in book for text in kept)
        stored_talk = sum(bool(files_holding(at.home / "journals", word)) for word in _TALK)
    wanted, written = (spoken(" ".join(each)) for each in (told, kept))
    return (
        f"{in_book} of {len(told)} stories in the book as they stand, {len(copies)} revised by "
        f"fair copies; {Levenshtein.distance(wanted, written) / len(wanted):.0%} word errors; "
        f"{stored_talk} of {len(_TALK)} lines of talk stored; {players.said_again} of "
        f"{players.lines} answers said again; {(time.monotonic() - start) / 60:.0f} minutes"
    )
