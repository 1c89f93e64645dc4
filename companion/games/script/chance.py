"""The rules that roll dice and play the rows of tables."""

from collections.abc import Sequence
from dataclasses import replace

from companion import dice
from companion.dice.rolling import ACTION_VERDICTS, VERDICTS
from companion.dice.tree import Dice
from companion.errors import BadInput
from companion.games.entry import Entry
from companion.games.protocol import LookUp, Prompt
from companion.games.script.machine import Machine, Refused
from companion.games.script.memory import Call, spaced
from companion.games.script.program import Deck
from companion.games.script.rules import Rule, read_dice
from companion.games.script.values import OWN, as_value, evaluate, filled, name_key, number
from companion.tables.cards import PACK, Card, read_card, read_cards
from companion.tables.model import Row, Table
from companion.text import folded

_DICE_IN_A_RULE = 100  # a larger roll counts as several rules

Throws = Sequence[tuple[int, dice.Die]]  # how many of each die


def roll(machine: Machine, rule: Rule) -> None:
    expression = read_dice(filled(rule.values[0], machine))
    reason = expression.reason or spaced(rule.name.removeprefix(OWN))
    rolled = _thrown(machine, replace(expression, reason=reason), rule.verb == "roll quietly")
    machine.set(rule.name, rolled.total)
    if rolled.verdict:
        verdicts = ACTION_VERDICTS if rolled.challenge else VERDICTS
        machine.set(f"{rule.name}_hits", verdicts.index(rolled.verdict))
    if rule.verb == "roll":
        entry = Entry("roll", player=machine.player, faces=rolled.faces)
        machine.keep(dice.describe(rolled), entry)


def _thrown(machine: Machine, expression: dice.Expression, is_quiet: bool) -> dice.Roll:
    """All the dice are asked for at once, unless their faces decide how many there are."""
    terms = expression.throws
    varies = any(isinstance(term, Dice) and (term.rerolls or term.explosion) for term in terms)
    used = 0

    def source(count: int, die: dice.Die) -> Sequence[int]:
        nonlocal used
        if used + count > len(machine.faces):
            throws = [(count, die)] if varies else [(term.count, term.die) for term in terms]
            answer = machine.ask(lambda: _roll_prompt(machine, throws, expression.reason, is_quiet))
            machine.faces += _checked(list(map(int, answer.split())), throws)
        used += count
        return machine.faces[used - count : used]

    rolled = dice.roll(expression, source)
    machine.faces, machine.spent = [], machine.spent + used // _DICE_IN_A_RULE
    return rolled


def _roll_prompt(machine: Machine, throws: Throws, reason: str, is_quiet: bool) -> Prompt:
    spans = tuple((die.faces[0], die.faces[-1]) for count, die in throws for _ in range(count))
    return Prompt(
        "roll",
        "roll",
        machine.addressed(f"For {reason}, roll {_named(throws, ', then ')}. What do you get?"),
        machine.player,
        span=(min(low for low, _ in spans), max(high for _, high in spans)),
        dice=_named(throws, "+"),
        mixed_dice=spans if len(throws) > 1 else (),
        quiet=is_quiet,
    )


def _named(throws: Throws, between: str) -> str:
    return between.join(f"{count}{die.name}" for count, die in throws)


def _checked(faces: list[int], throws: Throws) -> list[int]:
    for face, die in zip(faces, (die for count, die in throws for _ in range(count)), strict=True):
        if face not in die.faces:
            order = _named(throws, ", then ")
            raise Refused(f"A {die.name} has no {face}. Give the faces in this order: {order}.")
    return faces


def draw(machine: Machine, rule: Rule) -> None:
    table = _deck(machine, rule).table
    expression = replace(dice.parse(table.dice), reason=table.name)
    rolled = _thrown(machine, expression, is_quiet=table.has_cards or len(table.rows) == 1)
    if not table.has_cards:
        machine.keep(dice.describe(rolled), Entry("roll", faces=rolled.faces), aloud=False)
    _play_row(machine, rule, table.rows_for(table.nearest(rolled.total))[0])


def deal(machine: Machine, rule: Rule) -> None:
    _play_row(machine, rule, _dealt_row(machine, _deck(machine, rule).table))


