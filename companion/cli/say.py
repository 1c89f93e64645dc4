import sys
from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from companion.errors import BadInput
from companion.home import find_home
from companion.text import printable


def say(
    text: Annotated[str, typer.Argument(metavar="TEXT")],
    to: Annotated[
        Path | None,
        typer.Option(metavar="FILE.wav", help="Write the speech to a file; needs no speaker."),
    ] = None,
) -> None:
    """Speak some text in the companion's voice."""
    from companion.ports import Input, Notice
    from companion.settings import load_settings
    from companion.voice.speaker import open_speaker
    from companion.voice.speech.wav import render_wav
    from companion.voice.speech.wording import pieces

    notices = []

    def tell(notice: Input) -> None:
        if isinstance(notice, Notice):
            notices.append(notice)
            print(printable(notice.text), file=sys.stderr)

    if not pieces(text):
        raise BadInput('There are no words to say. Try: companion say "Hold the line."')
    home = find_home()
    settings = load_settings(home.settings)
    if to:
        render_wav(home.models, [text], to, settings, tell)
        return
    with closing(open_speaker(home.models, tell, settings)) as speaker:
        notices.clear()  # falling back to another voice or device is no failure
        speaker.say([text])
        speaker.wait()
    if notices:
        raise typer.Exit(1)
