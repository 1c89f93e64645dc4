"""Safety tools. None asks for a reason, and none records who used it."""

from companion.errors import BadInput
from companion.games.entry import PASSAGES, TOLD, Kind
from companion.games.protocol import Prompt
from companion.journal.erasing import erase
from companion.phrases import Command
from companion.replies import Wipe
from companion.session.step import CommandStep, MaybeProse
from companion.session.tools import counters
from companion.session.tools.names import ERASED, Erasure
from companion.store import Revision
from companion.text import excerpt

CHOOSE_TEXT = Command("choose text")  # has no phrase: a game that offers the veil opens with it
TEXT_QUESTION = Prompt(
    "content",
    "choose",
    "Full text, or veiled? Veiled has the same dice, and cuts away from the injuries.",
    choices={"full": ("full text",), "veiled": ("veiled text", "veil")},
    default="full",
)


def x_card(step: CommandStep, _: Command) -> None:
    step.log.gather()
    entries = step.log.entries
    half_told = entries.answering(step.position.question)
    struck = half_told or entries.last_passage()
    step.revisions += [Revision(entry.id, "struck", True) for entry in struck]
    step.label = "the x card" if struck else ""
    step.say(Wipe(), "That is struck. We move on." if struck else "We move on.")
    if half_told and step.position.asides:
        step.update(asides=step.position.asides[:-1])
    elif half_told:
        step.answer_game("")


def veil(step: CommandStep, _: Command) -> None:
    _set_veil(step, True)
    step.say("Veiled. I will cut away from injuries.")


def unveil(step: CommandStep, _: Command) -> None:
    _set_veil(step, False)
    step.say("I will use the full text.")


def choose_text(step: CommandStep, command: Command) -> None:
    # A veil that was asked for while this question was open stays.
    if step.ask(TEXT_QUESTION) == "veiled" or step.setting.script.veiled:
        veil(step, command)
    step.label = "the choice of text"


def _set_veil(step: CommandStep, veiled: bool) -> None:
    """Not part of any step, so that no undo lifts a veil."""
    step.log.set_veiled(veiled)
    step.setting.script.veiled = veiled


def forget(step: CommandStep, command: Command) -> None:
    step.log.gather()
    erasure = _what_to_forget(step, command.argument)
    entry = erasure.entry
    step.arguments = (str(entry.id),)  # The words given must not be stored with the question.
    if not step.answers:
        step.say(
            "That passage is struck or undone." if entry.struck else f'"{excerpt(entry.text, 80)}"'
        )
        if erasure.counter:
            step.say("The counter goes with it, and every change to it.")
    choices = {"yes": ("yes erase it", "erase it", "yes please"), "no": ("keep it", "no thanks")}
    question = "Erase that for good? It cannot be undone."
    if step.ask(Prompt("forget", "choose", question, choices=choices, default="no")) == "no":
        step.say("It is kept.")
        return
    missed = erase(step.log, entry, erasure.apply)
    step.position = erasure.without_name(step.log, step.position)
    step.say(Wipe(), "It is erased here. Copies made anywhere else are beyond my reach.")
    step.say(*(f"I could not open the backup {path}, which may hold it." for path in missed))
    step.label = ERASED


def _what_to_forget(step: CommandStep, wanted: str) -> Erasure:
    number = int(wanted) if wanted.isdecimal() and len(wanted) < 18 else None
    kinds: tuple[Kind, ...] = (*PASSAGES, "heading") if wanted else TOLD
    words, game = "" if number else wanted, step.setting.game
    if entry := next(step.log.entries.to_erase(kinds, number, words), None):
        return Erasure(game, entry, None)
    if wanted:
        for entry in step.log.entries.to_erase(["roll"], number, words):
            if counter := counters.changed_by(step.log.label_of(entry)):
                return Erasure(game, entry, counter)
        raise MaybeProse("No passage has that number or those words. Try fewer words.")
    raise BadInput("Nothing has been told yet, so there is nothing to forget.")
