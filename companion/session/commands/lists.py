"""Lists of things, and the sheet that shows them beside the counters."""

import re
from dataclasses import replace

from companion import dice
from companion.errors import BadInput
from companion.games.board import Board
from companion.games.entry import Entry
from companion.games.figures import Sheet
from companion.games.sheet import in_words, lines_of, list_in_words, title_of
from companion.phrases import Command
from companion.replies import Aloud
from companion.session.commands import counters
from companion.session.commands.family import Family
from companion.session.session import Session
from companion.session.step import CommandStep
from companion.text import folded, listed

family = Family("Counters and lists")


def _is_prose(place: str, board: Board) -> bool:
    """As in "add salt to the wound": the name of a new list has no article."""
    return (
        bool(re.match("(?i)(the|an?) ", place)) and folded(counters.bare(place)) not in board.lists
    )


def _may_be_put(session: Session, command: Command) -> bool:
    return not (
        command.arguments and _is_prose(command.arguments[-1], session.campaign.position.board)
    )


@family.step(
    "put",
    "put {name} (in|on) [the|my|our] {list} [list]",
    "add {name} to [the|my|our] {list} [list]",
    "add {name} to {name}",
    typed=("put {text} in {list}", "put {name} in {word}", "add {text} to {list}"),
    takes="ITEM in LIST",
    say="add the locket to keepsakes",
    applies=_may_be_put,
    also=(
        "(put|stick|add|place|throw) {thing} (in|into|to|on) [the|my|our] {list}",
        "(put|add) {thing} and (a|an|the|some) {thing} (in|into|to) (my|our) {name}",
        "{thing} goes (in|into|on) [the|my|our] {list}",
        "(put|stick|add) {thing} (in|into|to) (my|our) {name}",
        "(put|stash|stow|pack) {name} (in|into) (my|our) {name}",
    ),
    called=("[i|we] (pick up|picked up|find|found|am carrying) {thing}", "i'm carrying {thing}"),
    like="""Add something to my pack. Put that on the list. Start a new list.""",
    needs=(("thing", "What shall I add?"), ("name", "To which list?")),
)
def put(step: CommandStep, command: Command) -> None:
    """Add to a list, or start one. `add ITEM to LIST` does the same."""
    if len(command.arguments) == 3:  # "a lantern and a knife"
        put(step, Command(command.name, command.arguments[::2]))
        command = Command(command.name, command.arguments[1:])
    item, given = command.pair("to|in|on", "put the locket in keepsakes")
    name = folded(counters.bare(given))
    if not any(map(str.isalpha, item)):
        raise BadInput(
            "A counter takes a whole number of up to nine digits, and a list takes words."
        )
    if _is_prose(given, step.board):
        raise BadInput(f"There is no list called {name}. Start one with: add {item} to {name}.")
    step.board = step.board.with_list(name, [*step.board.lists.get(name, ()), item])
    _announce(step, name, "added", item)


@family.step(
    "strike",
    "(strike|remove|take) ([the|my] {item}|{name}) (from|off) [the|my|our] {list} [list]",
    takes="ITEM from LIST",
    say="strike the locket from keepsakes",
    also=(
        "(drop|dropped|discard) [the|my] {item}",
        "(drop|delete|cross|lose|discard|take) ([the|my] {item}|{name}) (from|off|out of) "
        "[the|my|our] {list} [list]",
    ),
    called=(
        "[i|we] (remove|lose|lost|drop|dropped|sell|sold|give away|gave away) [the|my] {item}",
        "(i|we) (don't have|no longer have) [the|my|a|an] {item} [anymore|any more]",
    ),
    needs=(("item", "Which item?"),),
    like="""Get rid of the rope in my pack. Cross that item off the list. The rope is gone, so
        cross it off. Remove the rope from my things. Scratch the rope off the list. I've used up
        the rope.""",
)
def strike(step: CommandStep, command: Command) -> None:
    """Take something off a list."""
    holders = [name for name, items in step.board.lists.items() if command.argument in items]
    if len(holders) == 1:
        command = Command(command.name, (command.argument, *holders))
    wanted, given = command.pair("from|off", "strike the locket from keepsakes")
    name = _existing(step, given)
    items = list(step.board.lists[name])
    partly = [each for each in items if set(_key(wanted).split()) < set(_key(each).split())]
    only = partly[0] if len(partly) == 1 else None  # "the key" is "a rusty key"
    item = next((each for each in items if _key(each) == _key(wanted)), only)
    if item is None:
        raise BadInput(f"That is not on the list. {list_in_words(step.board, name)}")
    items.remove(item)
    step.board = step.board.with_list(name, items)
    _announce(step, name, "struck", item)


