import html
import re
from xml.etree import ElementTree

from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from companion.journal.markdown import escaped
from tests.support.playing import journal, query

MARKUP = st.lists(st.sampled_from([*"\\`*_[]()<>!#&;|~-+=.:1 a\n\t", "amp", "    ", "---", "1. "]))


@given(MARKUP.map("".join))
def test_any_text_stays_text_in_markdown(text):
    rendered = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(escaped(text))
    assert html.unescape(re.sub(r"</?p>|<br />", " ", rendered)).split() == text.split()


def test_the_journal_is_current_after_every_step(war, home):
    playing = war("Ana,Bo").until("scene")
    playing.send("Mud to the knees.")
    assert "Mud to the knees." in journal(home, "Ana")
    playing.send("A dog is barking.")
    assert "told by Bo\n\nA dog is barking." in journal(home, "Ana")
    assert "A dog is barking." in journal(home, "Bo")
    assert "Mud to the knees." not in journal(home, "Bo")


def test_the_chronicle_has_every_part(war, companion, tmp_path):
    playing = war()
    playing.send("1 2 3 4 5 6", "Kettle", "Elias Thorn", "Mud to the knees.")
    playing.until("dice-count").send("6", "1 2 3 4 5 6")
    playing.until("found").send("A letter in our own script.", "<b>&")
    playing.until("comrade-name").send("Ladder", "He counted stairs.")
    playing.until("eulogy").send("He held the door.")
    out = tmp_path / "out" / "our war.md"
    assert companion("export", "--campaign", "War", "--out", out).returncode == 0
    story, rest = out.read_text().split("## What was learned of the Enemy")
    learned, fallen = rest.split("## The roll of the fallen")
    assert "Mud to the knees." in story
    assert "(our%20war-map.svg)" in story
    assert "A letter in our own script." in learned
    for words in ("Ladder", "He counted stairs.", "Elias Thorn", "He held the door.", "Ben Scerri"):
        assert words in fallen
    assert "<b>&" in "".join(
        ElementTree.parse(out.with_name("our war-map.svg")).getroot().itertext()
    )


def test_export_names_the_nearest_campaign(war, companion):
    war().quit()
    result = companion("export", "--campaign", "Warr")
    assert result.returncode == 2
    assert "Did you mean War?" in result.stderr


def test_a_database_from_a_newer_version_is_refused(war, companion, home):
    war().quit()
    query(home, "INSERT INTO _sqlite_migrations (migration_set, name) VALUES ('companion', 'next')")
    result = companion("play", "--campaign", "War")
    assert result.returncode == 1
    assert "newer version" in result.stderr
