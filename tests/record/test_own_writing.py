"""What players write in their editor reaches the book as they meant it."""

import json
from pathlib import Path

import pytest

from companion.record.chronicle.exports import FORMATS
from tests.support.books import text_of
from tests.support.playing import files_holding, journal, query


@pytest.fixture
def evening(play, home):
    playing = play("free", "--campaign", "c", "--players", "Ana")
    playing.send("The red door.", "The blue boat.")
    playing.path = home / "journals" / "c" / "Ana.md"
    return playing


def change(path, old, new):
    assert old in path.read_text("utf-8")
    path.write_text(path.read_text("utf-8").replace(old, new, 1), "utf-8")


def book(companion, kind="md"):
    return text_of(Path(companion("export", "--format", kind).stdout.strip()))


PRIVATE = ["%%a secret%%", "<!-- a secret -->", "^secret-1", "%%one\n\nsecret%%"]


@pytest.mark.parametrize("comment", PRIVATE)
def test_a_comment_stays_in_the_journal_and_nowhere_else(evening, home, companion, comment):
    change(evening.path, "red door.", f"green door. {comment}")
    change(evening.path, "boat.\n", f"boat.\n\nMy own. {comment}\n")
    evening.send("/replace green with grey", "/export", "/export json", "/export html")
    assert f"The grey door. {comment}" in journal(home, "Ana")
    assert files_holding(home, "secret", skip_database=True) == ["Ana.md"]
    assert "secret" not in str(evening.send("/search door", "/recap"))
    evening.send("/forget grey", "yes")
    assert journal(home, "Ana").count(comment) == 2


def test_what_looks_like_a_comment_is_text_if_it_was_told(evening, companion):
    evening.send("It read %%keep out%% and <!-- no entry --> ^up")
    change(evening.path, "\\%%keep out\\%%", "%%keep out%%")  # as a formatter would
    assert "It read %%keep out%% and <!-- no entry --> ^up" in book(companion, "html")


@pytest.mark.parametrize("kind", FORMATS)
def test_their_own_paragraph_is_in_the_book_in_its_place(evening, companion, kind):
    change(
        evening.path, "door.\n", "door.\n\n## Between\n\nWe waited\nall night.\n\n- rope\n- tar\n"
    )
    text = book(companion, kind)
    if kind == "json":
        own = [(each["after"], each["text"]) for each in json.loads(text)["own_paragraphs"]]
        assert own == [(1, "Between"), (1, "We waited all night."), (1, "- rope\n- tar")]
    else:
        marks = ["red door", "Between", "We waited all night.", "rope", "blue boat"]
        assert sorted(marks, key=text.rindex) == marks


def test_emphasis_is_set_whether_it_was_typed_or_edited_in(evening, home, companion):
    evening.send("It was *paid in advance* <b>by</b> ![[us]]. #_wip")
    change(evening.path, "red door", "**red** ==door==")
    page = Path(companion("export", "--format", "html").stdout.strip()).read_text("utf-8")
    assert "The <strong>red</strong> <mark>door</mark>." in page
    assert "<em>paid in advance</em> &lt;b&gt;by&lt;/b&gt; ![[us]].<" in page
    assert "It was *paid in advance* \\<b>" in journal(home, "Ana")
    assert "The red door. The blue boat. It was paid in advance" in book(companion, "pdf")
    change(evening.path, "**red**", "red")
    assert "The red ==door==." in book(companion)


def test_a_run_of_bookkeeping_is_one_block_that_undo_edits_and_forget_still_reach(evening, home):
    evening.send("/set hope to 3", "/set basilisks to 2", "/roll 1d1", "/add 1 to hope", "/undo")
    run = "*Hope: 3. · Basilisks: 2. · 1d1: 1.*"
    assert (run in journal(home, "Ana"), journal(home, "Ana").count("<!--")) == (True, 4)
    change(evening.path, "Hope: 3.", "Hope: 3, barely.")
    evening.send("/forget basilisks", "yes", "Dawn.")
    assert "*Hope: 3, barely. · 1d1: 1.*" in journal(home, "Ana")
    assert query(home, "SELECT after FROM revisions") == [("Hope: 3, barely.",)]


def test_long_runs_are_written_the_same_step_by_step_as_whole(evening, home):
    evening.send("/set hope to 0", *["/add 1 to hope"] * 104, *["/undo"] * 6, "/roll 1d1")
    stepwise = journal(home, "Ana")
    evening.path.unlink()
    evening.send("/status")
    assert (journal(home, "Ana"), stepwise.count("<!--")) == (stepwise, 5)


def test_a_merge_conflict_is_named_and_changes_no_entry(evening, home, companion):
    conflict = "<<<<<<< HEAD\nThe green door.\n=======\nThe grey door.\n>>>>>>> theirs"
    change(evening.path, "The red door.", conflict)
    assert "Ana.md has a merge conflict at line 15" in " ".join(evening.send("Dawn.")["said"])
    assert evening.send("Dusk.")["said"] == []
    assert (conflict in journal(home, "Ana"), "Dusk." in journal(home, "Ana")) == (True, True)
    assert ("red door" in book(companion), "<<" in book(companion)) == (True, False)
    assert "grey door" in companion("search", "grey").stdout
    evening.send("/forget blue boat", "yes")
    assert (files_holding(home, "blue boat"), "=======" in journal(home, "Ana")) == ([], True)
    text = journal(home, "Ana")
    evening.path.write_text(
        text[: text.index("<<<")] + text[text.index("=======") + 8 :].replace(">>>>>>>\n", "")
    )
    assert "1 correction" in str(evening.send("Night."))
    assert "grey door" in book(companion)


@pytest.mark.parametrize("then", [["/x card"], ["/rename Ana to Bo"], ["/forget boat", "yes"]])
def test_an_export_that_the_player_has_changed_is_spared_and_named(evening, home, companion, then):
    companion("export", "--out", recap := home / "Recap.md")
    recap.write_text("My own note.")
    assert f"{recap} has changed" in str(evening.send(*then))
    assert recap.read_text() == "My own note."


def test_an_edited_chronicle_is_not_replaced(evening, companion):
    first = Path(companion("export").stdout.strip())
    change(first, "red door", "red door, which I loved")
    assert companion("export").stdout.strip().endswith("chronicle-2.md")
    assert f"The words may still be in {first}." in evening.send("/forget boat", "yes")["said"]
    assert "which I loved" in first.read_text("utf-8")


def test_their_own_paragraphs_outlast_a_restore(evening, home, companion, tmp_path):
    companion("backup", tmp_path / "b.zip")
    evening.send("/remember Mara, a pilot")
    evening.quit()
    change(evening.path, "boat.\n", "boat.\n\nMy own.\n")
    change(evening.path.parent / "people" / "Mara.md", "pilot\n", "pilot\n\nShe limps.\n")
    assert companion("restore", tmp_path / "b.zip", "--yes").returncode == 0
    assert files_holding(evening.path.parent, "pilot") == []
    assert files_holding(home, "My own.") + files_holding(home, "limps") == ["Ana.md", "Mara.md"]
