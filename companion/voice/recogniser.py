"""The recognisers, in a child process.

PocketSphinx holds Python's interpreter lock while it works, which would make the speaker skip and
its echo return. And a recogniser that crashes or hangs there does not take the game with it.
"""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from companion.errors import CompanionError
from companion.ports import Listening
from companion.voice.ears import open_ears
from companion.voice.interpreter import Interpreter, Verdict
from companion.voice.interruption import Speech, understand

_PATIENCE = 300.0  # seconds; far more than a slow machine needs for the longest utterance


class Recogniser:
    def __init__(self, models: Path, warn: Callable[[str], None]) -> None:
        self._child = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,  # Ctrl-C is for the game
        )
        for warning in self._ask(models):
            warn(warning)

    def understand(self, speech: Speech, listening: Listening, previous: Verdict | None) -> Verdict:
        verdict: Verdict = self._ask((speech, listening, previous))
        return verdict

    def close(self) -> None:
        self._child.kill()
        with suppress(OSError, ValueError):
            self._child.communicate()

    def _ask(self, request: object) -> Any:
        assert self._child.stdin and self._child.stdout
        deadline = threading.Timer(_PATIENCE, self._child.kill)  # which ends the read
        deadline.daemon = True
        deadline.start()
        try:
            pickle.dump(request, self._child.stdin)
            self._child.stdin.flush()
            reply = pickle.load(self._child.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            reply = CompanionError("the recogniser ended")
        finally:
            deadline.cancel()
        if isinstance(reply, CompanionError):
            self.close()
            raise reply
        return reply


def _serve() -> None:
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # engines print

    def reply(value: object) -> None:
        pickle.dump(value, replies)
        replies.flush()

    try:
        warnings: list[str] = []
        interpreter = Interpreter(open_ears(pickle.load(sys.stdin.buffer), warnings.append))
        reply(warnings)
        while True:
            reply(understand(interpreter, *pickle.load(sys.stdin.buffer)))
    except Exception as error:
        reply(CompanionError(str(error) or type(error).__name__))


if __name__ == "__main__":
    _serve()
