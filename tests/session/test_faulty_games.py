"""A fault in a game gets a sentence, and never ends play or runs for ever."""

from dataclasses import replace

import pytest

from companion import shelf
from companion.games import free
from companion.games.protocol import Prompt, cue
from companion.home import Home
from companion.ports import Typed
from companion.record.store import open_store
from companion.sentence_model import Likenesses
from companion.session import entrance, path
from companion.session.controls import Controls
from companion.settings import Settings
from companion.tables.library import open_library


@pytest.fixture
def evening_of(home, monkeypatch):
    with open_store(Home.at(home)) as store:

        def start(**faults):
            monkeypatch.setattr(shelf, "GAMES", [replace(free.GAME, **faults)])
            request, controls = (
                entrance.Request("free"),
                Controls(home / "settings.json", Settings()),
            )
            session = entrance.open_session(
                store, open_library(home / "tables"), request, controls, Likenesses(None)
            )
            path.greet(session)
            return session

        yield start


@pytest.mark.parametrize("words", [cue("no such heading"), cue("joins")])
def test_a_missing_heading_or_slot_is_named(evening_of, words):
    session = evening_of(step=lambda circle, board, story: (circle, [words]))
    reply = path.handle(session, Typed("We went on."))
    assert f'fault under "{words.key}"' in reply.parts[0]
    assert session.campaign.last_story() == "We went on."


def test_rolls_that_never_ask_anything_are_stopped(evening_of):
    def prompt(circle, board):
        rolling = Prompt("again", "roll", "Roll.", span=(1, 6), dice="1d6")
        return rolling if board.turn else free.GAME.prompt(circle, board)

    session = evening_of(prompt=prompt, step=lambda c, board, _: (c, [replace(board, turn=1)]))
    reply = path.handle(session, Typed("We went on."))
    assert not reply.ok
    assert "20,000 times" in reply.parts[0]
    assert reply.prompt.id == "entry"
