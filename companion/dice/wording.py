"""Rolls in sentences that read as well aloud as on the screen."""

from collections.abc import Iterable, Sequence

from companion.dice.rolling import Landing, Roll, Rolled
from companion.dice.tree import (
    D66,
    FATE,
    Bracket,
    Chain,
    Condition,
    Dice,
    Expression,
    Group,
    Labelled,
    Negative,
    Node,
    Number,
    Scoring,
    counts_successes,
)
from companion.text import counted, listed

_MOST_TO_LIST = 30  # faces in one term; nobody listens to more
_SIGNS = {"+": "plus", "-": "minus", "*": "times", "/": "divided by"}
_CONDITIONS = {
    "=": "{}",
    "<": "less than {}",
    "<=": "{} or less",
    ">": "more than {}",
    ">=": "{} or more",
}


def describe(roll: Roll) -> str:
    """'2d6+1: 3 and 5, plus 1. Total 9.'"""
    working, total = _working(roll.root), said(roll.root.value)
    if counts_successes(roll.root.node):
        working += f". {_successes(roll.total)}"
    elif working != total:
        working += f". Total {total}"
    if roll.total != roll.root.value:
        working += f", which counts as {roll.total}"
    if roll.challenge:
        working += f", against {listed(roll.challenge)}"
    verdict = f" {outcome(roll.verdict, roll.challenge)}" if roll.verdict else ""
    return f"{reading(roll.expression)}: {working}.{verdict}"


def outcome(verdict: str, challenge: Sequence[int]) -> str:
    is_match = len(challenge) == 2 and challenge[0] == challenge[1]
    return f"{verdict.capitalize()}{', with a match' if is_match else ''}."


def reading(expression: Expression) -> str:
    """How the roll was understood. Only a plain sum is left in notation."""
    root = expression.root
    text = str(root) if _is_plain_sum(root) else _in_words(root)
    if isinstance(expression.against, Dice):
        text += f" against {expression.against}"
    if expression.reason:
        text += f" for {expression.reason}"
    if isinstance(expression.against, Condition):
        text += f", needing {_condition(expression.against)}"
    return text


def said(value: int) -> str:
    return f"minus {-value}" if value < 0 else str(value)


def _is_plain_sum(node: Node) -> bool:
    if isinstance(node, Chain):
        return node.is_sum and all(map(_is_plain_sum, node.operands))
    if isinstance(node, Dice):
        return node.is_plain and node.die != FATE
    return isinstance(node, Number | D66)


def _in_words(node: Node) -> str:
    match node:
        case Dice():
            return _dice_in_words(node)
        case Group(members, scoring):
            return f"({listed(map(_in_words, members))}){''.join(_scoring_in_words(scoring))}"
        case Bracket(inner):
            return f"({_in_words(inner)})"
        case Negative(inner):
            return f"minus {_in_words(inner)}"
        case Labelled(inner, label):
            return f"{_in_words(inner)} ({label})"
        case Chain(operands):
            return _joined(node, map(_in_words, operands), ", " if node.is_sum else " ")
    return str(node)


def _dice_in_words(dice: Dice) -> str:
    name, words = f"{dice.count}{dice.die.name}", []
    if dice.die == FATE:
        name = counted(dice.count, "Fate die", "Fate dice")
    if dice.rerolls:
        faces = listed(map(_condition, dice.rerolls))
        words.append(f" rerolling {faces}{' once' if dice.reroll_once else ''}")
    if dice.explosion:
        verb = "compounding" if dice.compounds else "exploding"
        words.append(f" {verb} on {_condition(dice.explosion)}")
    return name + ",".join([*words, *_scoring_in_words(dice.scoring)])


def _scoring_in_words(scoring: Scoring) -> Iterable[str]:
    for keep in scoring.keeps:
        end = "highest" if keep.highest else "lowest"
        count = f" {keep.count}" if keep.count > 1 else ""
        yield f" {'dropping' if keep.drops else 'keeping'} the {end}{count}"
    if scoring.success:
        yield f" succeeding on {_condition(scoring.success)}"


def _condition(condition: Condition) -> str:
    return _CONDITIONS[condition.comparison].format(condition.number)


def _joined(chain: Chain, texts: Iterable[str], gap: str) -> str:
    first, *others = texts
    pairs = zip(chain.operators, others, strict=True)
    return first + "".join(f"{gap}{_SIGNS[sign]} {text}" for sign, text in pairs)


def _working(rolled: Rolled) -> str:
    node, parts = rolled.node, rolled.parts
    match node:
        case Dice() | D66():
            return _faces(rolled)
        case Group():
            return listed(map(_as_one, parts)) + _dropping(rolled.dropped)
        case Bracket():
            return _working(parts[0])
        case Negative():
            return f"minus {_as_one(parts[0])}"
        case Labelled():
            return f"{_as_operand(parts[0])} {node.label}"
        case Chain():
            texts = [
                _as_operand(part) if node.is_sum and sign == "+" else _as_one(part)
                for sign, part in zip(("+", *node.operators), parts, strict=True)
            ]
            return _joined(node, texts, ", " if node.is_sum else " ") + _rounding(node)
    return said(rolled.value)


def _rounding(chain: Chain) -> str:
    return ", rounded down" if "/" in chain.operators else ""


def _as_operand(rolled: Rolled) -> str:
    """Plain dice that are added can be listed as they are."""
    node = rolled.node
    is_plain = isinstance(node, Dice) and node.is_plain and node.count <= _MOST_TO_LIST
    return _working(rolled) if is_plain or isinstance(node, Labelled) else _as_one(rolled)


def _as_one(rolled: Rolled) -> str:
    """Brackets cannot be heard, so a part with working of its own ends with what it makes."""
    working, value = _working(rolled), said(rolled.value)
    if counts_successes(rolled.node):
        value = _successes(rolled.value)
    return working if working == value else f"({working}, making {value})"


def _faces(rolled: Rolled) -> str:
    dice = rolled.node if isinstance(rolled.node, Dice) else None
    landings = [landing for die in rolled.dice for landing in die]
    thrown = sum(map(len, landings))
    if thrown <= _MOST_TO_LIST:
        return listed(_die(die, dice) for die in rolled.dice) + _dropping(rolled.dropped)
    faces = [landing[-1] for landing in landings]
    events = {
        "rerolled": thrown - len(landings),
        "exploded": sum(map(dice.explodes, faces)) if dice else 0,
        "dropped": len(rolled.dropped),
    }
    spread = f"{thrown:,} dice from {said(min(faces))} to {said(max(faces))}"
    return ", ".join([spread, *(f"{count:,} {what}" for what, count in events.items() if count)])


def _die(landings: Sequence[Landing], dice: Dice | None) -> str:
    texts = [" rerolled to ".join(map(said, landing)) for landing in landings]
    if len(landings) > 1:
        return f"{said(sum(faces[-1] for faces in landings))} ({' exploding into '.join(texts)})"
    return f"{texts[0]} exploding" if dice and dice.explodes(landings[0][-1]) else texts[0]


def _dropping(values: Sequence[int]) -> str:
    return f", dropping {listed(map(said, values))}" if values else ""


def _successes(count: int) -> str:
    return counted(count, "success", "successes")
