"""True Believer, by Ben Scerri. docs/true-believer.md has the rules and our rulings."""

from pathlib import Path

from companion.games.protocol import Game
from companion.games.true_believer import moves, questions, reports, rules
from companion.games.true_believer.state import HOUSE_RULES, War

GAME = Game(
    name="true-believer",
    title="True Believer",
    credit="True Believer is by Ben Scerri (Red World Press, redworldpress.itch.io). "
    "Companion is an unofficial companion to it.",
    script=Path(__file__).with_name("text.md"),
    state_type=War,
    start=rules.start,
    prompt=questions.prompt,
    step=rules.step,
    status=reports.status,
    view=reports.view,
    players=lambda war: war.players,
    names=reports.names,
    moves=moves.MOVES,
    house_rules=HOUSE_RULES,
    asks_for_players=True,
    has_map=True,
    collections={questions.FOUND: "What was learned of the Enemy"},
)
