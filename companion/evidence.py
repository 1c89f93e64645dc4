"""What hearing makes of a sound: readings with their scores, timing and overlap."""

from dataclasses import dataclass, field
from statistics import fmean
from typing import NamedTuple


class Reading(NamedTuple):
    """One way to write an utterance down."""

    text: str
    gap: float = 0  # how much worse it fits than the free reading, in log probability
    guided: int = 0  # how many of its words are the grammar's own
    has_any: bool = True  # whether some are not, as in a name or a reason
    may_go_on: bool = True  # whether a longer sentence of the grammar starts with it
    doubts: tuple[float, ...] = ()  # how unlikely the engine finds each word, if it can tell
    # The rest compare it with the wake word and the free reading. Decoders leave them alone.
    after_wake: str | None = None  # its other words, if it has the wake word
    after_near_wake: str | None = None  # or if it starts with words that only sound like that
    left_over: int = 0  # how many more letters the free reading has
    unlike: float = 0  # the share of its request's sounds that differ from the free reading's

    @property
    def woken(self) -> bool:
        return self.after_wake is not None

    @property
    def request(self) -> str:
        return self.text if self.after_wake is None else self.after_wake


# First the free reading, which is what the engine writes unguided. Then the grammar's best fits.
Hearing = list[Reading]


@dataclass(frozen=True)
class Overlap:
    """How an utterance lay against the companion's own speech."""

    said: tuple[str, ...]  # the companion's sentences
    unsure: bool = False  # their echo may have got through
    came_first: bool = False  # the player was talking already
    outlasts: bool = False  # the player went on after the companion had finished
    still_speaking: bool = True
    aside: bool = False  # the companion's speech asked nothing new
    replaying: bool = False  # it was playing a recording, whose words it does not know
    resembles: bool = False  # the words sound somewhat like the companion's


class Timbre(NamedTuple):
    """How a voice sounded for one breath. It is never stored."""

    pitch: float  # in octaves
    means: tuple[float, ...]  # of its mel cepstrum
    variances: tuple[float, ...]

    def apart(self, other: "Timbre") -> float:
        """About a half for two breaths of one person, and over one for most pairs of people."""
        each = zip(self.means, other.means, self.variances, other.variances, strict=True)
        spectrum: float = fmean(2 * (a - b) ** 2 / (va + vb) for a, b, va, vb in each) ** 0.5
        return spectrum + abs(self.pitch - other.pitch) / 2


@dataclass(frozen=True)
class Dictated:
    """A phrase of a story."""

    text: str
    sound: bytes = field(default=b"", compare=False, repr=False)  # 16 kHz, 16-bit mono
    # If it goes on from the phrase before: the mark which that one should end with, or "".
    mark_before: str | None = None
    draft: str = field(default="", compare=False)  # every word that was heard in the sound
    whole: bool = field(default=True, compare=False)  # false if it was cut from longer speech
    timbre: Timbre | None = field(default=None, compare=False, repr=False)

    def mend(self, before: str) -> str:
        """The phrase before this one, as it should now end."""
        if self.mark_before is None or not before:
            return before
        return before.rstrip(".,?!… ") + self.mark_before


@dataclass(frozen=True)
class Heard:
    """One utterance. Times are seconds on the sound's own clock."""

    question: int  # the question that was open when the speech began
    hearings: tuple[Hearing, ...]
    effort: int = 0  # how often the engine has listened again
    began: float = 0
    ended: float = 0
    waited: float = 0  # from the end of the companion's last reply; below zero if it came sooner
    whole: bool = True  # false if it was cut from longer speech
    overlap: Overlap | None = None
    sound: bytes = field(default=b"", compare=False, repr=False)
    written: Dictated | None = None  # with its names and marks, if it was weighed as prose

    @property
    def words(self) -> str:
        return self.hearings[0][0].text
