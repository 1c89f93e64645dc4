"""Gives each spoken or typed line one meaning. Nothing here changes anything.

`typed.py` and `spoken.py` each make a `Line`, and `steps.py` says what it means.
"""

from companion.understanding.context import Context
from companion.understanding.listening import listening_in
from companion.understanding.spoken import understand_heard
from companion.understanding.typed import understand_typed

__all__ = ["Context", "listening_in", "understand_heard", "understand_typed"]
