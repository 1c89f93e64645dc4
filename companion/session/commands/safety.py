"""Safety tools. None asks for a reason, and none records who used it."""

from collections.abc import Iterator

from companion.errors import BadInput
from companion.games.entry import QUOTED, TOLD, as_quoted
from companion.games.protocol import Prompt
from companion.phrases import Command
from companion.record.forgetting import Forgetting, Target
from companion.record.store import Erasure, Log, Revision
from companion.replies import Wipe
from companion.session.commands.family import Family
from companion.session.session import Response, Session
from companion.session.state import ALWAYS, ASLEEP, IN_PLAY, LOBBY, PAUSED
from companion.session.step import CommandStep, Step
from companion.text import excerpt

family = Family("Safety")
_WHATEVER_ELSE = ALWAYS - {LOBBY}
_WAYS_TO_CONFIRM = ("yes erase it", "erase it", "erase that", "delete it", "get rid of it")
CHOOSE_TEXT = Command("choose text")  # nobody types it: a game that offers the veil opens with it
TEXT_QUESTION = Prompt(
    "content",
    "choose",
    "Would you like the full text, or veiled? Veiled has the same dice, and cuts away from the "
    "injuries.",
    choices={"full": ("full text",), "veiled": ("veiled text", "veil")},
    default="full",
)


@family.step(
    "x card",
    "(x|ex) card",
    is_never_an_answer=True,
    modes=_WHATEVER_ELSE,
    unprompted_in=ALWAYS,
    interrupts=True,
    also=(
        "[i'm|we're|i am] "
        "[(use|using|play|playing|call|calling|tap|tapping|throw|invoke|raise|hit)] "
        "[the|an|my] (x|ex) card [on] [that|this|it] [one|part|bit|scene]",
        "(x|ex) (that|this) [out]",
        "[i'm|we're] (x|ex) (card|carding) (that|this|it|what (i|you|we) [just] said)",
    ),
    keywords=("x card", "x carding", "ex card", "xcard"),
    like="""I'm using the x card on that. That needs the x card. I'm not comfortable with that,
        strike it. Strike that from the record.""",
)
def x_card(step: CommandStep, _: Command) -> None:
    """Strike the last passage, and move on."""
    step.is_urgent = True
    entries = step.log.entries
    half_told = entries.answering(step.position.question)
    struck = half_told or entries.last_passage()
    step.revisions += [Revision(entry.id, "struck", True) for entry in struck]
    step.label = "the x card" if struck else ""
    step.say(Wipe(), "That is struck. We move on." if struck else "We move on.")
    if quoted := [each for each in struck if each.data.get(QUOTED) and not half_told]:
        _unquote(step, [text for each in quoted for text in entries.versions(each, "text")])
    if half_told and step.position.asides:
        step.update(asides=step.position.asides[:-1])
    elif half_told:
        step.answer_game("")


def _unquote(step: CommandStep, stories: list[str]) -> None:
    """So that the game never reads out what was struck."""
    names = list(map(as_quoted, stories))
    step.take_out(Erasure(names=names, answers_in=step.context.game.answers_in))


@family.control(
    "pause",
    "pause the game",
    "off the record",
    say="off the record",
    modes=_WHATEVER_ELSE,
    unprompted_in=ALWAYS,
    interrupts=True,
    also=(
        "pause [here|there|it|this|things|play|the (story|recording|game)] [[for] (a|one) "
        "(second|sec|moment|minute|while)|for a (few|couple of) minutes]",
        "(take|have) a [quick|short|little] (break|pause|time out|breather) "
        "[here|[for] a (second|moment|minute)]",
        "stop [recording] [for] a (second|sec|moment|minute)",
        "(time out|timeout)",
        "(take|have|i need|we need) (five|ten|a few) minutes",
        "(we're|i'm) (taking a break|pausing)",
        "(this|that) [next (bit|part)] is off the record",
        "[you] mind pausing",
        "(stop|pause) [listening] for a (few minutes|minute|bit)",
        "(go|going) off [the] record",
        "stop recording",
    ),
    keywords=("pause", "pausing", "break", "off the record", "recording", "time out"),
    like="""Time for a break. Pause while I step away. Can we pause the game for a minute? Let's
        take a short break. Put the game on hold. We're breaking for five minutes. Don't
        record this next part.""",
)
def pause(session: Session, _: Command) -> Response:
    """Store nothing until you resume."""
    session.campaign.set_paused(True)
    session.state.pause()
    return Response(["Paused. Nothing is stored until you resume."], asks="whole")


