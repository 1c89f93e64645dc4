"""The words that people put around a request, which belong to no command, name or counter."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache

from companion.phrases.templates import after_word, expanded
from companion.phrases.words import located_words, words

# The speech grammar has these. It leaves out the rest, which any noise could be taken for.
GREETINGS = "(hey|okay)"
OPENERS = "(um|okay|please|can you|can we|let's|let's go with|i think)"
CLOSERS = "(please|for me)"

_HESITATIONS = "um|umm|uh|uhh|uhm|er|erm|hm|hmm|hmmm|mm|mmm|ah|ha|haha|hah|heh"
_MORE_GREETINGS = f"({_HESITATIONS}|ok|hi|hello|oh|so|right|alright|all right|and|now|sorry|no)"
_MORE_OPENERS = f"""({_MORE_GREETINGS}|hey|well|then|yeah|yes|yep|wait|oops|actually|just
    |maybe|perhaps|kindly|before (that|we go on|we start)|by the way|quick question
    |great|good|cool|fine|thanks|thank you
    |i'm sorry|i don't know|excuse me|hang on|hold on|you know what
    |(can|could|would|will|shall|should|may) (you|we|i)|(you|we) (can|should|could)|we'll|i'll
    |i (guess|suppose|reckon|say|said|mean|meant|choose|pick)
    |(i|we) (want|need|would like|have) [you] to
    |(i'd|we'd) like [[you] to]|(i'm|we're) (going to|gonna)|go ahead [and]|time to|let [us]
    |(how|what) about [we]|a (bit|little|little bit)
    |go (with|for)|let's (do|have|say|try|take|play)|make (it|that))"""
_MORE_CLOSERS = f"""({_HESITATIONS}|thanks|thank you|for us|[right|for] now|then|okay|ok|maybe
    |i (think|guess|suppose)|(will|would|could|can) you|if you (can|would|don't mind)|a (bit|little)
    |this time|by the way|though|instead|too|as well|tonight|definitely|obviously|why not)"""
_MOST_LAYERS = 5  # carriers on one side, as in "um, okay, so, can you, please"
_ENDS = 200  # characters at each end of a line in which carriers are looked for


@lru_cache(maxsize=256)
def cores(line: str) -> tuple[str, ...]:
    """The line with any number of its carriers taken off, and whole. None is empty.

    Those with fewer openers taken off come first, and among them those with more closers off.
    """
    head = located_words(line[:_ENDS])
    starts = [0, *(head[n - 1].end for n in _layers([w.text for w in head], _openers()))]
    offset = max(0, len(line) - _ENDS)
    tail = located_words(line[offset:])[::-1]
    cuts = _layers([word.text for word in tail], _closers())
    ends = [*(offset + tail[n - 1].start for n in reversed(cuts)), len(line)]
    found = []
    for start in starts:
        for end in ends:
            core = after_word(line[start:end]) if start else line[:end].strip()
            found.append(core if end == len(line) else core.rstrip(",.;:"))
    return tuple(dict.fromkeys(filter(None, found)))


def bare(line: str) -> str:
    """The line with every carrier taken off that leaves some words."""
    return min((core for core in cores(line) if words(core[:_ENDS])), key=len, default=line)


def after_wake_word(line: str, wake_word: str) -> str | None:
    """The rest of a line that calls the companion, at its start or after a last comma."""
    wake, head = words(wake_word), located_words(line[:_ENDS])
    if not wake:
        return None
    said = [word.text for word in head]
    for start in (0, *_layers(said, _wordings(GREETINGS, _MORE_GREETINGS))):
        if said[start : start + len(wake)] == wake:
            return after_word(line[head[start + len(wake) - 1].end :]).lstrip("-–— ")
    rest, comma, last = line.rpartition(",")
    return rest if comma and len(line) < _ENDS and words(last) == wake else None


def is_only_carriers(line: str) -> bool:
    said = words(line[:_ENDS])
    return len(said) in _layers(said, _openers())


def is_hesitation(line: str) -> bool:
    """Whether it is only such sounds as "um" and "ha ha"."""
    return all(re.fullmatch(_HESITATIONS, word) for word in words(line[:_ENDS]))


_Wordings = frozenset[tuple[object, ...]]


@cache
def _wordings(*templates: str) -> _Wordings:
    return frozenset(wording for each in templates for wording in expanded(each))


def _openers() -> _Wordings:
    return _wordings(OPENERS, _MORE_OPENERS)


@cache
def _closers() -> _Wordings:
    """Backwards, as they are met from the end of a line."""
    return frozenset(wording[::-1] for wording in _wordings(CLOSERS, _MORE_CLOSERS))


def _layers(said: Sequence[str], carriers: _Wordings) -> list[int]:
    """Each number of leading words that are all carriers, in rising order."""
    reached = edge = {0}
    for _ in range(_MOST_LAYERS):
        spans = ((start, end) for start in edge for end in range(start + 1, start + 6))
        edge = {end for start, end in spans if end <= len(said) and (*said[start:end],) in carriers}
        reached = reached | edge
    return sorted(reached - {0})
