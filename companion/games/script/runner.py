"""Plays a program's rules, from one question to the next."""

from collections.abc import Callable
from dataclasses import replace

from companion.dice.rolling import calculate
from companion.errors import BadInput
from companion.games.protocol import GameFault, Prompt
from companion.games.script import chance, questions
from companion.games.script.machine import Machine, Refused, Waiting
from companion.games.script.memory import Call
from companion.games.script.rules import Rule
from companion.games.script.values import Node, evaluate, holds, number

MAX_RULES = 10_000  # between two questions


class RuleFault(GameFault):
    """A rule went wrong in play."""

    def __init__(self, machine: Machine, line: int, sentence: str) -> None:
        super().__init__(f"{machine.program.place(line)}: {sentence} Nothing has changed.")
        self.line, self.sentence = line, sentence


def run(machine: Machine, answer: str | None = None) -> Prompt | None:
    """Plays on to the next question, roll or card. None at the end of the game."""
    machine.answer = answer
    while machine.ending is None:
        at, rule = machine.at, machine.program.rules[machine.at]
        machine.reached.add(at)
        try:
            _play(machine, rule)
        except Waiting as waiting:
            machine.at = at
            if waiting.prompt.kind not in ("roll", "card"):
                machine.spent = 0
            return waiting.prompt
        except Refused:
            raise
        except BadInput as error:
            raise RuleFault(machine, rule.line, str(error).split("\n")[0]) from None
        machine.answer = None
        if rule.rewordings:
            machine.told[rule.source] = machine.told.get(rule.source, 0) + 1
        machine.spent += rule.verb not in ("back", "jump")
        if machine.spent > MAX_RULES:
            raise RuleFault(
                machine,
                machine.loop_line or rule.line,
                f"{MAX_RULES:,} rules were played without a question, so this loop may never end. "
                "Put an `ask`, a `choose` or an `end` in it.",
            )
    return None


def open_question(machine: Machine) -> Prompt | None:
    """None if the next rule asks nothing, as when a command has emptied its list."""
    try:
        _play(machine, machine.program.rules[machine.at])
    except Waiting as waiting:
        return waiting.prompt
    except BadInput:
        pass
    return None


def _play(machine: Machine, rule: Rule) -> None:
    machine.at += 1
    _VERBS[rule.verb](machine, rule)


def _set(machine: Machine, rule: Rule) -> None:
    machine.set(rule.name, evaluate(rule.values[0], machine))


def _change(machine: Machine, rule: Rule) -> None:
    before, by = number(Node("name", value=rule.name), machine), number(rule.values[0], machine)
    machine.set(rule.name, calculate(before, "+" if rule.verb == "add" else "-", by))


def _track(machine: Machine, rule: Rule) -> None:
    if (size := number(rule.values[0], machine)) < 1:
        raise BadInput(f"A track needs at least one box, and this has {size}.")
    machine.set(rule.name, number(Node("name", value=rule.name), machine), size)


def _put(machine: Machine, rule: Rule) -> None:
    machine.put(rule.items, str(evaluate(rule.values[0], machine)))


def _strike(machine: Machine, rule: Rule) -> None:
    machine.strike(rule.items, str(evaluate(rule.values[0], machine)))


def _if(machine: Machine, rule: Rule) -> None:
    if not holds(rule.values[0], machine):
        machine.at = rule.target


def _jump(machine: Machine, rule: Rule) -> None:
    machine.at = rule.target


def _go_to(machine: Machine, rule: Rule) -> None:
    machine.at, machine.calls, machine.loop_line = rule.target, [], rule.line


def _do(machine: Machine, rule: Rule) -> None:
    times = number(rule.values[0], machine) if rule.values else 1
    if times > 0:
        machine.call(Call(machine.at - 1, again=times - 1), rule.target)


def _do_each(machine: Machine, rule: Rule) -> None:
    machine.call(Call(machine.at - 1, seat=0, turn=machine.turn), rule.target)
    machine.turn = 0


def _back(machine: Machine, _: Rule) -> None:
    """The end of a passage or a row. With nothing to come back to, play runs on."""
    if not machine.calls:
        return
    call = machine.calls.pop()
    caller = machine.program.rules[call.at]
    machine.at = call.at if call.interrupts else call.at + 1
    if call.again:
        machine.loop_line = caller.line
        machine.call(replace(call, again=call.again - 1), caller.target)
    elif call.seat is not None and call.seat + 1 < len(machine.players):
        machine.turn = call.seat + 1
        machine.call(replace(call, seat=call.seat + 1), caller.target)
    elif call.seat is not None:
        machine.turn = call.turn


def _next_player(machine: Machine, _: Rule) -> None:
    machine.pass_turn()


def _end(machine: Machine, rule: Rule) -> None:
    machine.ending, machine.calls = rule.ending, []


_VERBS: dict[str, Callable[[Machine, Rule], None]] = {
    "say": questions.say,
    "chapter": questions.chapter,
    "ask": questions.ask_story,
    "ask name": questions.ask_name,
    "ask secret": questions.ask_name,
    "ask number": questions.ask_number,
    "eulogy": questions.eulogy,
    "choose": questions.choose,
    "pick": questions.pick,
    "pick any": chance.pick_any,
    "given": questions.given,
    "roll": chance.roll,
    "roll quietly": chance.roll,
    "draw": chance.draw,
    "deal": chance.deal,
    "turn over": chance.turn_over,
    "return": chance.give_back,
    "look up": chance.look_up,
    "set": _set,
    "add": _change,
    "take": _change,
    "track": _track,
    "put": _put,
    "strike": _strike,
    "if": _if,
    "else if": _if,
    "jump": _jump,
    "go to": _go_to,
    "do": _do,
    "do each": _do_each,
    "back": _back,
    "next player": _next_player,
    "end": _end,
}