@family.control(
    "resume",
    "resume (play|the game)",
    "[back] on the record",
    say="back on the record",
    modes=IN_PLAY | {PAUSED},
    unprompted_in=frozenset({PAUSED}),
    also=(
        "(unpause|resume playing)",
        "(i'm|we're|i am|we are) back [on the record]",
        "(continue|carry on|keep going|go on|get back to) [with] (the game|the story|playing)",
        "go back on [the] record",
    ),
    like="""Let's continue. Carry on. We're ready to play again. The break is over. Start
        recording again.""",
)
def resume(session: Session, _: Command) -> Response:
    """Go on after a pause."""
    session.campaign.set_paused(False)
    return Response(["We are on the record."], asks="whole")


@family.step(
    "veil",
    "veil (that|this)",
    "use [the] veiled text",
    modes=_WHATEVER_ELSE,
    unprompted_in=ALWAYS,
    interrupts=True,
    also=(
        "veil (it|that (part|bit|scene)|this (part|bit|scene))",
        "(draw|put|use) (a|the) veil [over (that|this|it)]",
        "fade to black",
    ),
    keywords=("veil", "veiled"),
    like="""Put a veil on this part. That's too graphic for me. Tone down the gore. Use gentler
        descriptions.""",
)
def veil(step: CommandStep, _: Command) -> None:
    """Switch to veiled text."""
    _set_veil(step, True)
    step.say("Veiled. I will cut away from injuries.")


@family.step(
    "unveil",
    "use [the] full text",
    "lift the veil",
    say="lift the veil",
    like="""Give me the full descriptions again. Turn the veil off.""",
)
def unveil(step: CommandStep, _: Command) -> None:
    """Switch back to the full text."""
    _set_veil(step, False)
    step.say("I will use the full text.")


def choose_text(step: CommandStep, command: Command) -> None:
    # A veil that was asked for while this question was open stays.
    if step.ask(TEXT_QUESTION) == "veiled" or step.context.script.veiled:
        veil(step, command)
    step.label = "the choice of text"


def _set_veil(step: CommandStep, veiled: bool) -> None:
    """Not part of any step, so that no undo lifts a veil."""
    step.log.set_veiled(veiled)
    step.context.script.veiled = veiled


def _finder(step: Step, log: Log) -> Forgetting:
    answers_in = step.context.game.answers_in
    answers = getattr(step.position.state, answers_in) if answers_in else {}
    return Forgetting(log.entries, step.board, step.position.question, answers, step.context.game)


def _is_there(session: Session, command: Command) -> bool:
    finder = _finder(session.campaign.new_step(), session.campaign.log)
    return not command.argument or finder.find(command.argument) is not None


@family.step(
    "forget",
    "forget [that]",
    "forget (that|the last) entry",
    typed=("forget {text}",),
    takes="[NUMBER|WORDS]",
    say="forget that entry",
    modes=IN_PLAY | {ASLEEP},
    unprompted_in=ALWAYS,
    interrupts=True,
    lapses=True,
    applies=_is_there,
    is_final=True,
    like="""Erase that permanently. Wipe the last entry for good.""",
)
def forget(step: CommandStep, command: Command) -> None:
    """Erase the last story for good, or the passage with that number or those words."""
    step.is_urgent = True
    finder = _finder(step, step.log)
    if not step.answers:
        asked_for = _find(finder, command.argument)
        step.arguments = asked_for.key  # The words given must not be stored with the question.
        step.say(*_described(asked_for))
    choices = {"yes": _WAYS_TO_CONFIRM, "no": ("keep it",)}
    question = "Shall I erase that for good? It cannot be undone."
    if step.ask(Prompt("forget", "choose", question, choices=choices, default="no")) == "no":
        step.say("It is kept.")
    elif target := finder.again(*command.arguments):
        step.erasure = finder.erasure(target)
        step.say(Wipe())
        step.label = "nothing, since what was erased stays erased"
    else:
        step.say("That is already gone.")


def _find(finder: Forgetting, wanted: str) -> Target:
    if target := finder.find(wanted):
        return target
    if wanted:
        raise BadInput("No passage has that number or those words. Try fewer words.")
    raise BadInput("Nothing has been told yet, so there is nothing to forget.")


def _described(target: Target) -> Iterator[str]:
    if entry := target.entry:
        yield (
            "That passage is struck or undone." if entry.struck else f'"{excerpt(entry.text, 80)}"'
        )
    if target.reason:
        yield f'"{target.reason}" goes from every roll that was made for it. The dice stand.'
    elif target.name and entry and entry.kind in TOLD:
        yield "Their name goes with it."
    elif target.name:
        yield f'"{target.name}" goes from the whole campaign, with every change to it.'
