"""Every command of the shell. Import it as `from companion.cli import app`."""

import typer

from companion.cli import doctor, hear, odds, play, record, roll, say, setup, tables

app = typer.Typer(
    help="An offline voice and chat companion for tabletop and solo journaling games.",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

app.command()(play.play)
app.command()(record.export)
# Unknown options are let through so that "1d20 -1" is a roll.
app.command(context_settings={"ignore_unknown_options": True})(roll.roll)
app.command(context_settings={"ignore_unknown_options": True})(odds.odds)
app.command()(setup.setup)
app.command()(tables.draw)
app.add_typer(tables.app, name="tables")
app.command()(hear.hear)
app.command()(say.say)
app.command()(doctor.doctor)
