"""The listeners that are compared. Each takes sound, and says what it would do or store."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

from companion.evidence import Reading
from companion.phrases.words import spoken
from companion.ports import Dictated, Either, Listening
from companion.settings import Settings
from companion.understanding.allowed import Allowed
from companion.voice.audio.samples import RATE, Samples, chunked
from companion.voice.hearing.recogniser import Recogniser

STOCK = "stock faster-whisper"
Peer = Callable[[Samples, Listening], list[str]]


def hear(name: str, models: Path, listening: Listening, samples: Samples) -> list[str]:
    return (_stock(models) if name == STOCK else _companion(name, models))(samples, listening)


@cache
def _companion(engine: str, models: Path) -> Peer:
    recogniser = Recogniser(models, Settings(engine=engine, story_engine=engine))

    def peer(samples: Samples, listening: Listening) -> list[str]:
        meanings = (
            each.meaning for each in recogniser.verdicts(chunked([samples], RATE), listening)
        )
        done = (each for each in meanings if each and not isinstance(each, Either))
        return [each.text if isinstance(each, Dictated) else str(each) for each in done]

    return peer


@cache
def _stock(models: Path) -> Peer:
    """At its defaults but for the language, with its words given to the companion's parser."""
    from faster_whisper import WhisperModel

    model = WhisperModel(str(models / "whisper"), compute_type="int8")

    def peer(samples: Samples, listening: Listening) -> list[str]:
        text = "".join(each.text for each in model.transcribe(samples, language="en")[0]).strip()
        allowed = Allowed(listening, not listening.needs_wake, follows_up=False)
        if listening.templates:
            said = " ".join(spoken(text)).replace("id like", "i'd like")
            return [said] if allowed.grammar.accepts(said.split()) else []
        meaning = text if listening.dictation else allowed.candidates([Reading(text)])[0].meaning
        return [str(meaning)] if meaning else []

    return peer
