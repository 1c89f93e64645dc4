"""`companion campaigns`, `backup` and `restore`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from companion.cli.opening import AsJson, Yes, catch_up, catch_up_everything, confirm, warn
from companion.home import find_home
from companion.text import printable

app = typer.Typer()


@app.callback(invoke_without_command=True)
def campaigns(context: typer.Context, as_json: AsJson = False) -> None:
    """List the campaigns, the last played first."""
    if context.invoked_subcommand:
        return
    from companion.record.journals.files import journal_files
    from companion.record.store import open_store
    from companion.record.store.campaigns import NO_CAMPAIGN

    with open_store(find_home(), reading=True) as store:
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
        warn(NO_CAMPAIGN)


@app.command()
def rename(name: str, new_name: str) -> None:
    """Give a campaign another name."""
    from companion.record.changes import rename_campaign
    from companion.record.store import open_store

    with open_store(find_home()) as store:
        for notice in rename_campaign(store, store.open(name), new_name):
            warn(notice)
    print("Renamed.")


@app.command()
def delete(name: str, yes: Yes = False) -> None:
    """Delete a campaign and its folder, after asking."""
    from companion.record.changes import delete_campaign, is_deleted_whole
    from companion.record.store import open_store

    with open_store(find_home()) as store:
        (files,) = catch_up(log := store.open(name))
        folder, what = log.folder.resolve(), "everything" if is_deleted_whole(log) else "its files"
        confirm(f"Delete {log.campaign.name} for good, with {what} in {folder}?", yes)
        is_clean = delete_campaign(log)
    print("Deleted. Any backups still hold it.")
    if not is_clean:
        warn("Traces of it may stay in the database's file, which is in use or has no room.")
    for path in filter(Path.exists, files.copies()):
        warn(f"A copy is left in {path}.")
    if folder.exists():
        warn(f"Files that the companion did not write are left in {folder}.")


def backup(
    file: Annotated[Path, typer.Argument(readable=False, help="The zip file to write.")],
) -> None:
    """Save every campaign, journal, recording, table, game and setting in one file."""
    from companion.record.backups import back_up

    catch_up_everything(home := find_home())
    for path in back_up(home, file):
        warn(f"{path} is missing, or is a link that leads nowhere. Its files are left out.")
    print(file)


def restore(file: Annotated[Path, typer.Argument(help="A backup.")], yes: Yes = False) -> None:
    """Put everything back as it was in a backup, asking before it replaces anything."""
    from companion.record import backups, restoring

    home = find_home()
    with backups.opened(file) as unpacked:
        restoring.check(file, unpacked)
        if restoring.holds_work(home, unpacked):
            confirm(f"Replace the campaigns in {home.root} with those in {file}?", yes)
        catch_up_everything(home)
        earlier, spared, notices = restoring.restore(home, unpacked)
    print(f"Restored. What was here before is in {earlier}" if earlier else "Restored.")
    for notice in notices:
        warn(notice)
    for path in spared:
        warn(f"{path} is your own, so it is left as it is. The backup has another version of it.")


def recover(
    folder: Annotated[Path, typer.Argument(help="A vault, or a campaign's folder.")],
) -> None:
    """Rebuild campaigns from their Markdown journals."""
    from companion.cli import recovering
    from companion.record.store import open_store
    from companion.record.store.connection import set_aside_if_damaged
    from companion.tables.library import open_library

    home, campaigns = find_home(), recovering.found_in(folder.expanduser().absolute())
    if kept := set_aside_if_damaged(home.database):
        warn(f"The damaged database is now {kept}")
    with open_store(home) as store:
        for found in campaigns:
            told = recovering.recover(store, open_library(*home.table_folders), found)
            print(printable(next(told)))
            for notice in told:
                warn(notice)
