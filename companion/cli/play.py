"""`companion play`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer


class Whose(StrEnum):
    auto = "auto"
    physical = "physical"


class Pace(StrEnum):
    full = "full"
    brief = "brief"


def play(
    game: Annotated[
        str | None, typer.Argument(help="A name from `games list`, a game file or a ruleset.")
    ] = None,
    campaign: Annotated[
        str | None, typer.Option(metavar="NAME", help="The campaign to start or resume.")
    ] = None,
    players: Annotated[
        str | None, typer.Option(metavar="NAMES", help='Who plays, such as "Ana,Bo".')
    ] = None,
    dice: Annotated[Whose | None, typer.Option(help="Whether it rolls, or you do.")] = None,
    cards: Annotated[Whose | None, typer.Option(help="Whether it deals, or you do.")] = None,
    seed: Annotated[int | None, typer.Option(help="Fixes a new campaign's dice.")] = None,
    rule: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A house rule. May be repeated.")
    ] = None,
    pace: Annotated[Pace | None, typer.Option(help="How many stories a turn asks for.")] = None,
    voice: Annotated[bool | None, typer.Option(help="Listen. On at a terminal.")] = None,
    speak: Annotated[bool | None, typer.Option(help="Read aloud. On at a terminal.")] = None,
    audio: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A recording, in place of the microphone.")
    ] = None,
    keep_audio: Annotated[
        bool, typer.Option("--keep-audio", help="Keep each dictated story's recording.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Reply in JSON lines.")] = False,
) -> None:
    """Play a game. With nothing named, offer the last campaign or a new one."""
    from companion.cli.devices import open_ports
    from companion.cli.listening import likenesses
    from companion.cli.opening import warn
    from companion.home import find_home
    from companion.record.store import open_store
    from companion.record.store.location import location_warning
    from companion.session.controls import Controls
    from companion.session.entrance import Request, open_session
    from companion.session.loop import run
    from companion.settings import load_settings
    from companion.tables.library import open_library

    home = find_home()
    if warning := location_warning(home.database):
        warn(warning)
    request = Request(
        game, campaign, players, dice, seed, tuple(rule or ()), pace, keep_audio, cards
    )
    settings = load_settings(home.settings)
    with (
        open_store(home) as store,
        open_ports(home, settings, voice, speak, audio, as_json) as ports,
    ):
        controls = Controls(home.settings, settings, ports.speaker, ports.listener)
        library = open_library(*home.table_folders)
        run(open_session(store, library, request, controls, likenesses(home)), ports)
