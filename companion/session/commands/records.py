"""Scenes and notes, reading the record, and how a campaign is played."""

from companion.errors import BadInput, CompanionError
from companion.games.board import Counter
from companion.games.entry import TOLD, Entry
from companion.games.protocol import Prompt
from companion.games.seats import clean_name
from companion.games.sheet import in_words
from companion.phrases import Command
from companion.record.chronicle.exported import Options
from companion.record.chronicle.exports import FORMATS, export
from companion.record.journals.own_words import for_search
from companion.record.store import Store
from companion.record.store.search import search as find
from companion.replies import Unspoken
from companion.session.commands.family import Family
from companion.session.commands.tracks import under_way
from companion.session.session import Response, Session
from companion.session.step import CommandStep
from companion.text import counted, excerpt, folded, listed

family = Family("Play")
WHOSE_DICE = {"your": "auto", "my own": "physical", "our own": "physical", "real": "physical"}
_MATCHES_SAID, _MATCHES_SHOWN = 3, 20
_COUNTERS_SAID = 12


@family.step(
    "scene",
    "scene [{Name}]",
    "(new|next|start a new) scene [[called] {text}]",
    typed=("scene {title}",),
    takes="[TITLE]",
    say="new scene, the harbour",
    like="""Start the next scene. Cut to a new scene. Begin a new chapter. Time for a scene
        change. Put a scene break here.""",
    also=("(start|begin) a [new] scene called {text}",),
    keywords=("new scene", "next scene"),
)
def scene(step: CommandStep, command: Command) -> None:
    """Start a scene."""
    step.update(scenes=step.position.scenes + 1)
    title = command.argument.rstrip(".")
    number = f"Scene {step.position.scenes}"
    step.announce(Entry("heading", f"{number}: {clean_name(title)}" if title else number))
    step.label = "the new scene"


@family.step(
    "note",
    "note",
    "(make|take) a note [{text}]",
    typed=("note {text}",),
    takes="TEXT",
    say="make a note",
    like="""Write this down. I want to jot something down. Add a note to the journal. Leave a
        memo. Write a reminder.""",
    also=(
        "note to self {text}",
        "(jot|note) down [that] {text}",
        "(make|keep|take|leave) a note (that|saying) {text}",
    ),
    called=("(note|remember) that {text}", "{text} remember that"),
    keywords=("a note",),
)
def note(step: CommandStep, command: Command) -> None:
    """Add a note to the journal."""
    entry = Entry("note", command.argument, "A note", step.speaker)
    if command.argument:
        step.keep(entry)
    elif not step.ask(Prompt("note", "story", "What is the note?", step.speaker, entry=entry)):
        step.say("No note was made.")
        return
    step.say("I have noted that.")
    step.label = "the note"


@family.step(
    "recap",
    "give (me|us) a recap",
    "where were we",
    say="where were we",
    also=("where was i",),
    like="""What happened last time? Catch me up. Remind me of the story so far. Sum up what has
        happened. Where did we leave off? What's happened so far? Sum up the story for me.
        Remind me what's been going on. Go over the main events. Bring me up to speed. Give
        me a summary.""",
    keywords=("recap", "summary"),
)
def recap(step: CommandStep, _: Command) -> None:
    """Hear where things stand, and what happened last."""
    entries, standing = step.log.entries, _standing(step)
    step.say(*(in_words(each, with_rank=True) for each in standing[:_COUNTERS_SAID]))
    if more := standing[_COUNTERS_SAID:]:
        step.say(f"The sheet has {counted(len(more), 'more counter')}.")
    heading, story = entries.last(["heading"]), entries.last(TOLD)
    facts = entries.last(["event", "roll", "arrival", "death", "mark"], limit=2)
    facts = [each for each in facts if not (standing and each.kind == "roll" and each.names)]
    for entry in sorted([*heading, *story, *facts], key=lambda entry: entry.id):
        if entry.kind in TOLD:
            step.say(step.quote(entry, excerpt(entry.text)))
        else:
            step.say(entry.text)
    if not step.parts:
        step.say("Nothing has happened yet.")


