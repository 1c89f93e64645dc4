"""What shows only in the whole program: undefined names, likely slips, loops that ask nothing."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from companion.games.script.program import Program
from companion.games.script.rules import PLAYS_A_ROW, QUESTIONS, Rule, nearest
from companion.games.script.values import Node, is_computed, name_key, walk
from companion.tables.cards import SUITS
from companion.tables.model import Fault

Place = int | str  # a rule's index, or a junction that many rules lead through

_RULE_IN_QUOTES = re.compile(r"['‘’]((?:set \w+ to|(?:add|take) \S+ (?:to|from)) \w+)['’]", re.I)
_VALUE_IN_BRACES = re.compile(r"\{((?:count of|items of|left in) [^{}]+)\}", re.I)


def name_faults(program: Program, unreadable: Sequence[str]) -> Iterator[Fault]:
    filled = {rule.items for rule in program.rules if rule.verb == "put"}
    values = program.names | {"player"}
    lists = {*program.lists, *({"players"} - values)}
    excused = {word for text in unreadable for word in text.split()}
    for rule in program.rules:
        if rule.name in program.lists:
            yield Fault(rule.line, f'"{rule.name}" is a list as well. Give this another name.')
        if rule.name == "player" and rule.verb not in ("set", "pick"):
            yield Fault(rule.line, '"player" is whoever has the turn. Give this another name.')
        # Players can fill a list themselves, so one with no `put` is a fault only as a slip.
        if rule.items in lists - filled - {"players"} and (near := nearest(rule.items, filled)):
            yield Fault(rule.line, f'Nothing is put in "{rule.items}". Did you mean "{near}"?')
        for node, line in ((part, line) for whole, line in rule.nodes() for part in walk(whole)):
            if (sentence := _undefined(node, values, lists)) and node.value not in excused:
                yield Fault(line, sentence)


def _undefined(node: Node, values: frozenset[str], lists: set[str]) -> str:
    name = node.value
    if node.kind in ("count", "in", "items") and name not in lists and not is_computed(name):
        remedy = f'Start it with `put "something" in {name}`.'
        return f'There is no list called "{name}". {_meant(name, lists) or remedy}'
    if node.kind == "name" and name in lists:
        return f'"{name}" is a list. Write `count of {name}`, or `pick` from it.'
    if node.kind in ("name", "blank") and name not in values and name not in lists:
        remedy = f"Set it with a rule such as `set {name} to 1` or `ask for {name}`."
        if node.kind == "name":
            remedy = "" if name in SUITS else f"{remedy} "
            remedy += f'Text needs quotation marks: "{name}".'
        return f'Nothing sets the name "{name}". {_meant(name, {*values, *lists}) or remedy}'
    return ""


def _meant(name: str, known: set[str]) -> str:
    near = nearest(name, sorted(known))
    return f'Did you mean "{near}"?' if near else ""


def likely_slips(program: Program) -> Iterator[Fault]:
    """Rules that can be played, but seldom do what the writer meant."""
    nodes = (part for rule in program.rules for whole, _ in rule.nodes() for part in walk(whole))
    read = {node.value for node in nodes if node.kind in ("name", "blank")}
    used = read | {rule.name for rule in program.rules if rule.verb not in ("add", "take")}
    for before, rule in pairwise([Rule(""), *program.rules]):
        if rule.name not in used and (meant := _meant(rule.name, used)):
            yield Fault(rule.line, f'Nothing else uses "{rule.name}". {meant}')
        if rule.verb == "say" and (quoted := _RULE_IN_QUOTES.search(rule.source)):
            yield Fault(rule.line, f"This is told as words. A rule needs backticks: `{quoted[1]}`.")
        if value := _VALUE_IN_BRACES.search(rule.source):
            yield Fault(rule.line, f"Braces hold only a name. First `set` one to {value[1]}.")
        is_asked_before = before.paragraph == rule.paragraph and before.source.endswith("?")
        if rule.verb in QUESTIONS and not rule.words and before.verb == "say" and is_asked_before:
            yield Fault(rule.line, "The question stands before its rule. Put it after the rule.")


def loop_faults(program: Program) -> Iterator[Fault]:
    """Loops from which no way leads to a question or an ending. The playtest finds subtler ones."""
    ways = dict(_ways(program))
    comes_from = defaultdict(list)
    for place, onward in ways.items():
        for each in onward:
            comes_from[each].append(place)
    free: list[Place] = [at for at, r in enumerate(program.rules) if r.verb in (*QUESTIONS, "end")]
    free += [at for at, rule in enumerate(program.rules) if rule.target < 0]  # already a fault
    seen = set(free)
    for place in free:  # the list grows
        new = set(comes_from[place]) - seen
        seen |= new
        free += new
    # Every way on from a trapped place is trapped too, so following any of them comes to a loop.
    for place in ways:
        path: dict[Place, None] = {}
        while place not in seen:
            seen.add(place)
            path[place] = None
            place = next(iter(ways[place]), place)
        loop = list(path)[list(path).index(place) :] if place in path else []
        rules = [program.rules[at] for at in loop if isinstance(at, int)]
        if lines := [rule.line for rule in rules if rule.passage or rule.verb in PLAYS_A_ROW]:
            sentence = "This makes a loop that asks nothing and never ends."
            yield Fault(max(lines), f"{sentence} Put an `ask`, a `choose` or an `end` in it.")


def _ways(program: Program) -> Iterator[tuple[Place, list[Place]]]:
    """Where play can go from each place. A "back" may go to whatever called its passage or row."""
    callers: dict[str, list[Place]] = {home: [] for home in program.homes}
    tables = {name_key(deck.table.name) for deck in program.decks.values() if deck.starts}
    for key, pile in program.decks.items():
        yield f"into {key}", [*pile.starts.values()]
    for at, rule in enumerate(program.rules):
        deck = program.decks.get(name_key(rule.table))
        if rule.verb in PLAYS_A_ROW and deck and deck.starts:
            callers[name_key(deck.table.name)].append(at + 1)
            yield at, [f"into {name_key(rule.table)}"]
        elif rule.verb == "back":
            home = program.homes[at]
            yield at, [*([at + 1] if home not in tables else []), f"out of {home}"]
        else:
            if rule.verb in ("do", "do each") and rule.target >= 0:
                callers[program.homes[rule.target]].append(at + 1)
            yield at, _onward(rule, at)
    for home, places in callers.items():
        yield f"out of {home}", places


def _onward(rule: Rule, at: int) -> list[Place]:
    if rule.verb in ("if", "else if") or (rule.verb == "do" and rule.values):
        return [rule.target, at + 1]
    return [rule.target] if rule.passage or rule.verb == "jump" else [at + 1]
