"""Clocks and progress tracks: counters that fill, and that come to an end."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from companion.errors import BadInput
from companion.games.board import RANKS, TICKS_IN_A_BOX, TRACK_BOXES, Board, Counter
from companion.games.entry import Entry
from companion.games.protocol import Prompt
from companion.games.sheet import in_words, standing, title_of
from companion.phrases import Command
from companion.phrases.words import parts_of, words
from companion.session.commands import counters
from companion.session.commands.family import Family
from companion.session.session import Session
from companion.session.step import CommandStep
from companion.text import listed

family = Family("Counters and lists")
_KINDS = "(track|progress track|vow|journey|fight)"
_TIMES = {"once": 1, "twice": 2, "thrice": 3, "three times": 3, "four times": 4}
TIMES = tuple(_TIMES)
_HOW_OFTEN = re.compile(rf"(?i)(.+?),? (?:({'|'.join(TIMES)})|(\d{{1,3}}) times)\.?")


def matching(board: Board, given: str) -> list[Counter]:
    """The counter of that name, or else the clocks and tracks that have its words in theirs."""
    name = counters.unadorned(given)
    if counter := board.counter(given) or board.counter(name):
        return [counter]
    wanted = set(words(name))
    return [each for each in board.counters if each.size and wanted <= set(words(each.name))]


def which(step: CommandStep, found: Sequence[Counter]) -> Counter:
    if len(found) == 1:
        return found[0]
    parts = {each.name: set(parts_of(each.name)) for each in found}
    choices = {
        name: tuple(sorted(own.difference(*(parts[other] for other in parts if other != name))))
        for name, own in parts.items()
    }
    question = f"Which one: {listed(choices, 'or')}?"
    answer = step.ask(Prompt("track", "choose", question, choices=choices, default=found[-1].name))
    return next(each for each in found if each.name == answer)


def _find(step: CommandStep, given: str) -> Counter:
    name = counters.bare(given)
    found = matching(step.board, given)
    return which(step, found or [counters.existing(step, name, f"clock {name} 6")])


def _exists(session: Session, command: Command) -> bool:
    return bool(matching(session.campaign.position.board, _how_often(command)[0]))


def _is_open(session: Session, command: Command) -> bool:
    return any(each.size for each in matching(session.campaign.position.board, command.argument))


@family.step(
    "clock",
    "clock {name} {number}",
    "(new|start a|make a) clock [called] {name} with {number} segments",
    typed=("clock {name} {number} [of] {number}",),
    also=("(new|start a|make a) clock [called] {name} at {number} of {number}",),
    takes="NAME [N/]SIZE",
    say="start a clock called winter with six segments",
    called=("(new|start a|make a) [new] clock (called|for) {name}",),
    needs=(("name", "What is the clock called?"), ("number", "How many segments has it?")),
    like="""I need a new clock. Set up a countdown.""",
)
def clock(step: CommandStep, command: Command) -> None:
    """Start a clock: a counter that fills. `3/8` is three of eight."""
    between = r"\s*/\s*|\s+of\s+" + (r"|\s+" if len(command.arguments) == 3 else "")
    filled = re.fullmatch(rf"(.+?) (\d{{1,9}})(?:{between})(\d{{1,9}})", command.argument)
    if filled:
        name, size = counters.bare(filled[1]), int(filled[3])
    else:
        name, size = counters.read(command, counters.NAME_FIRST, "clock doom 6")
    if size < 1:
        raise BadInput("A clock needs at least one segment.")
    counter = replace(step.board.counter(name) or Counter(name), size=size, bounds=None)
    counters.keep(step, counter.at(int(filled[2])) if filled else counter)


@family.step(
    "tick",
    "(tick|advance) ({counter}|{name})",
    "(tick|advance) the {counter} clock",
    "(tick|mark|mark progress on) [the|my|our] {track} [{times}]",
    "mark progress [{times}]",
    takes="NAME [twice]",
    say="advance the winter clock",
    applies=_exists,
    also=(
        "[i|we] mark [progress on] [the|my|our] {counter}",
        "[i|we] mark [progress (on|against|for)] [the|my|our] {track} [track|vow] [{times}]",
        "[i|we] mark progress {times} (on|against|for) [the|my|our] {track} [track|vow]",
        "[i|we] mark progress [{times}]",
    ),
    like="""Fill in a segment of the supplies clock. Mark some progress. Move the supplies clock
        forward.""",
)
def tick(step: CommandStep, command: Command) -> None:
    """Fill one segment of a clock, or mark progress on a track. A part of its name will do."""
    name, times = _how_often(command)
    if not name and not (open_ones := list(under_way(step.board))):
        raise BadInput('There is no clock or track yet. Try "start a track called the crossing".')
    counter = _find(step, name) if name else which(step, open_ones)
    ticks = counter.ticks + times * (counter.ticks_per_mark or TICKS_IN_A_BOX)
    boxes, ticks = divmod(ticks, TICKS_IN_A_BOX)
    counters.keep(step, replace(counter, value=counter.value + boxes, ticks=ticks))


def under_way(board: Board) -> Iterator[Counter]:
    return (each for each in board.counters if each.size and not each.is_lasting)


def _how_often(command: Command) -> tuple[str, int]:
    name = " ".join(each for each in command.arguments if each not in _TIMES)
    if found := _HOW_OFTEN.fullmatch(name):
        return found[1], _TIMES[found[2].lower()] if found[2] else int(found[3])
    return name, next((_TIMES[each] for each in command.arguments if each in _TIMES), 1)


@family.step(
    "track",
    "(new|start a|make a) [progress] track [called] {name}",
    f"(start|make) (a|an) {{rank}} {_KINDS} (called|to|with) {{text}}",
    typed=("track {text} {rank}", "track {word}"),
    takes="NAME [RANK]",
    say="start a dangerous track called the crossing",
    also=(
        f"(start|make|begin|new) [a|an] [new] {{rank}} {_KINDS} (called|to|with|against) {{text}}",
        f"(start|make|begin|new) [a|an] [new] {_KINDS} called {{text}}",
        f"(start|make) (a|an) {{rank}} {_KINDS} {{name}}",
        "track {Name} {rank}",
    ),
)
def track(step: CommandStep, command: Command) -> None:
    """Start a progress track of ten boxes. Its rank says how much one mark fills."""
    given, rank = command.argument.rstrip(".").split(), ""
    for end in (-1, 0):
        if not rank and given and given[end].lower().strip(",") in RANKS:
            rank = given.pop(end).lower().strip(",")
    if not given:
        raise BadInput("Give the track a name, such as: track crossing dangerous.")
    name = counters.bare(" ".join(given).rstrip(","))
    counter = step.board.counter(name) or Counter(name)
    counter = replace(counter, size=TRACK_BOXES, ticks_per_mark=RANKS[rank or "formidable"])
    counters.keep(step, replace(counter, bounds=None), in_words(counter, with_rank=True))


@family.step(
    "finish",
    "finish [the|my|our] {track}",
    takes="NAME",
    say="finish the crossing",
    applies=_is_open,
    also=(
        f"(finish|complete|close) [the|my|our] {{track}} [{_KINDS}|clock]",
        f"[the|my|our] {{track}} {_KINDS} is (finished|done|over|complete)",
    ),
    needs=(("track", "Which clock or track?"),),
)
def finish(step: CommandStep, command: Command) -> None:
    """End a track or a clock. It leaves the sheet, and stays in the book."""
    _end(step, command, "finished")


@family.step(
    "give up",
    "give up [on] [the|my|our] {track}",
    takes="NAME",
    say="give up the crossing",
    applies=_is_open,
    also=(f"(give up [on]|abandon|forsake) [the|my|our] {{track}} [{_KINDS}|clock]",),
    needs=(("track", "Which clock or track?"),),
)
def give_up(step: CommandStep, command: Command) -> None:
    """End one that will never be done."""
    _end(step, command, "given up")


def _end(step: CommandStep, command: Command, how: str) -> None:
    counter = _find(step, command.argument)
    if not counter.size:
        raise BadInput(f"{title_of(counter.name)} is no track or clock, so it has no end.")
    step.board = step.board.without_counter(counter)
    text = f"{title_of(counter.name)}: {how}, at {standing(counter)}."
    step.announce(Entry("event", text, player=step.player, names=(counter.name,)))
    step.label = f"the end of {counter.name}"
