"""One version of a game file, with all that it needs. A campaign keeps a copy of each."""

import hashlib
from dataclasses import dataclass, replace
from functools import cached_property

from companion.errors import BadInput
from companion.games.copies import encoded
from companion.games.script.compiler import FindTable
from companion.games.script.program import Program
from companion.games.script.reading import read_program
from companion.tables.model import Table


@dataclass(frozen=True)
class Edition:
    """It is stored as JSON, so its fields are a format."""

    file: str  # its name, for messages
    text: str
    tables: dict[str, Table]  # those of the user's that it names

    @cached_property
    def program(self) -> Program:
        return read_program(self.text, self.file, self._table)

    @cached_property
    def version(self) -> str:
        return hashlib.sha256(encoded(replace(self, file="")).encode()).hexdigest()[:12]

    def _table(self, name: str) -> Table:
        if name not in self.tables:
            raise BadInput("The campaign's copy of the game lacks it.")
        return self.tables[name]


def read_edition(text: str, file: str, find_table: FindTable) -> Edition:
    """Its program may have faults."""
    edition = Edition(file, text, {})

    def copied(name: str) -> Table:
        return edition.tables.setdefault(name, replace(find_table(name), path=None, warnings=()))

    vars(edition)["program"] = read_program(text, file, copied)  # as `cached_property` would
    return edition
