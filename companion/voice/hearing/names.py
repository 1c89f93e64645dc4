"""Finds the campaign's own names among an engine's words."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations

from companion.evidence import Reading
from companion.phrases.phonetics import in_dictionary, unlikeness
from companion.phrases.words import words

_BETWEEN_MARKS = re.compile(r"(\W*)([A-Za-z .-]+?)((?:['’]s)?\W*)")
_LONGEST_SPAN = 3  # words that one name may have been written as
_MOST_TRIED = 6  # spans in one phrase, since each costs a pass through the model
_MOST_UNLIKE = 0.55  # the share of the sounds that may differ
# How much worse a name may fit than the words that were written. All are in log probability.
_NAME_GAP = 4.5  # to start with
_PER_DOUBT = 5  # more for each unit of the engine's doubt
_IF_ODD = 5  # more if the words are odd
_IF_UNLIKE = -12  # if they have no sound in common


def with_names(reading: Reading, names: Sequence[str], gap: Callable[[str, str], float]) -> str:
    """The text, with the campaign's names in place of unsure words that sound like them. Given a
    name and the text with it, `gap` says how much worse that fits the sound."""
    written, parts = reading.text.split(" "), " ".join(names).split()
    found = []
    for allowed, span, name, marked in sorted(_guesses(reading, parts), reverse=True)[:_MOST_TRIED]:
        text = " ".join([*written[: span[0]], marked, *written[span[-1] + 1 :]])
        found.append((gap(name, text) - allowed, span, marked))
    taken: set[int] = set()
    for excess, span, marked in sorted(found):
        if excess < 0 and taken.isdisjoint(span):
            taken.update(span)
            written[span[0] : span[-1] + 1] = [marked, *[""] * (len(span) - 1)]
    return " ".join(filter(None, written))


def _guesses(reading: Reading, names: list[str]) -> Iterator[tuple[float, list[int], str, str]]:
    """The gap that is allowed, the words' places, the name, and the name with their marks."""
    written = reading.text.split(" ")
    spans = combinations(range(len(written) + 1) if names else (), 2)
    for start, stop in (span for span in spans if span[1] - span[0] <= _LONGEST_SPAN):
        marked = _BETWEEN_MARKS.fullmatch(" ".join(written[start:stop]))
        if not marked or not set(names).isdisjoint(marked[2].split()):
            continue
        before, said, after = marked.groups()
        in_sentence = start > 0 and written[start - 1][-1:] not in ".?!"
        is_name = in_sentence and said.istitle() and said != "I"
        is_odd = is_name or not all(map(in_dictionary, words(said)))
        suspicion = _PER_DOUBT * sum(reading.doubts[start:stop]) + (_IF_ODD if is_odd else 0)
        for name in names if suspicion > 0.5 else ():
            apart = unlikeness(said, name)
            allowed = _NAME_GAP + suspicion + _IF_UNLIKE * apart
            if apart <= _MOST_UNLIKE and allowed > 0:
                yield allowed, list(range(start, stop)), name, before + name + after
