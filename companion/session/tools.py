"""The commands that work alike in every game."""

from collections.abc import Callable

from companion import dice
from companion.errors import BadInput
from companion.games.entry import TOLD, Entry
from companion.games.protocol import Prompt
from companion.journal.exports import export
from companion.phrases import Command
from companion.replies import Unspoken
from companion.session.step import CommandStep
from companion.text import counted, excerpt, folded, listed

Tool = Callable[[CommandStep, Command], None]
_NAMES_WORTH_SAYING = 12


def roll(step: CommandStep, command: Command) -> None:
    if not command.argument:
        raise BadInput("Name the dice, such as: roll 2d6+1.")
    rolled = dice.roll(dice.parse(command.argument), step.throw)
    step.announce(Entry("roll", dice.describe(rolled), player=step.player, faces=rolled.faces))
    step.label = f"the roll of {rolled.expression}"


def draw(step: CommandStep, command: Command) -> None:
    if not command.argument:
        raise BadInput("Name a table, such as: draw weather.")
    library = step.setting.library
    drawn = library.draw(library.find(command.argument), step.throw)
    text = f"{drawn.table}, {drawn.total}: {drawn.text}"
    step.announce(Entry("draw", text, player=step.player, faces=drawn.faces))
    step.label = f"the draw from {drawn.table}"


def tables(step: CommandStep, _: Command) -> None:
    names = step.setting.library.names()
    said, rest = names[:_NAMES_WORTH_SAYING], names[_NAMES_WORTH_SAYING:]
    step.say(f"There are {counted(len(names), 'table')}: {listed(said)}.")
    if rest:
        step.say("The rest are on the screen.", Unspoken(", ".join(rest)))


def note(step: CommandStep, command: Command) -> None:
    speaker = step.players[0] if len(step.players) == 1 else None
    entry = Entry("note", command.argument, "A note", speaker)
    if command.argument:
        step.keep(entry)
    elif not step.ask(Prompt("note", "story", "What is the note?", speaker, entry=entry)):
        step.say("No note was made.")
        return
    step.say("Noted.")
    step.label = "the note"


def status(step: CommandStep, _: Command) -> None:
    step.perform(step.setting.game.status(step.position.state))


def recap(step: CommandStep, _: Command) -> None:
    entries = step.log.entries
    heading, story = entries.last(["heading"]), entries.last(TOLD)
    facts = entries.last(["event", "roll", "draw", "arrival", "death", "mark"], limit=2)
    for entry in sorted([*heading, *story, *facts], key=lambda entry: entry.id):
        if entry.kind in TOLD:
            step.say(f"{entry.speaker or 'You'} told: {excerpt(entry.text)}")
        else:
            step.say(entry.text)
    if not step.parts:
        step.say("Nothing has happened yet.")


def choose_dice(step: CommandStep, command: Command) -> None:
    mode = folded(command.argument)
    if mode not in ("auto", "physical"):
        raise BadInput("The dice are auto, which I roll, or physical, which you roll.")
    step.update(physical_dice=mode == "physical")
    step.say("You roll the dice." if mode == "physical" else "I will roll the dice.")
    step.label = "the change of dice"


def export_chronicle(step: CommandStep, _: Command) -> None:
    step.say("The chronicle is written.", Unspoken(str(export(step.log))))


TOOLS: dict[str, Tool] = {
    "roll": roll,
    "draw": draw,
    "tables": tables,
    "note": note,
    "status": status,
    "recap": recap,
    "dice": choose_dice,
    "export": export_chronicle,
}
