"""`companion say`."""

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from companion.cli.opening import warn
from companion.errors import BadInput
from companion.home import find_home


def say(
    text: Annotated[str, typer.Argument(metavar="TEXT")],
    to: Annotated[
        Path | None,
        typer.Option(metavar="FILE.wav", help="Write the speech to a file; needs no speaker."),
    ] = None,
) -> None:
    """Speak some text in the companion's voice."""
    from companion.voice.speech.wording import pieces

    if not pieces(text):
        raise BadInput('There are no words to say. Try: companion say "Hold the line."')
    speak([text], to)


def speak(lines: Sequence[str], to: Path | None) -> None:
    from rich.console import Console
    from rich.progress import Progress

    from companion.ports import Input, Notice
    from companion.settings import load_settings
    from companion.voice.speaker import open_speaker
    from companion.voice.speech.wav import render_wav

    notices = []

    def tell(notice: Input) -> None:
        if isinstance(notice, Notice):
            notices.append(notice)
            warn(notice.text)

    home = find_home()
    settings = load_settings(home.settings)
    if to:
        with Progress(console=Console(stderr=True), disable=len(lines) < 2) as bar:
            task = bar.add_task("Reading", total=len(lines))
            render_wav(home.models, lines, to, settings, tell, lambda *_: bar.advance(task))
        return
    with closing(open_speaker(home.models, tell, settings)) as speaker:
        notices.clear()  # falling back to another voice or device is no failure
        speaker.say(lines)
        speaker.wait()
    if notices:
        raise typer.Exit(1)
