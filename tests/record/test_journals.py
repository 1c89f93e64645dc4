"""The journals are the players' files."""

import json
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.record.journals.blocks import written
from companion.record.journals.layout import blocks_of
from companion.record.journals.reading import pieces_of
from companion.record.store import Stored
from tests.support.playing import files_holding, journal, query


@pytest.fixture
def evening(play, home):
    playing = play("free", "--campaign", "River", "--players", "Ana")
    playing.send("Cattle held the bridge.", "roll 2d6", "Nobody slept.")
    playing.path = home / "journals" / "River" / "Ana.md"
    return playing


def rewrite(path, old, new):
    assert old in path.read_text("utf-8")
    path.write_text(path.read_text("utf-8").replace(old, new, 1), "utf-8")


def stories(home):
    return [
        text for (text,) in query(home, "SELECT text FROM entries WHERE kind = 'story' AND live")
    ]


@given(
    st.text(min_size=1)
    | st.text("a *_=%^#\n\\[]-", min_size=1)
    | st.sampled_from(["<!--end-->", "a <!-- line 2 00000000 -->", "<!--2:00000000-->"]),
    st.sampled_from(["story", "event", "heading"]),
)
def test_no_text_that_we_write_is_taken_for_an_edit(text, kind):
    entry = Stored(kind, text, "Topic", asked=text, id=1, at="2026-01-02T20:00:00")
    day, block = pieces_of("".join(written(blocks_of([entry], None, lambda _: None))))
    assert not day.edited
    assert not block.edited


def test_an_edit_becomes_a_revision_and_reaches_search_and_the_chronicle(evening, home, companion):
    evening.quit()
    rewrite(evening.path, "Cattle", "Kettle")
    found = companion("search", "kettle")
    assert "Kettle held the bridge." in found.stdout
    assert "1 correction" in found.stderr
    assert companion("search", "cattle").stdout == ""
    assert query(home, "SELECT before FROM revisions") == [("Cattle held the bridge.",)]
    companion("export")
    assert files_holding(home, "Kettle", skip_database=True) == ["Ana.md", "chronicle.md"]


def test_their_own_writing_stays_where_they_put_it_and_they_are_told_once(evening, home):
    rewrite(evening.path, "\n\n", "\n\nBo owes me a pencil.\n\n")
    with evening.path.open("a") as file:
        file.write("- [ ] buy snacks")
    assert "Ana.md, at line 9 and " in " ".join(evening.send("Dawn came.")["said"])
    evening.send("undo", "undo", "undo", "Then rain.")
    assert evening.said == ""
    text = journal(home, "Ana")
    marks = ["Bo owes me a pencil.", "Cattle held", "- [ ] buy snacks", "Then rain."]
    assert sorted(marks, key=text.index) == marks
    assert stories(home) == ["Cattle held the bridge.", "Then rain."]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_an_editors_encoding_and_line_ends_are_no_edit(evening, home, encoding):
    evening.send("Café *noir*.")
    text = evening.path.read_text("utf-8").replace("Nobody", "Zoë")
    evening.path.write_text(text, encoding, newline="\r\n")
    evening.send("Dawn came.", "Then rain.")
    assert query(home, "SELECT after FROM revisions") == [("Zoë slept.",)]
    assert evening.path.read_bytes().count(b"\n") == evening.path.read_bytes().count(b"\r\n")
    assert journal(home, "Ana").count("Café") == 1


def test_saving_an_old_copy_during_play_takes_the_edit_and_loses_nothing(evening, home):
    opened = evening.path.read_text("utf-8")
    evening.send("replace Nobody with Everybody", "Dawn came.")
    evening.path.write_text(opened.replace("Cattle", "Kettle"), "utf-8")
    evening.send("Then rain.")
    told = ["Kettle held the bridge.", "Everybody slept.", "Dawn came.", "Then rain."]
    assert stories(home) == told
    assert all(text in journal(home, "Ana") for text in told)


def test_an_edit_to_an_entry_that_has_since_been_undone_is_kept(evening, home):
    opened = evening.path.read_text("utf-8")
    evening.send("undo")
    evening.path.write_text(opened.replace("Nobody", "Only the mule"), "utf-8")
    evening.send("Dawn came.")
    assert "Only the mule slept." in journal(home, "Ana")


def test_two_players_who_edit_one_entry_both_keep_their_words(play, home):
    playing = play("free", "--campaign", "River", "--players", "Ana,Bo")
    playing.send("The boat was red.")
    for player, colour in (("Ana", "green"), ("Bo", "blue")):
        rewrite(home / "journals" / "River" / f"{player}.md", "red", colour)
    playing.send("status")
    assert "was green" in journal(home, "Bo")
    assert "was blue" in journal(home, "Bo")
    assert "was blue" in journal(home, "Ana")


@pytest.mark.parametrize("keep", [None, 0, -25])
def test_a_deleted_or_cut_off_journal_is_rebuilt(evening, home, companion, keep):
    evening.quit()
    whole = evening.path.read_bytes()
    evening.path.unlink() if keep is None else evening.path.write_bytes(whole[:keep])
    companion("journal")
    assert evening.path.read_bytes() == whole
    assert query(home, "SELECT * FROM revisions") == []


