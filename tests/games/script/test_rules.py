"""Each rule of the format, played through the real program."""

import pytest

from companion.games.script.edition import read_edition
from companion.games.script.game import file_game
from tests.support.playing import journal


def told(playing):
    return playing.replies[-1]["said"]


def test_values_and_conditions(game):
    values = {
        "1 + 2 * 3": 7,
        "(1 + 2) * 3": 9,
        "7 / 2": 3,
        "-7 / 2": -4,
        "10 - 3 - 2": 5,
        "2 - -2": 4,
        "COUNT OF Kit * 2": 4,
        "left in Long Road - 1": 1,
        "later + 1": 1,
        '"a, b and (c)"': "a, b and (c)",
    }
    conditions = {
        "1 = 1 or 1 = 2 and 1 = 3": 1,
        "(1 = 1 or 1 = 2) and 1 = 3": 0,
        "not 1 = 2 and 2 != 2": 0,
        "(1 + 1) * 2 >= 4": 1,
        "-3 is odd and 0 is even and 2 is not odd": 1,
        '"Rope" in kit and "tin" not in kit and not "tin" in kit': 1,
        'v9 is "A, B AND (C)" and v9 is not "" and v9 != 0': 1,
        "2 < 2 or 2 > 2": 0,
        "2 <= 2": 1,
    }
    lines = ['`put "rope" in kit` `put "map" in kit`']
    lines += [f"`set v{n} to {value}`" for n, value in enumerate(values)]
    lines += [f"`if {test}` `set c{n} to 1`" for n, test in enumerate(conditions)]
    rest = "\n\n`ask` Well? `set later to 5`\n\n## Long Road\n\n- a\n- b"
    found = game("## A\n\n" + "\n\n".join(lines) + rest).state["values"]
    assert {value: found[f"v{n}"] for n, value in enumerate(values)} == values
    assert {test: found[f"c{n}"] for n, test in enumerate(conditions)} == conditions


def test_an_if_governs_the_rest_of_its_line_and_else_follows_it(game):
    playing = game("""## A
`ask for n from -1 to 3` Which?

Always. `if n < 0` Under.

`else if n = 0` Nought.

`else` Over.

- `if n = 3` Three.
- `else` Other.

`go to a`""")
    assert playing.send("minus one")["said"] == ["Always. Under.", "Other."]
    assert playing.send("0")["said"] == ["Always.", "Nought.", "Other."]
    assert playing.send("3")["said"] == ["Always.", "Over.", "Three."]
    assert "from -1 to 3" in playing.refuse("4")


def test_passages_run_on_past_tables_and_come_back_from_do(game):
    playing = game("""# Title
## One
`do Drill 2 times` `do Drill 2` `do drill n + 2 times` `do Drill 0 times` `draw Sky`
## Sky
- Rain.
## Two
`do Leave` Never.
## Drill
Left.
## Drill 2
Right.
## Leave
`set n to 0` `go to Last`
## Last
Last.
## After
After.""")
    assert " ".join(told(playing)).startswith(
        "Title Left. Left. Right. Left. Left. Rain. Last. After."
    )
    assert playing.state["ending"] == "end"
    assert playing.prompt["kind"] == "finished"


def test_choices_are_hidden_nested_and_followed_by_the_rest(game):
    playing = game("""## A
`choose` Which way?

- **Go North!** Cold. `set cold to 1`
- `if cold = 1` **Warm up**

  `choose` How?

  - **Fire** Smoke.
  - **Run** Sweat.

  Better.
- **Stop** `end home`

Onward. `go to A`""")
    assert playing.prompt["choices"] == ["Go North!", "Stop"]
    playing.refuse("warm up")
    assert playing.send("go north")["said"] == ["Cold.", "Onward."]
    assert playing.send("Warm up", "Run")["said"] == ["Sweat.", "Better.", "Onward."]
    playing.send("stop")
    assert playing.state["ending"] == "home"