def _standing(step: CommandStep) -> list[Counter]:
    """In free play: the tracks and clocks under way, and then the counters that are no stats."""
    if not step.game_prompt.takes_commands:
        return []
    stats = rulebook.stats if (rulebook := step.context.game.rulebook) else ()
    others = (each for each in step.board.counters if not (each.size or each.name in stats))
    return [*under_way(step.board), *others]


@family.step(
    "search",
    "search for {name}",
    "search [the] (journal|journals) for {text}",
    typed=("search {title}",),
    takes="TEXT",
    say="search the journal for lantern",
    needs=(("text", "What shall I search for?"),),
    like="""Find something in the journal. Search my notes.""",
)
def search(step: CommandStep, command: Command) -> None:
    """Find entries, in every campaign."""
    wanted = command.argument.strip(" .?")
    own = list(for_search(Store(step.log.db, step.log.home).logs()))
    matches = find(step.log.db, wanted or command.argument, own=own)
    matches = [match for match in matches if match.entry.id not in step.log.entries.hidden]
    matches.sort(key=lambda match: match.campaign != step.log.campaign.name)
    step.say(
        f"I found {counted(len(matches), 'entry', 'entries')}." if matches else "I found nothing."
    )
    for place, match in enumerate(matches[:_MATCHES_SHOWN]):
        where = "" if match.campaign == step.log.campaign.name else f"In {match.campaign}: "
        text = where + match.passage(wanted)
        step.say(text if place < _MATCHES_SAID else Unspoken(text))


@family.step(
    "dice",
    "use {dice_mode} dice",
    typed=("dice {dice_mode}",),
    takes="auto|physical",
    say="use physical dice",
    also=(
        "(switch|change) to ({dice_mode}|{whose_dice}) dice",
        "[i|we] (use|roll|have|brought|are using|am using) {whose_dice} dice",
    ),
)
def choose_dice(step: CommandStep, command: Command) -> None:
    """Use the companion's dice, or your own."""
    mode = WHOSE_DICE.get(folded(command.argument), folded(command.argument))
    if mode not in ("auto", "physical"):
        raise BadInput("The dice are auto, which I roll, or physical, which you roll.")
    step.update(physical_dice=mode == "physical")
    step.say("You roll the dice." if mode == "physical" else "I will roll the dice.")
    step.label = "the change of dice"


@family.step(
    "cards",
    "use {dice_mode} cards",
    typed=("cards {dice_mode}",),
    takes="auto|physical",
    say="use physical cards",
)
def choose_cards(step: CommandStep, command: Command) -> None:
    """Use the companion's playing cards, or your own."""
    mode = folded(command.argument)
    if mode not in ("auto", "physical"):
        raise BadInput("The cards are auto, which I deal, or physical, which you draw.")
    step.update(physical_cards=mode == "physical")
    step.say("You draw the cards." if mode == "physical" else "I will deal the cards.")
    step.label = "the change of cards"


@family.control(
    "export",
    "export [{format}]",
    "(export|write) the (chronicle|story)",
    takes="[FORMAT]",
    say="export the chronicle",
    like="""Make the book. Write up the story as a file. Export the journal. Save the chronicle
        as a document.""",
)
def export_chronicle(session: Session, command: Command) -> Response:
    """Write the chronicle, as md, html, json, epub, pdf or lonelog."""
    kind = folded(command.argument) or "md"
    if kind not in FORMATS:
        raise BadInput(f"The chronicle can be written as {listed(FORMATS, 'or')}.")
    if session.controls.speaker and session.campaign.fair_copies.are_pending:
        session.controls.speaker.say(["One moment, while I finish the fair copies."])
    session.campaign.finish_fair_copies()
    try:
        path = export(session.campaign.log, options=Options(kind))
    except CompanionError as error:  # A missing library must not end the evening.
        raise BadInput(str(error)) from error
    return Response(["The chronicle is written.", Unspoken(str(path))])
