"""The first step, for commands: a line that is, whole, a template inside its carriers."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import takewhile

from rapidfuzz.distance import OSA

from companion.phrases import Command, Phrase
from companion.phrases.carriers import cores
from companion.phrases.templates import Slot, Wording, after_word, expanded, match, wordings
from companion.phrases.words import Word, located_words, words
from companion.understanding.slots import LONGEST_REQUEST, OPEN, Lists, fill

_ANY_WORDS = {Slot("text"), Slot("name"), Slot("thing")}
_OPEN = {Slot(name) for name in OPEN}
_MOST_WORDS_IN_A_SLIP = 4  # a longer line that starts with a command's word reads as prose
_REPORTED = re.compile(
    r"(?i),\s*(?:\w+ ){0,3}(?:said|says|told|tells|asked|whispered|shouted|cried|begged|ordered)\b"
)


def commands_in(
    line: str, phrases: tuple[Phrase, ...], lists: Lists, typed: bool = False
) -> list[Command]:
    """Every command that the line is, the best reading first."""
    found: list[tuple[tuple[bool, bool], Command]] = []
    # Prose could fill a typed wording's open slots too, but a sentence starts with a capital.
    may_be_open = line[:1].islower() and not _REPORTED.search(line)
    by_start = _by_first_words(phrases, typed)
    for core in cores(line):
        said = _words_of(core)
        starts = {tuple(word.text for word in said[:length]) for length in range(3)}
        fitting = (each for start in starts for each in by_start.get(start, ()) if said)
        for _, phrase, wording, is_typed in sorted(fitting):
            is_open = not _OPEN.isdisjoint(wording)
            if is_typed and is_open and not (may_be_open and line.startswith(core)):
                continue
            if wording[-1] == Slot("text") and not line.rstrip().endswith(core):
                continue  # a note keeps its last word, even if that is "please"
            filled = match(wording, core, said, lambda slot, text: fill(slot.name, text, lists))
            if filled is not None:
                is_free = is_open or not _ANY_WORDS.isdisjoint(wording)
                lacking = ("",) * (len(phrase.needs) - len(filled)) if filled else ()
                order = is_free, phrase.name.split()[0] not in wording
                found.append((order, Command(phrase.name, filled + lacking)))
    # Free words fit anything, so a wording without them is the better reading. So is one that has
    # its command's own name: "pass" is `pass`, and `skip` only if that does not apply.
    return list(dict.fromkeys(command for _, command in sorted(found, key=lambda each: each[0])))


def named(line: str, phrases: Sequence[Phrase]) -> Command | None:
    """A command's name with anything at all after it, for the command itself to judge."""
    for phrase in sorted(phrases, key=lambda phrase: -len(phrase.name)):
        name = r"\s+".join(map(re.escape, phrase.name.split()))
        if start := re.match(rf"\s*{name}(?=[\s,.:;!?]|$)", line, re.IGNORECASE):
            rest = after_word(line[start.end() :])
            if phrase.argument or not rest:
                return Command(phrase.name, (rest,) if rest else ())
    return None


def slip_for(line: str, phrases: tuple[Phrase, ...], lists: Lists) -> str:
    """The command that a typed line, which is none, was probably meant to be."""
    first, _, rest = line.partition(" ")
    if line.endswith((".", "!")) or len(line) > LONGEST_REQUEST or _REPORTED.search(line):
        return ""
    if len(line.split()) <= _MOST_WORDS_IN_A_SLIP or re.search(r"\d", rest):
        if command := named(line, phrases):
            return command.name
        starts = (phrase.name.split()[0] for phrase in phrases)
        if len(first) > 2 and (start := misspelt(first, list(starts))):
            mended = commands_in(f"{start.capitalize()} {rest}", phrases, lists, typed=True)
            return mended[0].name if mended else ""
    return ""


def misspelt(line: str, names: Sequence[str]) -> str | None:
    """The name that the line, or its start, is at most one slip of the fingers from."""
    said = words(line[:LONGEST_REQUEST])
    for attempt in (" ".join(said[:length]) for length in (len(said), 2, 1)):
        slips = {name: OSA.distance(attempt, " ".join(words(name))) for name in names}
        best = min(slips, key=slips.__getitem__, default=None)
        if best and len(attempt) > 2 and slips[best] <= 1:
            return best
    return None


def _words_of(line: str) -> Sequence[Word]:
    """Only an open slot can take the rest of a very long line, so that is one word that none is."""
    said = located_words(line[:LONGEST_REQUEST])
    return [*said, Word(" ", LONGEST_REQUEST, len(line))] if line[LONGEST_REQUEST:] else said


@lru_cache(maxsize=16)
def _by_first_words(
    phrases: tuple[Phrase, ...], typed: bool
) -> dict[Wording, list[tuple[tuple[bool, int], Phrase, Wording, bool]]]:
    """By up to two words before any slot: the order to try it in, each command, its wording, and
    whether that is only typed."""
    found = defaultdict(list)
    every = ((phrase, *each) for phrase in phrases for each in _wordings(phrase, typed))
    for place, (phrase, wording, is_typed) in enumerate(every):
        start = tuple(takewhile(lambda part: not isinstance(part, Slot), wording[:2]))
        found[start].append(((not start, place), phrase, wording, is_typed))
    return found


def _wordings(phrase: Phrase, typed: bool) -> Iterator[tuple[Wording, bool]]:
    yield from ((wording, False) for wording in wordings(phrase) if wording)
    yield from ((wording, False) for template in phrase.also for wording in expanded(template))
    if typed:
        yield from ((wording, True) for template in phrase.typed for wording in expanded(template))
