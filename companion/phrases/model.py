"""The things that a line can mean, and how each may be worded."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from companion.errors import BadInput


@dataclass(frozen=True)
class Phrase:
    """One command, with its wordings as hassil templates.

    A template's slot is `{dice}`, `{number}`, `{text}` (any words, kept as given), `{name}` (up to
    three), `{Name}` (the same, with a capital) or one of the vocabulary's lists, such as `{table}`.
    """

    name: str  # the typed form, which is always a wording too
    templates: tuple[str, ...]
    help: str
    argument: str = ""  # what follows the name in help, such as "DICE"
    example: str = ""  # a spoken wording
    unprompted: bool = False  # obeyed without the wake word, even in the middle of a story
    # Wordings that count only when typed. `understanding/slots.py` has more slots for these.
    typed: tuple[str, ...] = ()
    interrupts: bool = False  # obeyed even while the companion is speaking
    # More wordings, typed or spoken. The speech grammar leaves them out, since every sentence in it
    # is one more that another can be mistaken for.
    also: tuple[str, ...] = ()
    # Wordings that are as often story, and so count only after the wake word.
    called: tuple[str, ...] = ()
    examples: tuple[str, ...] = ()  # ordinary sentences; a line that is like one means the command
    # The slots that it cannot run without, in order, each with the question that asks for it.
    needs: tuple[tuple[str, str], ...] = ()
    keywords: tuple[str, ...] = ()  # they all but name it, so a line with one need be less alike
    opposite: str = ""  # the command that lowers what this one raises
    is_never_an_answer: bool = False  # not even where any few words could be one

    def __hash__(self) -> int:
        return hash(self.name)  # Whole tables of these are keys of caches, at every line.


@dataclass(frozen=True)
class Answers:
    """What the open question accepts. The default accepts nothing."""

    choices: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # answer: other wordings
    numbers: range | None = None
    faces: range | None = None
    count: int = 0  # how many faces
    cards: bool = False  # any playing card, which is given as its code


@dataclass(frozen=True)
class Vocabulary:
    """Everything that may be said at one question."""

    phrases: Sequence[Phrase] = ()
    answers: Answers = field(default_factory=Answers)
    lists: Mapping[str, Sequence[str]] = field(default_factory=dict)  # slot: the names that fit


@dataclass(frozen=True)
class Command:
    name: str
    # The slots that were filled, in their typed form. In a typed line, all that follows the name.
    # One that is needed but was not given is empty.
    arguments: tuple[str, ...] = ()

    @property
    def argument(self) -> str:
        return " ".join(self.arguments)

    def __str__(self) -> str:
        return " ".join(filter(None, (self.name, *self.arguments)))

    def parts(self, between: str) -> tuple[str, ...]:
        """Its arguments. A single one is cut in two at the last word that `between` matches."""
        cut = re.fullmatch(rf"(?is)(.+)\s(?:{between})\s(.+)", self.argument)
        return (
            tuple(map(str.strip, cut.groups()))
            if cut and len(self.arguments) == 1
            else self.arguments or ("",)
        )

    def pair(self, between: str, example: str) -> tuple[str, str]:
        first, *second = self.parts(between)
        if not second:
            raise BadInput(f"Give both, such as: {example}.")
        return first, second[0]


@dataclass(frozen=True)
class Answer:
    text: str  # the typed form: "enlist", "3", "4 10 7"

    def __str__(self) -> str:
        return self.text
