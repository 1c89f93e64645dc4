"""Turns a game's cues into words.

A cue's wordings are taken in turn. A heading that ends ": first" is used the first time only,
which is how a rule is explained once; one that ends ": veiled" is used under the veil, and
": again" when a question is put once more. `{Slot}` is `{slot}` with a capital.
"""

import re
import zlib
from collections import Counter
from functools import cache
from importlib import resources

from companion.games.protocol import Cue, Words
from companion.tables.formats.markdown import read_markdown
from companion.text import capitalised


class TextFault(Exception):
    """A game's text does not fit its rules."""


@cache
def wordings_of(package: str) -> dict[str, list[str]]:
    tables = read_markdown(resources.files(package).joinpath("text.md").read_text("utf-8"), "")
    return {table.name: [row.text for row in table.rows] for table in tables}


class Script:
    def __init__(self, package: str, seed: str, veiled: bool = False) -> None:
        self.veiled = veiled
        self._wordings = wordings_of(package)
        self._seed = seed

    def tell(self, words: Words, told: Counter[str], again: bool = False) -> str:
        """The words to use now. Counts each cue in `told`."""
        if isinstance(words, str):
            return _bare_question(words) if again else words
        slots = {
            name: self.tell(value, told, again and name == "question")
            if isinstance(value, Cue)
            else str(value)
            for name, value in words.slots.items()
        }
        slots |= {name.capitalize(): capitalised(text) for name, text in slots.items()}
        short = f"{words.key}: again"
        key = short if again and short in self._wordings else words.key
        try:
            text = self._choose(key, told[key]).format_map(slots)
        except (LookupError, ValueError, AttributeError) as error:
            raise TextFault(f'The game\'s text has a fault under "{key}": {error}.') from error
        told[key] += 1
        is_shortened = key == short or "question" in words.slots  # as in "{player}, {question}"
        return _bare_question(text) if again and not is_shortened else text

    def _choose(self, key: str, times: int) -> str:
        headings = (
            ([f"{key}: veiled"] if self.veiled else [])
            + ([f"{key}: first"] if times == 0 else [])
            + [key]
        )
        wordings = next(filter(None, map(self._wordings.get, headings)), None)
        if wordings is None:
            raise LookupError("there is no such heading")
        start = zlib.crc32(f"{self._seed} {key}".encode())
        return wordings[(start + times) % len(wordings)]


def _bare_question(text: str) -> str:
    """From the first sentence that asks, without what led up to it."""
    sentences = re.split(r"(?<=[.!?])\s+", text)
    first = next((place for place, each in enumerate(sentences) if each.endswith("?")), 0)
    return " ".join(sentences[first:])
