"""What the session tells the players, and the ports that show it and take their typing."""

import queue
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

from companion.games.figures import Figure
from companion.games.protocol import Prompt
from companion.ports import Input, Listening, Tone


class Heading(str):
    """Words that open a turn or a scene."""


class Aloud(str):
    """Words for a figure, which the screen draws instead."""


@dataclass(frozen=True)
class Unspoken:
    """Text that is shown but would be tiresome to hear."""

    text: str


@dataclass(frozen=True)
class Wipe:
    """Something that was shown must leave the screen and the input history."""


@dataclass(frozen=True)
class Recording:
    path: Path


Part = str | Unspoken | Figure | Wipe | Recording


@dataclass(frozen=True)
class Reply:
    parts: Sequence[Part]
    prompt: Prompt
    question: str  # the prompt in words
    state: Mapping[str, Any] = field(default_factory=dict)
    ok: bool = True
    heard: str | None = None
    command: str | None = None  # the one that ran
    asks: bool = True  # false in the middle of a story, when the question is not put again
    reminder: str | None = None  # shorter words to put it in, if it has just been put
    hint: str = ""  # how to answer by voice
    beat: float = 0  # seconds of silence between spoken passages
    tone: Tone | None = None
    last: bool = False

    @property
    def wipe(self) -> bool:
        return Wipe() in self.parts

    @property
    def asked(self) -> list[str]:
        """What is said of the question after the parts."""
        question = self.question if self.reminder is None else self.reminder
        return [line for line in (question, self.hint) if line and self.asks and not self.last]

    @property
    def speech(self) -> list[str]:
        return [*(part for part in self.parts if isinstance(part, str) and part), *self.asked]


class Inbox:
    """Keyboard and voice put their lines here, and only the session takes them out."""

    def __init__(self) -> None:
        self._lines: queue.SimpleQueue[Input] = queue.SimpleQueue()
        self.on_arrival: Callable[[], None] = lambda: None

    def put(self, line: Input) -> None:
        self._lines.put(line)
        self.on_arrival()

    def take(self) -> Input:
        return self._lines.get()

    def __bool__(self) -> bool:
        return not self._lines.empty()


class Screen(Protocol):
    def show(self, reply: Reply) -> None: ...

    def notice(self, text: str) -> None: ...


class Keyboard(Protocol):
    def read(self, reply: Reply, completions: Callable[[], Sequence[str]]) -> Input:
        """Wait for the next line, typed or from the inbox."""

    def show_listening(self, listening: Listening) -> None: ...

    def set_history(self, lines: Sequence[str]) -> None: ...