def test_lists(game):
    playing = game("""## A
`pick none from kit` Never asked.
`put "rope" in kit` `put "map" in kit` `put 3 in kit` `strike "tin" from kit` You have {kit}.

`pick lost from kit` Which? `strike lost from kit` `ask` And now?""")
    assert "You have rope, map and 3." in playing.said
    assert playing.state["values"]["none"] == ""
    assert playing.prompt["choices"] == ["rope", "map", "3"]
    playing.send("MAP")
    assert playing.state["lists"] == {"kit": ["rope", "3"]}


def test_a_thing_may_be_picked_by_its_last_word_if_that_is_its_own(game):
    things = "".join(f'`put "{each}" in kit` ' for each in ("a tuning fork", "red hat", "old hat"))
    playing = game(f"## A\n{things} `pick x from kit` Which? `go to A`")
    playing.refuse("hat")
    assert playing.send("the fork")["state"]["values"]["x"] == "a tuning fork"


def test_numbers_are_the_counters_of_play(game):
    playing = game(
        "## A\n`set Lamp_Oil to 3` `ask` Go on. `take 1 from lamp_oil` {LAMP_OIL}. `ask`"
    )
    playing.send("/add 2 to lamp_oil", "/add 1 to lamp oil")
    assert playing.send("/counters")["said"] == ["Lamp oil: 6."]
    assert playing.send("On.")["said"] == ["5."]


def test_a_track_stays_within_its_boxes_and_is_rolled_against(game):
    playing = game("## A\n`track vow up to 10` `add 12 to vow` `roll {vow} vs 2d10 as last` `ask`")
    assert playing.send("9 10")["state"]["values"]["last_hits"] == 1
    assert "10 of 10" in " ".join(playing.send("/sheet")["said"])


@pytest.mark.parametrize(
    ("dice", "lines", "total"),
    [
        ("2d6+{low}", ["3 4"], 5),
        ("1d6-{low}", ["3"], 5),
        ("{two}d6kh1", ["2 5"], 5),
        ("1d6!", ["6", "2"], 8),
        ("d66", ["3 5"], 35),
        ("4dF", ["+ + 0 -"], 1),
        ("1d6+1 vs 2d10", ["4 3 9"], 5),
        ("two d six plus {two}", ["1 1"], 4),
        ("{two}*3", [], 6),
    ],
)
def test_any_roll(game, dice, lines, total):
    playing = game(f"## A\n`set low to -2` `set two to 2` `roll {dice} as shot` `ask` And?")
    playing.send(*lines)
    assert (playing.prompt["kind"], playing.state["values"]["shot"]) == ("story", total)


def test_a_quiet_roll_is_neither_asked_nor_told_and_a_wrong_face_is_refused(game):
    playing = game("## A\n`roll 1d6+10 as a quietly` `roll 1d8+1d4 vs 5 as b`")
    assert told(playing) == ["game"]
    assert 11 <= playing.state["values"]["a"] <= 16
    assert "no 7" in playing.refuse("1 7")
    playing.send("7 1")
    assert playing.state["values"]["b_hits"] == 1


DECK = """## A
`deal Cards` {card}, {rank} of {suit}, {left}. `ask` And? `if rank = 13` `return card to Cards`

`set left to left in Cards` `go to A`
## Cards
| Card | Text |
|-|-|
| 10♥ | Ten. |
| K♠ | King. |
| A♣ | Ace. |"""


def test_a_real_deck(game):
    playing = game(DECK)
    assert playing.prompt["kind"] == "card"
    assert "not in this game" in playing.refuse("2D")
    playing.refuse("eleven")
    playing.send("ten of hearts")
    assert "Ten. 10H, 10 of hearts, 0." in playing.said
    playing.send("x")
    assert "dealt already" in playing.refuse("10h")
    playing.send("KS", "x", "K♠", "x", "deal for me", "/undo", "AC", "x")
    assert playing.state["values"]["left"] == 1


def test_a_deck_repeats_nothing_until_it_is_shuffled(play, write):
    text = "## A\n`deal Rows` `go to A`\n## Rows\n" + "".join(f"- `ask` Q{n}?\n" for n in range(5))
    playing, asked = play(write(text), "--dice", "physical", "--cards", "physical"), []
    for _ in range(10):
        asked.append(playing.prompt["text"])
        playing.send("Words.")
    assert sorted(asked[:5]) == sorted(asked[5:]) == [f"Q{n}?" for n in range(5)]


