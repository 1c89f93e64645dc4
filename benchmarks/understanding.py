"""Understanding by itself: the wording rows of docs/hearing.md as text, with time and memory."""

import argparse
import time
from pathlib import Path
from statistics import median, quantiles

import numpy as np
import psutil

from benchmarks.voice import peers
from benchmarks.voice.moments import moment
from benchmarks.voice.scores import Case
from benchmarks.voice.sounds import install
from benchmarks.voice.trials import worded_rows
from benchmarks.voice.wordings import Wordings
from companion.home import find_home
from companion.understanding import understand_typed
from companion.understanding.nearest import examples_of


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/benchmark understanding", description=__doc__)
    parser.add_argument("wordings", type=Path, help="the folder that docs/hearing.md describes")
    parser.add_argument("--tuning", action="store_true", help="use that part, and list its errors")
    options, models = parser.parse_args(), find_home().models
    install(models, "meanings")
    rows = worded_rows(Wordings(options.wordings, not options.tuning))
    contexts = {name: moment(where, models) for name, (_, _, where, _) in rows.items()}
    process, seconds = psutil.Process(), {}
    examples = tuple(examples_of(contexts["requests"].phrases(addressed=True)))
    before, start = process.memory_info(), time.perf_counter()
    contexts["requests"].likeness("ready", examples)
    after, loading = process.memory_info(), time.perf_counter() - start
    for name, (row, said, _, score) in rows.items():
        context, cases, outcomes = contexts[name], [], []
        assert context
        for line in said():
            start = time.perf_counter()
            outcomes.append(peers.read(line.text, context))
            seconds.setdefault(name, []).append(time.perf_counter() - start)
            cases.append(Case(np.zeros(0, np.float32), line.meaning or line.text))
            if options.tuning and not score(cases[-1:], outcomes[-1:]).startswith(("100", "0 of")):
                print(f"    {line.text} -> {outcomes[-1]}, not {line.meaning}")
        print(f"{row}: {score(cases, outcomes)}")
    times = [each * 1000 for each in seconds["requests"]]
    most = quantiles(times, n=20)[-1]
    print(f"A request takes a median of {median(times):.1f} ms, and 95% under {most:.0f} ms.")
    grown, shared = (after.rss - before.rss) / 1e6, (after.shared - before.shared) / 1e6
    print(f"The model loads in {loading:.1f} s: {grown:.0f} MB, {shared:.0f} of them library code.")
    for length in (1_000, 10_000, 100_000):
        story = ("Ask " + "the ferryman, with a coin in hand, " * length)[:length]
        start = time.perf_counter()
        understand_typed(story, contexts["sentences"])
        print(f"A typed story of {length:,} characters takes {time.perf_counter() - start:.3f} s.")


if __name__ == "__main__":
    main()
