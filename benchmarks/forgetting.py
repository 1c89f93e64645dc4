"""Times `forget` at 500 and 10,000 entries, and weighs the database.

Needs Linux. Run it with: scripts/benchmark forgetting
"""

import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from benchmarks.record import cpu_of, measure, report
from tests.support.playing import Playing, files_holding, query

SMALL, LARGE = 500, 10_000
ROUNDS = 9
MOST_TIMES_AS_LONG, MOST_BYTES_AN_ENTRY = 4, 1_200
STORY_LENGTH = 200

# English words, since forgetting costs more when a story has scraps in common with the others.
_TEXT = Path(__file__).parents[1] / "companion" / "games" / "break_game" / "text.md"
_WORDS = re.findall(r"\b[a-z]+\b", _TEXT.read_text(encoding="utf-8"))
_random = random.Random(1)


def story() -> str:
    return f"Then {' '.join(_random.choices(_WORDS, k=STORY_LENGTH))}"[: STORY_LENGTH - 1] + "."


def play_until(home: Path, size: int) -> None:
    """Every step is really played, so that the database's pages are as play leaves them."""
    lines = [f"/remember Guest{letter}, who came late" for letter in "abcdefghijkl"]
    lines += ["/set supplies to 5", "/set hope to 3", "/clock winter 6", *["/card"] * 20]
    lines += [story() for _ in range(size - len(lines))]
    subprocess.run(
        [sys.executable, "-m", "companion", "play", "free", "--campaign=Long", "--players=Ana"],
        input="\n".join(lines).encode(),
        env=os.environ | {"COMPANION_HOME": str(home)},
        stdout=subprocess.DEVNULL,
        check=True,
    )
    assert query(home, "SELECT count(*) FROM entries") == [(size,)]


def time_forgetting(kind: str, line: str, trace: str, size: int, original: Path) -> None:
    """In a new copy each time, so that no run gains from the tidying of the one before."""
    home = shutil.copytree(original, original.with_name("copy"))
    playing = Playing("--campaign=Long", COMPANION_HOME=str(home))
    playing.send(line)
    assert files_holding(home, trace)
    forget = partial(playing.send, "/forget", "yes")
    measure(f"forget a {kind}", size, forget, partial(cpu_of, playing.process.pid))
    assert not files_holding(home, trace)
    playing.quit()
    shutil.rmtree(home)


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        homes = {size: Path(name, str(size)) for size in (SMALL, LARGE)}
        for size, home in homes.items():
            play_until(home, size)
        weight = sum(path.stat().st_size for path in homes[LARGE].glob("journals/*.db*")) / LARGE
        for _ in range(ROUNDS + 1):
            told = story()
            for size, home in homes.items():
                time_forgetting("story", told, told[:40], size, home)
                time_forgetting("person", "/remember Zorbina, a pilot", "Zorbina", size, home)
    print(f"database: {weight:.0f} bytes an entry (target {MOST_BYTES_AN_ENTRY})")
    met = [report(f"forget a {k}", SMALL, LARGE, MOST_TIMES_AS_LONG) for k in ("story", "person")]
    sys.exit(not all(met) or weight > MOST_BYTES_AN_ENTRY)


if __name__ == "__main__":
    main()
