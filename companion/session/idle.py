"""What may be said with no campaign open, as `hear` and `soundcheck` listen for it."""

from companion.games import GAMES
from companion.home import Home
from companion.phrases import Vocabulary
from companion.session.commands import FIXED_LISTS, rows_with
from companion.session.rows import phrases_in
from companion.session.state import PLAYING
from companion.tables import open_library


def idle_vocabulary(home: Home) -> Vocabulary:
    tables = open_library(*home.table_folders).spoken_names()
    phrases = phrases_in(PLAYING, rows_with(*GAMES).values())
    return Vocabulary(phrases, lists={**FIXED_LISTS, "table": tables})
