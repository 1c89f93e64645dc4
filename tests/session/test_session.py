import json
import random
import signal
import sys

import pytest

from companion.games import GAMES
from companion.home import Home
from companion.ports import Typed
from companion.record.store import open_store
from companion.sentence_model import Likenesses
from companion.session import path
from companion.session.controls import Controls
from companion.session.entrance import Request, open_session
from companion.settings import Settings
from companion.tables.library import open_library
from tests.support.playing import journal, query


def test_the_commands_and_resuming_work_at_every_question_of_a_life(war):
    playing, visited = war("Ana,Bo"), set()
    answers = {"serial": "1 2 3 4 5 6", "dice-count": "6", "action": "1 2 3 4 5 6"}
    playing.send(answers["serial"])
    while playing.prompt["id"] != "finished":
        prompt, state = playing.prompt, playing.state
        if prompt["id"] not in visited:
            visited.add(prompt["id"])
            playing.send("/status", "/help", "/repeat", "/undo", "/redo", "/quit")
            assert playing.process.wait() == 0
            playing = war("Ana,Bo")
            assert (playing.prompt, playing.state) == (prompt, state)
            assert playing.said.startswith("Welcome back to War.")
        playing.send(answers.get(prompt["id"], ""))
    assert visited >= {"true-name", "sector", "comrade-serial", "eulogy", "after-death"}


def test_the_recap_gives_the_turn_and_the_last_story(war):
    playing = war()
    playing.until("scene").send("The wind has dropped.")
    playing.quit()
    assert "Turn 1" in (recap := war().said)
    assert "The wind has dropped." in recap


def test_undo_takes_an_answer_with_its_rolls_and_cannot_fish(play):
    playing = play("true-believer", "--players", "Ana", "--seed", 4)
    before = playing.until("dice-count").state
    first = playing.send("5")
    assert first["state"] != before
    assert playing.send("undo")["state"] == before
    assert playing.said == "Undone: Ana's answer, 5."
    playing.send("roll 3d10")
    assert playing.send("5") == first


def test_undone_words_leave_the_journal_but_stay_in_the_database(war, home):
    playing = war()
    playing.until("scene").send("First try.", "/undo")
    assert "First try." not in journal(home, "Ana")
    playing.send("/redo")
    assert "First try." in journal(home, "Ana")
    playing.send("/undo", "Second try.")
    assert "nothing to redo" in playing.refuse("/redo")
    assert query(home, "SELECT text, live FROM entries WHERE kind = 'story'") == [
        ("First try.", 0),
        ("Second try.", 1),
    ]


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("1 2 3 4 5 11", "no face 11"),
        ("1 2 3", "That is 3 faces"),
        ("staus", "Did you mean status?"),
        ("/undp", "Did you mean undo?"),
        ("/xyzzy", "/help"),
        ("roll 2d", "2d"),
        ("draw xyzzy", "No table"),
        ("undo", "nothing to undo"),
        ("odds", "living soldier"),
    ],
)
def test_bad_input_gets_a_reason_and_the_same_question(war, line, reason):
    assert reason in war().refuse(line)


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (["true-believer", "--players", "Ana, ana"], "cannot both be called Ana"),
        (["true-believer", "--players", " ,"], "at least one player"),
        (["true-believer", "--players", "Ana", "--rule", "easy"], "zero-is-low"),
        (["chess"], "true-believer"),
    ],
)
def test_a_bad_command_line_starts_nothing(companion, home, arguments, reason):
    result = companion("play", *arguments)
    assert (result.returncode, result.stdout) == (2, "")
    assert reason in result.stderr
    assert query(home, "SELECT * FROM campaigns") == []


@pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_is_a_clean_exit(war, home, stop):
    playing = war()
    playing.until("scene").send("Kept.")
    playing.process.send_signal(stop)
    assert playing.process.wait() == 0
    assert "Kept." in journal(home, "Ana")


def test_with_nothing_named_it_asks_and_then_offers_the_last_campaign(play):
    playing = play()
    playing.send("True Believer", "Ana")
    assert "cannot both" in playing.refuse("ANA")
    playing.send("Oops", "/undo", "Bo", "", "my own dice", "1 2 3 4 5 6")
    assert (playing.prompt["id"], playing.prompt["player"]) == ("nickname", "Bo")
    playing.quit()
    again = play()
    assert again.prompt["choices"] == ["continue", "new"]
    assert again.send("")["prompt"] == playing.prompt


def test_a_campaign_remembers_its_players_dice_and_rules(war, play):
    war("Ana,Bo", "--rule", "zero-is-low").quit()
    playing = play("--campaign", "war")
    assert playing.prompt["dice"] == "6d10"
    assert playing.send("0 0 0 0 0 9")["state"]["soldiers"][0]["digits"] == [0, 0, 0, 0, 0, 9]
    assert playing.prompt["player"] == "Bo"


