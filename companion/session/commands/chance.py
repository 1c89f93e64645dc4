"""Dice, coins, tables and the oracle."""

import re
import zlib
from collections.abc import Sequence
from dataclasses import replace

from companion import dice
from companion.dice.odds import summary
from companion.dice.tree import Expression
from companion.errors import BadInput
from companion.games.entry import Entry
from companion.games.protocol import Prompt
from companion.games.seats import clean_name
from companion.phrases import Command, dice_from_speech
from companion.phrases.named_numbers import with_names_replaced
from companion.replies import Unspoken
from companion.session.commands.family import Family
from companion.session.session import Response, Session
from companion.session.step import CommandStep
from companion.tables.checking import draw_warnings
from companion.tables.library import BUILTIN, Library
from companion.tables.model import Draw, Table
from companion.tables.names import Ambiguous
from companion.text import counted, folded, listed, printable

family = Family("Dice, tables and cards")
# The chance of a yes, in a hundred.
LIKELIHOODS = {"very unlikely": 10, "unlikely": 25, "even": 50, "likely": 75, "very likely": 90}
OTHER_LIKELIHOODS = {"fifty fifty": "even", "50/50": "even", "almost certain": "very likely"}
OTHER_LIKELIHOODS |= {"small chance": "very unlikely", "a small chance": "very unlikely"}
# A few words that stand where odds would: before the question's capital, or naming a chance.
_UNKNOWN_ODDS = re.compile(
    r"(?:\S+ ){0,2}\S+?[,:.]? (?=(?:Is|Are|Was|Were|Do|Does|Did|Has|Have|Will|Would|Can|Am) )"
    r"|(?i:(?:(?!(?:is|are|was|do|does|will|am) )\w+ ){0,2}"
    r"(?:chance|likely|unlikely|certain|sure|odds|maybe|(?:im)?(?:probabl|possibl)\w|doubtful|\d+%))"
    r"(?:[,:.]? |$)"
)

_IN_FULL = {"yes, and": " more besides", "yes, but": " with a catch"}
_IN_FULL |= {"no, and": " worse besides", "no, but": " not all is lost"}
_NAMES_WORTH_SAYING = 12
_ADDS = r"(?:\s*[-+]\s*\w[\w ]*)+"


@family.step(
    "roll",
    "roll {dice}",
    "roll {dice} as {name}",
    "roll [for] {named_roll}",
    "roll {named_roll} {adds}",
    takes="DICE [as NAME]",
    say="roll two d six plus one",
    is_chance=True,
    needs=(("dice", 'Which dice shall I roll? Say something like "two d six".'),),
    also=(
        "roll [the|some|my] dice",
        "roll",
        "(roll|throw|toss|give) (me|us) {dice}",
        "(throw|toss) {dice}",
    ),
    like="""Roll the dice. Throw a six sided die. Give me a d20 roll. I want to roll two dice.
        Toss the dice for me. Make a dice roll and tell me the result. Cast a die with
        twelve sides. I need a random number from a die. What does the die say? Shake the
        dice and see what comes up. Roll an eight sided dice. Do a roll for me. What do I
        get on a d twelve? Let's do a d eight for the damage. I'd like to make a roll.
        Roll to see if it works.""",
    keywords=("dice", "sided"),
)
def roll(step: CommandStep, command: Command) -> None:
    """Roll dice, which may use counters. With `as sneak`, `roll sneak` rolls them again."""
    has_reason = " for " in command.argument  # "for stealth as usual" names nothing
    notation, *name = command.arguments if has_reason else command.parts("as")
    if name and re.fullmatch(_ADDS, name[0]):
        notation += name.pop()
    if name:
        rolls = {**step.board.rolls, folded(clean_name(name[0])): notation}
        step.board = replace(step.board, rolls=rolls)
    line = _parsed(step, notation)
    for rolled in [dice.roll(expression, step.throw) for expression in line]:
        step.announce(Entry("roll", dice.describe(rolled), player=step.player, faces=rolled.faces))
    if name:
        kept = f"That roll is called {name[0]}."
        step.keep(Entry("roll", kept, player=step.player, names=(clean_name(name[0]),)))
        step.say(f'Say "roll {name[0]}" for that from now on.')
    step.label = f"the roll of {listed(line)}"


def _parsed(step: CommandStep, notation: str) -> list[Expression]:
    """With a named roll's dice in place of its name, and each counter's value in place of its."""
    values = {counter.name: counter.value for counter in step.board.counters}
    name = folded(notation).removeprefix("for ")
    adds = ""
    if name not in step.board.rolls and (added := re.fullmatch(rf"(.+?)({_ADDS})", name)):
        name, adds = added.groups()
    if name in step.board.rolls:  # Adds belong to the total, and not to what it is set against.
        rest = r"(?= (?:vs|versus|against|for) |[<>=≤≥]|$)"
        notation = re.sub(rest, lambda _: adds, step.board.rolls[name], count=1)
    filled = with_names_replaced(notation, values, lambda counter: str(values[counter]))
    if filled != notation.strip():
        filled = dice_from_speech(filled) or filled
    is_named = name in step.board.rolls and " for " not in filled
    return dice.parse_line(f"{filled} for {name}" if is_named else filled)


