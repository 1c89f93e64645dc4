"""Puts a fair copy's words into a story, wherever the story still has the draft's.

So whatever was done to the draft stands: a phrase scratched, a word replaced or spelled, a spoken
mark, an edit in the journal, or a closing "end story" left out.
"""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from rapidfuzz.distance import Indel, Levenshtein

from companion.text import capitalised

_WORD = re.compile(r"([^\W_]+(?:['’:,.-][^\W_]+)*)([\W_]*)")
# The draft took it for story, as "Stomp story", and the fair copy shows what it was.
_MISSED_START = re.compile(r"(?i)^(?:start|stop|begin) story[.!] +(?=\w)")
_LEAST_ALIKE = 0.45  # the share of their letters; unrelated English texts have about 0.4 in common
_MOST_DROPPED = 3  # words in one place. With more, the fair copy has skipped something.
_MOST_ADDED = 12  # words in one place. With more, it has invented something.
_UNLIKE_A_NAME = 0.55  # the share of the sounds


class _Word(NamedTuple):
    text: str
    after: str  # the marks and space up to the next

    @property
    def key(self) -> str:
        return self.text.casefold().replace("’", "'")

    @property
    def marks(self) -> str:
        return self.after.strip(" ")


class _Change(NamedTuple):
    """The draft's words from `start` to `stop` are these in the fair copy."""

    start: int
    stop: int
    words: Sequence[_Word]


def with_fair_copy(story: str, draft: str, fair: str, names: Collection[str] = ()) -> str:
    told, heard, copied = map(_words_of, (story, draft, fair))
    letters = (" ".join(word.key for word in each) for each in (heard, copied))
    if not (told and heard) or Indel.normalized_similarity(*letters) < _LEAST_ALIKE:
        return story
    places = _places(heard, told)
    written = [[word] for word in told]
    opening: Sequence[_Word] = ()
    for start, stop, words in _changes(heard, copied):
        # New words between two others need both of those as they were heard.
        span = range(start, stop) or range(max(0, start - 1), min(len(heard), stop + 1))
        if not (_is_untouched(span, places) and _is_plausible(heard[start:stop], words, names)):
            continue
        first, end = places[span[0]], places[span[-1]] + 1
        if start == stop:
            if start or first:
                written[first if start else first - 1] += words
            else:
                opening = words
            continue
        is_followed = places.get(stop) == end or (stop, end) == (len(heard), len(told))
        keeps_marks = not is_followed or told[end - 1].marks != heard[stop - 1].marks
        new = _in_place_of(told[first:end], heard[start:stop], words, keeps_marks)
        written[first:end] = [new, *([] for _ in span[1:])]
    words = [word for each in (opening, *written) for word in each]
    text = story[: story.index(told[0].text)] + _as_text(words, told[0].text[0].isupper())
    return text if _MISSED_START.match(story) else _MISSED_START.sub("", text)


def _words_of(text: str) -> list[_Word]:
    return [_Word(*found) for found in _WORD.findall(text)]


def _places(heard: Sequence[_Word], told: Sequence[_Word]) -> dict[int, int]:
    """Where each word of the draft stands in the story, if it still does."""
    alike = Indel.opcodes([each.key for each in heard], [each.key for each in told])
    return {
        block.src_start + count: block.dest_start + count
        for block in alike
        if block.tag == "equal"
        for count in range(block.src_end - block.src_start)
    }


def _changes(heard: Sequence[_Word], copied: Sequence[_Word]) -> Iterator[_Change]:
    """Word for word where the two keep step, and otherwise a whole stretch."""
    steps = Levenshtein.opcodes([each.key for each in heard], [each.key for each in copied])
    for _, group in groupby(steps, lambda step: step.tag == "equal"):
        run = list(group)
        start, stop = run[0].src_start, run[-1].src_end
        words = copied[run[0].dest_start : run[-1].dest_end]
        if stop - start == len(words):
            yield from (_Change(at, at + 1, [word]) for at, word in enumerate(words, start))
        else:
            yield _Change(start, stop, words)


def _is_untouched(span: range, places: Mapping[int, int]) -> bool:
    return all(each in places for each in span) and places[span[-1]] - places[span[0]] < len(span)


def _is_plausible(heard: Sequence[_Word], copied: Sequence[_Word], names: Collection[str]) -> bool:
    """The draft keeps a name of the campaign's, if the fair copy has only something like it."""
    # An engine that loops repeats its words, so each counts once.
    dropped = len({each.key for each in heard}) - len(copied)
    if dropped > _MOST_DROPPED or len(copied) - len(heard) > _MOST_ADDED:
        return False
    parts = " ".join(names).split()
    was, now = ([re.sub("['’]s$", "", word.text) for word in each] for each in (heard, copied))
    is_lost = any(word in parts for word in was) and not any(word in parts for word in now)
    from companion.phrases.phonetics import unlikeness  # slow to load

    return not (is_lost and unlikeness(" ".join(was), " ".join(now)) <= _UNLIKE_A_NAME)


def _in_place_of(
    told: Sequence[_Word], heard: Sequence[_Word], copied: Sequence[_Word], keeps_marks: bool
) -> list[_Word]:
    """The player's own capitals stand, and so do their marks, within the stretch or after it."""
    has_own_marks = any(a.marks != b.marks for a, b in zip(told[:-1], heard, strict=False))
    if has_own_marks or (keeps_marks and not copied):
        return list(told)
    words = list(copied)
    if [each.key for each in words] == [told[0].key] and told[0].text != heard[0].text:
        words[0] = words[0]._replace(text=told[0].text)
    return [*words[:-1], words[-1]._replace(after=told[-1].after)] if keeps_marks else words


def _as_text(words: Sequence[_Word], has_capital: bool) -> str:
    """Its words are of two hearings, which may have ended their sentences in different places."""
    parts, opens = [], has_capital
    for text, after in words:
        was_last = not after.strip('.,?!…”"')
        parts += [capitalised(text) if opens else text, f"{after} " if was_last else after]
        opens = bool(re.search(r"(?<!\.)[.?!] *$|\n$", after)) and "." not in text
    return "".join(parts).rstrip(" ")
