"""`companion hear`."""

import json
import sys
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from companion.home import Home, find_home
from companion.text import printable

if TYPE_CHECKING:
    from companion.ports import Listening


class TakenAs(StrEnum):
    COMMAND = "command"
    NUMBER = "number"
    STORY = "story"


def hear(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="WAV recordings.")],
    taken_as: Annotated[
        TakenAs,
        typer.Option("--as", help="A command at a table, the face of a d10, or dictation."),
    ] = TakenAs.COMMAND,
    as_json: Annotated[bool, typer.Option("--json", help="One JSON line for each file.")] = False,
) -> None:
    """Show how recordings are understood."""
    from companion.phrases import Answer, Command
    from companion.voice.ears import open_ears
    from companion.voice.hearing import verdicts
    from companion.voice.interpreter import Interpreter
    from companion.voice.recording import Recording

    home = find_home()
    recordings = [Recording(file) for file in files]  # refuse a bad file before any slow work
    listening = listening_for(taken_as, home)
    ears = open_ears(home.models, lambda text: print(printable(text), file=sys.stderr))
    interpreter = Interpreter(ears)
    for file, recording in zip(files, recordings, strict=True):
        found = list(verdicts(recording.chunks(), interpreter, listening))
        heard = " ".join(verdict.words for verdict in found if verdict.words)
        meanings = [verdict.meaning for verdict in found]
        acts = [
            m.text if isinstance(m, Answer) else str(m)
            for m in meanings
            if isinstance(m, Answer | Command)
        ]
        command = acts[0] if acts else None
        if as_json:
            print(json.dumps({"file": str(file), "heard": heard, "command": command}), flush=True)
        else:
            outcome = "" if taken_as is TakenAs.STORY else f" -> {command or 'no action'}"
            print(printable(f"{file}: {heard or '(no speech)'}{outcome}"), flush=True)


def listening_for(taken_as: TakenAs, home: Home) -> "Listening":
    from companion.phrases import Answers, Vocabulary
    from companion.ports import Listening

    if taken_as is TakenAs.STORY:
        return Listening(0, Vocabulary(()), dictation="story")
    if taken_as is TakenAs.NUMBER:
        return Listening(0, Vocabulary((), Answers(faces=range(1, 11), count=1)))
    from companion.session.vocabulary import idle_vocabulary

    return Listening(0, idle_vocabulary(home), needs_wake=True)
