"""Tables keyed by cards, visits and open ranges."""

import json

import pytest

from companion.tables.cards import JOKERS, PACK, read_card, read_cards
from companion.tables.keyed import KeyedRow, keyed_table
from tests.tables.test_tables import SAMPLES

MORE = SAMPLES.with_name("more-tables")


@pytest.mark.parametrize(
    "text",
    [
        *("QS", "qs", "Q♠", "♠️ Q", "Q♤", "q s", "🂭", "Q of Spades", "Spades: Queen"),
        *("the queen of spades.", "a queen of spades", "Queen Spade", "Q-spades"),
    ],
)
def test_a_card_in_any_spelling(text):
    card = read_card(text)
    assert (card.code, card.rank, card.suit, card.name) == ("QS", 12, "spades", "queen of spades")


def test_every_card_reads_back_from_its_code_and_its_name():
    for card in (*PACK, *JOKERS):
        assert read_card(card.code) == read_card(card.name) == card


@pytest.mark.parametrize("text", ["", "queen", "spades", "14H", "d6", "queen of the may", "2-3♥"])
def test_what_is_not_one_card(text):
    assert read_card(text) is None


@pytest.mark.parametrize(
    ("text", "codes"),
    [
        ("A♥, K♠", "AH KS"),
        ("J, Q, K of hearts", "JH QH KH"),
        ("2♣–4♣", "2C 3C 4C"),
        ("Q-A ♦", "QD KD AD"),
        ("Red aces", "AD AH"),
    ],
)
def test_a_key_for_several_cards(text, codes):
    assert [card.code for card in read_cards(text)] == codes.split()


def table_of(*keys):
    return keyed_table("T", "", [KeyedRow(key, f"<{key}>", n) for n, key in enumerate(keys, 1)])


def test_the_other_keys_settle_whether_2c_is_a_card_or_a_visit():
    assert table_of("2C", "3D").has_cards
    assert table_of("1", "2a", "2b", "2c").rows[1].on_visit(9).text == "<2c>"


def test_a_row_for_one_card_wins_over_its_suit():
    table = table_of("Hearts", "AH")
    assert len(table.rows) == 13
    assert table.rows_for(table.total_for(read_card("AH")))[0].text == "<AH>"


def test_the_nearest_total():
    assert [table_of("1-2", "3").nearest(total) for total in (-4, 2, 9)] == [1, 2, 3]


@pytest.mark.parametrize(
    ("keys", "line", "words"),
    [
        (("1a", "1c"), 2, "visits a, b, c"),
        (("1a", "1b", "1b"), 3, "visits a, b, c"),
        (("AH", "KS", "Ace of hearts"), 3, "line 1 also has the ace of hearts"),
        (("AH", "KS", "Quen of hearts"), 3, "is not a card"),
    ],
)
def test_a_bad_key_names_its_line(keys, line, words):
    (fault,) = table_of(*keys).faults
    assert fault.line == line
    assert words in fault.sentence


def test_draw_looks_up_a_card_and_a_visit(companion):
    callers, house = MORE / "cards-court-only.md", MORE / "visits-lettered.md"
    drawn = companion("draw", "--from", callers, "--card", "QS")
    assert drawn.stdout == "Callers, queen of spades: An inspector taps on every wall.\n"
    drawn = companion("draw", "--from", callers, "--card", "red joker", "--json")
    assert json.loads(drawn.stdout)["card"] == "joker"
    drawn = companion("draw", "--from", house, "--total=3", "--visit", "7")
    assert drawn.stdout == "The long house, 3c on 1d3: You fell it and count the rings.\n"
    for file, arguments, words in [
        (callers, ["--card", "2C"], "no row for the two of clubs"),
        (callers, ["--card", "queen"], "not a playing card"),
        (house, ["--card", "2C"], "not keyed by cards"),
        (house, ["--visit", "2"], "--total"),
    ]:
        refused = companion("draw", "--from", file, *arguments)
        assert (refused.returncode, words in refused.stderr) == (2, True)
