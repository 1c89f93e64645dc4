"""The first step, for commands: a line that is, whole, a template inside its carriers."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from itertools import count, takewhile

from rapidfuzz.distance import OSA

from companion.phrases import Command, Phrase
from companion.phrases.carriers import cores
from companion.phrases.templates import Slot, Wording, after_word, expanded, match, templates_of
from companion.phrases.words import Word, located_words, words
from companion.understanding.slots import LONGEST_REQUEST, OPEN, Lists, fill

# By first words: a place in the order, a command, whether only typing counts, and its wordings.
_Index = dict[Wording, list[tuple[int, Phrase, bool, list[Wording]]]]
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
    for core in cores(line):
        said = _words_of(core)
        for phrase, is_typed, wording in _starting_like(said, _by_first_words(phrases, typed)):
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


@lru_cache(maxsize=16)
def when_called(phrases: tuple[Phrase, ...]) -> tuple[Phrase, ...]:
    return tuple(replace(each, templates=each.called, also=()) for each in phrases if each.called)


def first_words(phrases: tuple[Phrase, ...]) -> list[str]:
    return sorted({str(start[0]) for start in _by_first_words(phrases, False) if start})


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


def _starting_like(said: Sequence[Word], index: _Index) -> Iterator[tuple[Phrase, bool, Wording]]:
    """In the order of the command table, but those that start with a slot last."""
    first, both = (tuple(word.text for word in said[:length]) for length in (1, 2))
    worded = sorted(each for start in {first, both} for each in index.get(start, ()))
    for _, phrase, is_typed, fitting in (*worded, *index.get((), ())) if said else ():
        yield from ((phrase, is_typed, wording) for wording in fitting)


@lru_cache(maxsize=16)
def _by_first_words(phrases: tuple[Phrase, ...], typed: bool) -> _Index:
    found: _Index = defaultdict(list)
    places = count()
    for phrase in phrases:
        templates = [(each, False) for each in (*templates_of(phrase), *phrase.also)]
        for template, is_typed in templates + [(each, True) for each in phrase.typed if typed]:
            for start, fitting in _by_start(template).items():
                found[start].append((next(places), phrase, is_typed, fitting))
    return found


@cache
def _by_start(template: str) -> dict[Wording, list[Wording]]:
    """By up to two words before any slot."""
    found = defaultdict(list)
    for wording in filter(None, expanded(template)):
        found[(*takewhile(lambda part: isinstance(part, str), wording[:2]),)].append(wording)
    return found
