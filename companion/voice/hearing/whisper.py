"""Whisper, which hears a story again for its fair copy: sound and names in, and text out."""

from collections.abc import Sequence
from pathlib import Path

import psutil

from companion.voice.audio.samples import RATE, from_pcm, levelled
from companion.voice.hearing.dictation import uncapitalised, with_marks

_WINDOW = 30 * RATE  # samples that it hears at once
_TOKENS_IN_A_WINDOW = 200  # more than anyone says: a limit for when it repeats itself
_LOOPING = 2.4  # how well a text must compress to count as one, by Whisper's makers
_MOST_HINT = 300  # characters
# It writes as its hint is written. With none, a long story often gets no marks at all.
_STYLE = "Well, here is what happened, as I remember it."


class Whisper:
    def __init__(self, folder: Path) -> None:
        from faster_whisper import WhisperModel

        threads = min(4, psutil.cpu_count() or 1)
        self._model = WhisperModel(str(folder), "cpu", compute_type="int8", cpu_threads=threads)

    def write(self, sound: bytes, names: Sequence[str]) -> str:
        """A stretch that it loops on is left out."""
        samples = levelled(from_pcm(sound))
        segments, _ = self._model.transcribe(
            samples,
            language="en",
            beam_size=1,
            temperature=0,
            condition_on_previous_text=False,
            without_timestamps=len(samples) <= _WINDOW,
            hotwords=f"{_STYLE} {', '.join(names)[:_MOST_HINT]}." if names else _STYLE,
            max_new_tokens=_TOKENS_IN_A_WINDOW,
        )
        text = ""
        for segment in (each for each in segments if each.compression_ratio < _LOOPING):
            more = segment.text.strip()  # which has a capital, even in the middle of a sentence
            is_mid_sentence = text[-1:].isalnum() or text.endswith(",")
            text += f" {uncapitalised(more, tuple(names)) if is_mid_sentence else more}"
        return with_marks(text.strip() + ("." if text[-1:].isalnum() else ""), tuple(names))


def in_the_background(folder: Path) -> Whisper:
    """For a child process, which then runs only while play has no use for the processor."""
    psutil.Process().nice(getattr(psutil, "IDLE_PRIORITY_CLASS", 19))  # Windows', or POSIX's
    return Whisper(folder)
