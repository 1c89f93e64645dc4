"""What counts of speech that was heard while the companion itself was speaking."""

from dataclasses import dataclass, replace

from rapidfuzz.distance import Levenshtein

from companion.phrases import Command, Vocabulary
from companion.phrases.phonetics import Phones, phones
from companion.ports import Dictated, Listening
from companion.voice.audio.playback import RECORDING
from companion.voice.hearing.interpreter import Interpreter, Verdict
from companion.voice.hearing.segmenter import Utterance

_LONGEST_LEAK = 2.0  # seconds of echo that get through before the canceller has caught up
_LONGEST_STOP = 2.2  # seconds
_LONGEST_BLIP = 0.6  # seconds; an engine makes words of any scrap of echo
_ALIKE, _GARBLED = 0.3, 0.5  # the share of the sounds that may differ in an echo


@dataclass(frozen=True)
class Overlap:
    """How an utterance lay against the companion's speech."""

    is_echo: bool  # by its sound alone
    said: tuple[str, ...]  # the companion's sentences
    unsure: bool  # their echo may have got through
    came_first: bool  # the player was talking already
    outlasts: bool  # the player went on after the companion had finished
    still_speaking: bool
    aside: bool  # the companion's speech asked nothing new


@dataclass(frozen=True)
class Speech:
    utterance: Utterance
    question: int
    follows_up: bool
    overlap: Overlap | None = None


def interrupts(verdict: Verdict, listening: Listening) -> bool:
    names = (phrase.name for phrase in listening.vocabulary.phrases if phrase.interrupts)
    return isinstance(verdict.meaning, Command) and verdict.meaning.name in names


def understand(
    interpreter: Interpreter, speech: Speech, listening: Listening, previous: Verdict | None
) -> Verdict:
    def read(listening: Listening) -> Verdict:
        return interpreter.interpret(speech.utterance, listening, speech.follows_up, previous)

    overlap = speech.overlap
    if overlap and overlap.is_echo:
        return Verdict("")
    if overlap is None or (overlap.outlasts and not overlap.unsure):
        return read(listening)
    seconds = speech.utterance.ended - speech.utterance.began
    suspect = overlap.unsure and not overlap.outlasts and seconds < _LONGEST_LEAK
    dictating = listening.dictation == "story" and overlap.aside
    if overlap.came_first or dictating or not overlap.still_speaking:
        verdict = read(listening)
        wanted = verdict.meaning is not None or verdict.woken
        if isinstance(verdict.meaning, Dictated) and not overlap.came_first:
            wanted = not suspect and (overlap.outlasts or seconds > _LONGEST_BLIP)
    else:
        verdict = read(_interruptions(listening))
        if verdict.woken and not verdict.meaning and not suspect:
            verdict = read(listening)  # such as "companion, slower"
            if not isinstance(verdict.meaning, Command) and seconds < _LONGEST_STOP:
                verdict = replace(verdict, meaning=Command("stop"))  # whatever it was, listen
        wanted = isinstance(verdict.meaning, Command)
    if wanted and not _repeats(verdict, overlap, listening.wake_word):
        return verdict
    return replace(verdict, addressed=False, meaning=None)


def _interruptions(listening: Listening) -> Listening:
    """With few phrases to choose from, recognition is quicker and surer."""
    phrases = [
        replace(phrase, unprompted=phrase.unprompted or not listening.needs_wake)
        for phrase in listening.vocabulary.phrases
        if phrase.interrupts
    ]
    return Listening(listening.question, Vocabulary(phrases), None, True, listening.wake_word)


def _repeats(verdict: Verdict, overlap: Overlap, wake_word: str) -> bool:
    if RECORDING in overlap.said and overlap.unsure:
        return verdict.meaning != Command("stop")  # which does no harm
    readings = [verdict.words]
    if isinstance(verdict.meaning, Command) and not verdict.woken:
        readings.append(verdict.meaning.name)
    if verdict.woken and overlap.unsure:
        readings.append(wake_word)
    said = phones(" ".join(overlap.said))
    alike = _GARBLED if overlap.unsure and isinstance(verdict.meaning, Dictated) else _ALIKE
    return any(_occurs(phones(reading), said, alike) for reading in readings)


def _occurs(heard: Phones, said: Phones, alike: float) -> bool:
    """Whether some stretch of what was said sounds nearly like what was heard."""
    stretches = (said[start : start + len(heard)] for start in range(len(said)))
    nearest = min((Levenshtein.distance(heard, each) for each in stretches), default=len(heard))
    return nearest <= max(0, alike * (len(heard) - 2))
