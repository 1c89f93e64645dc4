"""The third step: the command whose examples a line is most like, by a sentence model."""

import re
from functools import lru_cache
from typing import NamedTuple

from companion.phrases import Command, Phrase
from companion.phrases.carriers import bare
from companion.phrases.words import words
from companion.understanding.commands import commands_in
from companion.understanding.context import Context
from companion.understanding.direction import asks_for_more
from companion.understanding.meanings import Meaning, either
from companion.understanding.slots import FREE, Lists, found_in
from companion.understanding.unmeant import UNMEANT

# Likeness is the cosine of two sentences' vectors.
WORD_FOR_WORD = 0.999  # which needs no model
_SURE = 0.75  # from here, the whole line outweighs a command in one clause
_KEYWORD = 0.2  # added for a command whose keyword is in the line
_FOREIGN_WORD = 0.04  # taken off for each word that no example has: "cancel my flight"
_PART_COST = 0.08  # how much less a single clause counts than the whole line
_LONGEST = 200  # characters
# The examples use these names, so a line's own are changed to them before it is compared.
_STAND_INS = {"counter": "supplies", "list": "pack", "person": "Mara", "item": "rope"}
_DENIES = re.compile(
    r"(?:dont|do not|never(?! mind)|no need to|i (?:dont|do not) want(?: you)? to"
    r"|i (?:didnt|did not) (?:want|ask for)) "
)


class _Match(NamedTuple):
    likeness: float
    phrase: Phrase | None  # None for what is no command at all
    example: str


def nearest(
    line: str, context: Context, addressed: bool, least: float, by_clause: bool = False
) -> Meaning | None:
    """`by_clause` lets one clause decide, for a line whose other words cannot be story."""
    if len(line) > _LONGEST:
        return None
    phrases = tuple(each for each in context.phrases(addressed) if each.name not in context.refused)
    examples, lists = examples_of(phrases), context.vocabulary.lists
    if (text := _plain(bare(line))) in examples:
        best = _Match(1, examples[text], text)
    elif least >= WORD_FOR_WORD:
        return None
    else:
        best = _best(line, examples, context, by_clause)
    if by_clause and best.likeness < _SURE and (command := _in_a_clause(line, phrases, lists)):
        return command
    if best.likeness < least or (phrase := best.phrase) is None:
        return None
    pairs = ((more, less) for more in phrases for less in phrases if more.opposite == less.name)
    if pair := next((each for each in pairs if phrase in each), None):
        more, less = (_with_arguments(each, line, lists) for each in pair)
        if (direction := asks_for_more(line)) is None:
            return either(more, less, f"{more.name}, or {less.name}?")
        return more if direction else less
    if _denies(line) and not _denies(best.example):  # "don't roll yet" is very like "roll"
        return None
    return _with_arguments(phrase, line, lists)


@lru_cache(maxsize=16)
def examples_of(phrases: tuple[Phrase, ...]) -> dict[str, Phrase | None]:
    """A command with no examples is never run on likeness."""
    own: dict[str, Phrase | None] = {each: p for p in phrases for each in p.examples}
    own |= {p.example: p for p in phrases if p.examples and not p.needs}
    return {_plain(each): phrase for each, phrase in (own | dict.fromkeys(UNMEANT)).items()}


def _in_a_clause(line: str, phrases: tuple[Phrase, ...], lists: Lists) -> Command | None:
    """People give a reason, most often first: "my phone is ringing, pause the game"."""
    first, *others = clauses_of(line) or [""]
    ends = [*others[-1:], *([first] if others and words(first)[1:] else ())]
    return next((found for each in ends for found in commands_in(each, phrases, lists)), None)


def _best(
    line: str, examples: dict[str, Phrase | None], context: Context, by_clause: bool
) -> _Match:
    said = f" {' '.join(words(_plain(line)))} "
    phrases = {each for each in examples.values() if each and len(said.split()) > 1}
    named = {each.name for each in phrases if any(f" {word} " in said for word in each.keywords)}
    for slot, stand_in in _STAND_INS.items():
        if context.vocabulary.lists.get(slot) and (
            found := found_in(line, slot, context.vocabulary.lists)
        ):
            line = line.replace(found[0], stand_in)
    parts = (_plain(bare(each)) for each in clauses_of(line) if by_clause and words(each)[1:])
    forms = dict.fromkeys(parts, _PART_COST) | {_plain(line): 0, _plain(bare(line)): 0}
    known = _words_of(tuple(example for example, phrase in examples.items() if phrase))
    foreign = _FOREIGN_WORD * len(set(words(bare(line))) - known)

    def bonus(phrase: Phrase | None) -> float:
        return 0 if phrase is None else (_KEYWORD if phrase.name in named else 0) - foreign

    matches = (
        _Match(likeness - cost + bonus(phrase), phrase, example)
        for form, cost in forms.items()
        for likeness, (example, phrase) in zip(
            context.likeness(form, (*examples,)), examples.items(), strict=False
        )
    )
    return max(matches, key=lambda match: match.likeness, default=_Match(0, None, ""))


@lru_cache(maxsize=16)
def _words_of(examples: tuple[str, ...]) -> frozenset[str]:
    return frozenset(word for example in examples for word in words(example))


def _with_arguments(phrase: Phrase, line: str, lists: Lists) -> Command:
    """With what it needs, as far as the line has it."""
    found = (
        None if slot in FREE else found_in(bare(line), slot, lists) for slot, _ in phrase.needs
    )
    arguments = tuple(each[1] if each else "" for each in found)
    return Command(phrase.name, arguments if any(arguments) else ())


def clauses_of(line: str) -> list[str]:
    return [each for each in re.split(r"[,.;?!] ", line) if words(each)]


def _plain(line: str) -> str:
    text = " ".join(re.findall(r"[\w']+", line.lower().replace("’", "'")))
    return re.sub(
        r"(?:\b|(?<=good))by\b(?=$| bye?\b| (?:for )?now$)", "bye", text
    )  # as engines write it


def _denies(line: str) -> bool:
    return bool(_DENIES.match(" ".join(words(bare(line)))))
