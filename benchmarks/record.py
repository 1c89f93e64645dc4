"""Times play and export at 1,000 and 10,000 entries, and `companion note` against jrnl.

Each campaign is in a vault with as many other notes as it has entries.

Needs Linux. Run it with: scripts/benchmark record
"""

import io
import os
import random
import resource
import shutil
import subprocess
import sys
import tempfile
import time
import venv
from collections import defaultdict
from collections.abc import Callable
from contextlib import redirect_stdout
from datetime import datetime, timedelta
from functools import partial
from itertools import accumulate, cycle, islice
from pathlib import Path
from statistics import median

from companion.cli.app import app
from companion.home import Home
from companion.record.chronicle.exports import FORMATS
from companion.record.store import open_store
from tests.support.playing import Playing, query

SMALL, LARGE = 1_000, 10_000
ROUNDS, STEPS_IN_A_ROUND = 5, 5
COMPANION = str(Path(sys.executable).with_name("companion"))
TARGETS = {"story": 1.3, "undo": 1.3, "resume": 1.3, "forget": 4}
TARGETS |= {f"export {kind}": LARGE / SMALL for kind in FORMATS}

_random = random.Random(1)
_WORDS = ["".join(_random.choices("etaoinshrdlu", k=2 + rank % 7)) for rank in range(5_000)]
_ZIPF = list(accumulate(1 / rank for rank in range(1, len(_WORDS) + 1)))
_times: dict[tuple[str, object], list[tuple[float, float]]] = defaultdict(list)


def story() -> str:
    return " ".join(_random.choices(_WORDS, cum_weights=_ZIPF, k=60)).capitalize() + "."


def start_war(home: Path) -> None:
    """Two players, up to the first story of the third turn or so."""
    arguments = ("true-believer", "--campaign=War", "--players=Ana,Bo", "--seed=1")
    playing, scenes = Playing(*arguments, COMPANION_HOME=str(home)), 0
    while (scenes := scenes + (playing.prompt["id"] == "scene")) < 3:
        playing.send(story() if playing.prompt["kind"] == "story" else "")
    playing.quit()


