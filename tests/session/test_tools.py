"""Looking up rows, lists, tracks, named rolls and turns."""

import pytest

from tests.support.playing import journal, query

PROMPTS = "# Prompts\n\n| d3 | Prompt |\n|---|---|\n| 1 | Dawn? |\n| 2a | Noon? |\n| 2b | Noon again? |\n| 3 | Dusk? |\n"  # noqa: E501
DECK = "# Deck\n\n| Card | Prompt |\n|---|---|\n| Q♠ | Who wept? |\n| 10♥ | Who laughed? |\n"


@pytest.fixture
def free(play, home):
    (home / "tables").mkdir(parents=True)
    for name, text in (("prompts", PROMPTS), ("deck", DECK)):
        (home / "tables" / f"{name}.md").write_text(text, encoding="utf-8")
    return play("free", "--campaign", "c", "--players", "Ana", "--dice", "physical")


def said(playing, *lines):
    playing.send(*lines)
    return playing.said


def test_visits_are_remembered_and_undone(free, play, home):
    assert said(free, "look up 2 in prompts") == "Prompts, 2a: Noon?"
    free.send("We ate.")
    free.quit()
    free = play("--campaign", "c")
    assert said(free, "Look up two.") == "Prompts, 2b: Noon again?"
    assert said(free, "look up 2").endswith("Noon again?")
    assert said(free, "undo", "undo", "undo", "undo", "/look up 2 in prompts").endswith("2a: Noon?")
    assert query(home, "SELECT asked FROM entries WHERE text = 'We ate.'") == [("Noon?",)]


@pytest.mark.parametrize("line", ["queen of spades", "look up QS in deck", "/look up Q♠"])
def test_a_card_is_looked_up(free, line):
    assert said(free, "look up 1 in prompts", line) == "Deck, queen of spades: Who wept?"
    assert "no row for the two of clubs" in free.refuse("two of clubs")


def test_a_card_with_no_deck_to_look_in_is_a_story(play, home):
    playing = play("free")
    assert "keyed by playing cards" in playing.refuse("/the queen of spades")
    playing.send("The queen of spades.")
    assert query(home, "SELECT text FROM entries") == [("The queen of spades.",)]


def test_lists_and_the_sheet(free):
    free.send("Add the locket to keepsakes.", "/add a letter to Mara to keepsakes", "clock doom 4")
    assert said(free, "show keepsakes") == "Keepsakes: the locket and a letter to Mara."
    free.send("strike locket from keepsakes", "tick doom")
    assert said(free, "sheet") == "Doom: 1 of 4. Keepsakes: a letter to Mara."
    assert "not on the list" in free.refuse("/strike the locket from keepsakes")
    assert "the locket" in said(free, "undo", "undo", "show my sheet")
    assert "whole number" in free.refuse("/add 1.5 to hope")
    assert free.send("Add salt to the wound.")["command"] is None
    assert said(free, "put the locket in pockets") == "I have added the locket to pockets."


def test_a_track_fills_by_its_rank_and_is_rolled_against(free):
    free.send("start a dangerous track called the crossing", "track war epic")
    assert said(free, "mark progress on the crossing", "mark crossing") == "Crossing: 4 of 10."
    assert said(free, *["tick war"] * 5) == "War: 1 of 10, and 1 tick."
    assert "Weak hit" in said(free, "roll crossing vs 2d10", "3 4")


@pytest.mark.parametrize(
    "line", ["roll two d six plus nerve", "roll 2d6+nerve", "/roll 2d6 + Nerve for nerve"]
)
def test_a_roll_uses_a_counter(free, line):
    assert "Total 9" in said(free, "set nerve to 2", line, "3 4")
    assert "Total 6" in said(free, "take 3 from nerve", line, "3 4")


def test_a_named_roll_follows_its_counter(free):
    free.send("set nerve to 1", "roll two d six plus nerve as sneak", "1 1", "set nerve to 3")
    assert "Total 10" in said(free, "Roll sneak.", "3 4")
    assert "sneak" in free.said


def test_turns_go_round_as_players_come_and_go(play, home):
    table = play("free", "--players", "Ana,Bo,Cy")
    assert table.send("Anyone's.", "whose turn is it?")["prompt"]["player"] == "Ana"
    assert table.send("Ana's.", "pass")["prompt"]["player"] == "Cy"
    assert table.send("leave Ana", "join Di")["prompt"]["player"] == "Cy"
    assert table.send("leave Cy", "Di's.")["prompt"]["player"] == "Bo"
    table.send("stop taking turns", "Everyone's.")
    speakers = query(home, "SELECT speaker FROM entries WHERE kind = 'story'")
    assert speakers == [(None,), ("Ana",), ("Di",), (None,)]
    assert "Told by Di" in journal(home, "Bo")
    assert "Told by Di" not in journal(home, "Di")


def test_a_game_with_its_own_order_keeps_it(war):
    playing = war("Ana,Bo")
    assert said(playing, "whose turn") == "It is Ana's turn."
    assert "stays with Ana" in playing.refuse("/pass")