@family.step(
    "pick from",
    "(pick|draw) [one] from [the|my|our] {list} [list]",
    takes="LIST",
    say="pick one from my threads",
    is_chance=True,
    also=("(pick|choose|draw|roll) [a|an] random {list}", "roll on (my|our) {list} [list]"),
    needs=(("list", "From which list?"),),
)
def pick(step: CommandStep, command: Command) -> None:
    """Pick from a list at random. It stays as it is. `draw LIST` does the same."""
    name = _existing(step, command.argument)
    if not (items := step.board.lists[name]):
        raise BadInput(f"There is nothing in {name} to pick.")
    die = dice.Die(f"d{len(items)}", range(1, len(items) + 1))
    (face,) = step.throw_unseen(1, die)  # Few lists are as long as a real die.
    item = items[face - 1]
    entry = Entry("draw", f"{title_of(name)}, {face}: {item}", player=step.player, faces=(face,))
    step.keep(replace(entry, names=(item, name)))
    step.say(f"{title_of(name)}: {item}")
    step.label = "the pick from a list"


@family.step(
    "sheet",
    "sheet",
    "(show|read) [me|out] (the|my|our) sheet",
    "(show|read) [me|out] [the|my|our] {list}",
    typed=("sheet {list}",),
    takes="[LIST]",
    say="show my sheet",
    also=(
        "(what's|what is|what do (i|we) have|what have (i|we) got) (in|on) [the|my|our] "
        "{list} [list]",
        "(list|check|open) [the|my|our] {list}",
    ),
    like="""What do I have with me? What am I carrying? Read me my character sheet. What's on my
        lists? Show my inventory. Tell me everything I have. What gear do I have? I'd like
        to hear my pack. Do I still have the rope?""",
)
def sheet(step: CommandStep, command: Command) -> None:
    """Show and read out the counters, lists and named rolls, or one list."""
    if command.argument:
        step.say(list_in_words(step.board, _existing(step, command.argument)))
        return
    board = step.board
    lines = tuple(lines_of(board))
    if not lines:
        step.say('The sheet is empty. Try "set nerve to two", or "add the locket to keepsakes".')
        return
    read = [in_words(counter, with_rank=True) for counter in board.counters]
    read += [list_in_words(board, name) for name in board.lists]
    if board.rolls:
        read.append(f"Your named rolls are {listed(board.rolls)}.")
    step.say(Sheet("Sheet", lines=lines), *map(Aloud, read))


def _key(item: str) -> str:
    return re.sub(r"^(the|an?|my|our) ", "", folded(item).rstrip("."))


def _existing(step: CommandStep, given: str) -> str:
    if (name := folded(counters.bare(given))) in step.board.lists:
        return name
    known = f" You have {listed(step.board.lists)}." if step.board.lists else ""
    raise BadInput(f"There is no list called {name}.{known}")


def _announce(step: CommandStep, name: str, change: str, item: str) -> None:
    text = f"{title_of(name)}: {change} {item}."
    step.keep(Entry("roll", text, player=step.player, names=(item, name)))
    step.say(f"I have {change} {item} {'to' if change == 'added' else 'from'} {name}.")
    step.label = "the change to a list"
