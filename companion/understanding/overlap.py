"""What counts of speech that was heard while the companion itself was speaking."""

from companion.evidence import Heard
from companion.phrases import Answer, Command
from companion.phrases.words import spoken
from companion.understanding.context import Context, Line
from companion.understanding.meanings import Held, Meaning, Talk, Told, Unclear

_LONGEST_LEAK = 2.0  # seconds of echo that get through before the canceller has caught up
_LONGEST_STOP = 2.2  # seconds
_LONGEST_BLIP = 0.6  # seconds; an engine makes words of any scrap of echo
_STOP = Command("stop")


def is_over_the_question(heard: Heard, context: Context) -> bool:
    """Whether the companion had reached the question, and not only what leads up to it."""
    if not (heard.overlap and heard.overlap.said):
        return False
    last = set(spoken(heard.overlap.said[-1]))
    return len(last.intersection(spoken(context.wording))) > len(last) * 0.75


def despite_overlap(meaning: Meaning, line: Line, heard: Heard, context: Context) -> Meaning:
    overlap, seconds = heard.overlap, heard.ended - heard.began
    if overlap is None or (overlap.outlasts and not overlap.unsure):
        return meaning
    if overlap.replaying and overlap.unsure:
        return meaning if meaning == _STOP else Talk()  # which does no harm
    may_be_echo = overlap.unsure and not overlap.outlasts and seconds < _LONGEST_LEAK
    has_its_turn = (
        overlap.came_first
        or not overlap.still_speaking
        or (context.takes_story and overlap.aside)
        or (is_over_the_question(heard, context) and not overlap.unsure)
    )
    if isinstance(meaning, Command) and (has_its_turn or interrupts(meaning, context)):
        return meaning
    if line.called and not may_be_echo:
        is_garbled_stop = isinstance(meaning, Unclear) and seconds < _LONGEST_STOP
        return _STOP if is_garbled_stop and not has_its_turn else meaning
    if isinstance(meaning, Answer) and line.requests:  # they know what will be asked
        return meaning if has_its_turn or not overlap.unsure else Talk()
    if not has_its_turn or isinstance(meaning, Unclear):
        return Talk()
    if isinstance(meaning, Told | Held) or not line.requests:
        is_sound = not may_be_echo and (overlap.outlasts or seconds > _LONGEST_BLIP)
        is_own = overlap.unsure and overlap.resembles
        return meaning if (overlap.came_first or is_sound) and not is_own else Talk()
    return meaning


def interrupts(meaning: Meaning, context: Context) -> bool:
    phrase = context.phrase(meaning.name) if isinstance(meaning, Command) else None
    return phrase is not None and phrase.interrupts
