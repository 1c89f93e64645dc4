"""Named counters. Clocks and progress tracks are counters that fill."""

import re
from dataclasses import replace

from companion.errors import BadInput
from companion.games.board import Counter
from companion.games.entry import Entry
from companion.games.seats import clean_name
from companion.phrases import Command
from companion.session.commands.family import Family
from companion.session.evening import Evening
from companion.session.step import CommandStep
from companion.text import capitalised, counted, listed

family = Family("Counters and lists")
TRACK_RANKS = {"troublesome": 12, "dangerous": 8, "formidable": 4, "extreme": 2, "epic": 1}  # ticks
_TRACK_BOXES, _TICKS_IN_A_BOX, _MOST_BOXES_DRAWN = 10, 4, 20
_NUMBER = r"(?P<number>[-+]?\d{1,9})"
_NUMBER_FIRST = rf"{_NUMBER} (?:to |from )?(?P<name>.+)"
_NAME_FIRST = rf"(?P<name>.+?) (?:to )?{_NUMBER}"


def _exists(evening: Evening, command: Command) -> bool:
    return evening.campaign.position.board.counter(_unadorned(command.argument)) is not None


def _may_be_lowered(evening: Evening, command: Command) -> bool:
    """ "Take two from the pile" is story, unless there is a pile."""
    name = command.arguments[-1] if command.arguments else ""
    return not re.match("(?i)(the|an?|his|her|their) ", name) or _exists(
        evening, Command("", (name,))
    )


@family.step(
    "add",
    "add {number} to ({counter}|{name})",
    "add {number} {counter}",
    takes="N to NAME",
    say="add one to supplies",
    opposite="take",
    also=(
        "[i|we] (gain|get|regain|recover) {amount} (point|points) of {counter}",
        "[i|we] (gain|get|find|earn|regain|recover) {amount} [more] {counter}",
        "add {amount} [more] {counter}",
        "add {number} to [the|my|our] {counter}",
        "plus {number} {counter}",
    ),
    needs=(("number", "By how much?"), ("counter", "Which counter?")),
    like="""Increase my supplies by two. Raise supplies by one. I gained three more supplies.
        Supplies go up by one. Put another five on my supplies. Top up my supplies by three.
        I found six supplies, add that on.""",
)
def add(step: CommandStep, command: Command) -> None:
    """Raise a counter, or start one."""
    if " to " in command.argument and not re.match(rf"{_NUMBER} ", command.argument):
        step.setting.handlers["put"](step, command)
        return
    name, number = _read(command, _NUMBER_FIRST, "add 1 to supplies")
    counter = step.board.counter(name) or Counter(name)
    _keep(step, replace(counter, value=counter.value + number))


@family.step(
    "take",
    "(take|subtract|remove) {number} from ({counter}|{name})",
    takes="N from NAME",
    say="take two from supplies",
    applies=_may_be_lowered,
    also=(
        "[i|we] (lose|spend|take off) {amount} (point|points) of {counter}",
        "[i|we] (lose|spend|use|use up|used up|drop) {amount} [of (my|our)] {counter}",
        "(take|subtract|remove|lose|minus) {amount} [off|from|of] [the|my|our] {counter}",
        "take away {amount} {counter}",
    ),
    needs=(("number", "By how much?"), ("counter", "Which counter?")),
    like="""Reduce my supplies by two. Lower supplies by one. I used up three supplies. Supplies
        go down by one. Knock off three supplies. Deduct eight supplies. I'm spending six
        supplies, update that. Mark two damage on my supplies.""",
)
def take(step: CommandStep, command: Command) -> None:
    """Lower a counter."""
    name, number = _read(command, _NUMBER_FIRST, "take 1 from supplies")
    counter = _existing(step, name, f"set {name} to 5")
    _keep(step, replace(counter, value=counter.value - number))


@family.step(
    "set",
    "set ({counter}|{name}) to {number}",
    takes="NAME to N",
    say="set supplies to five",
    also=(
        "(change|make|put) [my|our] {counter} [to|at|back to] {number}",
        "[my|our] {counter} should be {number}",
        "(start|make|create|i need) a [new] counter (called|for) [my|our] {name} "
        "[[starting|beginning] (at|with) {number}]",
        "(keep track of|keep count of|start counting) {name} [[starting|beginning] "
        "(at|with) {number}]",
        "(i|we) (have|now have|have got) {number} {counter} [left]",
        "[my|our] {counter} (is|are) [now] [at] {number}",
        "(i|we) start with {number} {name}",
        "keep (track|count) of (my|our) {name} [(it starts|starting) (at|with|on) {number}]",
        "(start|make|create) a [new] counter (called|for) {name} (at|with) {number}",
    ),
    needs=(("name", "What is the counter called?"), ("number", "What number does it start at?")),
    like="""Keep track of a number for me. Start a new counter. Keep count of something. I need
        a counter for days. Can you track something for me?""",
    cues=("counter", "keep track", "keep count"),
)
def set_to(step: CommandStep, command: Command) -> None:
    """Set a counter."""
    if command.arguments[1:] and re.fullmatch(_NUMBER, command.arguments[0]):  # "I have 5 arrows"
        command = replace(command, arguments=command.arguments[::-1])
    name, number = _read(command, _NAME_FIRST, "set supplies to 5")
    _keep(step, replace(step.board.counter(name) or Counter(name), value=number))


