import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from companion.errors import BadInput, CompanionError
from companion.home import find_home
from companion.text import listed, printable
from companion.voice.models import NAMES, has_library, installed


def setup(
    names: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[vosk] [whisper] [piper]",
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
    from companion.voice.install.installer import open_installer

    wanted = list(dict.fromkeys(name.lower() for name in names or ()))
    if unknown := [name for name in wanted if name not in NAMES]:
        raise BadInput(f"There is no model called {unknown[0]}. Choose {listed(NAMES, 'or')}.")
    models = find_home().models
    statuses = [0]
    with open_installer(models) as installer:
        if source:
            found = installer.find(source.expanduser().absolute())
            missing = [name for name in wanted if name not in found]
            if missing or not found:
                raise BadInput(
                    f"{source} holds no {listed(missing or NAMES, 'or')} model. "
                    "Give the model's archive, or the folder that it unpacks to."
                )
            for name in wanted or found:
                statuses.append(_attempt(name, partial(installer.install, name, found[name])))
        else:
            for name in wanted or [name for name in NAMES if name == "vosk" or has_library(name)]:
                if installed(models, name):
                    print(f"{name}: already installed.")
                else:
                    failed = _attempt(name, partial(installer.download, name))
                    statuses.append(1 if failed else 0)
    raise typer.Exit(max(statuses))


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
