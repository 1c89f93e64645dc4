"""Named counters."""

import re
from dataclasses import replace

from companion.errors import BadInput
from companion.games.board import Counter
from companion.games.entry import Entry
from companion.games.seats import clean_name
from companion.games.sheet import in_words
from companion.phrases import Command
from companion.session.commands.family import Family
from companion.session.session import Session
from companion.session.step import CommandStep
from companion.text import listed

family = Family("Counters and lists")
# In most games this lowers a counter. A ruleset says it of raising one: see moves.py.
BARE_TAKE = "[i|we] take {amount} [the|my|our] {counter}"
_NUMBER = r"(?P<number>[-+]?\d{1,9})"
_NUMBER_FIRST = rf"{_NUMBER} (?:to |from )?(?P<name>.+)"
NAME_FIRST = rf"(?P<name>.+?) (?:to )?{_NUMBER}"
_BOUNDS = r"(.+?) (?:from |between )?([-+]?\d{1,9}) (?:to |and )?([-+]?\d{1,9})"


def _exists(session: Session, command: Command) -> bool:
    return session.campaign.position.board.counter(unadorned(command.argument)) is not None


def _may_be_lowered(session: Session, command: Command) -> bool:
    """ "Take two from the pile" is story, unless there is a pile."""
    name = command.arguments[-1] if command.arguments else ""
    return not re.match("(?i)(the|an?|his|her|their) ", name) or _exists(
        session, Command("", (name,))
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
        "(fill|fill in|mark|tick) {amount} [more] (segment|segments) (on|of|in) [the] {counter} "
        "[clock]",
    ),
    called=("[i|we] heal {amount} [point|points]",),
    needs=(("number", "By how much?"), ("counter", "Which counter?")),
    like="""Increase my supplies by two. Raise supplies by one. I gained three more supplies.
        Supplies go up by one. Put another five on my supplies. Top up my supplies by three.
        I found six supplies, add that on.""",
)
def add(step: CommandStep, command: Command) -> None:
    """Raise a counter, or start one."""
    if " to " in command.argument and not re.match(rf"{_NUMBER} ", command.argument):
        step.context.handlers["put"](step, command)
        return
    name, number = read(command, _NUMBER_FIRST, "add 1 to supplies")
    counter = step.board.counter(name) or Counter(name)
    keep(step, replace(counter, value=counter.value + number))


@family.step(
    "take",
    "(take|subtract|remove) {number} from ({counter}|{name})",
    "(lose|suffer) {amount} {counter}",
    takes="N from NAME",
    say="take two from supplies",
    applies=_may_be_lowered,
    also=(
        "[i|we] (lose|spend|take off) {amount} (point|points) of {counter}",
        "[i|we] (lose|spend|use|use up|used up|drop) {amount} [of (my|our)] {counter}",
        "(subtract|remove|lose|minus) {amount} [off|from|of] [the|my|our] {counter}",
        "take {amount} (off|from|of) [the|my|our] {counter}",
        BARE_TAKE,
        "take away {amount} {counter}",
        "[i|we] (suffer|lose) [minus] {amount} {counter}",
    ),
    called=("[i|we] (take|took|suffer) {amount} [point of|points of] (damage|harm)",),
    needs=(("number", "By how much?"), ("counter", "Which counter?")),
    like="""Reduce my supplies by two. Lower supplies by one. I used up three supplies. Supplies
        go down by one. Knock off three supplies. Deduct eight supplies. I'm spending six
        supplies, update that. Mark two damage on my supplies. Move the supplies clock back one.""",
)
def take(step: CommandStep, command: Command) -> None:
    """Lower a counter."""
    name, number = read(command, _NUMBER_FIRST, "take 1 from supplies")
    counter = existing(step, name, f"set {name} to 5")
    keep(step, replace(counter, value=counter.value - number))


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
    called=(
        "(i have|we have|i've got|we've got|i am carrying|i'm carrying) {number} {name} [left]",
        "(track|count|keep track of|keep count of) [my|our|the] {name} "
        "(i have|i've got|we have|(starting|it starts) (at|from|with|on)) {number}",
        "(add a|new) counter [called|for] {name} [[at|starting at] {number}]",
    ),
    needs=(("name", "What is the counter called?"), ("number", "What number does it start at?")),
    like="""Keep track of a number for me. Start a new counter. Keep count of something. I need
        a counter for days. Can you track something for me? Reset the supplies clock.""",
    keywords=("counter", "keep track", "keep count"),
)
def set_to(step: CommandStep, command: Command) -> None:
    """Set a counter."""
    if command.arguments[1:] and re.fullmatch(_NUMBER, command.arguments[0]):  # "I have 5 arrows"
        command = replace(command, arguments=command.arguments[::-1])
    name, number = read(command, NAME_FIRST, "set supplies to 5")
    keep(step, replace(step.board.counter(name) or Counter(name), value=number))


