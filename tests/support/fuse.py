"""Kills the program at an exact moment: just before its Nth use of a file or a transaction.

Give `light` or `light_from_lines` as `prepare` to a forked process.
"""

import os
import re
import signal
import sys
from dataclasses import replace

from sqlite_utils import Database

from companion.session import path as line_path

_left = [0]


def light(length):
    _left[0] = length
    commit = Database.commit
    Database.commit = lambda db: (_burn(), commit(db), _burn())
    sys.addaudithook(_on_event)


def light_from_lines():
    """A line such as "[fuse 7] /undo" lights it until that line has been handled."""
    handle = line_path.handle

    def handle_with_fuse(session, line):
        length, text = re.fullmatch(r"(?:\[fuse (\d+)\] )?(.*)", line.text).groups(0)
        _left[0] = int(length)
        reply = handle(session, replace(line, text=text))
        _left[0] = 0
        return reply

    line_path.handle = handle_with_fuse
    light(0)


def _on_event(event, arguments):
    is_file_use = event in ("open", "os.rename", "os.remove", "os.utime")
    if is_file_use and str(arguments[0]).startswith(os.environ["COMPANION_HOME"]):
        _burn()


def _burn():
    _left[0] -= 1
    if _left[0] == 0:
        os.kill(os.getpid(), signal.SIGKILL)
