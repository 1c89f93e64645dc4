"""Counts the companion's words and questions in each turn of True Believer after the first.

It plays seeded wars at full pace through `play --json`, so it can measure any release:
scripts/benchmark pace [FOLDER THAT HOLDS ANOTHER companion/]
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from statistics import fmean

SEEDS = (1, 2, 3)
TURNS = 40  # in each war
TABLES = {"Solo": "Ana", "Three players": "Ana,Bo,Cy"}
ANSWERS = {
    "nickname": "Kettle",
    "comrade-name": "Moth",
    "true-name": "Elias",
    "dice-count": "2",
    "after-death": "enlist",
}
STORY = "A cup stood in the mud."


@dataclass
class Turn:
    words: int = 0
    questions: int = 0
    comrades: int = 0
    fatal: bool = False


ROWS: dict[str, Callable[[Turn], bool]] = {
    "no comrade falls": lambda turn: not turn.fatal and turn.comrades == 0,
    "one comrade falls": lambda turn: not turn.fatal and turn.comrades == 1,
    "any turn survived": lambda turn: not turn.fatal,
    "a fatal turn": lambda turn: turn.fatal,
}


def spoken_lines(folder: str, players: str, seed: int) -> Iterator[tuple[str, str | None]]:
    """Each line of one war, with its prompt id if it is a question."""
    options = ["--json", "--players", players, "--seed", str(seed)]
    with (
        tempfile.TemporaryDirectory() as home,
        subprocess.Popen(
            [sys.executable, "-m", "companion", "play", "true-believer", *options],
            cwd=folder,
            env=os.environ | {"COMPANION_HOME": home},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            encoding="utf-8",
        ) as program,
    ):
        assert program.stdin and program.stdout
        for reply in map(json.loads, program.stdout):
            assert reply["ok"], reply
            prompt = reply["prompt"]
            yield from ((line, None) for line in reply["said"])
            yield prompt["text"], prompt["id"]
            if reply["state"]["turn"] > TURNS:
                return
            answer = STORY if prompt["kind"] == "story" else ANSWERS.get(prompt["id"], "")
            print(answer, file=program.stdin, flush=True)


def later_turns(lines: Iterator[tuple[str, str | None]]) -> list[Turn]:
    """A turn runs from its heading to the next, less the enlisting of a new soldier."""
    turns, turn = [], Turn()
    for line, question in lines:
        if re.match(r"Turn \d", line):
            turns.append(turn := Turn())
        turn.words += len(line.split())
        turn.questions += question is not None
        turn.comrades += question == "comrade-name"
        if question == "after-death":
            turn.fatal, turn = True, Turn()
    return turns[1:TURNS]


def main(folder: str = ".") -> None:
    print("| Table | Turn | Turns played | Words | Questions |\n|---|---|---|---|---|")
    for table, players in TABLES.items():
        wars = [later_turns(spoken_lines(folder, players, seed)) for seed in SEEDS]
        for row, fits in ROWS.items():
            turns = [turn for war in wars for turn in war if fits(turn)]
            words, questions = fmean(t.words for t in turns), fmean(t.questions for t in turns)
            print(f"| {table} | {row} | {len(turns)} | {words:.1f} | {questions:.1f} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
