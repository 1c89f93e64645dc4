"""Turns a game's cues into words.

A cue's wordings are taken in turn. A heading that ends ": first" is used the first time only,
which is how a rule is explained once; one that ends ": veiled" is used under the veil. `{Slot}` is
`{slot}` with a capital.
"""

import zlib
from collections import Counter
from functools import cache
from pathlib import Path

from companion.games.protocol import Cue, Words
from companion.tables import read_markdown


@cache
def _wordings(script: Path) -> dict[str, list[str]]:
    tables = read_markdown(script.read_text(encoding="utf-8"), script.stem)
    return {table.name: [row.text for row in table.rows] for table in tables}


class Script:
    def __init__(self, path: Path, seed: str, veiled: bool = False) -> None:
        self.veiled = veiled
        self._wordings = _wordings(path)
        self._seed = seed

    def tell(self, words: Words, told: Counter[str]) -> str:
        """The words to use now. Counts each cue in `told`."""
        if isinstance(words, str):
            return words
        slots = {
            name: self.tell(value, told) if isinstance(value, Cue) else str(value)
            for name, value in words.slots.items()
        }
        slots |= {name.capitalize(): text[:1].upper() + text[1:] for name, text in slots.items()}
        wording = self._choose(words.key, told[words.key])
        told[words.key] += 1
        return wording.format_map(slots)

    def _choose(self, key: str, times: int) -> str:
        headings = [f"{key}: veiled"] * self.veiled + [f"{key}: first"] * (times == 0) + [key]
        wordings = next(filter(None, map(self._wordings.get, headings)))
        start = zlib.crc32(f"{self._seed} {key}".encode())
        return wordings[(start + times) % len(wordings)]
