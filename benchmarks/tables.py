"""How reading grows with rows, and what 500 tables cost play. Run: scripts/benchmark tables"""

import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

from companion.dice import random_source
from companion.tables.files import read_file
from companion.tables.folder import INDEX
from companion.tables.library import open_library

RUNS = 5


def markdown(name: str, rows: int) -> str:
    body = "".join(f"| {n} | Result number {n} |\n" for n in range(1, rows + 1))
    return f"# {name}\n\n| d{rows} | Result |\n|---|---|\n{body}"


def csv(name: str, rows: int) -> str:
    return f"d{rows},{name}\n" + "".join(f"{n},Result number {n}\n" for n in range(1, rows + 1))


def seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def start_of_play(home: Path) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(
        [sys.executable, "-m", "companion", "play", "free"],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        env={**os.environ, "COMPANION_HOME": str(home)},
        check=True,
    )
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def reading(scratch: Path) -> None:
    for suffix, write in ((".md", markdown), (".csv", csv)):
        paths = [scratch / f"{rows}{suffix}" for rows in (2_000, 20_000)]
        for path in paths:
            path.write_text(write("Long", int(path.stem)))
        runs = [[seconds(partial(read_file, path)) for path in paths] for _ in range(RUNS)]
        few, many = map(median, zip(*runs, strict=True))
        print(f"{suffix}: 2,000 rows {few:.3f} s, 20,000 rows {many:.3f} s, {many / few:.1f} times")


def playing(scratch: Path) -> None:
    homes = [scratch / name for name in ("no tables", "500 new", "500 indexed")]
    for home in homes:
        (home / "tables").mkdir(parents=True)
        for n in range(500 if home != homes[0] else 0):
            (home / "tables" / f"table-{n}.md").write_text(markdown(f"Sight {n}", 20))
    library = open_library(homes[2] / "tables")
    print(f"first draw, which indexes: {seconds(partial(library.find, 'Sight 7')):.2f} s")
    runs = []
    for _ in range(RUNS):
        (homes[1] / "tables" / INDEX).unlink(missing_ok=True)
        runs.append([start_of_play(home) for home in homes])
    starts = list(map(median, zip(*runs, strict=True)))
    for home, start in zip(homes, starts, strict=True):
        print(f"start of play, {home.name}: {start:.3f} s, {start / starts[0]:.2f} times")
    steps: dict[str, Callable[[], object]] = {
        "names for a question": library.spoken_names,
        "a draw": lambda: library.draw(library.find("Sight 7"), random_source()),
    }
    for name, step in steps.items():
        print(f"{name}: {1000 * median(seconds(step) for _ in range(RUNS)):.1f} ms")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        reading(Path(folder))
        playing(Path(folder))
