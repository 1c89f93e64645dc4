"""Files that can be read in two ways: the right result, and a warning where it is a guess."""

import json

import pytest

from tests.tables.test_formats import foundry, oracle
from tests.tables.test_tables import pipe


@pytest.fixture
def draw(companion, tmp_path):
    """What `companion draw` prints for a file, as (results, warnings)."""

    def run(file, text, *arguments):
        path = tmp_path / file
        path.write_text(text if isinstance(text, str) else json.dumps(text), encoding="utf-8")
        result = companion("draw", "--from", path, *arguments)
        assert result.returncode == 0, result.stderr
        return result.stdout.strip(), result.stderr

    return run


def assert_drawn(drawn, result, warning):
    assert drawn[0] == result
    assert warning in drawn[1] if warning else not drawn[1]


@pytest.mark.parametrize(
    ("text", "name", "result", "warning"),
    [
        ("Rope,2 gp\nLamp,5 gp", "kit", "kit, 1 on 1d2: Rope; 2 gp", "line 1: With no header"),
        ("Item,Cost\nRope,2 gp\nLamp,5 gp", "kit", "kit, 1 on 1d2: Item: Rope; Cost: 2 gp", ""),
        ("Ash,Cod\nElm,Eel\nFir,Ray", "Ash", "Ash, 1 on 1d2: Elm", '"Ash, Cod" is read as the'),
        ("Trees:,Fish\nElm,Eel\nFir,Ray", "Trees", "Trees, 1 on 1d2: Elm", ""),
        ("A red, wet hat\nA long, low boat", "kit", "kit, 1 on 1d2: A red, wet hat", "an entry"),
        ("2,Rope\n1,Lamp", "kit", "kit, 1 on 1d2: Lamp", "rolls, not weights"),
        ("Item,Weight,Cost\nAxe,2,1", "kit", "kit, 1 on 1d1: Item: Axe; Weight: 2; Cost: 1", ""),
        ("My things\n\nItem\nRope\nLamp", "kit", "kit, 1 on 1d2: Rope", ""),
    ],
)
def test_a_sheet_with_no_column_of_rolls(draw, text, name, result, warning):
    assert_drawn(draw("kit.csv", text, name, "--total=1"), result, warning)


@pytest.mark.parametrize(
    ("below", "text", "warning"),
    [
        ("Page 12 of 40", "An oar", 'line 4: "Page 12 of 40" is left out'),
        ("47", "An oar", '"47" is left out'),
        ("- 13 -", "An oar", '"- 13 -" is left out'),
        ("Chapter 3: The River", "An oar", "is left out"),
        ("Ana Reed (Order #1234)", "An oar", "is left out"),
        ("THE RIVER BOOK", "An oar THE RIVER BOOK", 'line 4: "THE RIVER BOOK" is read as part'),
        ("with no blade", "An oar with no blade", ""),
    ],
)
def test_a_footer_under_a_row(draw, below, text, warning):
    drawn = draw("finds.txt", f"d3\n1 A hat\n2 An oar\n{below}\n3 A net", "--total=2")
    assert_drawn(drawn, f"finds, 2 on 1d3: {text}", warning)


@pytest.mark.parametrize(
    ("row", "text", "warning"),
    [
        ("A half-\nsunk barge", "A half-sunk barge", 'read as "half-sunk", not "halfsunk"'),
        ("A lan-\ntern", "A lantern", 'line 2: This is read as "lantern", not "lan-tern"'),
        ("A moth-\neaten rug", "A moth-eaten rug", ""),
        ("A sink-\ning barge", "A sinking barge", ""),
        ("A lan\u00ad\ntern", "A lantern", ""),
        ("A 10-\nfoot pole", "A 10-foot pole", ""),
        ("A will-o-\nthe-wisp", "A will-o-the-wisp", ""),
    ],
)
def test_a_hyphen_at_the_end_of_a_line(draw, row, text, warning):
    drawn = draw("finds.txt", f"d2\n1 {row}\n2 A moth-eaten hat", "--total=1")
    assert_drawn(drawn, f"finds, 1 on 1d2: {text}", warning)