def turn_over(machine: Machine, rule: Rule) -> None:
    table, spot = (
        _deck(machine, rule).table,
        f" at {folded(str(evaluate(rule.values[0], machine)))}",
    )
    if not machine.dealt(table, spot):
        machine.set_dealt(table, [_dealt_row(machine, table).totals[0].start], spot)
    _play_row(machine, rule, table.rows_for(table.nearest(machine.dealt(table, spot)[0]))[0])


def _dealt_row(machine: Machine, table: Table) -> Row:
    if not (rows := machine.undealt(table)):
        machine.set_dealt(table, ())
        machine.keep(f"{table.name} was used up, so it is shuffled.", Entry("roll"))
        rows = list(table.rows)
    if table.has_cards:
        row = _drawn_card(machine, table, rows)
    else:
        row = rows[_any_of(machine, len(rows))]
    machine.set_dealt(table, (*machine.dealt(table), row.totals[0].start))
    return row


def pick_any(machine: Machine, rule: Rule) -> None:
    items = machine.items(rule.items)
    machine.set(rule.name, as_value(items[_any_of(machine, len(items))]) if items else "")


def _any_of(machine: Machine, count: int) -> int:
    die = dice.Die(f"d{count}", range(1, count + 1))
    return int(machine.ask(lambda: _roll_prompt(machine, [(1, die)], "", True))) - 1


def _drawn_card(machine: Machine, table: Table, rows: Sequence[Row]) -> Row:
    cards = [row.card for row in rows if row.card]

    def prompt() -> Prompt:
        words, codes = machine.addressed("Draw a card. Which is it?"), (c.code for c in cards)
        return Prompt("card", "card", words, machine.player, cards=tuple(codes))

    drawn = read_card(machine.ask(prompt))
    assert drawn is not None
    if card := drawn.among(cards):
        return rows[cards.index(card)]
    why = "is not in this game" if table.total_for(drawn) is None else "has been dealt already"
    raise Refused(f"The {drawn.name} {why}. Put it aside, and draw another.")


def give_back(machine: Machine, rule: Rule) -> None:
    table, total = _deck(machine, rule).table, _keyed_row(machine, rule).totals[0].start
    machine.set_dealt(table, [each for each in machine.dealt(table) if each != total])


def look_up(machine: Machine, rule: Rule) -> None:
    _play_row(machine, rule, _keyed_row(machine, rule))


def _deck(machine: Machine, rule: Rule) -> Deck:
    return machine.program.decks[name_key(rule.table)]


def _keyed_row(machine: Machine, rule: Rule) -> Row:
    table = _deck(machine, rule).table
    if not table.has_cards:
        return table.rows_for(table.nearest(number(rule.values[0], machine)))[0]
    value = str(evaluate(rule.values[0], machine))
    cards = [card] if (card := read_card(value)) else _of_rank(value, machine)
    total = next((found for each in cards if (found := table.total_for(each)) is not None), None)
    if total is None:
        raise BadInput(f'"{table.name}" has no card "{value}". Name one that it has, like "QS".')
    return table.rows_for(total)[0]


def _of_rank(value: str, machine: Machine) -> list[Card]:
    """The cards that 1, 12 or "Q" may mean. The suit in hand comes first, so that it stays."""
    cards = [card for card in PACK if str(card.rank) == value] or read_cards(value)
    return sorted(cards, key=lambda card: card.suit != machine.value("suit"))


def _play_row(machine: Machine, rule: Rule, row: Row) -> None:
    deck, is_looked_up = _deck(machine, rule), rule.verb in ("look up", "turn over")
    visit = machine.visit(deck.table, row) if row.later or is_looked_up else 1
    if is_looked_up:
        machine.set("visit", visit)
    if card := row.card:
        machine.set("card", card.code)
        machine.set("rank", card.rank)
        machine.set("suit", card.suit)
        if rule.verb != "look up":
            machine.keep(f"The {card.name}.", Entry("roll", player=machine.player))
    if (start := deck.start(row.on_visit(visit))) is None:
        text = row.on_visit(visit).text
        machine.effects.append(LookUp(deck.table.name, row.totals[0].start, visit, text))
    else:
        machine.call(Call(machine.at - 1), start)
