"""`companion campaigns`, `backup` and `restore`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from companion.cli.opening import AsJson, Yes, confirm, warn
from companion.home import find_home
from companion.text import printable

app = typer.Typer()


@app.callback(invoke_without_command=True)
def campaigns(context: typer.Context, as_json: AsJson = False) -> None:
    """List the campaigns, the last played first."""
    if context.invoked_subcommand:
        return
    from companion.journal.journals import journal_files
    from companion.store import open_store

    with open_store(find_home().database, reading=True) as store:
        found = [(each, list(journal_files(store.open(each.name)))) for each in store.campaigns()]
    if as_json:
        rows = [
            {"name": each.name, "game": each.game, "players": players, "played_at": each.played_at}
            for each, players in found
        ]
        print(json.dumps(rows))
        return
    for each, players in found:
        print(printable(f"{each.name}  ({each.game}; {', '.join(players)}; {each.played_at[:10]})"))
    if not found:
        warn("There is no campaign yet. Start one with: companion play")


@app.command()
def rename(name: str, new_name: str) -> None:
    """Give a campaign another name."""
    from companion.journal.changes import rename_campaign
    from companion.store import open_store

    with open_store(find_home().database) as store:
        rename_campaign(store, store.open(name), new_name)
    print("Renamed.")


@app.command()
def delete(name: str, yes: Yes = False) -> None:
    """Delete a campaign and its folder, after asking."""
    from companion.journal.erasing import delete_campaign
    from companion.store import open_store

    with open_store(find_home().database) as store:
        log = store.open(name)
        confirm(f"Delete {log.campaign.name} for good, with everything in {log.folder}?", yes)
        delete_campaign(log)
    print("Deleted. Any backups still hold it.")


def backup(file: Annotated[Path, typer.Argument(help="The zip file to write.")]) -> None:
    """Save every campaign, journal, recording, table and setting in one file."""
    from companion.journal.backups import back_up

    back_up(find_home(), file)
    print(file)


def restore(file: Annotated[Path, typer.Argument(help="A backup.")], yes: Yes = False) -> None:
    """Put everything back as it was in a backup, asking before it replaces anything."""
    from companion.journal import backups

    home = find_home()
    with backups.opened(file) as unpacked:
        backups.check(file, unpacked)
        if backups.holds_work(home):
            confirm(f"Replace the campaigns in {home.root} with those in {file}?", yes)
        kept = backups.restore(home, unpacked)
    print(f"Restored. What was here before is in {kept}" if kept else "Restored.")
