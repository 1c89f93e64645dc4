"""The record is rebuilt from Markdown alone, and outlives a checkout."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.books import play_two_turns
from tests.support.playing import files_holding, query

CHECKOUT = Path(__file__).parents[2]
FIXTURES = sorted((CHECKOUT / "tests" / "fixtures").glob("format-*"))
TOLD = "SELECT kind, text, topic, speaker FROM entries WHERE kind IN ('story', 'note', 'eulogy')"


def lose_the_database(home):
    for path in home.glob("journals/companion.db*"):
        path.unlink()


def fallen(companion):
    book = json.loads(companion("export", "--format=json", "--out", "-").stdout)
    return [(each["name"], each["stories"], each["eulogies"]) for each in book["fallen"]]


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*.md")}


@pytest.mark.parametrize("how", ["lost", "damaged"])
def test_a_war_is_rebuilt_with_its_stories_people_and_book(war, home, companion, play, how):
    playing = play_two_turns(war)
    playing.send("/note Mind *the* wire.", "/note A wound.", "/forget wound", "yes")
    playing.quit()
    before, told, dead = contents(home), query(home, TOLD), fallen(companion)
    lose_the_database(home)
    if how == "damaged":
        (home / "journals" / "companion.db").write_bytes(b"not a database" * 100)
    assert "recover" in companion("journal").stderr
    assert companion("recover", home / "journals").stdout.startswith("War is rebuilt")
    assert query(home, TOLD) == told
    assert contents(home).keys() == before.keys()
    assert fallen(companion) == dead
    assert "has gained 0 entries" in companion("recover", home / "journals").stdout
    playing = play("--campaign", "War")
    playing.until("scene").send("A new dawn.", "/forget frozen canal", "yes")
    assert (
        files_holding(home / "journals/War", "frozen"),
        "Ana.md" in files_holding(home, "new dawn"),
    ) == ([], True)


@pytest.mark.parametrize("fixture", FIXTURES, ids=lambda path: path.name)
def test_the_journals_of_a_release_are_enough(fixture, home, companion, tmp_path):
    shutil.copytree(fixture, tmp_path / "whole" / "journals")
    companion("campaigns", COMPANION_HOME=str(tmp_path / "whole"))
    told = query(tmp_path / "whole", f"{TOLD} AND live AND NOT struck")
    notes = shutil.copytree(fixture, tmp_path / "notes", ignore=shutil.ignore_patterns("*.db"))
    before = contents(notes)
    result = companion("recover", notes)
    assert (result.returncode, result.stderr) == (0, "")
    assert sorted(query(home, TOLD), key=str) == sorted(told, key=str)
    assert contents(notes) == before
    for saved in json.loads((fixture / "expected.json").read_text("utf-8")).values():
        name = ("--campaign", saved["campaign"])
        assert companion("export", "--format=html", *name).stderr == ""
        assert companion("play", *name, input="\n").returncode == 0


def test_a_folder_with_no_journal_is_refused(companion, tmp_path):
    (tmp_path / "Diary.md").write_text("---\ncampaign: Mine\n---\n")
    for folder in (tmp_path, tmp_path / "Diary.md"):
        assert companion("recover", folder).returncode == 2


@pytest.fixture
def clone(tmp_path):
    """`clone("a", fixture)` makes a checkout, and returns a way to run commands in it."""
    environment = {**os.environ, "HOME": str(tmp_path), "XDG_DATA_HOME": str(tmp_path / "data")}
    del environment["COMPANION_HOME"]

    def make(name, fixture=None):
        folder = tmp_path / name
        shutil.copytree(CHECKOUT / "companion", folder / "companion")
        (folder / "scripts").mkdir()
        for file in ("pyproject.toml", "scripts/play"):
            (folder / file).touch()
        if fixture:
            shutil.copytree(fixture, folder / "journals")
        return lambda *words, input="": subprocess.run(
            [sys.executable, "-m", "companion", *words],
            input=input, cwd=folder, env=environment, capture_output=True, text=True, check=True,
        )  # fmt: skip

    return make


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="sets the user's data folder")
def test_old_checkouts_hand_their_records_over_and_a_fresh_one_finds_them(clone, tmp_path):
    for fixture in FIXTURES:
        run = clone(fixture.name, fixture)
        assert ("have moved" in run("campaigns").stderr, run("campaigns").stderr) == (True, "")
        assert list((tmp_path / fixture.name).rglob("*.db")) == []
    assert "correction" not in run("journal", "--campaign", "Winter Line (2)").stderr
    run("play", "--campaign", "Winter Line (2)", input="/undo\n/redo\n/note A wound.\n")
    shutil.rmtree(tmp_path / FIXTURES[0].name)
    run = clone("fresh")
    for fixture, ending in zip(FIXTURES, ("", " (2)"), strict=False):
        saved = json.loads((fixture / "expected.json").read_text("utf-8"))["true-believer"]
        listing = run("journal", "--campaign", saved["campaign"] + ending).stdout
        assert all(line[6:] in listing for line in saved["journal"].splitlines())
    assert "Ana.md" in files_holding(tmp_path / "fresh" / "journals", "counted stairs")
    run("play", "--campaign", "Winter Line (2)", input="/forget A wound\nyes\n")
    assert [
        each for each in files_holding(tmp_path, "A wound.") if each.endswith((".md", ".db"))
    ] == []
