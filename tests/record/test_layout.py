"""How journals look, and what formatters, editors and the first release may leave in them."""

import json
import re
import shutil
import sys
import textwrap
from datetime import date
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from tests.support.playing import files_holding, journal, query

STORY = "We met [[Mara]] at the gate, 2 * 3 miles on - and *nobody* had a_word to say. #clue"
ASKED = "/ask likely Is the gate at the end of the bridge watched?"
FORMAT_1 = Path(__file__).parents[1] / "fixtures" / "format-1"


@pytest.fixture
def evening(play, home):
    playing = play("free", "--campaign", "c", "--players", "Ana")
    playing.path = home / "journals" / "c" / "Ana.md"
    return playing


def change(path, old, new):
    assert old in path.read_text("utf-8")
    path.write_text(path.read_text("utf-8").replace(old, new, 1), "utf-8")


def texts(home):
    return [text for (text,) in query(home, "SELECT text FROM entries WHERE live")]


def wrapped(content):
    """As `mdformat --wrap 30` and `prettier --prose-wrap always` do between them."""
    paragraphs = re.sub(r"(?m)^(<!--\S*-->)\n", r"\1\n\n", content).split("\n\n")
    for place, text in enumerate(paragraphs):
        if not text.startswith(("#", "---")):
            text = re.sub(r"(?m)^\*([^*].*)\*(?= ?<|$)", r"_\1_", text).replace("[[", r"\[[")
            lines = (
                textwrap.fill(line, 30, break_long_words=False, break_on_hyphens=False)
                for line in text.replace("<!-- ", "<!--\0").split("  \n")
            )
            paragraphs[place] = "\\\n".join(lines).replace("\0", " ")
    return "\n\n".join(paragraphs)


def test_a_journal_has_properties_dates_and_one_unseen_marker_for_each_entry(evening, home):
    evening.send(STORY, "roll 2d6", "<script>x</script> ![[secret]]")
    _, properties, body = journal(home, "Ana").split("---\n")
    ours = f'campaign: "c"\nplayer: "Ana"\ngame: "free"\nstarted: {date.today()}\n'
    assert re.fullmatch(rf'{ours}record: "r\w{{9}}-journal"\n', properties)
    assert [len(marker) for marker in re.findall("<!--.*?-->", body)] == [17, 21, 21, 21]
    shown = re.sub("<!--.*?-->", "", MarkdownIt().render(body))
    assert f"<h2>{date.today():%A %Y-%m-%d}</h2>" in shown
    assert f"<p>{STORY}</p>".replace("*nobody*", "<em>nobody</em>") in shown
    assert "&lt;script&gt;" in shown
    assert ("[[Mara]]" in body, " #clue" in body, "![[" in body) == (True, True, False)


def test_each_day_has_its_date_and_it_moves_when_its_first_entry_goes(evening, home, companion):
    evening.send("One.", "Two.", "Three.")
    query(home, "UPDATE entries SET at = '2020-02-29T20:00:00+00:00' WHERE text = 'One.'")
    evening.path.unlink()
    evening.send("/forget Two", "yes")
    shown = re.sub("<!--.*?-->", "", journal(home, "Ana")).split()
    assert " ".join(shown).endswith(f"2020-02-29 One. ## {date.today():%A %Y-%m-%d} Three.")


def test_the_question_stands_once_over_its_answer(evening, war, home):
    question = evening.send("prompt")["prompt"]["text"]
    evening.send("I would.")
    assert journal(home, "Ana").count(question) == 1
    playing = war("Bo").until("scene")
    question = playing.prompt["text"]
    playing.send("Mud.")
    assert re.search(rf"\*{re.escape(question)}\*<!--.*-->\n\nMud\.", journal(home, "Bo"))


def test_their_own_properties_stay(evening, home, companion):
    change(evening.path, 'game: "free"\n', "tags:\n  - solo\ngame: Ironsworn\n")
    evening.send("One.", "/undo", "Two.")
    assert "tags:\n  - solo\ngame: Ironsworn\n" in journal(home, "Ana")
    assert evening.said == ""


def test_a_formatter_changes_no_entry_and_an_edit_after_it_gains_no_line_breaks(
    evening, home, companion
):
    companion("note", "A first line\nand a second, which is a good deal longer.\n\nA paragraph.")
    evening.send(STORY, ASKED, "/remember Mara", "A smuggler of the north, who owes us two horses.")
    before = texts(home)
    evening.path.write_text(wrapped(journal(home, "Ana")), "utf-8")
    assert evening.send("Dawn.")["said"] == []
    assert texts(home) == [*before, "Dawn."]
    assert "[[Mara]]" in journal(home, "Ana")
    for old, new in (("first", "short"), ("horses", "mules")):
        change(evening.path, old, new)
        before = [text.replace(old, new) for text in before]
    evening.send("Dusk.")
    assert texts(home) == [*before, "Dawn.", "Dusk."]


