"""Times `companion roll 2d6` against a one-line script that uses the d20 library.

Run it with: scripts/benchmark roll
"""

import resource
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

ROUNDS = 20
TARGET = 0.8
COMMANDS = {
    "companion": [str(Path(sys.executable).with_name("companion")), "roll", "2d6"],
    "d20": [sys.executable, "-c", "import d20; print(d20.roll('2d6'))"],
}


def cpu_so_far() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def timed(command: list[str]) -> dict[str, float]:
    cpu, wall = cpu_so_far(), time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return {"CPU": cpu_so_far() - cpu, "wall": time.perf_counter() - wall}


def main() -> None:
    # The two take turns, so other load falls on both. The first round only warms the caches.
    _, *rounds = (
        {name: timed(command) for name, command in COMMANDS.items()} for _ in range(ROUNDS + 1)
    )
    ratios = []
    for clock in ("CPU", "wall"):
        ours, theirs = (median(each[name][clock] for each in rounds) for name in COMMANDS)
        ratios.append(ours / theirs)
        times = f"companion {ours * 1000:.0f} ms, d20 {theirs * 1000:.0f} ms"
        print(f"{clock}: {times}, ratio {ratios[-1]:.2f} (target {TARGET})")
    sys.exit(max(ratios) > TARGET)


if __name__ == "__main__":
    main()
