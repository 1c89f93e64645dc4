"""`companion hear`."""

import json
from collections.abc import Iterable
from contextlib import closing
from dataclasses import replace
from enum import StrEnum
from glob import glob
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from companion.cli.opening import warn
from companion.errors import BadInput, CompanionError
from companion.home import Home, find_home
from companion.text import decoded, joined, printable

if TYPE_CHECKING:
    from companion.evidence import Heard
    from companion.understanding import Context
    from companion.understanding.meanings import Meaning


class TakenAs(StrEnum):
    COMMAND = "command"
    NUMBER = "number"
    STORY = "story"


class Engine(StrEnum):
    MOONSHINE = "moonshine"
    VOSK = "vosk"
    WHISPER = "whisper"
    POCKETSPHINX = "pocketsphinx"


def hear(
    files: Annotated[
        list[Path], typer.Argument(metavar="FILE...", help="WAV, FLAC, Ogg or MP3 recordings.")
    ],
    taken_as: Annotated[
        TakenAs | None,
        typer.Option(
            "--as", help="A command at a table (the default), a d10's face, or dictation."
        ),
    ] = None,
    choices: Annotated[
        str | None, typer.Option(metavar="LIST", help='An answer among these, such as "yes,no".')
    ] = None,
    phrases: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A sentence from these hassil templates.")
    ] = None,
    engine: Annotated[Engine | None, typer.Option(help="In place of the settings' one.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="One JSON line for each file.")] = False,
) -> None:
    """Show how recordings are understood."""
    from companion.cli.listening import fair_copy, open_copier, sentences, understood
    from companion.ports import Guide
    from companion.settings import load_settings
    from companion.voice.audio.recording import Recording
    from companion.voice.hearing.recogniser import Recogniser

    if sum(each is not None for each in (taken_as, choices, phrases)) > 1:
        raise BadInput("Give only one of --as, --choices and --phrases.")
    home = find_home()
    settings = load_settings(home.settings)
    files = [match for file in files for match in _matches(file)]
    recordings = [Recording(file) for file in files]  # refuse a bad file before any slow work
    templates = _templates_in(phrases) if phrases else None
    context = context_for(home, taken_as) if choices is None else _context_for_choices(choices)
    context = replace(context, wake_word=settings.wake_word)
    if engine:
        _require(engine, home.models)
    if engine is Engine.WHISPER and taken_as is not TakenAs.STORY:
        raise BadInput("Whisper hears stories alone. Add: --as story")
    if engine := None if engine is Engine.WHISPER else engine:
        settings = replace(settings, engine=engine)
    recogniser = Recogniser(home.models, settings)
    if engine and recogniser.engine != engine:
        raise CompanionError(f"The {engine} model is damaged. Run: companion setup {engine}")
    for notice in recogniser.notices(Guide({}, settings.wake_word)):
        warn(notice)
    with closing(open_copier(home)) as copier:
        for file, recording in zip(files, recordings, strict=True):
            lines = list(
                sentences(recogniser, recording.chunks(), templates)
                if templates
                else understood(recogniser, recording.chunks(), context)
            )
            heard, command, outcome = _outcome(lines)
            found = {"file": str(file), "heard": heard, "command": command}
            if taken_as is TakenAs.STORY:
                found |= {"heard": fair_copy(copier, heard, lines), "draft": heard}
            outcome = "" if taken_as is TakenAs.STORY else f" -> {outcome}"
            shown = printable(f"{file}: {found['heard'] or '(no speech)'}{outcome}")
            print(json.dumps(found) if as_json else shown, flush=True)


def _matches(file: Path) -> list[Path]:
    """Windows' shells leave a pattern such as *.wav to the program."""
    found = [] if file.exists() else glob(str(file))  # noqa: PTH207 - it may be absolute
    return sorted(map(Path, found)) or [file]


def _outcome(lines: Iterable[tuple["Heard", "Meaning"]]) -> tuple[str, str | None, str]:
    """The words, the first action, and what play would do."""
    from companion.cli.listening import is_action
    from companion.understanding.meanings import FollowUp, Told

    said, outcomes, actions = [""], [], []
    for heard, meaning in lines:
        if isinstance(meaning, Told):
            said[-1] = meaning.phrase.mend(said[-1])
            said += filter(None, [meaning.phrase.text])
            continue
        said += filter(None, [heard.words])
        if is_action(meaning):
            actions.append(str(meaning))
        elif isinstance(meaning, FollowUp):
            outcomes.append(f"asks: {meaning.question}")
    return joined(said), next(iter(actions), None), [*actions, *outcomes, "no action"][0]


def _require(engine: str, models: Path) -> None:
    from companion.voice.models.catalogue import has_library, installed, library_remedy

    if not has_library(engine):
        raise CompanionError(f"The {engine} library is missing. {library_remedy(engine)}")
    if engine != "pocketsphinx" and not installed(models, engine):
        raise CompanionError(f"The {engine} model is not installed. Run: companion setup {engine}")


def context_for(home: Home, taken_as: TakenAs | None) -> "Context":
    from companion.cli.listening import FACE, STORY, likenesses

    if taken_as in (TakenAs.STORY, TakenAs.NUMBER):
        return STORY if taken_as is TakenAs.STORY else FACE
    from companion.cli.idle import idle_context

    return idle_context(home, likenesses(home))


def _context_for_choices(choices: str) -> "Context":
    from companion.cli.listening import among
    from companion.phrases.words import words

    given = [choice.strip() for choice in choices.split(",") if words(choice)]
    if not given:
        raise BadInput('Name the choices with commas between them, such as --choices "yes,no".')
    return among(given)


def _templates_in(file: Path) -> str:
    from companion.cli.hear_phrases import sentence_rules

    try:
        templates = decoded(file.read_bytes())
        sentence_rules(templates)
    except OSError as error:
        raise BadInput(f"Cannot read {file}: {error.strerror}. Name a text file.") from error
    except BadInput as error:
        raise BadInput(f"{file}: {error}") from error
    return templates
