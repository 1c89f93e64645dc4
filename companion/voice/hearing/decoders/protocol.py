"""What every speech engine is asked, and what it answers."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator

from companion.evidence import Hearing
from companion.phrases.grammar import Grammar
from companion.voice.audio.samples import Samples


class Decoder(ABC):
    def knows(self, word: str) -> bool:
        """Whether it could ever write the word."""
        return True

    def name_gap(self, samples: Samples, written: str, name: str, other: str) -> float:
        """How much worse the `other` text, which has the name, fits than what it has written."""
        return 6.0  # for an engine that cannot tell: only odd words very like the name give way

    @abstractmethod
    def hear(self, samples: Samples, grammar: Grammar) -> Iterator[list[Hearing]]:
        """The hearings to decide by, and then better ones for as long as the caller is unsure."""


def as_sentence(text: str) -> str:
    """For the engines that write no capitals and no marks."""
    text = re.sub(r"\bi\b", "I", text)
    return f"{text[0].upper()}{text[1:]}." if text else ""
