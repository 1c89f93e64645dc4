"""`companion soundcheck`."""

from collections.abc import Iterator
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from companion.cli.opening import warn
from companion.errors import BadInput, CompanionError
from companion.home import find_home

if TYPE_CHECKING:
    from companion.voice.audio.samples import Samples

_PATIENCE = 20  # seconds of silence, after which nobody is reading
_PAUSE = 1.0  # seconds that end a line; longer than a breath after the wake word


def soundcheck(
    audio: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The lines, in place of the microphone.")
    ] = None,
) -> None:
    """Try each installed speech engine on your voice and room, and keep the best."""
    from companion.cli.idle import idle_context
    from companion.cli.listening import likenesses
    from companion.cli.soundcheck_lines import lines, score
    from companion.ports import Guide
    from companion.settings import load_settings, save_settings
    from companion.voice.audio.microphone import Microphone
    from companion.voice.audio.recording import Recording
    from companion.voice.hearing.recogniser import Recogniser
    from companion.voice.models.catalogue import usable_engines

    home = find_home()
    settings = load_settings(home.settings)
    commands = replace(idle_context(home, likenesses(home)), wake_word=settings.wake_word)
    script, takes = lines(commands), []
    with ExitStack() as opened:
        source = (
            Recording(audio)
            if audio
            else opened.enter_context(closing(Microphone(settings.microphone)))
        )
        print("Sit where you play, and read each line aloud as it appears. Nothing is kept.\n")
        said = _utterances(source.chunks())
        for number, line in enumerate(script, 1):
            print(f"{number:>2} of {len(script)}  {line.text}", flush=True)
            if (samples := next(said, None)) is None:
                cause = f"Line {number} was not heard, so nothing has changed."
                if audio:
                    raise BadInput(f"{cause} Record every line, with two seconds after each.")
                raise CompanionError(f"{cause} To check the microphone, run: companion doctor")
            takes.append((line, samples))
    scores = {}
    print("\nEngine        Lines right  Wrong actions  Word errors in stories")
    for engine in usable_engines(home.models):
        recogniser = Recogniser(home.models, replace(settings, engine=engine))
        for notice in recogniser.notices(Guide({}, settings.wake_word)):
            warn(notice)
        if recogniser.engine == engine:
            right, wrong, errors = scores[engine] = score(recogniser, takes)
            of = sum(not line.context.takes_story for line in script)
            print(f"{engine:<13} {f'{right} of {of}':<12} {wrong:<14} {errors:.0%}", flush=True)
    if not any(each.word_errors < 0.9 for each in scores.values()):
        raise CompanionError("No engine made out the lines, so nothing has changed. Move closer.")
    # In a tie, the first is kept: they are listed with the preferred first.
    best = max(scores, key=lambda engine: scores[engine].points)
    save_settings(home.settings, replace(settings, engine=best))
    print(f"\nFrom now on, {best} hears commands.")


def _utterances(chunks: Iterator["Samples"]) -> Iterator["Samples"]:
    from companion.voice.hearing.segmenter import Segmenter

    segmenter, last = Segmenter(), 0.0
    segmenter.pause = _PAUSE
    for chunk in chunks:
        if utterance := segmenter.feed(chunk):
            last = segmenter.now
            yield utterance.samples
        if segmenter.now - last > _PATIENCE and not segmenter.in_speech:
            return
    if utterance := segmenter.flush():
        yield utterance.samples