def test_edit_opens_an_entry_in_the_editor(evening, home, companion, tmp_path):
    editor = tmp_path / "editor.py"
    editor.write_text("import sys\nopen(sys.argv[1], 'a').write('Not one of us.')")
    assert companion("edit", EDITOR=f"{sys.executable} {editor}").stdout == "Saved.\n"
    assert stories(home)[-1] == "Nobody slept.\nNot one of us."
    assert "Not one of us." in journal(home, "Ana")
    assert companion("edit", 1, EDITOR="false").returncode == 1
    assert companion("edit", 99, EDITOR="true").returncode == 2
    assert [path.name for path in evening.path.parent.iterdir()] == ["Ana.md"]


def test_search_spans_campaigns_and_takes_any_punctuation(evening, play, companion):
    other = play("free", "--campaign", "Hills", "--players", "Bo")
    other.send(
        'The king\'s half-elf said "NEAR (or) *not*".', "橋を渡った ☃", "A hidden bridge.", "x card"
    )
    other.send("Two bridges burned.")

    def found(*text):
        return [
            each["campaign"] for each in json.loads(companion("search", *text, "--json").stdout)
        ]

    assert sorted(found("bridge")) == ["Hills", "River"]
    assert found("bridge", "--campaign", "River") == ["River"]
    for text in ("king's", "half-elf", '"', "NEAR (or) *not*", "渡", "☃"):
        assert found(text) == ["Hills"], text
    assert companion("search", " ").returncode == 2
    assert "In River: Cattle held the bridge." in other.send("search for bridge")["said"]


def test_search_finds_what_is_about_someone_without_naming_them(evening, companion):
    evening.send("/eulogy for Mara Voss", "She rowed us all.", "Mara had a boat.")
    assert companion("search", "mara").stdout.splitlines() == [
        "River, entry 4, Ana: Eulogy for Mara Voss: She rowed us all.",
        "River, entry 5, Ana: Mara had a boat.",
    ]


def test_edit_takes_a_number_from_any_campaign(evening, play, home, companion, tmp_path):
    play("free", "--campaign", "Hills", "--players", "Bo").send("Later.")
    editor = tmp_path / "editor.py"
    editor.write_text(
        "import pathlib, sys\nentry = pathlib.Path(sys.argv[1])\n"
        "entry.write_text(entry.read_text().replace('Cattle', 'Kettle'))"
    )
    assert companion("edit", 1, EDITOR=f"{sys.executable} {editor}").stdout == "Saved.\n"
    assert "Kettle held the bridge." in journal(home, "Ana")
    assert "Hills has no entry 1" in companion("edit", 1, "--campaign", "Hills").stderr


def test_a_note_from_the_shell_survives_undo_in_play(evening, home, companion):
    assert companion("note", "-5", "degrees", "tonight").returncode == 0
    evening.send("undo")
    assert "5 degrees tonight" in journal(home, "Ana")
    assert "Ana: -5 degrees tonight" in companion("journal", "--player", "ana").stdout
    lost = companion("note", "Keep me.", "--campaign", "Rivr")
    assert (lost.returncode, "Keep me." in lost.stderr) == (2, True)


def test_odd_names_make_safe_and_distinct_files(play, home):
    names = ["../Ana", "Ana/", "ana?", "CON", "nul.txt", "安娜", "..", "chronicle", "é" * 150]
    play("free", "--campaign", "../../aux", "--players", ",".join(names)).send("Hello.", "export")
    files = [path.name for path in (home / "journals" / "aux-2").iterdir()]
    assert len({name.casefold() for name in files}) == len(names) + 1
    assert {"安娜.md", "CON-2.md", "nul-txt.md"} < set(files)


def test_an_entry_past_the_limit_is_refused_and_kept_in_a_file(evening, home):
    evening.send("a" * 100_000)
    reason = evening.refuse("b" * 100_001)
    (kept,) = home.rglob("too-long*.txt")
    assert str(kept) in reason
    assert kept.read_text() == "b" * 100_001


def test_campaigns_are_listed_renamed_and_deleted_after_asking(evening, home, companion):
    assert "another window" in companion("campaigns", "delete", "River", "--yes").stderr
    evening.quit()
    assert companion("campaigns", "rename", "river", "The Ford").returncode == 0
    (listed,) = json.loads(companion("campaigns", "--json").stdout)
    assert (listed["name"], listed["game"], listed["players"]) == ("The Ford", "free", ["Ana"])
    assert companion("journal").stderr == ""
    assert 'campaign: "The Ford"' in journal(home, "Ana")
    assert "# The Ford:" in journal(home, "Ana")
    assert companion("campaigns", "delete", "The Ford").returncode == 2
    assert companion("campaigns", "delete", "The Ford", input="y\n").returncode == 0
    assert files_holding(home, "Cattle") == []


@pytest.mark.audio
def test_read_writes_the_chronicle_to_a_wav_file(evening, companion, tmp_path, models):
    # In the system's voice, since Piper's varies from run to run.
    result = companion("read", "--story-only", "--to", tmp_path / "a.wav")
    assert "100%" in result.stderr
    heard = companion("hear", tmp_path / "a.wav", "--as", "story", COMPANION_MODELS=str(models))
    assert "the bridge" in heard.stdout
