"""The commands that read what has been played."""

from pathlib import Path
from typing import Annotated

import typer

CampaignName = Annotated[
    str | None,
    typer.Option("--campaign", metavar="NAME", help="Which campaign. The last played, by default."),
]


def export(
    campaign: CampaignName = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Where to write it. Replaces FILE.")
    ] = None,
) -> None:
    """Write the chronicle."""
    from companion.home import find_home
    from companion.journal import exports
    from companion.store import open_store

    with open_store(find_home().database) as store:
        print(exports.export(store.open(campaign), out))
