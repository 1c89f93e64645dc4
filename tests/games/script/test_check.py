"""`games check`, `list`, `new` and `add`."""

import json

import pytest

from tests.games.script.conftest import CASES

# The fault is on the last line, unless the case names another.
FAULTS = [
    ("`aks` Who?", "Did you mean `ask`"),
    ("`banana`", "take the backticks away"),
    ("`goto Start`", "Did you mean `go to PASSAGE`"),
    ("`subtract 1 from x`", "Did you mean `take VALUE from NAME`"),
    ("`roll d6 + coins as x`", "{coins}"),
    ("`put the ring in kit`", 'quotation marks: "the ring"'),
    ("`ask Who is there?`", "after the closing backtick"),
    ("`set x 3`", "Write `set NAME to VALUE`"),
    ("`set x to (1 + 2`", "closing bracket"),
    ("`set x to 2d6`", "`roll 2d6 as result`"),
    ("`set lamp oil to 2`", "lamp_oil"),
    ("`roll 2d as x`", "cannot be read"),
    ("`roll 2d6`", "as NAME"),
    ("`if 3` Yes.", "comparison"),
    ('`set x to __import__("os")`', "cannot be read"),
    ("`ask` Who? `set x to 1", "backtick"),
    ("`go to Strat`", 'Did you mean "Start"?'),
    ("`do Strat 3 times`", 'Did you mean "Start"?'),
    ("`draw Wether`", "Weather"),
    ("`draw ../../secrets`", "no heading"),
    ("`set lamp to 1`\n\nYou have {lmap}.", 'Did you mean "lamp"?'),
    ("`set lamp to 1` Words\nwrapped `if lmap > 1` here.", 'Did you mean "lamp"?'),
    ('`put "a" in kit`\n\n`pick x from kti` Which?', 'Did you mean "kit"?'),
    ("`if count of kit > 0` Yes.", "no list"),
    ("## START", "too"),
    ("`choose` Which?", "no list"),
    ("`choose` Which?\n\n- **One**\n- Two", "bold"),
    ("`if 1 = 1` A. `if 2 = 2` B.", "second"),
    ("`if 1 = 1` A.\n`else` B.", "second"),
    ("`if 1 = 1` A.\n\nB.\n\n`else` C.", "no `if`"),
    ("`if 1 = 1` A.\n\n`else` B.\n\n`else` C.", "no `if`"),
    ("`draw T`\n## T\n| d4 | X |\n|-|-|\n| 1-2 | A |\n| 4 | B |", "gap"),
    ("`look up 1 in T`\n## T\n| Page | X |\n|-|-|\n| 1 | A |\n| 2 | B |\n| 4 | C |", "gap"),
    ("`deal T`\n## T\n| Card | X |\n|-|-|\n| AH | A |\n| KS | `go to Nowhere` |", "Nowhere"),
    ("`deal T`\n## T", "list or a table"),
    ("## B\n`go to B`", "asks nothing"),
    ("## B\n`roll d6 as x` `if x > 0` `go to B`", "without a question"),
    ("`ask for x from 0 to 1` How many?\n\n`set y to 6 / x`", "zero"),
    ("`chapter`", "title"),
]
EXAMPLE_FAULTS = [
    ("`or` nap\n`or`\n\nYou rest.", 4, "needs an example"),
    ("`or` nap\n\n- `or` wake {player}\n\nYou rest.", 5, "without braces"),
    ("`or` nap\n`add 1 to naps` `ask` Dreams?\n\nYou rest.", 4, "empty line before"),
    ("`or` nap\nYou rest.", 2, "empty line after"),
    ("`or` Eat!\n\nYou rest.\n## Command: eat\nYou eat.", 3, 'means "eat" already'),
    ("`or` sit\n\nYou rest.\n## Command: eat\n`or` Sit.\n\nYou eat.", 7, 'means "rest" already'),
    ("You rest.\n\n`or` nap", 5, "straight after"),
]


@pytest.mark.parametrize(("text", "line", "advice"), EXAMPLE_FAULTS)
def test_a_fault_in_a_commands_examples_is_named_with_its_line(check, text, line, advice):
    (fault,) = check(f"`ask` Ready?\n## Command: rest\n{text}", "--plays", 1)["faults"]
    assert (fault["line"], advice in fault["message"]) == (line, True)


@pytest.mark.parametrize(("text", "advice"), FAULTS)
def test_a_fault_is_named_once_with_its_line_and_what_to_type(check, text, advice):
    text = f"---\ntitle: Faulty\n---\n<!-- a\nnote -->\n## Start\n\n`ask` Ready?\n\n{text}"
    (fault,) = check(text, "--plays", 20)["faults"]
    assert fault["line"] == text.count("\n") + 1
    assert advice in fault["message"]


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("`add 2 to coin`", 'Did you mean "coins"?'),
        ("'take 1 from coins'", "`take 1 from coins`"),
        ("Who is it? `ask for friend`", "after the rule"),
        ("##Customers", '"## Customers"'),
    ],
)
def test_a_likely_slip_gets_a_warning(check, text, advice):
    report = check(f"## A\n`set coins to 3` `if coins => 3` `ask` Well?\n\n{text}", "--plays", 1)
    (warning,) = report["warnings"]
    assert (report["faults"], warning["line"], advice in warning["message"]) == ([], 4, True)


