"""What hearing needs from a recogniser, and which ones are used."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Protocol, TypeVar

from companion.phrases.grammar import Grammar, one_of
from companion.phrases.words import words
from companion.voice.models import has_library, installed, library_remedy
from companion.voice.phonetics import distance, phones, said
from companion.voice.samples import Samples
from companion.voice.sphinx_ear import SphinxEar
from companion.voice.whisper_ear import WhisperEar

_PLAUSIBLE = 2  # how many of a wording's sounds may differ from what was heard
Ear = TypeVar("Ear")


class Opinion(Protocol):
    """One utterance, as heard with no idea of what ought to be said."""

    @property
    def text(self) -> str: ...

    @property
    def is_rough(self) -> bool:
        """Whether `text` is often far from what was said."""

    def hinted(self, hint: str, opening: str = "") -> str:
        """The words again, from a known opening, leaning towards the examples in the hint."""

    def doubt(self, spellings: Sequence[str], hint: str = "") -> float:
        """0 if some words fit the sound as well as `text` does; above 1 they are implausible."""

    def first_word(self, words: Sequence[Sequence[str]], hint: str = "") -> list[float]:
        """The same doubt, of each word as the first. A word is given in all its spellings."""

    def chance(self, word: str) -> float:
        """How sure the ear is of one word in `text`, from 0 to 1."""


class FreeEar(Protocol):
    def transcribe(self, samples: Samples, names: Sequence[str] = ()) -> str: ...

    def consider(self, samples: Samples) -> Opinion: ...


class CommandEar(Protocol):
    def knows(self, word: str) -> bool: ...

    def propose(self, samples: Samples, grammar: Grammar) -> str:
        """The nearest thing in the grammar, however far from it the speech was."""

    def transcribe(self, samples: Samples, names: Sequence[str] = ()) -> str: ...


@dataclass(frozen=True)
class Ears:
    command: CommandEar
    free: FreeEar


@dataclass(frozen=True)
class PlainOpinion:
    text: str
    misfit: Callable[[str], float]
    is_rough = True

    def hinted(self, hint: str, opening: str = "") -> str:
        return self.text

    def doubt(self, spellings: Sequence[str], hint: str = "") -> float:
        misfit = self.misfit(spellings[0])  # they all sound the same
        return misfit if misfit == math.inf else max(0, misfit - self.misfit(self.text))

    def first_word(self, words: Sequence[Sequence[str]], hint: str = "") -> list[float]:
        return [self.doubt(spellings) for spellings in words]

    def chance(self, word: str) -> float:
        return float(word in words(self.text))


@dataclass(frozen=True)
class PlainEar:
    """The command engine's own free dictation, in place of Whisper."""

    engine: CommandEar

    def transcribe(self, samples: Samples, names: Sequence[str] = ()) -> str:
        text = self.engine.transcribe(samples, names)
        text = " ".join(w.capitalize() if w.split("'")[0] == "i" else w for w in text.split())
        return f"{text[0].upper()}{text[1:]}." if text else ""

    def consider(self, samples: Samples) -> Opinion:
        text = self.transcribe(samples)
        if isinstance(self.engine, SphinxEar):
            return PlainOpinion(text, cache(partial(self.engine.misfit, samples)))
        # Vosk gives only words, so other words are weighed by how like them they sound.
        return PlainOpinion(text, lambda other: distance(phones(other), phones(text)) / _PLAUSIBLE)


def preferred(propose: Callable[[Grammar], str], *texts: str) -> str | None:
    """Which of the texts the grammar ear hears, when it has only these to choose from."""
    by_words = {said(text): text for text in texts}
    return by_words.get(tuple(propose(one_of(by_words)).split()))


def open_ears(models: Path, warn: Callable[[str], None]) -> Ears:
    """The best recognisers that are installed and load."""

    def load(name: str, engine: Callable[[Path], Ear], instead: str) -> Ear | None:
        folder = installed(models, name)
        if folder is None:
            return None
        if not has_library(name):
            warn(f"The {name} library is missing, so {instead}. {library_remedy(name)}")
            return None
        try:
            return engine(folder)
        except Exception:  # Vosk and tokenizers raise nothing narrower
            warn(f"The model in {folder} is damaged, so {instead}. Run: companion setup {name}")
            return None

    command = load("vosk", _vosk, "PocketSphinx hears commands") or SphinxEar()
    whisper = load("whisper", WhisperEar, "stories will have more mistakes")
    return Ears(command, whisper or PlainEar(command))


def _vosk(folder: Path) -> CommandEar:
    from companion.voice.vosk_ear import VoskEar

    return VoskEar(folder)
