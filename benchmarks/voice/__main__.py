"""Measures hearing, and prints the table of docs/hearing.md as Markdown."""

import argparse
import multiprocessing
import os
import platform
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from benchmarks.voice import live, peers
from benchmarks.voice.sounds import install, install_stock_whisper, install_voices
from benchmarks.voice.trials import Trial, Trials
from benchmarks.voice.war import table_war
from benchmarks.voice.wordings import Wordings
from companion.home import find_home
from companion.voice.models.catalogue import ENGINES, usable_engines

_MOST_FOR_SLOW_PEERS = 30  # clips in a row


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/benchmark voice", description=__doc__)
    parser.add_argument("recordings", type=Path, help="the folder that docs/hearing.md describes")
    parser.add_argument("--only", metavar="ROWS", help="such as digits,digits-noise,reply")
    parser.add_argument("--tuning", action="store_true", help="use the part that is not held out")
    parser.add_argument("--engine", action="append", choices=ENGINES, default=[], help="one more")
    parser.add_argument("--no-stock", action="store_true", help="leave out stock faster-whisper")
    parser.add_argument("--full", action="store_true", help="every column hears every clip")
    options, models = parser.parse_args(), find_home().models
    if not (options.recordings / "orders" / "phrases.txt").is_file():
        parser.error(f"{options.recordings} must hold digits, words, orders, wake and noise.")
    install(models, "moonshine", "meanings", "whisper")
    usable = usable_engines(models)
    if missing := set(options.engine).difference(usable):
        parser.error(f"Run: companion setup {' '.join(sorted(missing))}")
    wordings = Wordings(options.recordings.parent / "wordings", not options.tuning)
    trials = Trials(options.recordings, wordings, models, not options.tuning).by_name()
    war = "A war across a table", partial(table_war, recordings=options.recordings)
    timed = {**live.ROWS, "war": war}
    rows = options.only.split(",") if options.only else [*trials, *timed]
    if unknown := set(rows).difference(trials, timed):
        parser.error(f"There is no row {min(unknown)}. Choose from {', '.join(trials | timed)}")
    install_voices(models)
    install_stock_whisper(models)
    engines = dict.fromkeys(["moonshine", *options.engine, *["vosk"] * ("vosk" in usable)])
    columns = [*engines, *[peers.STOCK] * (not options.no_stock)]
    print(f"| Measure | {' | '.join(columns)} |\n|{'---|' * (len(columns) + 1)}")
    chosen = [trial for name, trial in trials.items() if name in rows]
    for cells in _recorded(chosen, columns, models, options.full):
        print(f"| {' | '.join(cells)} |", flush=True)
    for name, (label, measure) in timed.items():
        if name in rows:  # one at a time: under load the speaker skips, and its echo returns
            print(f"| {label} | {measure(models)} |", flush=True)
    load = os.getloadavg()[1]
    print(f"\n{platform.system()}, {os.cpu_count()} cores, load {load:.1f}.", file=sys.stderr)


def _recorded(
    trials: Sequence[Trial], columns: Sequence[str], models: Path, full: bool
) -> Iterator[list[str]]:
    """Nothing here is timed, so each core hears its own clips."""
    context = multiprocessing.get_context("spawn")
    one_thread = os.putenv, ("OMP_NUM_THREADS", "1")
    with ProcessPoolExecutor(min(4, os.cpu_count() or 1), context, *one_thread) as workers:
        for trial in trials:
            cases, cells = trial.cases(), [trial.row]
            for column in columns:
                is_whole = full or column in ("moonshine", "vosk")
                count = len(cases) if is_whole else min(len(cases), _MOST_FOR_SLOW_PEERS)
                share = [cases[number * len(cases) // count] for number in range(count)]
                hear = partial(peers.hear, column, models, trial.where)
                cells.append(
                    trial.score(share, list(workers.map(hear, (c.samples for c in share))))
                )
            yield cells


if __name__ == "__main__":
    main()
