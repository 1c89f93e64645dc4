"""The listeners that are compared. Each takes sound, and says what it would do and store."""

import os
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import NamedTuple

from companion.phrases import Answer, Command
from companion.phrases.grammar import grammar
from companion.phrases.templates import after_word
from companion.phrases.words import located_words
from companion.ports import Dictated, Listening
from companion.voice.ears import CommandEar, Ears, PlainEar
from companion.voice.hearing import utterances, verdicts
from companion.voice.interpreter import Interpreter
from companion.voice.models import installed
from companion.voice.samples import RATE, Samples, chunked, levelled
from companion.voice.sphinx_ear import SphinxEar
from companion.voice.whisper_ear import WhisperEar

WITH_WHISPER, WITHOUT_WHISPER = "Companion with Whisper", "Companion without"
GRAMMAR, STOCK, VOSK = "PocketSphinx grammar alone", "Stock faster-whisper", "Vosk grammar alone"

Meanings = list[Command | Answer | Dictated]
Peer = Callable[[Samples, Listening], Meanings]


class _Transcriber(NamedTuple):
    """A recogniser whose words go straight to the companion's parser."""

    write: Callable[[Samples, Listening], str]

    def __call__(self, samples: Samples, listening: Listening) -> Meanings:
        texts = (
            self.write(each.samples, listening) for each in utterances(chunked([samples], RATE))
        )
        return [meaning for text in texts if (meaning := _parsed(text, listening))]


def columns(models: Path) -> list[str]:
    vosk = [VOSK] if installed(models, "vosk") else []
    return [WITH_WHISPER, WITHOUT_WHISPER, GRAMMAR, STOCK, *vosk]


def use_one_thread() -> None:
    os.environ["OMP_NUM_THREADS"] = "1"


@cache
def peer(column: str, models: Path) -> Peer:
    if column == STOCK:
        return _stock(models)
    ear: CommandEar = SphinxEar()
    if column != GRAMMAR and installed(models, "vosk"):
        from companion.voice.vosk_ear import VoskEar

        ear = VoskEar(models / "vosk")
    if column in (GRAMMAR, VOSK):
        return _grammar_alone(ear)
    free = WhisperEar(models / "whisper") if column == WITH_WHISPER else PlainEar(ear)
    interpreter = Interpreter(Ears(ear, free))

    def hear(samples: Samples, listening: Listening) -> Meanings:
        found = verdicts(chunked([samples], RATE), interpreter, listening)
        return [verdict.meaning for verdict in found if verdict.meaning]

    return hear


def _stock(models: Path) -> Peer:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    from faster_whisper import WhisperModel

    model = WhisperModel(str(models / "whisper"), compute_type="int8")
    return _Transcriber(
        lambda samples, _: "".join(s.text for s in model.transcribe(samples, language="en")[0])
    )


def _grammar_alone(ear: CommandEar) -> Peer:
    def write(samples: Samples, listening: Listening) -> str:
        if listening.dictation:
            return ear.transcribe(levelled(samples))
        guide = grammar(listening.vocabulary, listening.wake_word, ear.knows)
        return ear.propose(levelled(samples), guide)

    return _Transcriber(write)


def _parsed(text: str, listening: Listening) -> Command | Answer | Dictated | None:
    if listening.dictation:
        return Dictated(text)
    vocabulary, said = listening.vocabulary, located_words(text)
    if said and said[0].text == listening.wake_word:
        return vocabulary.command(after_word(text[said[0].end :]))
    command = vocabulary.command(text)
    unprompted = {phrase.name for phrase in vocabulary.phrases if phrase.unprompted}
    return vocabulary.answer(text) or (command if command and command.name in unprompted else None)
