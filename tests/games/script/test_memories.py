"""Stories that are kept and quoted, lists named by a value, and commands with an argument."""

import pytest

from tests.support.playing import files_holding

GAME = """# Memories

## Start

`ask for friend` Who is with you? `put friend in people`

`ask as memory` What do you remember? `put memory in "memories of {friend}"`

`ask as memory` And what else? `put memory in "memories of {friend}"`

You said: {memory}.

`pick lost from "memories of {friend}"` Which do you lose? `strike lost from "memories of {friend}"`

`pick kept from "memories of {friend}" at random` You still have this: {kept}. `ask`

## Command: recall {someone}

`set all to items of "memories of {someone}"` Of {someone}: {all}.
"""
RIVER, MILL = (
    "We swam the river at dawn, and Zebedee lost a boot.",
    "The mill burned all that week.",
)


@pytest.fixture
def start(play, tmp_path):
    def start(text):
        (path := tmp_path / "game.md").write_text(text, "utf-8")
        return play(path)

    return start


def test_a_memory_is_kept_quoted_and_lost(start):
    playing = start(GAME)
    playing.send("Mara", MILL, RIVER)
    assert playing.said == f"You said: {RIVER}"
    playing.send("the one about the mill")
    assert playing.said == f"You still have this: {RIVER}"
    playing.send("recall my friend Mara")
    assert playing.said == f"Of Mara: {RIVER}"


def test_an_argument_that_was_asked_for_is_no_answer_to_the_game(start):
    playing = start(GAME)
    playing.send("Mara", MILL, RIVER, "/recall", "river")
    assert (playing.said, playing.prompt["id"]) == ("Of river: nothing.", "lost")


def test_a_forgotten_memory_is_in_no_quotation(start, home):
    playing = start(GAME)
    playing.send("Mara", MILL, RIVER, "1", "/forget Zebedee", "yes", "recall Mara")
    assert files_holding(home, "Zebedee") == []


def test_a_struck_memory_is_never_read_out(start):
    playing = start(GAME)
    playing.send("Mara", RIVER, "x card", MILL, "recall Mara")
    assert "Zebedee" not in playing.said


def test_a_games_own_command_works_where_a_name_is_asked_for(play):
    playing = play("what-you-carried")
    assert playing.send("What do I have")["command"] == "what do i have"
    assert playing.prompt["id"] == "person"


@pytest.mark.parametrize("word", ["heron’s nest", "Heron's nest.", "HERONS  NEST!"])
def test_text_that_reads_the_same_is_equal(start, word):
    game = """`ask for word` Say it. `put "heron's nest" in known`

`if word is "heron's nest" and word in known` `strike word from known` Known: {known}."""
    assert start(game).send(word)["said"][0] == "Known: nothing."


def test_a_rank_is_looked_up(start):
    ranks = ["A", *map(str, range(2, 11)), *"JQK"]
    rows = "".join(f"| {rank} | Place {rank} |\n" for rank in ranks)
    game = (
        "`set rank to 12` `look up rank in Places` `ask`\n\n## Places\n\n| Card | Place |\n|-|-|\n"
    )
    assert "Place Q" in start(game + rows).said


def test_prompts_that_are_no_questions_are_all_asked(start):
    lists = (
        "## Places\n\n- Describe the room.\n- Tell of a door.\n- Sketch the view.\n\n## People\n\n"
    )
    playing = start(f"# Pages\n\n{lists}- Describe a liar.\n- Write to your captain.\n")
    assert [playing.send("")["prompt"]["kind"] for _ in range(5)] == ["story"] * 4 + ["finished"]


@pytest.mark.parametrize(
    ("head", "row"), [("", "- {}-{}: find {}"), ("| Roll | Find |\n|-|-|\n", "| {}-{} | find {} |")]
)
def test_rows_keyed_by_two_dice_are_a_d66(companion, tmp_path, head, row):
    rows = (row.format(a, b, f"{a}{b}") for a in range(1, 7) for b in range(1, 7))
    (path := tmp_path / "finds.md").write_text(f"## Finds\n\n{head}" + "\n".join(rows), "utf-8")
    assert companion("tables", "add", path).returncode == 0
    played = companion("play", "free", input="/look up 21 in finds\n").stdout
    assert "find 21" in played
    assert "d66" in companion("tables", "list").stdout
