"""Showing replies to people."""

import sys

from rich.console import Console
from rich.text import Text

from companion.console.drawing import drawn, in_plain_text
from companion.games.figures import Figure
from companion.ports import Tone
from companion.replies import Aloud, Heading, Part, Recording, Reply, Unspoken, Wipe
from companion.text import printable


def _asked(reply: Reply) -> str:
    return printable(" ".join(reply.asked))


def _caption(reply: Reply) -> str:
    """What was heard, and in words what its tone says."""
    outcome = f" ({reply.tone.value})" if reply.tone and reply.tone is not Tone.LISTENING else ""
    return printable(f"Heard: {reply.heard}{outcome}") if reply.heard else ""


def _plain(part: Part) -> str:
    if isinstance(part, Wipe | Aloud):
        return ""
    if isinstance(part, str):
        return printable(part)
    if isinstance(part, Recording):
        return printable(f"Playing {part.path}")
    return printable(part.text if isinstance(part, Unspoken) else in_plain_text(part))


class PlainScreen:
    """For pipes, NO_COLOR and screen readers."""

    def show(self, reply: Reply) -> None:
        for line in filter(None, (_caption(reply), *map(_plain, reply.parts), _asked(reply))):
            print(line, flush=True)

    def notice(self, text: str) -> None:
        print(printable(text), file=sys.stderr, flush=True)


class TerminalScreen:
    def __init__(self) -> None:
        self._console = Console(highlight=False)

    def show(self, reply: Reply) -> None:
        console = self._console
        if reply.wipe:
            console.file.write("\x1b[H\x1b[2J\x1b[3J")  # the screen, and what has scrolled off it
        if reply.heard:
            console.print(Text(_caption(reply), "italic"))
        if reply.parts:
            console.print()
        for part in reply.parts:
            if isinstance(part, Figure):
                console.print(drawn(part, console.width))
            elif isinstance(part, Heading):
                title = Text(_plain(part), "bold reverse")
                title.pad(1)
                console.print()
                console.print(title)
            elif text := _plain(part):
                self._print(text, "" if reply.ok else "yellow")
        if question := _asked(reply):
            console.print()
            self._print(question, "bold cyan")

    def notice(self, text: str) -> None:
        self._print(printable(text), "yellow")

    def _print(self, text: str, style: str) -> None:
        self._console.print(Text(text, style), width=min(self._console.width, 100))
