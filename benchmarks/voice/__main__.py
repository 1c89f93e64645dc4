"""Prints the table of docs/hearing.md as Markdown. Progress goes to standard error."""

import argparse
import multiprocessing
import os
import platform
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from benchmarks.voice import accuracy
from benchmarks.voice.peers import STOCK, WITH_WHISPER, WITHOUT_WHISPER, columns, use_one_thread
from benchmarks.voice.sounds import HELD_OUT_VOICES
from companion.home import find_home
from companion.voice.models import installed

_ROWS = (*accuracy.ROOMS, "talk", "digits", "stories", "live")
_STOCK_ONE_IN = 5  # it is five times as slow; 5 shares no factor with the voices or rooms

Cell = tuple[str, str, str]  # the row, the column and the figure


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.voice", description=__doc__)
    parser.add_argument("--only", metavar="ROWS", help=f"some of: {','.join(_ROWS)}")
    parser.add_argument("--recordings", type=Path, metavar="FOLDER", help="DIGIT_SPEAKER_TAKE.wav")
    parser.add_argument("--full", action="store_true", help="every column hears every line")
    options, models = parser.parse_args(), find_home().models
    rows = [row.strip() for row in options.only.split(",")] if options.only else _ROWS
    if unknown := set(rows).difference(_ROWS):
        parser.error(f"There is no row {min(unknown)}. Choose from: {','.join(_ROWS)}")
    voices = {models / "piper" / f"{v.name}.onnx" for v in HELD_OUT_VOICES if v.is_piper}
    if not installed(models, "whisper") or not all(map(Path.is_file, voices)):
        names = ", ".join(sorted(voice.stem for voice in voices))
        parser.error(f"{models} must hold Whisper and the Piper voices {names}.")
    if options.recordings and not accuracy.digit_files(options.recordings):
        parser.error(f"{options.recordings} must hold DIGIT_SPEAKER_TAKE.wav of several speakers.")
    if "digits" in rows and not options.recordings:
        print("Real digits are left out: name them with --recordings.", file=sys.stderr)
    trials = [t for name, t in accuracy.trials(options.recordings).items() if name in rows]
    table: dict[str, dict[str, str]] = defaultdict(dict)
    for cells in (_recorded(trials, models, options.full), _live(models) if "live" in rows else ()):
        for row, column, figure in cells:
            table[row][column] = figure
            print(f"{row} | {column} | {figure}", file=sys.stderr, flush=True)
    heads = columns(models)
    print(f"| Measure | {' | '.join(heads)} |\n|{'---|' * (len(heads) + 1)}")
    for row, figures in table.items():
        print(f"| {row} | {' | '.join(figures.get(head, '–') for head in heads)} |")
    print(f"\n{platform.system()} on {platform.machine()}, {os.cpu_count()} cores.")


def _recorded(trials: Sequence[accuracy.Trial], models: Path, full: bool) -> Iterator[Cell]:
    """Nothing here is timed, so each core hears its own lines."""
    with ProcessPoolExecutor(
        min(4, os.cpu_count() or 1), multiprocessing.get_context("spawn"), use_one_thread
    ) as workers:
        played = [(trial, trial.cases(models)) for trial in trials]
        for column in columns(models):
            for trial, cases in played:
                one_in = _STOCK_ONE_IN if column == STOCK else trial.others_hear_one_in
                is_cut = not full and column != WITH_WHISPER and len(cases) >= accuracy.COUNT
                share = cases[:: one_in if is_cut else 1]
                hear = partial(accuracy.hear, column, models, trial.listening)
                heard = list(workers.map(hear, (case.samples for case in share)))
                for row, figure in trial.score(share, heard).items():
                    yield row, column, figure


def _live(models: Path) -> Iterator[Cell]:
    from benchmarks.voice.live import measure

    for column in (WITH_WHISPER, WITHOUT_WHISPER):
        for row, figure in measure(models, column == WITH_WHISPER).items():
            yield row, column, figure


if __name__ == "__main__":
    main()