@family.step(
    "draw",
    "draw [from] [the] {table} [table]",
    "roll on [the] {table} [table]",
    takes="TABLE",
    say="draw weather",
    lapses=True,
    is_chance=True,
    needs=(("table", "Which table shall I draw from?"),),
    also=(
        "draw [a|an] {list}",
        "what's the {table} [like] [today]",
        "what is the {table} [like] [today]",
        "(give me|give us|pick|roll|roll for|roll up) [a|an|the|some] [random] {table}",
        "(give me|give us|pick) (a|an) [random] {table} for (the|this|a|my|our) {name}",
    ),
    like="""Pick something from the weather table. Give me a random result for weather. Roll on
        a table. What's the weather doing? I need a name for this character. I'd like a
        random name. Choose a place for me.""",
    keywords=("table", "random"),
)
def draw(step: CommandStep, command: Command) -> None:
    """Draw from a table."""
    wanted = command.arguments[0]  # In "a name for the stranger", the rest is the reason.
    name = folded(wanted)
    if name in step.board.lists and name not in map(folded, step.context.library.spoken_names()):
        step.context.handlers["pick from"](step, command)
        return
    if (table := find_table(step, wanted)) is None:
        return
    library = step.context.library
    drawn = _deal_row(step, table) if table.is_deck else library.draw(table, step.throw)
    text = f"{drawn.table}, {drawn.total}: {drawn.text}"
    step.keep(Entry("draw", text, player=step.player, faces=drawn.faces))
    step.say(f"{drawn.table}: {drawn.text}")
    warn_once(step, table)
    step.label = f"the draw from {drawn.table}"


def _deal_row(step: CommandStep, table: Table) -> Draw:
    """We roll, even for players with dice, who would have to roll again for each row gone."""
    library, pile = step.context.library, f"table {table.name}"
    dealt = step.board.dealt.get(pile, ())
    if (drawn := library.deal(table, dealt, step.throw_unseen)) is None:
        step.say("That table was used up, so I have shuffled it.")
        dealt, drawn = (), library.draw(table, step.throw_unseen)
    step.board = step.board.with_dealt(pile, (*dealt, drawn.total))
    return drawn


def warn_once(step: CommandStep, table: Table) -> None:
    """A file dropped into the folder has passed no check, so this is where its guesses show."""
    cue = f"warnings {table.name} {zlib.crc32(repr(table.warnings).encode())}"
    if table.warnings and cue not in step.position.cues:
        step.say(*(Unspoken(printable(warning)) for warning in draw_warnings(table)))
        step.update(cues={**step.position.cues, cue: 1})


def find_table(step: CommandStep, name: str) -> Table | None:
    """Where names collide or are only close, the players say which, or none."""
    try:
        return step.context.library.find(name)
    except Ambiguous as doubt:
        return ask_which(step, doubt.names)


def ask_which(step: CommandStep, names: Sequence[str]) -> Table | None:
    names = names[:_NAMES_WORTH_SAYING]
    choices: dict[str, tuple[str, ...]] = {each: (str(n),) for n, each in enumerate(names, 1)}
    question = f"Which table? {' '.join(f'{n}: {each}.' for each, (n,) in choices.items())}"
    if len(names) == 1:
        choices, question = {names[0]: ("yes",)}, f"Did you mean {names[0]}?"
    choices = {**choices, "none": ("no", "neither", "none of those")}
    answer = step.ask(Prompt("table", "choose", question, choices=choices, default="none"))
    return step.context.library.find(answer) if answer in names else None


@family.step(
    "odds of",
    "odds [of] {dice}",
    "what are the odds of {dice}",
    takes="DICE",
    say="what are the odds of two d six",
    also=(
        "(what are|what's) (the|my|our) (odds|chances|chance) of [getting|rolling] "
        "(at least [a|an] {number}|[a|an] {number} or (more|higher|better)) (on|with) {dice}",
    ),
    like="""How likely is that roll on two d six? What is the average of two d six?""",
    needs=(("dice", "The odds of which dice?"),),
)
def odds(step: CommandStep, command: Command) -> None:
    """Say what a roll is likely to give."""
    notation = " vs ".join(reversed(command.arguments))  # "at least 8 on 2d6"
    step.say(*map(summary, _parsed(step, notation)))


@family.step(
    "tables",
    "(list|show) [the] tables",
    say="list the tables",
    like="""Which tables do you have? What tables can I draw from?""",
)
def tables(step: CommandStep, _: Command) -> None:
    """Name the tables."""
    names = step.context.library.names()
    said, rest = names[:_NAMES_WORTH_SAYING], names[_NAMES_WORTH_SAYING:]
    step.say(f"There are {counted(len(names), 'table')}: {listed(said)}.")
    if rest:
        step.say("The rest are on the screen.", Unspoken(", ".join(rest)))


