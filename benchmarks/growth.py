"""Whether a step's cost follows its change, and not the size of the entry or the list.

Needs Linux. Run it with: scripts/benchmark growth
"""

import random
import sys
import tempfile
from functools import partial
from pathlib import Path

from benchmarks.record import cpu_of, measure, report
from tests.support.playing import Playing

ROUNDS = 8


def main() -> None:
    for size in (1, 10):
        with tempfile.TemporaryDirectory() as home:
            playing = Playing("free", "--campaign=c", "--players=Ana", COMPANION_HOME=home)
            timed = partial(measure, side=size, cpu=partial(cpu_of, playing.process.pid))
            letters = (chr(0x4E00 + random.randrange(5000)) for _ in range(1500 * size))
            playing.send(f"a{''.join(letters)}")
            journal = Path(home, "journals", "c", "Ana.md")
            for _ in range(ROUNDS):
                journal.write_text(journal.read_text("utf-8").replace("\na", "\naa"), "utf-8")
                timed("an edit to a Chinese entry", work=partial(playing.send, "/status"))
                long = f"/put {'word ' * 16_000 * size} in gear"
                timed("a long put", work=partial(playing.offer, long))
                playing.offer("/undo" if playing.replies[-1]["ok"] else "/status")
            playing.quit()
        with tempfile.TemporaryDirectory() as home:
            playing = Playing("free", COMPANION_HOME=home)
            timed = partial(measure, side=size, cpu=partial(cpu_of, playing.process.pid))
            playing.send(*(f"/put pebble number {n} in gear" for n in range(100 * size - ROUNDS)))
            for number in range(ROUNDS):
                timed("a put", work=partial(playing.send, f"/put shell {number} in gear"))
            playing.quit()
            weight = Path(home, "journals", "companion.db").stat().st_size
            print(f"database after {100 * size} puts: {weight / 1e6:.2f} MB")
    targets = {"an edit to a Chinese entry": 10, "a long put": 10, "a put": 2}
    sys.exit(not all([report(name, 1, 10, target) for name, target in targets.items()]))  # noqa: C419


if __name__ == "__main__":
    main()
