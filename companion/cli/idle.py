"""What may be said with no campaign open, as `hear` and `soundcheck` listen for it."""

from companion.games import GAMES
from companion.home import Home
from companion.phrases import Vocabulary
from companion.session.commands import FIXED_LISTS, rows_with
from companion.session.rows import phrases_in
from companion.session.state import PLAYING, Mode
from companion.tables.library import open_library
from companion.understanding import Context
from companion.understanding.context import Likeness


def idle_context(home: Home, likeness: Likeness, mode: Mode = PLAYING) -> Context:
    """At a table, with no question open."""
    rows, tables = rows_with(*GAMES), open_library(*home.table_folders).spoken_names()
    return Context(
        Vocabulary(phrases_in(mode, rows.values()), lists={**FIXED_LISTS, "table": tables}),
        needs_wake=True,
        refused=frozenset(name for name, row in rows.items() if mode not in row.modes),
        likeness=likeness,
    )
