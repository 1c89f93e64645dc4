"""What hearing needs from a recogniser, and which ones are used."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol, TypeVar

from companion.phrases.grammar import Grammar
from companion.phrases.words import spoken
from companion.voice.models import has_library, installed, library_remedy
from companion.voice.phonetics import distance, phones
from companion.voice.samples import Samples
from companion.voice.sphinx_ear import SphinxEar
from companion.voice.whisper_ear import WhisperEar

_PLAUSIBLE = 0.25  # the share of a wording's sounds that may differ from what was heard
Ear = TypeVar("Ear")


class Opinion(Protocol):
    """One utterance, as heard with no idea of what ought to be said."""

    @property
    def text(self) -> str: ...

    def hinted(self, hint: str) -> str:
        """The words again, leaning towards the examples in the hint."""

    def doubt(self, wording: str, hint: str = "") -> float:
        """0 if the wording fits the sound as well as `text` does; above 1 it is implausible."""

    def confirms(self, wording: str) -> bool:
        """Whether the sound is as good as certain to be this wording."""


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
    """From a recogniser that gives only words, so wordings are weighed by how they sound."""

    text: str

    def hinted(self, hint: str) -> str:
        return ""

    def doubt(self, wording: str, hint: str = "") -> float:
        said, heard = spoken(wording), spoken(self.text)
        # A shared opening, such as the wake word, is no evidence for what follows it.
        while said[1:] and said[:1] == heard[:1]:
            said, heard = said[1:], heard[1:]
        sounds = phones(" ".join(said))
        return distance(sounds, phones(" ".join(heard))) / (_PLAUSIBLE * max(len(sounds), 1))

    def confirms(self, wording: str) -> bool:
        return distance(phones(wording), phones(self.text)) <= 0.5


@dataclass(frozen=True)
class PlainEar:
    """The command engine's own free dictation, in place of Whisper."""

    engine: CommandEar

    def transcribe(self, samples: Samples, names: Sequence[str] = ()) -> str:
        text = self.engine.transcribe(samples, names)
        text = " ".join(w.capitalize() if w.split("'")[0] == "i" else w for w in text.split())
        return f"{text[0].upper()}{text[1:]}." if text else ""

    def consider(self, samples: Samples) -> Opinion:
        return PlainOpinion(self.transcribe(samples))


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
