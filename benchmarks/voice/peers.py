"""The listeners that are compared. Each takes sound, and says what it would do or store."""

from collections.abc import Callable, Iterable
from functools import cache
from itertools import zip_longest
from pathlib import Path

from benchmarks.voice.moments import moment
from companion.cli.hear_phrases import listening_for
from companion.cli.listening import fair_copy, is_action, sentences, understood
from companion.evidence import Heard, Reading
from companion.phrases import Command
from companion.phrases.carriers import after_wake_word
from companion.phrases.grammar import grammar
from companion.phrases.words import spoken
from companion.settings import Settings
from companion.understanding import Context, understand_heard
from companion.understanding.meanings import FollowUp, Meaning, Told
from companion.understanding.retries import leads_in
from companion.voice.audio.samples import RATE, Samples, chunked
from companion.voice.hearing.copier import BackgroundCopier
from companion.voice.hearing.recogniser import Recogniser

STOCK = "stock faster-whisper"
STORY, ASKS = "story: ", "asks: "  # how an outcome starts that is no action
Peer = Callable[[Samples, Context | str], list[str]]  # a text is hassil templates


def hear(name: str, models: Path, where: str, samples: Samples) -> list[str]:
    """`where` names a moment of play, or else is the templates of all that may be said."""
    peer = _stock(models) if name == STOCK else _companion(name, models)
    return peer(samples, moment(where, models) or where)


def read(text: str, context: Context) -> list[str]:
    """As if an engine had written just these words."""
    reading = Reading(text, after_wake=after_wake_word(text, context.wake_word))
    return _outcomes(understand_heard(Heard(0, ([reading],)), context).meaning)


def _without_lead_ins(lines: Iterable[tuple[Heard, Meaning]]) -> list[Meaning]:
    """In play, a command takes out of the story an "okay" that came a breath before it."""
    meanings = [meaning for _, meaning in lines]
    return [
        each
        for each, following in zip_longest(meanings, meanings[1:])
        if not (
            isinstance(each, Told) and isinstance(following, Command) and leads_in(each.phrase.text)
        )
    ]


def _outcomes(meaning: Meaning) -> list[str]:
    if isinstance(meaning, Told):
        return [STORY + meaning.phrase.text, *([str(meaning.then)] if meaning.then else [])]
    if isinstance(meaning, FollowUp):
        return [ASKS + meaning.question]
    return [str(meaning)] if is_action(meaning) else []


@cache
def _companion(engine: str, models: Path) -> Peer:
    recogniser = Recogniser(models, Settings(engine=engine))
    copier = BackgroundCopier(models)

    def peer(samples: Samples, context: Context | str) -> list[str]:
        chunks = chunked([samples], RATE)
        lines = (
            sentences(recogniser, chunks, context)
            if isinstance(context, str)
            else understood(recogniser, chunks, context)
        )
        if isinstance(context, Context) and context.takes_story and not context.vocabulary.phrases:
            lines, draft = list(lines), ""
            for phrase in (meaning.phrase for _, meaning in lines if isinstance(meaning, Told)):
                draft = f"{phrase.mend(draft)} {phrase.text}".strip()
            return [draft, fair_copy(copier, draft, lines, context.names)]
        return [each for meaning in _without_lead_ins(lines) for each in _outcomes(meaning)]

    return peer


@cache
def _stock(models: Path) -> Peer:
    """At its defaults but for the language, with its words given to the companion's parser."""
    from faster_whisper import WhisperModel

    model = WhisperModel(str(models / "whisper-base"), compute_type="int8")

    def peer(samples: Samples, context: Context | str) -> list[str]:
        text = "".join(each.text for each in model.transcribe(samples, language="en")[0]).strip()
        if isinstance(context, Context):
            return read(text, context)
        said = " ".join(spoken(text)).replace("id like", "i'd like")
        return [said] if grammar(listening_for(context).guide.rules).accepts(said.split()) else []

    return peer
