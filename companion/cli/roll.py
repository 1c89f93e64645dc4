"""`companion roll`."""

from typing import Annotated

import typer


def roll(
    expression: Annotated[list[str], typer.Argument(metavar="EXPR", help="Such as 2d6+1.")],
    faces: Annotated[
        str | None, typer.Option(help="Score your own dice, from left to right: 3,5.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """Roll dice, or score the faces given."""
    from companion.cli.rolling import print_roll

    print_roll(expression, faces, as_json)