@pytest.mark.parametrize(
    ("above", "result", "warning"),
    [
        ("# Woods\n", "Woods, 1 on 1d3: ash", ""),
        ("Woods\n=====\n", "Woods, 1 on 1d3: ash", ""),
        ("Woods (d3)\n", "Woods, 1 on 1d3: ash", ""),
        ("Woods\nd3\n", "Woods, 1 on 1d3: ash", ""),
        ("TREES\n", "TREES, 1 on 1d3: ash", ""),
        ("Woods\n\n", "Woods, 1 on 1d3: ash", 'line 1: "Woods" is read as a title'),
        ("Old Woods\n", "trees, 1 on 1d4: Old Woods", '"Old Woods" is read as an entry'),
        ("oak\n", "trees, 1 on 1d4: oak", ""),
    ],
)
def test_a_title_above_a_plain_list(draw, above, result, warning):
    assert_drawn(draw("trees.txt", f"{above}ash\nelm\nfir", "--total=1"), result, warning)


def test_a_plain_file_may_hold_several_lists(draw):
    drawn = draw("all.txt", "Trees:\nash\nelm\n\nFish:\ncod\neel", "Fish", "--total=2")
    assert drawn == ("Fish, 2 on 1d2: eel", "")


def test_a_draw_shows_three_warnings_and_counts_the_rest(draw):
    rows = "".join(f"{n} An oar\nPage {n}\n" for n in range(1, 6))
    warnings = draw("finds.txt", f"d5\n{rows}")[1].splitlines()
    assert warnings[3:] == ['2 more warnings: see "companion tables check".']


@pytest.mark.parametrize(
    ("dice", "rows", "total", "result"),
    [
        ("1d6;1d6", ("1-3;1-6|Ash", "4-6;1-2|Elm", "4-6;3-6|Fir"), 52, "52 on d66: Elm"),
        ("1d2;1d10", ("1;1-10|Ash", "2;1-9|Elm", "2;10|Fir"), 210, "210 on 1d2*100+1d10: Fir"),
    ],
)
def test_iron_vault_reads_dice_as_digits(draw, dice, rows, total, result):
    text = "---\ntype: oracle_rollable\nname: Woods\n---\n" + pipe(f"dice: {dice}|Result", *rows)
    assert draw("trees.md", text, f"--total={total}") == (f"Woods, {result}", "")


DECK = foundry("Lots", "1d3", *({"text": t} for t in ("Ash", "Ash", "Elm")), replacement=False)


def test_a_foundry_deck_gives_each_of_two_like_cards(draw):
    drawn = draw("lots.json", DECK, "--count=3")[0].splitlines()
    assert sorted(drawn) == ["Lots, 1 on 1d3: Ash", "Lots, 2 on 1d3: Ash", "Lots, 3 on 1d3: Elm"]


def test_a_foundry_deck_lasts_between_sittings_until_it_is_used_up(companion, home):
    (home / "tables").mkdir(parents=True)
    (home / "tables" / "lots.json").write_text(json.dumps(DECK))

    def two_draws():
        played = companion("play", "free", "--campaign", "A", "--json", input="draw lots\n" * 2)
        return [json.loads(line)["said"] for line in played.stdout.splitlines()[1:]]

    *first, fourth = two_draws() + two_draws()
    assert sorted(first) == [["Lots: Ash"], ["Lots: Ash"], ["Lots: Elm"]]
    assert "shuffled" in fourth[0]


@pytest.mark.parametrize(
    ("placeholder", "inner"),
    [
        ("{{table>cause}}", {"oracles": {"cause": {**oracle("Cause", "Rust"), "_id": "cause"}}}),
        ("{{table:cause}}", {"table": {**oracle("Cause", "Rust"), "_id": ""}}),
    ],
    ids=["0.1.0", "0.0.10"],
)
def test_a_datasworn_truth_draws_from_the_table_within_it(draw, placeholder, inner):
    text = f"We fled.\n\nWe lost:\n\n  * ships\n  * maps\n\n{placeholder}"
    option = {"roll": {"min": 1, "max": 2}, "description": text, **inner}
    package = {"truths": {"fall": {"name": "Fall", "dice": "1d2", "options": [option]}}}
    drawn = draw("package.json", package, "Fall", "--total=1")
    assert drawn == ("Fall, 1 on 1d2: We fled. We lost: ships; maps; Rust", "")


def test_a_folder_is_not_taken_for_a_missing_file(companion, tmp_path):
    result = companion("tables", "add", tmp_path)
    assert result.returncode == 2
    assert "is a folder" in result.stderr
