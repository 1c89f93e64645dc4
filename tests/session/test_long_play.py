"""What a long free play needs: bounds, tracks that end, lists to draw from, and the sheet."""

import pytest

from tests.support.playing import files_holding


@pytest.fixture
def free(play):
    return play("free", "--campaign", "c", "--dice", "physical")


def said(playing, *lines):
    playing.send(*lines)
    return playing.said


def test_a_counter_keeps_its_bounds_and_is_no_clock(free):
    assert said(free, "keep health between zero and five", "add 9 to health") == (
        "Health: 5 of 5. It goes no higher."
    )
    assert said(free, "/limit luck from -2 to 2", "take 9 from luck").startswith("Luck: -2.")
    assert said(free, "clock Winter 3/8") == said(free, "/clock Winter 3/8") == "Winter: 3 of 8."


@pytest.mark.parametrize("line", ["roll strike+1", "/roll strike + 1", "Roll strike plus one."])
def test_a_named_roll_takes_adds_and_an_action_roll_has_a_cap_and_a_match(free, line):
    free.send("roll 1d6+4 vs 2d10 as strike", "1", "1 2")
    assert said(free, line, "6", "10 10").endswith(
        "Total 11, which counts as 10, against 10 and 10. Miss, with a match."
    )


def test_a_track_has_a_life(free):
    assert said(free, "track Avenge my brother Tam epic") == "Avenge my brother Tam, epic: 0 of 10."
    assert said(free, "tick my brother three times", "sheet").endswith(
        "epic: 0 of 10, and 3 ticks."
    )
    assert "given up" in said(free, "give up Tam")
    assert "sheet is empty" in said(free, "sheet")
    assert "3 ticks" in said(free, "undo", "recap")


@pytest.mark.parametrize("line", ["draw threads", "pick one from my threads", "/draw threads"])
def test_a_list_is_drawn_from(free, line):
    assert said(free, "add the bell to threads", line) == "Threads: the bell"


@pytest.mark.parametrize(
    ("lines", "odds"),
    [
        (["ask small chance Is he there?"], "very unlikely"),
        (["ask no way Is he there?", "unlikely"], "unlikely"),
        (["/ask probably", "likely"], "likely"),
    ],
)
def test_odds_are_known_or_asked_about(free, lines, odds):
    assert said(free, *lines, "50").startswith(f"A yes is {odds}.")


def test_places_and_things_do_not_join_the_company(free, companion):
    free.send("remember place Grey Ford, a crossing", "/remember thing Thorn, a blade")
    free.send("remember Mara, a smuggler", "My character is Isa", "A pilot.")
    assert "a crossing" in said(free, "where is Grey Ford?")
    assert "## The company\n\nMara and Isa." in companion("export", "--out", "-").stdout


def test_the_sheet_is_a_note_that_keeps_the_players_words(free, home):
    free.send("set luck to 1", "add Zebedee to foes")
    (note,) = home.glob("journals/*/sheet.md")
    text = note.read_text("utf-8").replace("Luck:** 1", "Luck:** 1, if that") + "Mine.\n"
    moved = note.parent.parent / "Isa.md"
    note.unlink()
    moved.write_text(text, "utf-8")
    free.send("set luck to 2", "/forget Zebedee", "yes")
    text = moved.read_text("utf-8")
    assert [each in text for each in ("Luck:** 2", "1, if that", "Mine.")] == [True] * 3
    assert not note.exists()
    assert files_holding(home, "Zebedee") == []
