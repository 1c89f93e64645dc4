"""Takes the companion's own words out of what was heard while it was speaking."""

from dataclasses import replace

from rapidfuzz.distance import Levenshtein

from companion.evidence import Heard, Hearing, Reading
from companion.phrases.phonetics import Phones, phones

_ALIKE, _GARBLED = 0.3, 0.5  # the share of the sounds that may differ in an echo


def without_own_voice(heard: Heard, wake_word: str) -> Heard:
    overlap = heard.overlap
    if overlap is None or (overlap.outlasts and not overlap.unsure):
        return heard
    said = phones(" ".join(overlap.said))
    said_wake_word = overlap.unsure and _occurs(phones(wake_word), said, _ALIKE)

    def is_own(reading: Reading) -> bool:
        return (reading.woken and said_wake_word) or _occurs(phones(reading.text), said, _ALIKE)

    def theirs(hearing: Hearing) -> Hearing:
        return [hearing[0], *(each for each in hearing[1:] if not is_own(each))]

    if any(is_own(hearing[0]) for hearing in heard.hearings):
        return replace(heard, hearings=([Reading("")],))
    resembles = _occurs(phones(heard.words), said, _GARBLED)
    hearings = tuple(map(theirs, heard.hearings))
    return replace(heard, hearings=hearings, overlap=replace(overlap, resembles=resembles))


def _occurs(heard: Phones, said: Phones, alike: float) -> bool:
    """Whether some stretch of what was said sounds nearly like what was heard."""
    stretches = (said[start : start + len(heard)] for start in range(len(said)))
    nearest = min((Levenshtein.distance(heard, each) for each in stretches), default=len(heard))
    return nearest <= max(0, alike * (len(heard) - 2))
