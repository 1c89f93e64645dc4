"""Campaigns saved by released versions must open, whole, in this one. Never regenerate them.

Each folder in fixtures/ is the `journals/` of a home, with one half-played campaign of each game,
and the last reply that each gave. The stories are invented samples.
"""

import json
import shutil
from pathlib import Path

import pytest

FIXTURES = sorted(Path(__file__).with_name("fixtures").glob("format-*"))


@pytest.mark.parametrize("game", ["true-believer", "break", "free"])
@pytest.mark.parametrize("fixture", FIXTURES, ids=lambda path: path.name)
def test_a_saved_campaign_opens_whole_and_plays_on(fixture, game, home, play, companion):
    shutil.copytree(fixture, home / "journals")
    saved = json.loads((fixture / "expected.json").read_text("utf-8"))[game]
    name = ("--campaign", saved["campaign"])
    listing = companion("journal", *name)
    assert listing.stderr == ""  # The journals are not mistaken for edited ones.
    assert listing.stdout == saved["journal"]

    playing = play(*name)
    assert playing.prompt["id"] == saved["prompt"]
    assert saved["state"].items() <= playing.state.items()
    undone = 0
    while playing.offer("/undo")["ok"]:
        undone += 1
    assert undone == saved["steps"]
    playing.send(*["/redo"] * undone)
    assert companion("journal", *name).stdout == saved["journal"]
    if game == "true-believer":
        playing.until("dice-count").send("100")
        assert "Elias Thorn" in str(playing.until("eulogy").replies)
    playing.send("")
    assert companion("export", *name, "--format", "html").returncode == 0
