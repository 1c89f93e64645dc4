"""The phrases that play listens for."""

from companion.session.commands import ROWS
from companion.session.rows import phrases_in
from companion.session.state import DICTATING, PLAYING

COMMANDS = phrases_in(PLAYING, ROWS.values())
IN_A_STORY = phrases_in(DICTATING, ROWS.values())
