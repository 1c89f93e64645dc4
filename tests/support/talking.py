"""A synthetic player, who talks into the virtual microphone and listens at the virtual speaker.

Give it the `steady_audio` fixture, so that a line is heard alike in every run. How often words are
misheard is for the benchmark to measure.
"""

import queue
import re
from contextlib import suppress

from tests.support.speech import PIPER, recording


def words(text):
    return " ".join(re.findall(r"[a-z]+", text.lower()))


class Talker:
    def __init__(self, playing, audio, speaker, folder):
        self.playing = playing
        self.said_again = []
        self._audio = audio
        self._speaker = speaker
        self._file = folder / "utterance.wav"

    def utter(self, text, voice=PIPER, pause=0.1):
        self._audio.play(recording(self._file, [text], voice, gap=pause))

    def say(self, text, voice=PIPER):
        """Wait for a turn to speak. As a person would, say it again if asked to, or ignored."""
        for attempt in range(3):
            if attempt:
                self.said_again.append(text)
            if self._speaker:
                self._speaker.wait_for_quiet()
            self.utter(text, voice)
            with suppress(queue.Empty):
                if (reply := self.playing.receive(patience=20))["ok"]:
                    return reply
        raise AssertionError(f"{text!r} was not understood: {self.playing.replies[-3:]}")