@family.step(
    "clock",
    "clock {name} {number}",
    "(new|start a|make a) clock [called] {name} with {number} segments",
    takes="NAME SIZE",
    say="start a clock called winter with six segments",
)
def clock(step: CommandStep, command: Command) -> None:
    """Start a clock: a counter that fills."""
    name, size = _read(command, _NAME_FIRST, "clock doom 6")
    if size < 1:
        raise BadInput("A clock needs at least one segment.")
    _keep(step, replace(step.board.counter(name) or Counter(name), size=size))


@family.step(
    "tick",
    "(tick|advance) ({counter}|{name})",
    "(tick|advance) the {counter} clock",
    "mark progress on [the|my|our] {counter}",
    "mark [the|my|our] {counter}",
    takes="NAME",
    say="advance the winter clock",
    applies=_exists,
    needs=(("counter", "Which clock or track?"),),
    like="""Fill in a segment of the supplies clock. Mark some progress.""",
)
def tick(step: CommandStep, command: Command) -> None:
    """Fill one segment of a clock, or mark progress on a track."""
    name = bare(command.argument)
    counter = _existing(step, name, f"clock {name} 6")
    ticks = counter.ticks + (counter.ticks_per_mark or _TICKS_IN_A_BOX)
    boxes, ticks = divmod(ticks, _TICKS_IN_A_BOX)
    _keep(step, replace(counter, value=counter.value + boxes, ticks=ticks))


@family.step(
    "track",
    "(new|start a|make a) [progress] track [called] {name}",
    "(start|make) (a|an) {rank} [progress] track [called] {name}",
    typed=("track {name} {rank}", "track {word}"),
    takes="NAME [RANK]",
    say="start a dangerous track called the crossing",
)
def track(step: CommandStep, command: Command) -> None:
    """Start a progress track of ten boxes. Its rank says how much one mark fills."""
    given = command.argument.split()
    rank = next((word.lower() for word in given if word.lower() in TRACK_RANKS), "formidable")
    if not (name := " ".join(word for word in given if word.lower() != rank)):
        raise BadInput("Give the track a name, such as: track crossing dangerous.")
    counter = step.board.counter(bare(name)) or Counter(bare(name))
    _keep(step, replace(counter, size=_TRACK_BOXES, ticks_per_mark=TRACK_RANKS[rank]))


@family.step(
    "counters",
    "(show|list) [the] (counters|clocks)",
    say="show the counters",
    takes="[NAME]",
    also=(
        "counters [{counter}]",
        "how (many|much) {counter} [do (i|we) have|have (i|we) got|is there|are "
        "there|is|are] [left]",
        "(what's|what is|what are|check) [my|our|the] {counter} [at]",
    ),
    like="""Read out all my counters. What am I keeping count of? Tell me my supplies. Where do
        my supplies stand? How am I doing on supplies? Remind me how many supplies are left.""",
)
def show(step: CommandStep, command: Command) -> None:
    """Read out the counters and clocks, or one of them."""
    if command.argument:
        step.say(in_words(_existing(step, bare(command.argument), "set supplies to 5")))
        return
    step.say(*map(in_words, step.board.counters))
    if not step.board.counters:
        step.say('There are no counters yet. Try "add one to supplies".')


def _read(command: Command, pattern: str, example: str) -> tuple[str, int]:
    found = re.fullmatch(pattern, command.argument, re.IGNORECASE)
    if not found:
        raise BadInput(f"Give a name and a whole number of up to nine digits, such as: {example}.")
    return bare(found["name"]), int(found["number"])


def bare(name: str) -> str:
    """'The doom clock' is 'doom'."""
    return clean_name(_unadorned(name))


def _unadorned(name: str) -> str:
    return re.sub(r"(?i)^(the|my|our) | (clock|counter|track|list)$", "", name.strip(" ."))


def _existing(step: CommandStep, name: str, remedy: str) -> Counter:
    if counter := step.board.counter(name):
        return counter
    names = listed(each.name for each in step.board.counters)
    known = f" You have {names}." if names else ""
    raise BadInput(f"There is no counter called {name}.{known} Start one with: {remedy}.")


def _keep(step: CommandStep, counter: Counter) -> None:
    step.board = step.board.with_counter(counter)
    counter = step.board.counter(counter.name) or counter
    step.announce(Entry("roll", in_words(counter), player=step.player, names=(counter.name,)))
    step.label = f"the change to {counter.name}"


def in_words(counter: Counter) -> str:
    name = title_of(counter.name)
    if not counter.size:
        return f"{name}: {counter.value}."
    if counter.value == counter.size:
        kind = "track" if counter.ticks_per_mark else "clock"
        return f"{name}: {counter.value} of {counter.size}. The {kind} is full."
    ticks = f", and {counted(counter.ticks, 'tick')}" if counter.ticks else ""
    return f"{name}: {counter.value} of {counter.size}{ticks}."


def drawn(counter: Counter) -> str:
    if not counter.size or counter.size > _MOST_BOXES_DRAWN:
        return f"{counter.value} of {counter.size}" if counter.size else str(counter.value)
    return "■" * counter.value + "□" * (counter.size - counter.value)


def title_of(name: str) -> str:
    return capitalised(name.replace("_", " "))
