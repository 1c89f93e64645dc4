"""The rules that tell and ask."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from companion.errors import BadInput
from companion.games.entry import QUOTED, Entry, as_quoted
from companion.games.protocol import Keep, Prompt, PromptKind, Words, cue
from companion.games.script.machine import Machine
from companion.games.script.memory import GIVEN, spaced
from companion.games.script.rules import Rule
from companion.games.script.values import OWN, as_value, evaluate, filled, holds, number
from companion.phrases.words import words as words_of
from companion.text import capitalised, excerpt, folded, listed

_CHARACTERS_IN_A_RULE = 1_000  # a longer line counts as several rules
_CHOICES_WORTH_SAYING = 12
_MOST_WORDS_IN_A_THING = 6  # an item with more is a story
_LONGEST_SAID = 80  # characters of a story that is offered
_MOST_WORDS_TO_CHOOSE_BY = 40


def say(machine: Machine, rule: Rule) -> None:
    words, last = _wording(machine, rule), machine.effects[-1] if machine.effects else None
    machine.spent += len(str(words)) // _CHARACTERS_IN_A_RULE
    is_open = rule.continues and isinstance(last, Keep) and last.entry.kind == "narration"
    if (
        is_open
        and isinstance(last, Keep)
        and isinstance(last.words, str)
        and isinstance(words, str)
    ):
        gap = "" if words.startswith(tuple(".,;:!?)")) else " "
        machine.effects[-1] = replace(last, words=f"{last.words}{gap}{words}")
    elif words:
        machine.keep(words, Entry("narration"))


def chapter(machine: Machine, rule: Rule) -> None:
    machine.keep(_wording(machine, rule), Entry("heading"))


def ask_story(machine: Machine, rule: Rule) -> None:
    entry = Entry("story", speaker=machine.player, player=machine.player)
    entry = replace(entry, data={QUOTED: True}) if rule.name else entry
    story = machine.ask(lambda: _story(machine, rule, entry, "What happens?"))
    if rule.name:
        machine.set(rule.name, as_quoted(story))


def given(machine: Machine, rule: Rule) -> None:
    """The first rule of a command that takes an argument."""
    text = machine.texts.pop(GIVEN, "")
    said, items = set(words_of(text)), machine.board().lists.values()
    things = {each for own in items for each in own if len(each.split()) <= _MOST_WORDS_IN_A_THING}
    meant = [each for each in things if said <= (own := {*words_of(each)}) or own <= said]
    text = meant[0] if len(meant) == 1 else text  # "Tom" is Old Tom.
    entry = Entry("event", player=machine.player, names=(text,))
    machine.keep(f"{capitalised(rule.source)}: {text}.", entry, aloud=False)
    machine.set(rule.name, as_value(text))


def eulogy(machine: Machine, rule: Rule) -> None:
    if not (name := str(evaluate(rule.values[0], machine))):
        return
    death = Entry("death", about=name, person=f"person {folded(name)}")
    entry = replace(death, kind="eulogy", topic=f"Eulogy for {name}", speaker=machine.player)
    if not machine.ask(lambda: _story(machine, rule, entry, f"Speak for {name}.")):
        machine.keep(f"{name} is gone.", death, aloud=False)  # They still belong in the memorial.
    machine.remember(name)


def ask_name(machine: Machine, rule: Rule) -> None:
    def prompt() -> Prompt:
        if rule.verb == "ask secret":
            return _prompt(machine, rule, "secret", still_secret=True)
        return _prompt(machine, rule, "name", default=_in_words(rule))

    _settle(machine, rule, machine.ask(prompt))


def ask_number(machine: Machine, rule: Rule) -> None:
    low, high = (number(value, machine) for value in rule.values)
    if low > high:
        raise BadInput(f"There is no number from {low} to {high} to ask for.")

    def prompt() -> Prompt:
        bounds = (f"{low} to {high}", f"From {low} to {high}.")
        return _prompt(
            machine, rule, "number", [bounds[0]], bounds[1], default=str(low), span=(low, high)
        )

    _settle(machine, rule, machine.ask(prompt))


def pick(machine: Machine, rule: Rule) -> None:
    if items := machine.items(rule.items):
        _settle(machine, rule, machine.ask(lambda: _choice(machine, rule, items)))
    else:
        machine.set(rule.name, "")


def choose(machine: Machine, rule: Rule) -> None:
    starts: dict[str, int] = {}
    for option in rule.options:
        if option.condition is None or holds(option.condition, machine):
            starts.setdefault(filled(option.label, machine), option.start)
    machine.at = rule.target
    if starts:
        label = machine.ask(lambda: _choice(machine, rule, list(starts)))
        _settle(machine, rule, label)
        machine.at = starts[label]


def _settle(machine: Machine, rule: Rule, answer: str) -> None:
    """Takes a short answer, and puts it in the record after its question."""
    if rule.verb != "ask secret":
        names = (answer,) if rule.verb in ("ask name", "pick") else ()
        stop = "" if answer.endswith(tuple(".!?")) else "."
        words = _wording(machine, rule, lambda asked: f"{asked} {answer}{stop}".strip())
        machine.keep(words, Entry("event", player=machine.player, names=names), aloud=False)
    if rule.name:
        machine.set(rule.name, as_value(answer))


def _wording(machine: Machine, rule: Rule, put: Callable[[str], str] = str) -> Words:
    """`put` makes a whole sentence of the rule's words. The session knows if the veil is down."""
    wordings = (rule.words, *rule.rewordings)
    words = wordings[machine.told.get(rule.source, 0) % len(wordings)]
    full = put(filled(words, machine) if words else "")
    if rule.veiled is None:
        return full
    return cue("words", full=full, veiled=put(filled(rule.veiled, machine)))


