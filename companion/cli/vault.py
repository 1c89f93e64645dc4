"""`companion vault`."""

from pathlib import Path
from typing import Annotated

import typer

from companion.cli.opening import catch_up, catch_up_everything, warn
from companion.errors import BadInput
from companion.home import find_home


def vault(
    folder: Annotated[Path | None, typer.Argument(help="Such as a folder in your notes.")] = None,
    to_home: Annotated[bool, typer.Option("--home", help="Move it back to the home.")] = False,
) -> None:
    """Show or set the folder that holds the campaigns' Markdown, and move what is there."""
    from companion.record.store import open_store
    from companion.record.vault import move_campaigns

    home = find_home()
    if folder and to_home:
        raise BadInput("Give a folder or --home, but not both.")
    if folder or to_home:
        catch_up_everything(home)
        with open_store(home) as store:
            target = folder.expanduser().resolve() if folder else home.journals
            for notice in move_campaigns(store, target):
                warn(notice)
            catch_up(*store.logs())
    print(home.campaigns)
    home.check_vault()
