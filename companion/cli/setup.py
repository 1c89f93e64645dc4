import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from companion.errors import BadInput, CompanionError
from companion.home import Home, find_home
from companion.text import listed, printable
from companion.voice.models.catalogue import (
    ENGINES,
    NAMES,
    engine_in_use,
    has_library,
    installed,
    is_lesser_whisper,
)

_BETTER_WHISPER = (
    "Whisper small makes half as many errors as this one. To get its 969 MB in its place, run: "
    "companion setup whisper"
)


def setup(
    names: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[moonshine] [vosk] [whisper] [piper] [meanings]",
            help="The models to install. By default, each one whose library is installed.",
            show_default=False,
        ),
    ] = None,
    source: Annotated[
        Path | None,
        typer.Option("--from", metavar="PATH", help="Install from an archive, file or folder."),
    ] = None,
) -> None:
    """Install speech models. The only command that uses the network."""
    from companion.voice.models.installer import open_installer

    wanted = list(dict.fromkeys(name.lower() for name in names or ()))
    if unknown := [name for name in wanted if name not in NAMES]:
        raise BadInput(f"There is no model called {unknown[0]}. Choose {listed(NAMES, 'or')}.")
    home = find_home()
    chosen = _chosen_engine(home)
    before = engine_in_use(home.models, chosen)
    with open_installer(home.models) as installer:
        if source:
            found = installer.find(source.expanduser().absolute())
            missing = [name for name in wanted if name not in found]
            if missing or not found:
                raise BadInput(
                    f"{source} holds no {listed(missing or NAMES, 'or')} model. "
                    "Give the model's archive, or the folder that it unpacks to."
                )
            jobs = {name: partial(installer.install, name, found[name]) for name in wanted or found}
        else:
            names = wanted or [name for name in NAMES if has_library(name)]
            needed = [name for name in names if _needs_download(home.models, name, name in wanted)]
            jobs = {name: partial(installer.download, name) for name in needed}
        statuses = {name: _attempt(name, job) for name, job in jobs.items()}
    if new := [name for name in ENGINES if statuses.get(name) == 0]:
        print(_engine_news(home.models, chosen, before, new), file=sys.stderr)
    worst = max(statuses.values(), default=0)
    raise typer.Exit(worst if source else min(worst, 1))  # 2 is for the user's own bad input


def _needs_download(models: Path, name: str, is_named: bool) -> bool:
    from companion.voice.models.health import is_whole

    folder = installed(models, name)
    if folder and is_whole(name, folder):
        is_lesser = name == "whisper" and is_lesser_whisper(folder)
        if is_lesser and is_named:
            return True
        print(f"{name}: already installed.", flush=True)
        if is_lesser:
            print(_BETTER_WHISPER, file=sys.stderr)
        return False
    if folder:
        print(f"{name}: the installed copy is damaged. Downloading a new one.", file=sys.stderr)
    return True


def _chosen_engine(home: Home) -> str:
    from companion.settings import load_settings

    try:
        return load_settings(home.settings).engine
    except (BadInput, OSError):  # play and doctor report that; it must not stop an installation
        return ""


def _engine_news(models: Path, chosen: str, before: str | None, new: list[str]) -> str:
    now = engine_in_use(models, chosen)
    if now == before:
        news = f"Commands are still heard by {now}."
    else:
        news = f"Commands are now heard by {now}{f', instead of {before}' if before else ''}."
    if "moonshine" in new and now != "moonshine":
        news += f" Your settings name {now}, so moonshine is not in use until a soundcheck."
    return f"{news} `companion soundcheck` compares the engines on your own voice."


def _attempt(name: str, install: Callable[[], None]) -> int:
    """Report the outcome and give its exit status, so that one failure stops no other model."""
    try:
        install()
    except CompanionError as error:
        print(printable(f"{name}: not installed. {error}"), file=sys.stderr)
        return error.exit_status
    except OSError as error:
        cause = f"{error.filename or find_home().models}: {error.strerror or error}"
        print(printable(f"{name}: not installed. {cause}."), file=sys.stderr)
        return 1
    print(f"{name}: installed.", flush=True)
    return 0
