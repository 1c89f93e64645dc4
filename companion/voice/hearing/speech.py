"""One utterance with its circumstances, and how the evidence of it is gathered."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from companion.evidence import Dictated, Heard, Overlap, Reading
from companion.ports import Listening, Weight
from companion.voice.audio.samples import pcm
from companion.voice.hearing.segmenter import Utterance

Ask = Callable[..., Any]  # calls a method of the `Recogniser`, by name, wherever that runs


@dataclass(frozen=True)
class Speech:
    utterance: Utterance
    question: int
    waited: float = 0  # see `Heard`
    overlap: Overlap | None = None
    is_echo: bool = False  # by its sound alone


def gather(
    ask: Ask, speech: Speech, listening: Listening, before: Dictated | None = None
) -> tuple[Heard, Weight]:
    """Listen again while the outcome is close. Prose may go on from the phrase `before`."""
    if speech.is_echo:
        return Heard(speech.question, ([Reading("")],)), Weight(matters=False)
    heard: Heard = ask("hear", speech, listening.guide)
    while (weight := listening.weigh(heard)).is_close and (better := ask("hear_again")):
        heard = better
    written = ask("write", before) if weight.is_prose else None
    return replace(heard, sound=pcm(speech.utterance.samples), written=written), weight
