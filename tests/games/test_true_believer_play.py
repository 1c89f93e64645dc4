import json

import pytest

from tests.support.playing import files_holding, journal

TWELVE = ",".join(f"P{number}" for number in range(12))


def enlist(playing, nickname="Kettle", true_name="Elias Thorn"):
    playing.send("1 2 3 4 5 6", nickname, true_name)


def fatal_roll(playing):
    playing.until("dice-count").send("6", "1 2 3 4 5 6")


def test_a_living_soldiers_true_name_is_nowhere_even_after_undoing_their_death(
    war, home, companion
):
    playing = war("Ana,Bo")
    enlist(playing)
    enlist(playing, "Magpie", "Oda Marsh")
    playing.send("/status", "/recap", "/undo", "/redo", "/repeat", "/export")
    fatal_roll(playing)
    assert "Elias" not in json.dumps(playing.replies)
    assert files_holding(home, "Elias", skip_database=True) == []

    playing.until("eulogy").send("Elias Thorn held the door.", "/export")
    assert files_holding(home, "Elias Thorn", skip_database=True) == [
        "Ana.md",
        "Bo.md",
        "chronicle.md",
    ]

    while playing.prompt["id"] != "memory":
        playing.send("/undo")
    seen = len(playing.replies) - 1
    while not playing.state["soldiers"][0]["alive"]:
        playing.send("/undo")
    playing.send("/repeat", "/status", "/recap", "/search door", "/forget held the door", "no")
    assert companion("search", "Elias").stdout == ""
    assert "Elias" not in json.dumps(playing.replies[seen:])
    assert files_holding(home, "Elias", skip_database=True) == []
    assert "Oda" not in json.dumps(playing.replies)
    assert companion("export").returncode == 0
    assert files_holding(home, "Oda M", skip_database=True) == []


@pytest.mark.parametrize("deferral", ["", "on paper", "/skip"])
def test_a_true_name_on_paper_is_asked_for_at_the_death(war, home, deferral):
    playing = war()
    enlist(playing, true_name=deferral)
    fatal_roll(playing)
    playing.until("true-name").send("Elias Thorn")
    assert "Their True Name was Elias Thorn." in journal(home, "Ana")


def test_several_may_give_a_eulogy_and_the_comrades_remembered_are_recorded(war, home):
    playing = war("Ana,Bo,Cy")
    for nickname in ("Kettle", "Magpie", "Deacon"):
        enlist(playing, nickname)
    fatal_roll(playing)
    playing.until("comrade-name").send("Old Moth")
    playing.until("comrade-name").send("Ash")
    playing.until("eulogy").send("He and old moth never washed.")
    assert playing.said == "Cy spoke for Elias Thorn, and remembered Old Moth."
    assert playing.prompt["default"] == "no"
    playing.send("Bo", "I owed him a shirt.", "", "sit out")
    assert "I owed him a shirt." in journal(home, "Bo")
    assert "I owed him a shirt." in journal(home, "Ana")
    assert "I owed him a shirt." not in journal(home, "Cy")


def test_those_who_sit_out_still_tell_and_may_enlist_later(war):
    playing = war("Ana,Bo")
    enlist(playing)
    enlist(playing, "Magpie")
    fatal_roll(playing)
    playing.until("after-death").send("sit out")
    assert playing.until("details").prompt["player"] == "Ana"
    playing.send("/join ana")
    playing.until("action").send("10")
    assert playing.until("serial").prompt["player"] == "Ana"


def test_players_join_and_leave_in_the_middle_of_a_war(war, home):
    playing = war("Ana,Bo")
    enlist(playing)
    enlist(playing, "Magpie")
    assert "cannot both be called Bo" in playing.refuse("/join BO")
    playing.send("/join Cy", "/leave Ana")
    assert (playing.prompt["id"], playing.prompt["player"]) == ("serial", "Cy")
    enlist(playing, "Deacon")
    assert playing.prompt["player"] == "Bo"
    playing.send("/leave Cy")
    assert "only player" in playing.refuse("/leave Bo")
    playing.send("/join Ana")
    playing.until("action").send("10")
    assert "Kettle" in playing.until("scene").said
    assert "Deacon enlisted" in journal(home, "Cy")


def test_twelve_may_play_in_a_fixed_order(play):
    playing = play("true-believer", "--players", TWELVE, "--seed", 1, "--pace", "brief")
    order = [playing.until("deed").send("")["prompt"]["player"] for _ in range(13)]
    assert order == [*TWELVE.split(","), "P0"]
    assert "seats 12 players" in playing.refuse("/join One More")


def test_a_brief_turn_asks_the_player_once_and_the_table_once(war):
    playing = war("Ana,Bo", "--pace", "brief")
    enlist(playing)
    enlist(playing, "Magpie")
    start = len(playing.replies) - 1
    playing.send("I wait.", "1", "10", "5", "A cup.")
    prompts = [reply["prompt"] for reply in playing.replies[start:]]
    assert [each["player"] for each in prompts if each["kind"] == "story"] == ["Ana", "Bo", "Bo"]
    assert "Turn 2" in playing.said


def test_ending_the_war_waits_for_the_eulogy_of_one_who_is_dying(war):
    playing = war()
    enlist(playing)
    fatal_roll(playing)
    playing.send("end the war")
    playing.until("eulogy").send("He held the door.")
    assert playing.prompt["kind"] == "finished"


def test_ending_the_war_keeps_the_living_secret_and_can_be_undone(war, home):
    playing = war()
    enlist(playing)
    playing.send("/end the war")
    assert playing.prompt["kind"] == "finished"
    assert files_holding(home, "Ben Scerri", skip_database=True) == ["chronicle.md"]
    assert files_holding(home, "Elias", skip_database=True) == []
    assert playing.send("undo")["prompt"]["id"] == "scene"


def test_thirty_turns_do_not_sound_alike(war):
    playing = war()
    enlist(playing)
    for _ in range(30):
        playing.until("action").send("10")
    for prompt_id in ("scene", "deed", "advance", "prize", "found"):
        asked = [r["prompt"]["text"] for r in playing.replies if r["prompt"]["id"] == prompt_id]
        assert len(set(asked)) >= 6
        assert all(asked[turn] != asked[turn + 1] for turn in range(len(asked) - 1))