def _story(machine: Machine, rule: Rule, entry: Entry, otherwise: str) -> Prompt:
    asked = _wording(machine, rule, lambda words: words or otherwise)
    entry = replace(entry, asked=asked if isinstance(asked, str) else None)
    words = _wording(machine, rule, lambda words: machine.addressed(words or otherwise))
    return Prompt(entry.kind, "story", words, machine.player, entry=entry)


def _choice(machine: Machine, rule: Rule, labels: Sequence[str]) -> Prompt:
    choices = _with_short_forms(labels, by_last_word=rule.verb == "pick")
    said = [label.rstrip(".:!?") for label in choices]
    if rule.verb == "pick" and any(len(label.split()) > _MOST_WORDS_IN_A_THING for label in said):
        choices = _by_number_or_word(labels)
        said = [f"{n}: {excerpt(each, _LONGEST_SAID)}" for n, each in enumerate(said, 1)]
    if more := said[_CHOICES_WORTH_SAYING + 1 :]:
        said[_CHOICES_WORTH_SAYING:] = [f"one of {len(more) + 1} more"]
    offer = (
        f"{', '.join(said[:-1])}, or {said[-1]}?"
        if len(said) > 1
        else f"The only choice is {listed(said)}."
    )
    offer = capitalised(offer)
    return _prompt(machine, rule, "choose", said, offer, choices=choices, default=labels[0])


def _by_number_or_word(stories: Sequence[str]) -> dict[str, tuple[str, ...]]:
    """Nobody recites a whole story to choose it: they say "two", or "the river"."""
    own = {story: {word for word in words_of(story) if len(word) > 3} for story in stories}
    uses = Counter(word for each in own.values() for word in each)
    return {
        story: (str(number), *sorted(w for w in each if uses[w] == 1)[:_MOST_WORDS_TO_CHOOSE_BY])
        for number, (story, each) in enumerate(own.items(), 1)
    }


def _with_short_forms(labels: Sequence[str], by_last_word: bool) -> dict[str, tuple[str, ...]]:
    """People say "the fork" for "a tuning fork". A form that two choices share serves neither."""
    forms = {}
    for label in labels:
        bare = re.sub(r"^(an?|the|my|our) ", "", folded(label))
        nouns = {bare, bare.rpartition(" ")[2]} if by_last_word else {bare}
        has_article = by_last_word or bare != folded(label)
        forms[label] = {folded(label), *nouns, *(f"the {noun}" for noun in nouns if has_article)}
    uses = Counter(form for own in forms.values() for form in own)
    return {
        label: tuple(sorted(form for form in own - {folded(label)} if uses[form] == 1))
        for label, own in forms.items()
    }


def _prompt(
    machine: Machine,
    rule: Rule,
    kind: PromptKind,
    answers: Sequence[str] = (),
    offer: str = "",
    **fields: Any,
) -> Prompt:
    """Someone with their eyes closed must hear the `answers`: if any is unsaid, add `offer`."""

    def put(question: str) -> str:
        if not question and kind != "choose":
            question = f"Give the {_in_words(rule)}."
        is_offered = all(folded(answer) in folded(question) for answer in answers)
        return machine.addressed(question if is_offered else f"{question} {offer}".strip())

    return Prompt(
        rule.name or rule.verb, kind, _wording(machine, rule, put), machine.player, **fields
    )


def _in_words(rule: Rule) -> str:
    return spaced(rule.name.removeprefix(OWN))
