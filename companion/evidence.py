"""What hearing makes of a sound."""

from typing import NamedTuple


class Reading(NamedTuple):
    """One way to write an utterance down."""

    text: str
    gap: float = 0  # how much worse it fits than the free reading, in log probability
    guided: int = 0  # how many of its words are the grammar's own
    has_any: bool = True  # whether some are not, as in a name or a reason
    may_go_on: bool = True  # whether a longer sentence of the grammar starts with it
    doubts: tuple[float, ...] = ()  # how unlikely the engine finds each word, if it can tell


# First the free reading, which is what the engine writes unguided. Then the grammar's best fits.
Hearing = list[Reading]