TABLES = {
    "pipes": "| d4 | Text |\n|-|-|\n| 1-2 | `set x to 1` |\n| 3 | `set x to 2` |\n| 4 | `end` |",
    "columns": "| d4 | Sight | Then |\n|-|-|-|\n| 1-2 | A | |\n| 3-4 | `if 1 = 2` | `set x to 2` |",
    "no header dice": "| Roll | Text |\n|-|-|\n| 1 | A |\n| 2 | B |\n| 3 | `set x to 2` |",
    "numbers": "1. A\n2. B\n3. `set x\n   to 2`\n4. C",
    "bullets": "Roll on this.\n\n- A\n- B\n- `set x to 1`\n\n  `add 1 to x`\n- C",
    "keyed bullets": "- 1-2: A\n- 3: `set x to 2`\n- 4: C",
    "headings": "### 1\nA\n### 2\nB\n### 3\n`if 1 = 2` No.\n\n`else` `set x to 2`\n### 4\nC",
}


@pytest.mark.parametrize("table", TABLES.values(), ids=TABLES)
def test_a_table_in_any_layout(game, table):
    playing = game(f"## A\n`draw Rows`\n## Rows\n{table}\n## B\n`ask` And?")
    playing.send("3")
    assert (playing.prompt["text"], playing.state["values"]["x"]) == ("And?", 2)


def test_look_up_takes_the_nearest_row_and_counts_visits(game):
    playing = game("""## A
`ask for n from 0 to 99` Which? `look up n in Pages` Visit {visit}. `go to A`
## Pages
| Page | Text |
|-|-|
| 5a | First. |
| 5b | Second. |
| 6-7 | Far. |""")
    said = [" ".join(playing.send(line)["said"]) for line in ("0", "5", "5", "6", "50")]
    assert said == [
        "First. Visit 1.",
        "Second. Visit 2.",
        "Second. Visit 3.",
        "Far. Visit 1.",
        "Far. Visit 2.",
    ]


def test_a_card_that_is_turned_over_stays_in_its_place(game):
    playing = game(
        DECK.replace("`deal Cards`", "`ask for x` Where? `turn over x in Cards` {visit}")
    )
    playing.send("here", "AC", "x", "there", "10H", "x", "Here")
    assert "Ace. 2 AC" in playing.said
    assert playing.state["values"]["left"] == 1


def test_a_name_that_is_no_heading_is_one_of_the_players_tables(game, home):
    (home / "tables").mkdir(parents=True)
    (home / "tables" / "omens.md").write_text("1. Crows\n2. `end` Smoke\n")
    playing = game("## A\n`draw omens` `ask` And?")
    playing.send("2")
    assert "Smoke" in playing.said
    assert playing.state["ending"] is None


def test_turns_and_values_of_each_players_own(game, home):
    playing = game(
        """## A
`next player` `do Arrive for each player` `ask` {player} has {player's coins}?
`next player` `ask` {player} has {player's coins}?
## Arrive
`ask for player's coins from 1 to 9` Coins?""",
        "Ana,Bo,Cy",
    )
    asked = [playing.prompt["player"], *(playing.send(n)["prompt"]["player"] for n in "123")]
    assert asked == ["Ana", "Bo", "Cy", "Bo"]
    assert "Bo has 2?" in playing.prompt["text"]
    playing.send("Two pennies.")
    assert "Cy has 3?" in playing.prompt["text"]
    assert "Two pennies." in journal(home, "Bo")


def test_wordings_are_used_in_turn_and_veiled(game):
    playing = game(
        "## A\nBlood. `veiled` Dark.\n\n`ask` One? `or` Two? `veiled` Hush?\n\n`go to A`"
    )
    asked = [playing.prompt["text"], *(playing.send(x)["prompt"]["text"] for x in ("a", "b"))]
    assert asked == ["One?", "Two?", "One?"]
    assert told(playing) == ["Blood."]
    playing.send("/veil", "c")
    assert (told(playing), playing.prompt["text"]) == (["Dark."], "Hush?")