def lengthen(home: Path, size: int) -> None:
    """Repeat what was played, with new stories, and a step for every two entries."""
    with open_store(Home.at(home)) as store, store.db.atomic():
        played = list(store.db.table("entries").rows)
        *_, top = store.db.table("steps").rows
        copies = [
            row
            | {"id": None, "question": None, "step": top["id"] + 1 + number // 2}
            | ({"text": story()} if row["kind"] == "story" else {})
            for number, row in enumerate(islice(cycle(played), size - len(played)))
        ]
        steps = sorted({row["step"] for row in copies})
        store.db.table("steps").insert_all(top | {"id": step} for step in steps)
        store.db.table("entries").insert_all(copies)
    for journal in home.glob("journals/*/*.md"):
        journal.unlink()  # The next start rebuilds it.
    put_in_a_vault(home, size)


def put_in_a_vault(home: Path, notes: int) -> None:
    for number in range(notes):
        (path := home / "vault" / f"Notes {number % 50}" / f"{number}.md").parent.mkdir(
            parents=True, exist_ok=True
        )
        path.write_text(story())
    environment = os.environ | {"COMPANION_HOME": str(home)}
    command = [sys.executable, "-m", "companion", "vault", home / "vault"]
    subprocess.run(command, env=environment, capture_output=True, check=True)


def set_up_jrnl(folder: Path, home: Path) -> list[str]:
    """Gives it the same entries, and returns its command."""
    # It needs an older rich than ours, and so an environment of its own.
    venv.create(folder / "jrnl", with_pip=True)
    subprocess.run([folder / "jrnl/bin/pip", "install", "--quiet", "jrnl>=4"], check=True)
    with (folder / "jrnl.txt").open("w", encoding="utf-8") as journal:
        for number, text in query(home, "SELECT id, text FROM entries"):
            when = datetime(2020, 1, 1) + timedelta(minutes=number)
            journal.write(f"[{when:%Y-%m-%d %H:%M}] {text}\n\n")
    settings = f"journals:\n  default: {journal.name}\ntimeformat: '%Y-%m-%d %H:%M'\nversion: v4\n"
    (config := folder / "jrnl.yaml").write_text(settings)  # Its first run fills in the rest.
    os.environ["XDG_CONFIG_HOME"] = os.environ["XDG_DATA_HOME"] = str(folder)
    return [str(folder / "jrnl/bin/jrnl"), "--config-file", str(config)]


def children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def cpu_of(pid: int) -> float:
    return time.clock_gettime(~pid << 3 | 2)  # as clock_getcpuclockid, which Python lacks


def measure(name: str, side: object, work: Callable[[], object], cpu: Callable[[], float]) -> None:
    cpu_before, wall_before = cpu(), time.perf_counter()
    work()
    _times[name, side].append((cpu() - cpu_before, time.perf_counter() - wall_before))


def process(*command: str) -> Callable[[], object]:
    return partial(subprocess.run, command, input=b"", capture_output=True, check=True)


def time_steps(homes: dict[int, Path]) -> None:
    games = {size: Playing("--campaign=War", COMPANION_HOME=str(homes[size])) for size in homes}
    for _ in range(ROUNDS * STEPS_IN_A_ROUND):
        for name, line in (("story", story()), ("undo", "/undo")):
            for size, game in games.items():
                measure(name, size, partial(game.send, line), partial(cpu_of, game.process.pid))
    for _ in range(2 * ROUNDS):
        for size, game in games.items():
            game.send(f"/note {story()}")
            forget = partial(game.send, "/forget", "yes")
            measure("forget", size, forget, partial(cpu_of, game.process.pid))
    for game in games.values():
        game.quit()


def time_commands(homes: dict[int, Path], jrnl: list[str]) -> None:
    for size, home in homes.items():
        os.environ["COMPANION_HOME"] = str(home)
        resume = process(COMPANION, "play", "--json", "--campaign=War")
        measure("resume", size, resume, children_cpu)
        for kind in FORMATS:  # In this process, since Python's start-up would hide the growth.
            export = partial(app, ["export", "--format", kind], standalone_mode=False)
            with redirect_stdout(io.StringIO()):
                measure(f"export {kind}", size, export, time.process_time)
    os.environ["COMPANION_HOME"], note = str(homes[LARGE]), story()
    measure("note", "companion", process(COMPANION, "note", note), children_cpu)
    measure("note", "jrnl", process(*jrnl, note), children_cpu)
    assert query(homes[LARGE], "SELECT id FROM entries WHERE text = ?", note)
    assert note in Path(jrnl[-1]).with_suffix(".txt").read_text(encoding="utf-8")


def report(name: str, base: object, other: object, target: float) -> bool:
    """Whether the target is met on both clocks. The first run only warms the caches."""
    ratios = []
    for index, clock in enumerate(("CPU", "wall")):
        a, b = (median(run[index] for run in _times[name, side][1:]) for side in (base, other))
        ratios.append(b / a)
        times = f"{base}: {a * 1000:.1f} ms, {other}: {b * 1000:.1f} ms"
        print(f"{name}, {clock}: {times}, ratio {b / a:.2f} (target {target:g})")
    return max(ratios) <= target


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        start_war(folder / "start")
        homes = {size: folder / str(size) for size in (SMALL, LARGE)}
        for size, home in homes.items():
            lengthen(shutil.copytree(folder / "start", home), size)
        jrnl = set_up_jrnl(folder, homes[LARGE])
        time_steps(homes)
        for _ in range(ROUNDS + 1):
            time_commands(homes, jrnl)
    met = [report(name, SMALL, LARGE, target) for name, target in TARGETS.items()]
    sys.exit(not all([*met, report("note", "jrnl", "companion", 1)]))


if __name__ == "__main__":
    main()
