"""A player or a character is renamed everywhere, in one step."""

import pytest

from tests.support.playing import files_holding, journal, query


@pytest.fixture
def evening(play):
    playing = play("free", "--campaign", "c", "--players", "Ana,Bo")
    playing.send("/remember Marra, a smuggler", "Marra's boat sank. [[Marra]] swam. MARRA!")
    return playing


def listing(companion):
    return companion("journal").stdout


def soldier(war, nickname="Cattle", true_name="Elias Thorn"):
    playing = war()
    playing.until("nickname").send(nickname)
    playing.until("true-name").send(true_name)
    return playing.until("scene")


def test_replace_on_a_nickname_changes_the_company_and_the_headings(war, companion, home):
    playing = soldier(war)
    playing.send("Cattle digs. The cattle low.", "/export", "/replace Cattle with Kettle")
    assert "Cattle" not in str(playing.state) + listing(companion) + str(playing.prompt)
    assert "Kettle digs. The cattle low." in listing(companion)
    assert files_holding(home, "Turn 1: Kettle", skip_database=True) == ["Ana.md", "chronicle.md"]
    playing.send("/undo")
    assert files_holding(home, "Kettle", skip_database=True) == []
    playing.send("/replace cattle with sheep")
    assert "Cattle" in str(playing.state)


def test_replace_on_a_remembered_person_changes_their_caption(evening, home, companion):
    evening.send("/replace Marra with Mara")
    assert "About Mara" in journal(home, "Ana")
    assert "Mara's boat sank. [[Mara]] swam. MARA!" in listing(companion)
    assert files_holding(home, "Marra", skip_database=True) == []
    assert "a smuggler" in " ".join(evening.send("/who is Mara")["said"])


def test_replacing_one_known_name_with_another_corrects_the_story_alone(evening, companion):
    evening.send("/remember Tom, a clerk", "Tom and Ana left.")
    evening.send("/replace Tom with Marra", "/replace Ana with Cy")
    assert "Marra and Cy left." in listing(companion)
    assert "Tom, a clerk" in listing(companion)
    assert evening.state["players"] == ["Ana", "Bo"]


def test_a_longer_name_and_a_longer_word_are_spared(evening, companion):
    evening.send("/remember Marra to the End, a ship", "Marra left Marrakesh.")
    evening.send("/rename marra to Mara", "/rename Marra to the End to Swift")
    assert "Swift, a ship" in listing(companion)
    assert "Mara left Marrakesh." in listing(companion)


def test_a_name_is_corrected_while_its_question_is_open(evening, home):
    evening.send("/remember Jon", "/rename Jon to Joan")
    assert evening.prompt["text"] == "Who is Joan?"
    evening.send("A pilot.")
    assert evening.said == "I will remember Joan."
    assert files_holding(home, "Jon", skip_database=True) == []


def test_a_player_is_renamed_from_the_shell_and_play_undoes_it(evening, companion, play, home):
    evening.send("/that was Ana")
    assert "another window" in companion("rename", "Ana", "Hannah").stderr
    evening.quit()
    before = listing(companion)
    renamed = companion("rename", "ana", "Hannah", "--campaign", "c")
    assert renamed.stdout == "Ana is now Hannah, everywhere.\n"
    assert listing(companion) == before.replace("Ana", "Hannah")
    companion("note", "Buy dice.", "--player", "Hannah")
    playing = play("--campaign", "c")
    assert playing.state["players"] == ["Hannah", "Bo"]
    playing.send("/join Ana", "/undo", "/undo")
    assert playing.state["players"] == ["Ana", "Bo"]
    assert listing(companion).startswith(before)
    assert "Buy dice." in journal(home, "Ana")
    playing.send("/redo", "/redo")
    assert query(home, "SELECT speaker FROM entries WHERE text = 'Buy dice.'") == [("Hannah",)]


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("Nobody", "Cy", "Nobody here has that name. Give one such as Ana, Bo or Marra."),
        ("Ana", "bo", "already a player called Bo"),
        ("Marra", "Bo", "already a player called Bo"),
        ("Ana", " ", "at least one character"),
        ("Ana", "Ana", "has that name already"),
    ],
)
def test_a_rename_that_cannot_be_done_says_why(evening, companion, old, new, reason):
    evening.quit()
    result = companion("rename", old, new)
    assert (result.returncode, reason in result.stderr) == (2, True)


def test_prose_that_starts_with_rename_is_prose(evening, companion):
    evening.send("Rename the ship to something lucky, she said.")
    assert "Rename the ship" in listing(companion)


def test_a_true_name_cannot_be_guessed_at_and_is_corrected_once_it_is_known(war, companion):
    playing = soldier(war, "Elias")
    right_guess = playing.refuse("/rename Elias Thorn to X")
    playing.send("/status")  # since a refusal is not given twice running
    assert playing.refuse("/rename Eli Horn to X") == right_guess
    playing.until("dice-count").send("100")
    playing.until("eulogy").send("/rename Elias to Spade", "/rename Elias Thorn to Ellis Thorne")
    assert "Ellis Thorne" in playing.prompt["text"]
    chronicle = companion("export", "--out", "-").stdout
    assert ("Ellis Thorne" in chronicle, "Called Spade" in chronicle) == (True, True)
    assert "Elias" not in chronicle


def test_a_name_that_may_be_a_verb_is_left_and_named(play, companion):
    playing = play("free", "--players", "Will")
    playing.send("Will we live?", "Will ran. “Will Ana come?” asked Will. Will, we must go.")
    assert 'such as "Will we live?"' in " ".join(playing.send("/rename Will to Bill")["said"])
    assert "Will we live?" in companion("journal").stdout
    assert "Bill ran. “Will Ana come?” asked Bill. Bill, we must go." in companion("journal").stdout
