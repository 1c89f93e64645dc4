"""Notes, scenes and reports."""

from companion.errors import BadInput
from companion.games.entry import TOLD, Entry
from companion.games.protocol import Prompt
from companion.games.seats import clean_name
from companion.journal.exports import Options, export
from companion.phrases import Command
from companion.replies import Unspoken
from companion.session.step import CommandStep
from companion.session.tools import counters
from companion.store.search import search as find
from companion.text import counted, excerpt, folded

_MATCHES_SAID, _MATCHES_SHOWN = 3, 20


def scene(step: CommandStep, command: Command) -> None:
    step.update(scenes=step.position.scenes + 1)
    title = command.argument.rstrip(".")
    number = f"Scene {step.position.scenes}"
    step.announce(Entry("heading", f"{number}: {clean_name(title)}" if title else number))
    step.label = "the new scene"


def note(step: CommandStep, command: Command) -> None:
    entry = Entry("note", command.argument, "A note", step.speaker)
    if command.argument:
        step.keep(entry)
    elif not step.ask(Prompt("note", "story", "What is the note?", step.speaker, entry=entry)):
        step.say("No note was made.")
        return
    step.say("Noted.")
    step.label = "the note"


def status(step: CommandStep, command: Command) -> None:
    step.perform(step.setting.game.status(step.position.state))
    if step.position.counters:
        counters.show(step, command)


def recap(step: CommandStep, _: Command) -> None:
    entries = step.log.entries
    heading, story = entries.last(["heading"]), entries.last(TOLD)
    facts = entries.last(["event", "roll", "arrival", "death", "mark"], limit=2)
    for entry in sorted([*heading, *story, *facts], key=lambda entry: entry.id):
        if entry.kind in TOLD:
            step.say(step.quote(entry, excerpt(entry.text)))
        else:
            step.say(entry.text)
    if not step.parts:
        step.say("Nothing has happened yet.")


def search(step: CommandStep, command: Command) -> None:
    wanted = command.argument.strip(" .?")
    matches = find(step.log.db, wanted or command.argument)
    matches.sort(key=lambda match: match.campaign != step.log.campaign.name)
    step.say(
        f"I found {counted(len(matches), 'entry', 'entries')}." if matches else "I found nothing."
    )
    for place, match in enumerate(matches[:_MATCHES_SHOWN]):
        where = "" if match.campaign == step.log.campaign.name else f"In {match.campaign}: "
        text = where + match.passage(wanted)
        step.say(text if place < _MATCHES_SAID else Unspoken(text))


def choose_dice(step: CommandStep, command: Command) -> None:
    mode = folded(command.argument)
    if mode not in ("auto", "physical"):
        raise BadInput("The dice are auto, which I roll, or physical, which you roll.")
    step.update(physical_dice=mode == "physical")
    step.say("You roll the dice." if mode == "physical" else "I will roll the dice.")
    step.label = "the change of dice"


def export_chronicle(step: CommandStep, command: Command) -> None:
    for kind in ("md", "html", "json"):
        if kind == (folded(command.argument) or "md"):
            path = export(step.log, options=Options(kind))
            step.say("The chronicle is written.", Unspoken(str(path)))
            return
    raise BadInput("The chronicle can be written as md, html or json.")
