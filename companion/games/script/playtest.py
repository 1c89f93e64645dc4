"""Plays a game many times with seeded random answers, to find what reading it cannot."""

import random
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from companion.games.board import Board
from companion.games.protocol import Prompt
from companion.games.script.machine import Machine
from companion.games.script.memory import GIVEN, Call, Place
from companion.games.script.program import Program
from companion.games.script.runner import RuleFault, run
from companion.games.script.values import as_written, walk
from companion.tables.model import Fault

MAX_QUESTIONS = 2_000  # in one play
UNFINISHED = "unfinished"
_MOST_FAILED_PLAYS = 10  # More would mostly find the same faults again, and a loop's are slow.
_COMMAND_CHANCE = 0.02  # that a player gives one of the game's own commands in place of an answer
_USUAL_PLAYERS = (1, 4)


@dataclass
class Playtest:
    program: Program
    endings: Counter[str] = field(default_factory=Counter)
    questions: list[int] = field(default_factory=list)  # how many each play asked
    faults: dict[int, Fault] = field(default_factory=dict)  # by line
    _reached: set[int] = field(default_factory=set)

    def plays(self, count: int) -> Iterator[int]:
        """Yields after each play, so that the caller can show progress."""
        names, failures = self._quoted(), 0
        for seed in range(count):
            try:
                self._play(random.Random(seed), names)
            except RuleFault as fault:
                self.faults.setdefault(fault.line, Fault(fault.line, fault.sentence))
                failures += 1
            yield seed + 1
            if failures == _MOST_FAILED_PLAYS:
                return

    def lengths(self) -> dict[str, int]:
        """How many questions a play asks. Empty if there was none."""
        asked = sorted(self.questions)
        places = {"fewest": 0, "median": len(asked) // 2, "most": -1}
        return {name: asked[place] for name, place in places.items() if asked}

    def unreached(self) -> list[int]:
        """Where each paragraph, item or cell stops being played."""
        rules, lines = self.program.rules, dict[int, int]()
        for at, rule in enumerate(rules):
            if rule.line and at not in self._reached:
                lines.setdefault(rule.paragraph, rule.line)
        return sorted(set(lines.values())) if self.questions else []

    def _quoted(self) -> list[str]:
        """The texts that conditions look for, which a random name would never be."""
        conditions = [v for r in self.program.rules if "if" in r.verb.split() for v in r.values]
        conditions += [o.condition for r in self.program.rules for o in r.options if o.condition]
        parts = (part for each in conditions for part in walk(each) if part.kind == "words")
        return sorted(set(filter(None, map(as_written, parts))))

    def _play(self, chance: random.Random, names: list[str]) -> None:
        seats = chance.randint(*self.program.players or _USUAL_PLAYERS)
        players = tuple(f"Player {number}" for number in range(1, seats + 1))
        machine, asked = Machine(self.program, Place("", players), Board()), 0
        machine.reached = self._reached
        prompt = run(machine)
        while prompt and asked < MAX_QUESTIONS:
            asked += prompt.kind not in ("roll", "card")
            machine.effects.clear()
            is_in_command = any(call.interrupts for call in machine.calls)
            commands = [] if is_in_command else list(self.program.commands.values())
            if commands and not machine.faces and chance.random() < _COMMAND_CHANCE:
                machine.call(Call(machine.at, interrupts=True), chance.choice(commands))
                if self.program.rules[machine.at].verb == "given":
                    items = [item for each in machine.board().lists.values() for item in each]
                    machine.texts[GIVEN] = chance.choice([*names, *items, "1"])
                prompt = run(machine)
            else:
                prompt = run(machine, random_answer(prompt, chance, names))
        self.endings[machine.ending or UNFINISHED] += 1
        self.questions.append(asked)


def random_answer(prompt: Prompt, chance: random.Random, names: list[str]) -> str:
    if prompt.kind == "roll":
        return " ".join(str(chance.choice(faces)) for faces in prompt.faces)
    if options := prompt.cards or list(prompt.choices):
        return chance.choice(options)
    if prompt.span:
        return str(chance.randint(*prompt.span))
    if names and chance.random() < 0.5:
        return chance.choice(names)
    return f"Answer {chance.randrange(1000)}"
