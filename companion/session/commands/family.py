"""A family of commands is one file, and its title is their heading in help and in the manual.

To add a command, write its function in its family's file with one of the two decorators below.
Understanding, the speech grammar, help, completion and the manual all follow from that row.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, fields
from typing import Any, TypeVar

from companion.phrases import Command, Phrase
from companion.phrases.templates import sentences
from companion.session.rows import Row
from companion.session.session import Response, Session
from companion.session.step import CommandStep

Stepper = TypeVar("Stepper", bound=Callable[[CommandStep, Command], None])
Control = TypeVar("Control", bound=Callable[[Session, Command], Response])


@dataclass
class Family:
    title: str
    rows: list[Row] = field(default_factory=list)

    def step(self, name: str, *templates: str, **row: Any) -> Callable[[Stepper], Stepper]:
        """A command that reads or changes the campaign, as one step that undo can take back.

        The function's docstring is its help, `takes` names its argument there, and `say` is an
        example to speak. `like` is a few ordinary sentences that mean it, as running text. The
        other keywords are fields of `Phrase` and `Row`.
        """
        return lambda run: self._add(run, True, name, templates, **row)

    def control(self, name: str, *templates: str, **row: Any) -> Callable[[Control], Control]:
        """A command that steers the evening itself. Its arguments are those of `step`."""
        return lambda run: self._add(run, False, name, templates, **row)

    def _add(
        self,
        run: Any,
        is_step: bool,
        name: str,
        templates: tuple[str, ...],
        say: str = "",
        takes: str = "",
        like: str = "",
        **row: Any,
    ) -> Any:
        wording = {each.name: row.pop(each.name) for each in fields(Phrase) if each.name in row}
        phrase = Phrase(
            name, templates, run.__doc__, takes, say or name, examples=sentences(like), **wording
        )
        self.rows.append(Row(phrase, self.title, run, is_step, **row))
        return run