@family.step(
    "limit",
    "(limit|keep) [my|our] {counter} (between|from) {number} (and|to) {number}",
    takes="NAME from N to N",
    say="keep health between zero and five",
    also=(
        "(limit|keep) [my|our] {name} (between|from) {number} (and|to) {number}",
        "[my|our] {counter} (runs|goes) from {number} to {number}",
    ),
)
def limit(step: CommandStep, command: Command) -> None:
    """Keep a counter between two numbers."""
    if not (found := re.fullmatch(_BOUNDS, command.argument, re.IGNORECASE)):
        raise BadInput("Give a name and two whole numbers, such as: limit health from 0 to 5.")
    name, (low, high) = bare(found[1]), sorted(map(int, found.groups()[1:]))
    before = step.board.counter(name) or Counter(name, high)
    counter = Counter(before.name, bounds=(low, high)).at(before.value)
    keep(step, counter, f"{in_words(counter)} It runs from {low} to {high}.")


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
        my supplies stand? How am I doing on supplies? Remind me how many supplies are left.
        Where is the supplies clock at? How full is the supplies clock? What clocks do I have?""",
)
def show(step: CommandStep, command: Command) -> None:
    """Read out the counters and clocks, or one of them."""
    if command.argument:
        step.say(in_words(existing(step, bare(command.argument), "set supplies to 5")))
        return
    step.say(*map(in_words, step.board.counters))
    if not step.board.counters:
        step.say('There are no counters yet. Try "add one to supplies".')


def read(command: Command, pattern: str, example: str) -> tuple[str, int]:
    found = re.fullmatch(pattern, command.argument, re.IGNORECASE)
    if not found:
        raise BadInput(f"Give a name and a whole number of up to nine digits, such as: {example}.")
    return bare(found["name"]), int(found["number"])


def bare(name: str) -> str:
    """'The doom clock' is 'doom'."""
    return clean_name(unadorned(name))


def unadorned(name: str) -> str:
    return re.sub(r"(?i)^(the|my|our) | (clock|counter|track|list)$", "", name.strip(" ."))


def existing(step: CommandStep, name: str, remedy: str) -> Counter:
    if counter := step.board.counter(name):
        return counter
    names = listed(each.name for each in step.board.counters)
    known = f" You have {names}." if names else ""
    raise BadInput(f"There is no counter called {name}.{known} Start one with: {remedy}.")


def keep(step: CommandStep, wanted: Counter, words: str = "") -> None:
    step.board = step.board.with_counter(wanted)
    counter = step.board.counter(wanted.name) or wanted
    data = {"counter": counter.kind}
    entry = Entry("roll", words or in_words(counter), player=step.player, data=data)
    step.announce(replace(entry, names=(counter.name,)))
    if counter.bounds and counter.value != wanted.value:
        step.say(f"It goes no {'higher' if counter.value < wanted.value else 'lower'}.")
    step.label = f"the change to {counter.name}"