@family.step(
    "ask",
    "ask [the oracle]",
    "(ask|ask the oracle|oracle) {likelihood} [{text}]",
    "ask the oracle {text}",
    typed=("ask {question}",),
    takes="[ODDS] [QUESTION]",
    say="ask the oracle, likely",
    is_chance=True,
    also=(
        "ask the oracle (if|whether) {text}",
        "yes or no {text}",
        "oracle {question}",
        "{question} (ask|asked) the oracle",
    ),
    like="""Consult the oracle. What does the oracle say? I have a question for the oracle.""",
    keywords=("oracle",),
)
def ask(step: CommandStep, command: Command) -> None:
    """Ask the oracle for a yes or no: very unlikely, unlikely, even, likely or very likely."""
    names = "|".join([*LIKELIHOODS, *OTHER_LIKELIHOODS])
    given = re.match(rf"({names})\b[\s,:.]*", command.argument, re.IGNORECASE) or re.search(
        rf"(?<=[?.,]) (?:i think )?(?:it['’]?s |it is )?({names})\W*$",
        command.argument,
        re.IGNORECASE,
    )
    likelihood = OTHER_LIKELIHOODS.get(folded(given[1]), folded(given[1])) if given else "even"
    question = command.argument.replace(given[0], "", 1).rstrip(",") if given else command.argument
    if not given and (unknown := _UNKNOWN_ODDS.match(question)):
        likelihood, question = _ask_odds(step), question[unknown.end() :]
    rolled = dice.roll(dice.parse("1d100"), step.throw)
    verdict = oracle(LIKELIHOODS[likelihood], rolled.total)
    answer = f"The oracle ({likelihood}) rolls {rolled.total}: {verdict}."
    data = {"likelihood": likelihood, "answer": verdict}
    text = f"Asked: {question.rstrip('.?')}? {answer}" if question else answer
    step.keep(Entry("draw", text, player=step.player, faces=rolled.faces, data=data))
    odds = "" if likelihood == "even" else f"A yes is {likelihood}. "
    step.say(f"{odds}The oracle says {verdict}{_IN_FULL.get(verdict, '')}.")
    step.label = "the oracle's answer"


def _ask_odds(step: CommandStep) -> str:
    choices = {
        odds: tuple(other for other, same in OTHER_LIKELIHOODS.items() if same == odds)
        for odds in LIKELIHOODS
    }
    question = f"I do not know those odds. Is a yes {listed(LIKELIHOODS, 'or')}?"
    return step.ask(Prompt("odds", "choose", question, choices=choices, default="even"))


@family.step(
    "coin",
    "(flip|toss) a coin",
    also=("(flip|toss) (the|another) coin", "heads or tails", "coin (flip|toss)"),
    like="""Toss a coin for me. Do a coin flip. Will it be heads or tails? Flip for it, I say
        tails. Throw a penny in the air and tell me how it lands. Settle this with a coin
        toss. I call heads.""",
    say="flip a coin",
    is_chance=True,
    keywords=("coin", "heads or tails"),
)
def coin(step: CommandStep, _: Command) -> None:
    """Flip a coin."""
    side = ("heads", "tails")[step.random("side", 2)]
    step.announce(Entry("roll", f"The coin comes up {side}.", player=step.player))
    step.label = "the coin flip"


@family.control(
    "another one",
    also=(
        "[give (me|us)] (another|one more) [one]",
        "(roll|draw|flip|do) [it|that] again",
        "reroll",
    ),
    applies=lambda session, _: session.state.last_chance is not None,
)
def another(session: Session, _: Command) -> Response:
    """Make the last roll or draw again."""
    if session.state.last_chance is None:
        raise BadInput("Nothing has been rolled or drawn yet this evening.")
    return Response(session.campaign.run(session.state.last_chance))


def oracle(chance: int, total: int) -> str:
    """Of each answer's totals, the farthest fifth adds "and", and the nearest fifth "but"."""
    if total <= chance:
        answer, share, depth = "yes", chance, chance - total
    else:
        answer, share, depth = "no", 100 - chance, total - chance - 1
    return answer + {0: ", but", 4: ", and"}.get(depth * 5 // share, "")


@family.step(
    "idea",
    "give (me|us) (an|another) idea",
    say="give me an idea",
    is_chance=True,
    also=(
        "i'm stuck [(give me|i need) (an idea|a hint|some inspiration)]",
        "(i need|any) (an idea|ideas|some ideas|inspiration|some inspiration)",
    ),
    like="""I'm stuck. Inspire me. I don't know what happens next. Give me some inspiration.
        Suggest something for the story. Got any ideas? Any suggestions? I could use some
        inspiration. Throw me a couple of random words. I need a spark. Something to get my
        imagination going.""",
    keywords=("ideas", "inspiration", "suggestions"),
)
def idea(step: CommandStep, _: Command) -> None:
    """Offer a spark. It is not recorded."""
    rulebook = step.context.game.rulebook
    # A ruleset's or ours, whatever the players' own tables are called.
    library = Library([BUILTIN]).with_tables(rulebook.oracles if rulebook else ())
    action, theme = (
        library.draw(library.find(name), lambda count, die: step.throw_unseen(count, die, "idea"))
        for name in ("Action", "Theme")
    )
    step.say(f"Here is a spark, to take or leave: {action.text}, {theme.text}.")
