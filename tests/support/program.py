"""Starts the real program in a process of its own, as `subprocess.Popen` would.

Starting Python and importing takes most of a short test's time. So, where the system can, the
process is forked from a server that has already done both. `fresh=True` starts a new Python.
"""

import gc
import multiprocessing
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress

import pytest

CAN_FORK = sys.platform == "linux"
if CAN_FORK:
    FORKS = multiprocessing.get_context("forkserver")
    FORKS.set_forkserver_preload([__name__])


def start(arguments, environment, fresh=False, errors=False, prepare=None):
    """Its input and output are pipes, and so are its `errors` if asked for. `prepare` is a
    function that a forked process calls first."""
    arguments, environment = list(map(str, arguments)), {**os.environ, **environment}
    if CAN_FORK and not fresh:
        return _Forked(arguments, environment, errors, prepare)
    if prepare:
        pytest.skip("needs Linux, to change the program before it starts")
    pipe = subprocess.PIPE
    command = [sys.executable, "-m", "companion", *arguments]
    return subprocess.Popen(
        command, stdin=pipe, stdout=pipe, stderr=pipe if errors else None, env=environment,
        encoding="utf-8",
    )  # fmt: skip


def run(arguments, environment, typed, timeout, fresh=False):
    process = start(arguments, environment, fresh, errors=True)

    def send():
        with suppress(OSError), process.stdin:
            process.stdin.write(typed)

    with ThreadPoolExecutor(3) as threads, process.stdout, process.stderr:
        jobs = [threads.submit(job) for job in (process.stdout.read, process.stderr.read, send)]
        try:
            status = process.wait(timeout)
        finally:
            process.kill()
        return subprocess.CompletedProcess(arguments, status, jobs[0].result(), jobs[1].result())


class _Forked:
    def __init__(self, arguments, environment, errors, prepare):
        theirs, ours = [], []
        for number, mode in enumerate("wrr"[: 2 + errors]):
            reading, writing = FORKS.Pipe(duplex=False)
            theirs.append(writing if number else reading)
            with reading if number else writing as end:
                ours.append(os.fdopen(os.dup(end.fileno()), mode, encoding="utf-8"))
        self.stdin, self.stdout, self.stderr = [*ours, None][:3]
        self._process = FORKS.Process(target=_main, args=(arguments, environment, theirs, prepare))
        self._process.start()
        self.pid = self._process.pid
        for end in theirs:
            end.close()

    def wait(self, timeout=None):
        self._process.join(timeout)
        assert self._process.exitcode is not None, "the program did not end"
        return self._process.exitcode

    def kill(self):
        self._process.kill()

    def send_signal(self, number):
        os.kill(self.pid, number)


def _main(arguments, environment, pipes, prepare):
    from companion.cli import main

    for number, pipe in enumerate(pipes):
        with pipe:
            os.dup2(pipe.fileno(), number)
    sys.stdin, sys.stdout, sys.stderr = (
        os.fdopen(fd, mode, encoding="utf-8", closefd=False) for fd, mode in enumerate("rww")
    )
    os.environ.clear()
    os.environ.update(environment)
    sys.argv[1:] = arguments
    if prepare:
        prepare()
    main()


def _warm_up():
    """Play a moment of each game, so that every fork finds its modules and texts loaded."""
    from companion.cli import main

    streams, home = (sys.stdin, sys.stdout), os.environ.get("COMPANION_HOME", "")
    with ExitStack() as opened:
        os.environ["COMPANION_HOME"] = opened.enter_context(tempfile.TemporaryDirectory())
        sys.stdout = opened.enter_context(tempfile.TemporaryFile("w"))
        for game in ("true-believer", "break", "free"):
            sys.stdin = opened.enter_context(tempfile.TemporaryFile("w+"))
            print("\nRain fell.\n/undo\n/draw weather\n/export html\n" * 3, file=sys.stdin)
            sys.stdin.seek(0)
            sys.argv[1:] = ["play", game, "--campaign", game, "--players", "Ana", "--json"]
            with suppress(SystemExit):
                main()
    (sys.stdin, sys.stdout), os.environ["COMPANION_HOME"] = streams, home


if "multiprocessing.forkserver" in " ".join(sys.orig_argv):
    _warm_up()
    gc.freeze()  # or else each fork's collector would copy every page that it looks at
