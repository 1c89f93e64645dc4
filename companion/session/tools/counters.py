"""Named counters, and clocks: counters that fill."""

import re
from dataclasses import replace

from companion.errors import BadInput
from companion.games.entry import Entry
from companion.games.seats import clean_name
from companion.phrases import Command
from companion.session.position import Counter
from companion.session.step import CommandStep, MaybeProse
from companion.text import folded, listed

CHANGE = "the change to {}"  # a label, which forget looks for
_NUMBER = r"(?P<number>[-+]?\d{1,9})"
_NUMBER_FIRST = rf"{_NUMBER} (?:to |from )?(?P<name>.+)"
_NAME_FIRST = rf"(?P<name>.+?) (?:to )?{_NUMBER}"


def add(step: CommandStep, command: Command) -> None:
    name, number = _read(command, _NUMBER_FIRST, "add 1 to supplies")
    counter = _find(step, name) or Counter(name)
    _keep(step, replace(counter, value=counter.value + number))


def take(step: CommandStep, command: Command) -> None:
    name, number = _read(command, _NUMBER_FIRST, "take 1 from supplies")
    counter = _existing(step, name, f"set {name} to 5")
    _keep(step, replace(counter, value=counter.value - number))


def set_to(step: CommandStep, command: Command) -> None:
    name, number = _read(command, _NAME_FIRST, "set supplies to 5")
    _keep(step, replace(_find(step, name) or Counter(name), value=number))


def clock(step: CommandStep, command: Command) -> None:
    name, size = _read(command, _NAME_FIRST, "clock doom 6")
    if size < 1:
        raise BadInput("A clock needs at least one segment.")
    _keep(step, replace(_find(step, name) or Counter(name), size=size))


def tick(step: CommandStep, command: Command) -> None:
    name = _bare(command.argument)
    counter = _existing(step, name, f"clock {name} 6")
    _keep(step, replace(counter, value=counter.value + 1))


def show(step: CommandStep, _: Command) -> None:
    step.say(*map(_in_words, step.position.counters))
    if not step.position.counters:
        step.say('There are no counters yet. Try "add one to supplies".')


def changed_by(label: str) -> str | None:
    """The counter that a step with this label changed."""
    lead = CHANGE.format("")
    return label.removeprefix(lead) if label.startswith(lead) else None


def _read(command: Command, pattern: str, example: str) -> tuple[str, int]:
    found = re.fullmatch(pattern, command.argument, re.IGNORECASE)
    if not found:
        raise BadInput(f"Give a name and a whole number of up to nine digits, such as: {example}.")
    return _bare(found["name"]), int(found["number"])


def _bare(name: str) -> str:
    """'The doom clock' is 'doom'."""
    return clean_name(re.sub(r"(?i)^(the|my|our) | (clock|counter)$", "", name.strip(" .")))


def _find(step: CommandStep, name: str) -> Counter | None:
    return next(
        (each for each in step.position.counters if folded(each.name) == folded(name)), None
    )


def _existing(step: CommandStep, name: str, remedy: str) -> Counter:
    if counter := _find(step, name):
        return counter
    names = listed(each.name for each in step.position.counters)
    known = f" You have {names}." if names else ""
    raise MaybeProse(f"There is no counter called {name}.{known} Start one with: {remedy}.")


def _keep(step: CommandStep, counter: Counter) -> None:
    if counter.size:
        counter = replace(counter, value=min(max(counter.value, 0), counter.size))
    by_name = {folded(each.name): each for each in (*step.position.counters, counter)}
    step.update(counters=tuple(by_name.values()))
    step.announce(Entry("roll", _in_words(counter), player=step.player))
    step.label = CHANGE.format(counter.name)


def _in_words(counter: Counter) -> str:
    name = counter.name[0].upper() + counter.name[1:]
    if not counter.size:
        return f"{name}: {counter.value}."
    full = " The clock is full." if counter.value == counter.size else ""
    return f"{name}: {counter.value} of {counter.size}.{full}"
