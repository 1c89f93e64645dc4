"""Every command of the shell."""

import typer

from companion.cli import (
    campaigns,
    doctor,
    games,
    hear,
    odds,
    play,
    record,
    rehear,
    roll,
    say,
    setup,
    soundcheck,
    tables,
    vault,
)

_DASHES_ARE_TEXT = {"ignore_unknown_options": True}  # so that "1d20 -1" is a roll

app = typer.Typer(
    help="An offline voice and chat companion for tabletop and solo journaling games.",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

app.command()(play.play)
app.add_typer(games.app, name="games")
app.command()(record.export)
app.command()(record.journal)
app.command()(record.read)
app.command()(record.edit)
app.command(context_settings=_DASHES_ARE_TEXT)(record.search)
app.command(context_settings=_DASHES_ARE_TEXT)(record.note)
app.command()(record.rename)
app.add_typer(campaigns.app, name="campaigns")
app.command()(vault.vault)
app.command()(campaigns.backup)
app.command()(campaigns.restore)
app.command()(campaigns.recover)
app.command(context_settings=_DASHES_ARE_TEXT)(roll.roll)
app.command(context_settings=_DASHES_ARE_TEXT)(odds.odds)
app.command()(setup.setup)
app.command()(tables.draw)
app.add_typer(tables.app, name="tables")
app.command()(hear.hear)
app.command()(rehear.rehear)
app.command()(soundcheck.soundcheck)
app.command()(say.say)
app.command()(doctor.doctor)
