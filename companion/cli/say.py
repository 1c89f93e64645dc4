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
    import io

    from companion.ports import Input, Notice
    from companion.voice.speaker import open_speaker
    from companion.voice.speech.renderer import open_renderer
    from companion.voice.speech.sound import write_wav
    from companion.voice.speech.wording import pieces

    notices = []

    def tell(notice: Input) -> None:
        if isinstance(notice, Notice):
            notices.append(notice)
            print(printable(notice.text), file=sys.stderr)

    if not pieces(text):
        raise BadInput('There are no words to say. Try: companion say "Hold the line."')
    if to and to.suffix.lower() != ".wav" and to.is_file():
        raise BadInput(f"{to} exists and is not a WAV file. Give a name that ends in .wav.")
    if to:
        wav = io.BytesIO()  # so that a failure leaves an earlier file whole
        with closing(open_renderer(find_home().models, tell)) as renderer:
            write_wav(wav, map(renderer.render, pieces(text)))
        to.write_bytes(wav.getvalue())
        return
    with closing(open_speaker(find_home().models, tell)) as speaker:
        notices.clear()  # falling back to another voice is no failure
        speaker.say([text])
        speaker.wait()
    if notices:
        raise typer.Exit(1)
