"""Free play with a ruleset and its expansions, against free play without.

scripts/benchmark rulesets classic.json delve.json
"""

import os
import resource
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path
from statistics import median

from companion.home import Home
from companion.ports import Typed
from companion.record.store import open_store
from companion.sentence_model import Likenesses
from companion.session import entrance, path
from companion.session.context import context_of
from companion.session.controls import Controls
from companion.settings import Settings
from companion.tables.library import open_library
from companion.understanding import understand_typed

RUNS = 9
LINES = ["roll 2d6", "lose one health", "draw weather", "We crossed the river at dusk", "what now"]


def cpu_of(home: Path, *arguments: object) -> float:
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    command = [sys.executable, "-m", "companion", *map(str, arguments)]
    environment = {**os.environ, "COMPANION_HOME": str(home)}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    subprocess.run(command, env=environment, input=b"", capture_output=True, check=True)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def understanding(folder: Path, games: list[str]) -> list[float]:
    home, times = Home.at(folder), [[] for _ in games]
    likeness = Likenesses(Path(__file__).parents[1] / "models" / "meanings")
    with ExitStack() as stack:
        store, evenings = stack.enter_context(open_store(home)), []
        for game in games:
            controls, request = Controls(home.settings, Settings()), entrance.Request(game, seed=1)
            evenings.append(
                entrance.open_session(store, open_library(), request, controls, likeness)
            )
            path.greet(evenings[-1])
            while not evenings[-1].prompt.takes_commands:
                path.handle(evenings[-1], Typed(""))
            path.handle(evenings[-1], Typed("set health to 5"))
        for run in range(10 * RUNS):
            for session, taken in zip(evenings, times, strict=True):
                began = time.process_time()
                for line in LINES:
                    understand_typed(line + " please" * (run % 2), context_of(session, False))
                taken.append((time.process_time() - began) / len(LINES))
    return list(map(median, times))


def main() -> None:
    files = [Path(each).absolute() for each in sys.argv[1:]]
    games = ["free", files[0].stem]
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch)
        for file in files:
            cpu_of(home, "games", "add", file)
        cpu_of(home, "play", games[1], "--campaign", "first")  # which reads the files
        rows = {}
        for measure in ("Starting", "Resuming"):
            runs = [
                [cpu_of(home, "play", game, "--campaign", f"{game} {run}") for game in games]
                for run in range(RUNS)
            ]
            rows[measure] = list(map(median, zip(*runs, strict=True)))
        rows["Understanding a line"] = understanding(home, games)
    for measure, (without, with_it) in rows.items():
        print(f"{measure}: {1000 * without:.1f} ms, and {1000 * with_it:.1f} ms", end=" ")
        print(f"with the ruleset: {with_it / without:.2f} times (aim: 1.2)")


if __name__ == "__main__":
    main()
