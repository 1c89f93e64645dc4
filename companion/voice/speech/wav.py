"""Speech written to a WAV file, sentence by sentence, so that it may be of any length."""

import shutil
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from pathlib import Path

from companion.errors import BadInput
from companion.ports import Deliver
from companion.settings import Settings
from companion.voice.speech.renderer import open_renderer
from companion.voice.speech.sound import Samples, write_wav
from companion.voice.speech.wording import pieces


def render_wav(
    models: Path,
    lines: Sequence[str],
    to: Path,
    settings: Settings,
    deliver: Deliver,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> None:
    """`progress` is told after each line. A failed voice leaves an earlier file whole."""
    if to.suffix.lower() != ".wav" and to.is_file():
        raise BadInput(f"{to} exists and is not a WAV file. Give a name that ends in .wav.")
    if not to.parent.is_dir():  # said now, rather than after an hour of speech
        raise BadInput(f"There is no folder {to.parent}. Make it, or name another file.")
    with (
        closing(open_renderer(models, deliver, settings.voice)) as renderer,
        tempfile.TemporaryFile() as draft,
    ):

        def sentences() -> Iterator[Samples]:
            for done, line in enumerate(lines, 1):
                yield from (renderer.render(piece, settings.speed) for piece in pieces(line))
                progress(done, len(lines))

        write_wav(draft, sentences())
        draft.seek(0)
        with to.open("wb") as file:
            shutil.copyfileobj(draft, file)
