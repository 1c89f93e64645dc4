"""A ruleset's assets and impacts, which are lists on the board, and looking its rules up."""

from collections.abc import Iterable, Sequence

from companion.errors import BadInput
from companion.games.entry import Entry
from companion.games.hero import counter_of, momentum_reset
from companion.games.protocol import Prompt
from companion.games.rulebook import ASSETS, IMPACTS, MOMENTUM, Asset, Rulebook
from companion.phrases import Command
from companion.phrases.words import Names
from companion.session.commands.family import Family
from companion.session.step import CommandStep
from companion.text import capitalised, folded, listed, nearest

family = Family("With a ruleset")


def rulebook_of(step: CommandStep) -> Rulebook:
    assert step.context.game.rulebook is not None
    return step.context.game.rulebook


def _find(given: str, names: Iterable[str], what: str) -> str:
    names = list(names)
    if name := Names(zip(names, names, strict=True)).find(given):
        return name
    near = nearest(given.title(), names)
    raise BadInput(f"There is no such {what}." + (f" Did you mean {near}?" if near else ""))


def _asset(step: CommandStep, given: str) -> Asset:
    assets = {each.name: each for each in rulebook_of(step).assets}
    return assets[_find(given, assets, "asset")]


def _items(step: CommandStep, name: str) -> Sequence[str]:
    return step.board.lists.get(folded(name), ())


def _record(step: CommandStep, text: str, name: str) -> None:
    step.announce(Entry("roll", text, player=step.player, names=(name,)))
    step.label = f"the change to {name}"


@family.step(
    "what is",
    "what is {rule}",
    takes="NAME",
    say="what is face danger",
    also=(
        "(what's|what is|read|read me|explain|tell me about) [the|my] {rule} [move|asset]",
        "(what|how) does [the|my] {rule} [move|asset] (do|say|work)",
    ),
)
def what_is(step: CommandStep, command: Command) -> None:
    """Read out a move or an asset."""
    rulebook = rulebook_of(step)
    name = _find(command.argument, rulebook.spoken_names["rule"], "move or asset")
    if asset := next((each for each in rulebook.assets if each.name == name), None):
        step.say(f"{name}. {asset.text}".strip())
        for each in asset.abilities:
            marked = ", marked" if each.name in _items(step, asset.marked) else ""
            step.say(
                f"{'Ability ' if each.name.isdecimal() else ''}{each.name}{marked}: {each.text}"
            )
    else:
        step.say(*(f"{name}. {each.text}" for each in rulebook.moves if each.name == name))


@family.step(
    "take asset",
    "(take|add) [the] asset {asset}",
    "(take|add) the {asset} asset",
    takes="NAME",
    say="take the hound asset",
    also=("[i|we] (take|gain|add|buy) [the|a|an] {asset} [asset]", "add {asset} to [my] assets"),
    needs=(("asset", "Which asset?"),),
)
def take_asset(step: CommandStep, command: Command) -> None:
    """Put an asset on the sheet, with its meters and first ability."""
    asset = _asset(step, command.argument)
    if asset.name in _items(step, ASSETS):
        raise BadInput(f"You have {asset.name} already.")
    marked = [each.name for each in asset.abilities if each.is_marked]
    step.board = step.board.with_list(ASSETS, [*_items(step, ASSETS), asset.name])
    step.board = step.board.with_list(asset.marked, marked)
    for meter in asset.meters:
        step.board = step.board.with_counter(counter_of(meter))
    _record(step, f"Assets: added {asset.name}.", asset.name)
    if not marked and asset.abilities:
        step.say(f'To mark its first ability, say "upgrade {asset.name}".')


@family.step(
    "upgrade",
    "upgrade [my] {asset}",
    takes="ASSET [ABILITY]",
    say="upgrade my hound",
    also=(
        "(upgrade|mark) [the|my] {asset} [ability] ({number}|{ability})",
        "mark [ability] ({number}|{ability}) (of|on|for) [the|my] {asset}",
    ),
    needs=(("asset", "Which asset?"),),
)
def upgrade(step: CommandStep, command: Command) -> None:
    """Mark one more of an asset's abilities."""
    taken = Names((name, name) for name in _items(step, ASSETS))
    parts = command.arguments if command.arguments[1:] else command.argument.rpartition(" ")[::2]
    pairs = ((command.argument, ""), parts, parts[::-1])
    name, given = next(((taken.find(a), b) for a, b in pairs if taken.find(a)), (None, ""))
    if name is None:
        raise BadInput('You do not have that asset. Take it first: say "take asset" and its name.')
    asset = _asset(step, name)
    marked = _items(step, asset.marked)
    numbered = enumerate(asset.abilities, 1)
    choices = {each.name: (str(n),) for n, each in numbered if each.name not in marked}
    named = [each for each, (n,) in choices.items() if folded(given) in (folded(each), n)]
    if not choices or (given and not named):
        left = f"Choose {listed(choices, 'or')}." if choices else "All are marked."
        raise BadInput(f"{asset.name} has no such ability left to mark. {left}")
    if not named and len(choices) > 1:
        question = f"Which ability of {asset.name}: {listed(choices, 'or')}?"
        first = next(iter(choices))
        named = [step.ask(Prompt("ability", "choose", question, choices=choices, default=first))]
    ability = next(each for each in asset.abilities if each.name in (named or choices))
    step.board = step.board.with_list(asset.marked, [*marked, ability.name])
    _record(step, f"{asset.name}: marked ability {ability.name}.", asset.name)
    step.say(ability.text)


@family.step(
    "mark",
    "mark {impact}",
    takes="IMPACT",
    say="mark wounded",
    also=("[i|we] mark [myself] [as] {impact}", "mark [the] (impact|debility) {impact}"),
)
def mark(step: CommandStep, command: Command) -> None:
    """Mark an impact, or debility. Each lowers momentum's top and its reset."""
    rulebook = rulebook_of(step)
    impact = _find(command.argument, rulebook.impacts, "impact")
    if impact in _items(step, IMPACTS):
        raise BadInput(f"{capitalised(impact)} is marked already.")
    _set_impacts(step, [*_items(step, IMPACTS), impact], f"Impacts: marked {impact}.", impact)
    if meters := rulebook.impacts[impact]:
        step.say(f"By the rules, {listed(meters)} cannot rise until you clear it.")


@family.step(
    "clear",
    "clear {impact}",
    takes="IMPACT",
    say="clear wounded",
    also=("[i|we] (clear|unmark) {impact}", "(i'm|i am) no longer {impact}"),
)
def clear(step: CommandStep, command: Command) -> None:
    """Clear an impact."""
    impact = _find(command.argument, rulebook_of(step).impacts, "impact")
    if impact not in _items(step, IMPACTS):
        raise BadInput(f"{capitalised(impact)} is not marked.")
    left = [each for each in _items(step, IMPACTS) if each != impact]
    _set_impacts(step, left, f"Impacts: cleared {impact}.", impact)


def _set_impacts(step: CommandStep, impacts: Sequence[str], text: str, changed: str) -> None:
    step.board = step.board.with_list(IMPACTS, impacts)
    _record(step, text, changed)
    if (momentum := step.board.counter(MOMENTUM)) and momentum.bounds:
        reset = momentum_reset(rulebook_of(step), step.board)
        step.say(f"Momentum now goes up to {momentum.bounds[1]}, and resets to {reset}.")
