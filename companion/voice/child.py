"""An object that lives in a child process, so that its crashes and hangs are not the game's.

`concurrent.futures` cannot end a call that hangs, and its workers outlive a parent that is killed.
This child ends with its standard input.
"""

import os
import pickle
import pkgutil
import subprocess
import sys
import threading
from contextlib import suppress
from typing import Any

from companion.errors import CompanionError, unloadable


class Child:
    def __init__(self, maker: str, *arguments: object, patience: float) -> None:
        """`maker`, as "module:name", makes the object from the arguments."""
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, maker],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,  # Ctrl-C is for the game; the next line says so to Windows
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self.call("", *arguments, patience=patience)

    def call(self, method: str, *arguments: object, patience: float) -> Any:
        """Waits at most `patience` seconds. After any failure, the child is closed."""
        assert self._process.stdin and self._process.stdout
        deadline = threading.Timer(patience, self._process.kill)  # which ends the read
        deadline.daemon = True
        deadline.start()
        try:
            pickle.dump((method, arguments), self._process.stdin)
            self._process.stdin.flush()
            reply = pickle.load(self._process.stdout)
        except (OSError, ValueError, EOFError, pickle.UnpicklingError):
            reply = CompanionError("its process ended")
        finally:
            deadline.cancel()
        if isinstance(reply, CompanionError):
            self.close()
            raise reply
        return reply

    def kill(self) -> None:
        """From any thread. A call that is under way then fails."""
        self._process.kill()
        self._process.wait()

    def close(self) -> None:
        self._process.kill()
        with suppress(OSError), self._process:  # Leaving this closes its pipes and waits for it.
            pass


def _serve(maker: str) -> None:
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # engines print

    def reply(value: object) -> None:
        pickle.dump(value, replies)
        replies.flush()

    try:
        served = pkgutil.resolve_name(maker)(*pickle.load(sys.stdin.buffer)[1])
        reply(None)
        while True:
            method, arguments = pickle.load(sys.stdin.buffer)
            reply(getattr(served, method)(*arguments))
    except ImportError as error:
        reply(unloadable(error))
    except Exception as error:
        reply(CompanionError(str(error) or type(error).__name__))


if __name__ == "__main__":
    _serve(sys.argv[1])