def test_with_physical_dice_a_side_roll_is_a_question_too(war, home):
    playing = war()
    asked = playing.until("scene").prompt
    assert playing.send("/roll 2d6+1d4")["prompt"]["dice"] == "2d6"
    assert "no face 7" in playing.refuse("7 1")
    playing.send("I rolled three and five")
    playing.quit()
    playing = war()
    assert playing.prompt["dice"] == "1d4"
    assert playing.send("2")["prompt"] == asked
    assert "Total 10." in journal(home, "Ana")
    assert playing.send("/undo")["prompt"] == asked
    assert "Total 10." not in journal(home, "Ana")


def test_a_note_may_follow_its_command_or_be_asked_for(war, home):
    playing = war()
    playing.send("note Bring snacks, *please*.", "note", "And a pencil.")
    assert playing.prompt["id"] == "serial"
    assert "Bring snacks, *please*." in journal(home, "Ana")
    assert "And a pencil." in journal(home, "Ana")


def test_a_story_that_starts_like_a_command_is_a_story(war, home):
    playing = war()
    playing.until("scene").send("Roll call is at dawn.", "//slash first", "undo", "keep that")
    stories = query(home, "SELECT text FROM entries WHERE kind = 'story' AND live")
    assert stories == [("Roll call is at dawn.",), ("/slash first",), ("undo",)]


def test_a_pipe_gets_plain_text_with_no_control_codes(companion):
    result = companion("play", "true-believer", "--players", "Ana", input="\x1b[31mRed\n\n/map\n")
    assert result.returncode == 0
    assert "[The front: 0, 0" in result.stdout
    assert "Red" in result.stdout
    assert "\x1b" not in result.stdout


def test_one_campaign_is_played_in_one_window(war, companion):
    war()
    result = companion("play", "--campaign", "War")
    assert result.returncode == 1
    assert "another window" in result.stderr


WILD_LINES = [
    *("/undo", "/undo", "/redo", "/skip", "/status", "/odds", "/map", "/recap", "/help", "/note"),
    *("/join Cy", "/join Ana", "/leave Ana", "/leave Bo", "/pace brief", "/pace full", "/roll d6"),
    *("/dice auto", "/dice physical", "/end story", "/scratch that", "/pause", "/resume"),
    *(
        "9",
        "9",
        "20",
        "yes",
        "enlist",
        "Bo",
        "{oops} %s",
        "/draw weather",
        "/x card",
        "/veil",
        "/forget",
        "/prompt",
        "/card 20",
        "/ask",
        "/idea",
        "/scene",
        "/add 1 to luck",
        "/eulogy for Mara",
        "/who is Mara",
        "resist",
    ),
]


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES, ids=lambda game: game.name)
@pytest.mark.parametrize("seed", range(4))
def test_no_run_of_lines_breaks_a_game_or_its_journals(home, game, seed):
    generator = random.Random(seed)
    players = ",".join(["Ana", "Bo"][: game.seats])
    with open_store(Home.at(home)) as store:
        request = Request(game.name, "Wild", players, seed=seed)
        controls = Controls(home / "settings.json", Settings())
        session = open_session(
            store, open_library(home / "tables"), request, controls, Likenesses(None)
        )
        reply = path.greet(session)
        for _ in range(400):
            before = reply
            line = generator.choice(WILD_LINES) if generator.random() < 0.5 else ""
            if before.prompt.kind == "finished" or generator.random() < 0.02:
                line = "/undo" if before.prompt.kind == "finished" else "/end the war"
            reply = path.handle(session, Typed(line))
            json.dumps(reply.state)
            assert reply.ok or (reply.prompt, reply.state) == (before.prompt, before.state)
        kept_up = journal(home, "Ana")
        (home / "journals" / "Wild" / "Ana.md").unlink()
        session.campaign.tidy()
    assert journal(home, "Ana") == kept_up


def test_a_name_just_given_can_be_replaced(war):
    playing = war()
    playing.send("1 2 3 4 5 6", "Old Cattle", "/replace cattle with Kettle")
    assert playing.state["soldiers"][0]["nickname"] == "Old Kettle"
    assert playing.send("/undo")["prompt"]["id"] == "nickname"


def test_corrections_to_a_story_are_revisions_that_undo_takes_back(play, home):
    playing = play("free", "--players", "Ana,Bo")
    playing.send("Cattle led the cattlemen.", "replace Cattle with Kettle", "that was Bo")
    told = "SELECT speaker, text FROM entries"
    assert query(home, told) == [("Bo", "Kettle led the cattlemen.")]
    playing.send("undo", "undo")
    assert query(home, told) == [(None, "Cattle led the cattlemen.")]


@pytest.mark.parametrize("content", ["{", "[]", '{"speed": 9}', '{"wake_word": 5}'])
def test_a_bad_settings_file_is_named(companion, home, content):
    home.mkdir()
    (home / "settings.json").write_text(content)
    result = companion("play", "free")
    assert result.returncode == 2
    assert "settings.json" in result.stderr
