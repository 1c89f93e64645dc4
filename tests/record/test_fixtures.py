"""Campaigns saved by released versions must open, whole, in this one. Never regenerate them.

Each folder in fixtures/ is the `journals/` of a home, with half-played campaigns of several games,
and the last reply that each gave. The stories are invented samples.
"""

import json
import shutil
from pathlib import Path

import pytest

FIXTURES = sorted(Path(__file__).parents[1].joinpath("fixtures").glob("format-*"))
SAVED = [
    pytest.param(fixture, game, saved, id=f"{fixture.name}-{game}")
    for fixture in FIXTURES
    for game, saved in json.loads((fixture / "expected.json").read_text("utf-8")).items()
]


@pytest.mark.slow
@pytest.mark.parametrize(("fixture", "game", "saved"), SAVED)
@pytest.mark.parametrize("kept_as", ["home", "backup"])
def test_a_saved_campaign_opens_whole_and_plays_on(
    fixture, game, saved, kept_as, home, play, companion
):
    shutil.copytree(fixture, home / "journals")
    if kept_as == "backup":
        backup = shutil.make_archive(str(home), "zip", home)
        shutil.rmtree(home)
        assert companion("restore", backup).returncode == 0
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
    # A game that comes with Companion may have been reworded since, and taking that up is a step.
    took_up = playing.replies[1]["said"] == ["Undone: the new version of the game."]
    assert undone - took_up == saved["steps"]
    playing.send(*["/redo"] * undone)
    assert companion("journal", *name).stdout == saved["journal"]
    if game == "true-believer":
        playing.until("dice-count").send("100")
        assert "Elias Thorn" in str(playing.until("eulogy").replies)
    playing.send("")
    assert companion("export", *name, "--format", "html").returncode == 0
