"""What passes between the session and the keyboard, microphone and speaker."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from enum import Enum
from pathlib import Path
from typing import NamedTuple, Protocol

from companion.evidence import Heard
from companion.phrases.grammar import Rules
from companion.settings import Settings

LONGEST_LINE = 1_000_000  # characters


@dataclass(frozen=True)
class Guide:
    """What helps an engine to hear."""

    rules: Rules  # the grammar of what may be said
    wake_word: str = "companion"
    names: tuple[str, ...] = ()  # the campaign's own words


class Weight(NamedTuple):
    """What a listener needs to know of the evidence so far. It never learns the meaning."""

    is_close: bool = False  # another hearing could change the outcome
    matters: bool = True  # false for table talk and noise, which are not delivered
    is_prose: bool = False  # it is to be written down with care
    # For a whole request: the seconds of quiet after which it need not be waited out.
    settles_after: float | None = None


@dataclass(frozen=True)
class Listening:
    """What may be said now."""

    question: int  # changes whenever a new question is asked
    guide: Guide
    weigh: Callable[[Heard], Weight]  # pure, so any thread may call it
    replies: int = 0  # goes up whenever the players are told something
    takes_story: bool = False
    is_halting: bool = False  # faces or letters are wanted, which people pause between
    lull: float | None = None  # seconds of quiet after which a `Lull` is delivered
    captions: bool = False  # speech may be shown as it comes: it is neither secret nor table talk
    status: str = ""  # what the companion is listening for, in words for the screen


@dataclass(frozen=True)
class Typed:
    text: str


@dataclass(frozen=True)
class Lull:
    """Nobody has spoken for as long as `Listening.lull`, by the sound's own clock."""


@dataclass(frozen=True)
class Copied:
    """A fair copy is ready for the session to take."""


@dataclass(frozen=True)
class Notice:
    """Something that the players should be told, such as a lost microphone."""

    text: str


@dataclass(frozen=True)
class Ended:
    """The keyboard, the pipe or the recording has no more to give."""

    at_once: bool = False  # without finishing what is being said
    only_listening: bool = False  # it has failed, and someone at a terminal can still type


Input = Typed | Heard | Lull | Copied | Notice | Ended
Deliver = Callable[[Input], None]


class Tone(Enum):
    LISTENING = "listening"
    SAVED = "saved"
    UNCLEAR = "not understood"


class Speaker(Protocol):
    """No call blocks but `wait` and `close`, and all may come from any thread."""

    @property
    def busy(self) -> bool:
        """Whether anything is queued or sounding."""

    def say(self, lines: Sequence[str], beat: float = 0) -> None:
        """`beat` is seconds of silence to add between the lines."""

    def play(self, recording: Path) -> None:
        """Queue a WAV file, as if it were speech."""

    def voices(self) -> list[str]:
        """The names that `Settings.voice` may have, the one in use first."""

    def devices(self) -> list[str]: ...

    def configure(self, settings: Settings) -> None:
        """Use this speed, volume, voice and device for whatever is said next."""

    def tone(self, tone: Tone) -> None: ...

    def stop(self) -> None:
        """Fall silent and drop what is queued."""

    def wait(self) -> None: ...

    def close(self) -> None: ...


class Listener(Protocol):
    @property
    def level(self) -> float:
        """How loud the microphone is now, from 0 to 1."""

    @property
    def caption(self) -> str:
        """The words being spoken now, where an engine can tell."""

    def listen(self, listening: Listening) -> None:
        """Called after every line. After each `Heard` or `Lull`, the next waits for this call."""

    def devices(self) -> list[str]: ...

    def configure(self, settings: Settings) -> None:
        """Use this microphone from now on."""

    def close(self) -> None: ...


class Copier(Protocol):
    """Hears stories again, slowly and well."""

    @property
    def is_installed(self) -> bool: ...

    def copy(self, sound: bytes, names: Sequence[str]) -> Future[str]:
        """The text is empty if it fails. Cancelling the job lets go of the sound."""

    def close(self) -> None: ...