def test_the_first_words_of_one_choice_are_an_answer(game):
    playing = game("## A\n`choose` Well?\n\n- **Go home now** `end home`\n- **Go on** `end on`")
    playing.refuse("go")
    assert playing.send("go home")["state"]["ending"] == "home"


def test_every_fault_is_given_and_play_makes_no_campaign(companion, write):
    path = write("## A\n\n`aks`\n\n`go to B`\n")
    for command in (["games", "check"], ["games", "add"], ["play"]):
        done = companion(*command, path)
        assert done.returncode == 2
        places = [line.partition(": ")[0] for line in done.stderr.splitlines()]
        assert places == [f"{path}:3", f"{path}:5"]
    assert json.loads(companion("campaigns", "--json").stdout) == []


def test_the_playtest_counts_endings_and_finds_lines_never_reached(check, companion, write):
    text = """## A
`roll 1d4 as x` `ask` Well?

`if x = 1` `end rare`

`if x > 4` Never.

`end usual`
## Lost
Nobody comes here."""
    report = check(text)
    assert report == check(text)
    assert sum(report["endings"].values()) == 200
    assert 30 < report["endings"]["rare"] < 70
    assert report["unreached"] == [6, 10]
    assert report["questions"] == {"fewest": 1, "median": 1, "most": 1}
    shown = companion("games", "check", write(text)).stdout
    bars = [line.count("█") for line in shown.splitlines() if "█" in line]
    assert bars[0] > 2 * bars[1] > 0
    assert "game.md:10: warning" in shown


def test_a_play_that_never_ends_is_unfinished(check):
    report = check("## A\n`ask` More? `go to A`", "--plays", 2)
    assert (report["faults"], report["endings"]) == ([], {"unfinished": 2})


@pytest.mark.parametrize(
    ("first", "second", "are_alike"),
    [
        ("Write", "Right", True),
        ("Take the boat", "Take the coat", True),
        ("Fight", "Flight", True),
        ("Wait", "wait!", True),
        ("Go north", "Go south", False),
        ("Land", "Row on", False),
        ("Yes", "No", False),
    ],
)
def test_choices_that_sound_alike_get_a_warning(check, first, second, are_alike):
    report = check(f"## A\n`choose` Which?\n\n- **{first}**\n- **{second}**", "--plays", 0)
    assert [each["line"] for each in report["warnings"]] == [5] * are_alike


def test_a_new_game_is_sound_listed_and_never_overwritten(companion, play, home):
    assert companion("games", "new", "salt-road").returncode == 0
    assert "warning" not in companion("games", "check", "salt-road").stdout
    assert {"name": "salt-road", "title": "Salt road", "players": "1"} in json.loads(
        companion("games", "list", "--json").stdout
    )
    assert play("salt-road").prompt["kind"] == "name"
    path = home / "games" / "salt-road.md"
    path.write_text("- Mine?\n")
    assert companion("games", "new", "Salt Road").returncode == 2
    assert path.read_text() == "- Mine?\n"


@pytest.mark.parametrize("name", ["../up", "a/b", "CON", "free", "Été: 1916?"])
def test_any_name_makes_a_game_in_the_games_folder(companion, home, name):
    assert companion("games", "new", name).returncode == 0
    (path,) = home.parent.rglob("*.md")
    assert path.parent == home / "games"
    listed = json.loads(companion("games", "list", "--json").stdout)
    (ours,) = (each["name"] for each in listed if each["title"].lower() == name.lower())
    assert companion("games", "check", ours, "--plays", 1).returncode == 0


def test_an_added_game_is_offered_in_the_lobby(companion, play, home):
    assert companion("games", "add", CASES / "night-ferry.md").returncode == 0
    (home / "games" / "broken.md").write_text("`aks`")
    assert "broken.md cannot be played" in companion("games", "list").stderr
    playing = play()
    assert "The Night Ferry" in playing.prompt["text"]
    assert playing.send("night ferry")["prompt"]["text"] == "What is she called?"


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"", "nothing to play"), (b"PK\3\4\x14\0\6\0", "not text"), (b"word " * 500_000, "2 MB")],
    ids=["empty", "binary", "huge"],
)
def test_what_is_no_game_gets_a_sentence(companion, tmp_path, content, cause):
    (tmp_path / "x.md").write_bytes(content)
    done = companion("games", "check", tmp_path / "x.md")
    assert (done.returncode, cause in done.stderr) == (2, True)


def test_the_number_of_players_is_held_to(companion, write):
    path = write("---\nplayers: 2-3\n---\n## A\n`ask` Who?")
    for players, status in (("A", 2), ("A,B", 0), ("A,B,C,D", 2)):
        assert companion("play", path, "--players", players).returncode == status