def test_an_edit_is_told_from_their_own_paragraphs_around_it(evening, home):
    evening.send("roll 1d1", "We crossed the old bridge at night.")
    change(evening.path, "We crossed the old", "Check this.\n\nWe crossed the new")
    change(evening.path, "night.", "night.\n\nMy own thought.")
    change(evening.path, "1.*\n", "1.*\nA lucky roll.\n")
    evening.send("status")
    assert texts(home)[1] == "We crossed the new bridge at night."
    assert query(home, "SELECT count(*) FROM revisions") == [(1,)]
    assert all(own in journal(home, "Ana") for own in ("Check this.", "My own", "A lucky roll."))


def test_swapped_entries_are_put_back_with_a_reason(evening, home):
    evening.send("Zero.", "One.", "Two.")
    *start, one, two, _ = journal(home, "Ana").split("\n\n")
    evening.path.write_text("\n\n".join([*start, two, one, ""]), "utf-8")
    evening.send("Three.")
    assert "back in the order of play" in evening.said
    assert journal(home, "Ana").startswith("\n\n".join([*start, one, two]))


@pytest.mark.parametrize("renamed", [False, True])
def test_an_old_copy_does_not_bring_forgotten_words_back(evening, home, renamed):
    evening.send("The red door.", "The blue boat.")
    opened = journal(home, "Ana")
    evening.send(*["/rename Ana to Cy"] * renamed, "/forget red door", "yes")
    evening.path.write_text(opened.replace("red door", "rod door"), "utf-8")
    evening.send("Dawn.")
    assert files_holding(home, "rod door") == []
    assert "The blue boat." in journal(home, "Ana")


def test_a_copy_from_before_a_restore_overwrites_no_entry(evening, home, companion, play, tmp_path):
    companion("backup", tmp_path / "b.zip")
    evening.send("The red door.")
    opened = journal(home, "Ana")
    evening.quit()
    companion("restore", tmp_path / "b.zip", "--yes")
    query(home, "DELETE FROM sqlite_sequence WHERE name = 'entries'")  # as on another machine
    playing = play("--campaign", "c")
    playing.send("The blue boat.")
    evening.path.write_text(opened.replace("red", "green"), "utf-8")
    playing.send("status")
    assert texts(home) == ["The blue boat.", "The green door."]
    assert ("green door" in journal(home, "Ana"), "blue boat" in journal(home, "Ana")) == (1, 1)


def test_their_own_paragraphs_are_found_and_backed_up(evening, home, companion, tmp_path):
    evening.send("One pencil.")
    with evening.path.open("a") as file:
        file.write("Bo owes me\npencils. #debt\n\nBuy snacks.\n")
    assert "Bo owes me pencils. #debt" in evening.send("search for owes")["said"][1]
    assert companion("search", "journal").stdout == ""
    companion("backup", tmp_path / "b.zip")
    elsewhere = {"COMPANION_HOME": str(tmp_path / "new")}
    companion("restore", tmp_path / "b.zip", **elsewhere)
    assert companion("search", "snack", **elsewhere).stdout == "c, in Ana.md: Buy snacks.\n"
    found = json.loads(companion("search", "pencil", "--json").stdout)
    assert {(each["entry"], each.get("file")) for each in found} == {
        (1, None),
        (None, str(evening.path)),
    }


def test_edits_to_a_journal_of_the_first_release_are_taken(home, companion):
    shutil.copytree(FORMAT_1, home / "journals")
    path = home / "journals" / "Winter-Line" / "Ana.md"
    change(path, "counted stairs", "counted crows")
    change(path, "Its mark on the map: bread", "Its mark: a loaf")
    change(path, "## Turn 4", "Ask Bo about this.\n\n## Turn 4")
    assert "2 corrections" in companion("journal", "--campaign", "Winter Line").stderr
    assert query(home, "SELECT after FROM revisions WHERE entry IN (8, 10) ORDER BY entry") == [
        ("The line moved forward in sector 2. Its mark: a loaf.",),
        ("He counted crows aloud.",),
    ]
    assert re.search(r"Ask Bo about this.\n\n.*\n### Turn 4", path.read_text("utf-8"))
    assert "<!-- " not in path.read_text("utf-8")


def test_a_step_and_its_undo_touch_only_the_end_of_the_file(war, home):
    playing = war("Ana").until("scene")
    path = home / "journals" / "War" / "Ana.md"
    with path.open("rb") as opened:  # A file that is written whole is replaced by another.
        playing.send("Mud.", "/undo", "Rain.")
        assert b"Rain." in opened.read()


def test_spaces_at_the_ends_of_lines_change_nothing(evening, home):
    evening.send(STORY, ASKED, "/remember Mara", "A smuggler.")
    before = texts(home)
    evening.path.write_text(journal(home, "Ana").replace("\n", "  \n"), "utf-8")
    assert evening.send("Dawn.")["said"] == []
    assert (texts(home), journal(home, "Ana").count("campaign:")) == ([*before, "Dawn."], 1)


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere, file names are always Unicode")
def test_a_locale_that_cannot_spell_a_file_is_named(evening, companion):
    evening.send("/remember Zoë, a pilot")
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    listing = companion("journal", fresh=True, **ascii_only)
    assert ("a pilot" in listing.stdout, "Set LC_ALL" in listing.stderr) == (True, True)
