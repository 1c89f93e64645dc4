"""CPU time to check, playtest and step through game files.

Needs Linux. Run it with: scripts/benchmark games
"""

import io
import os
import tempfile
import time
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.record import cpu_of, story
from companion.cli.app import app
from companion.shelf import SHIPPED
from tests.support.playing import Playing

SMALL, LARGE = 200, 2_000
ROUNDS, STEPS = 5, 200


def game_of_size(passages: int) -> str:
    """Each passage changes a counter, asks for a story, and has a choice that is never offered."""
    passage = """## Room {n}

You come to room {n}. `add 1 to steps` `ask` What is in room {n}, after {{steps}} steps?

`if steps < 0` `choose` Which way?

- **Go back** `go to Room {back}`
- **Rest** `roll 2d6+{{steps}} as rest`
"""
    return "\n".join(passage.format(n=n, back=n // 2) for n in range(passages))


def cpu_time(work: Callable[[], object], clock: Callable[[], float] = time.process_time) -> float:
    before = clock()
    work()
    return clock() - before


def check(game: Path, plays: int) -> None:
    with redirect_stdout(io.TextIOWrapper(io.BytesIO(), "utf-8")):
        app(["games", "check", str(game), f"--plays={plays}"], standalone_mode=False)


def step_times(large: Path) -> list[float]:
    """Of a story in the large game and in free play, taken in turn."""
    games = [Playing(game, "--players=Ana") for game in (str(large), "free")]
    rounds = [
        [cpu_time(partial(g.send, story()), partial(cpu_of, g.process.pid)) for g in games]
        for _ in range(STEPS)
    ]
    for game in games:
        game.quit()
    return [median(times) for times in zip(*rounds, strict=True)]


def main(folder: Path) -> None:
    os.environ["COMPANION_HOME"] = str(folder)
    files = [folder / f"{size}.md" for size in (SMALL, LARGE)]
    for file in files:
        file.write_text(game_of_size(int(file.stem)), encoding="utf-8")
    rounds = [[cpu_time(partial(check, file, 0)) for file in files] for _ in range(ROUNDS)]
    small, large = (median(times) for times in zip(*rounds, strict=True))
    print(f"Check, {SMALL} and {LARGE:,} passages: {small:.2f} s, {large:.2f} s", end="")
    print(f"; ratio {large / small:.1f}, aim about {LARGE // SMALL}")
    ours, free = step_times(files[1])
    print(f"A step, large game and free play: {ours * 1e3:.1f} ms, {free * 1e3:.1f} ms", end="")
    print(f"; ratio {ours / free:.2f}, aim 1.5")
    for game in sorted(SHIPPED.glob("*.md")):
        print(f"Check with 200 plays, {game.stem}: {cpu_time(partial(check, game, 200)):.1f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