def test_a_secret_is_kept_until_the_game_tells_it(game, home):
    playing = game("## A\n`ask for word in secret` Password? `ask` And?\n\nIt was {word}.")
    playing.send("Swordfish")
    assert "Swordfish" not in str(playing.replies) + journal(home, "Ana")
    assert "It was Swordfish." in " ".join(playing.send("x")["said"])


def test_a_game_adds_a_command(game):
    playing = game("## A\n`ask` Go on? `go to A`\n## Command: rest\n`add 1 to rests` `ask` Dreams?")
    assert playing.send("/rest")["prompt"]["text"] == "Dreams?"
    assert playing.send("None.")["prompt"]["text"] == "Go on?"
    assert playing.state["values"]["rests"] == 1


@pytest.mark.parametrize(
    "examples",
    [
        "`or` let's stop here `or` Pitch the tent.",
        "`or` let's stop\nhere\n`or` Pitch the *tent*.",
        '`OR` "let\'s stop here",\n\n`or` “Pitch the tent.”',
        "- `or` let's stop here\n- `or` Pitch the tent.",
    ],
)
def test_a_commands_examples_reach_its_move_and_are_not_told(game, check, examples):
    text = (
        f"`ask` Go on?\n## Command: rest\n{examples}\n\nYou rest. `or` You doze.\n## Command: eat"
    )
    moves = file_game("test", [read_edition(text, "test.md", find_table=None)]).moves
    assert {move.name: move.examples for move in moves if move.name in ("rest", "eat")} == {
        "rest": ("let's stop here", "Pitch the tent."),
        "eat": (),
    }
    assert check(text, "--plays", 5)["warnings"] == []
    playing = game(text)
    assert [playing.send("/rest")["said"][0] for _ in range(2)] == ["You rest.", "You doze."]


def test_prose_and_answers_stay_text(game):
    odd = "{0} {} {a.b} {a b} {__import__('os')} %s $x 2d6 <name> 3 * 4"
    playing = game(f"## A\n{odd} <!-- no --> %% no %% `ask for x` Name? {{x}} `set y to x` {{y}}")
    assert playing.prompt["text"].startswith("Name?")
    assert told(playing)[1] == odd
    assert playing.send("{y} `end`")["said"][0] == "{y} `end`"


def test_a_eulogy_is_in_the_memorial_even_if_it_is_skipped(game, home):
    game('## A\n`eulogy for "Ilse"` Speak. `eulogy for "Jon"`').send("She swam well.", "/skip")
    (chronicle,) = home.glob("journals/*/chronicle.md")
    memorial = chronicle.read_text(encoding="utf-8").partition("In memory")[2]
    assert "Ilse" in memorial
    assert "Jon" in memorial


@pytest.mark.parametrize(
    ("rules", "words"),
    [
        ("`set y to 1 / x`", "zero"),
        ('`set x to "a"` `add 1 to x`', "holds text"),
        ("`do B`\n## B\n`add 1 to x` `if x > 0` `go to B`", "10,000 rules"),
        ("`do B 999999999 times`\n## B", "10,000 rules"),
        ("`do B`\n## B\n`roll d6 as x quietly` `if x > 0` `go to B`", "10,000 rules"),
        ("`do B`\n## B\n`if x = 0` `do B`", "under way"),
        ('`do B 99 times`\n## B\n`set x to "{x}{x}"`', "10,000 characters"),
        ("`set x to 2` `do B 99 times`\n## B\n`set x to x * x`", "at most"),
        ("`roll {x}d{x} as y`", "di"),
    ],
)
def test_a_step_that_goes_wrong_names_its_line_and_changes_nothing(game, rules, words):
    text = f"## A\n`set x to 0` `ask` Ready?\n\n{rules}"
    reason = game(text).refuse("My words.")
    assert any(f"game.md:{line}: " in reason for line in (4, text.count("\n") + 1))
    assert words in reason
    assert "My words." in reason
