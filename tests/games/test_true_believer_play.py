import json

import pytest

from tests.support.playing import files_holding, journal, query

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
        "Kettle.md",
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


@pytest.mark.parametrize("deferral", ["", "on paper", "I'll write it down", "/skip"])
def test_a_true_name_on_paper_is_asked_for_at_the_death(war, home, deferral):
    playing = war()
    enlist(playing, true_name=deferral)
    fatal_roll(playing)
    playing.until("true-name").send("Elias Thorn")
    assert "Their True Name was Elias Thorn." in journal(home, "Ana")


def test_a_comrades_nickname_is_read_back_in_a_sentence_of_its_own(war):
    playing = war()
    enlist(playing)
    fatal_roll(playing)
    for nickname in ("Moth", "Old Ash", "Ladder"):
        (said,) = playing.until("comrade-name").send(nickname)["said"]
        assert said.endswith(f" {nickname}.")


def test_several_may_give_a_eulogy_and_the_comrades_remembered_are_recorded(war, home):
    playing = war("Ana,Bo,Cy")
    for nickname in ("Kettle", "Magpie", "Deacon"):
        enlist(playing, nickname)
    fatal_roll(playing)
    playing.until("comrade-name").send("Old Moth")
    playing.until("comrade-name").send("Ash")
    playing.until("eulogy").send("He and old moth never washed.")
    spoke, offer = playing.replies[-1]["said"]
    assert spoke == "Cy spoke for Elias Thorn, and remembered Old Moth."
    assert '"another eulogy"' in offer
    assert playing.prompt["id"] == "after-death"
    playing.send("Bo speaks too", "I owed him a shirt.")
    assert playing.said == "Bo spoke for Elias Thorn."
    playing.send("sit out")
    assert "straight after" in playing.refuse("/another eulogy")
    assert "I owed him a shirt." in journal(home, "Bo")
    assert "I owed him a shirt." in journal(home, "Ana")
    assert "I owed him a shirt." not in journal(home, "Cy")


def test_a_war_that_is_ending_still_asks_who_else_speaks(war):
    playing = war("Ana,Bo,Cy")
    for nickname in ("Kettle", "Magpie", "Deacon"):
        enlist(playing, nickname)
    fatal_roll(playing)
    playing.send("end the war", "He held the door.", "yes")
    assert (playing.prompt["id"], playing.prompt["player"]) == ("eulogy", "Bo")
    assert playing.send("He did.", "no")["prompt"]["kind"] == "finished"


def test_the_symbol_is_announced_and_may_be_changed_before_or_after(war, companion, tmp_path):
    def symbols():
        assert companion("export", "--format", "json", "--out", tmp_path / "a.json").returncode == 0
        marks = json.loads((tmp_path / "a.json").read_text("utf-8"))["map"]["marks"]
        return [(mark["turn"], mark["sector"], mark["symbol"]) for mark in marks]

    playing = war("Ana", "--pace", "brief")
    enlist(playing)
    assert "no mark to change" in playing.refuse("/symbol bell")
    playing.send("I wait.", "1", "10", "3", "A cup, still warm.")
    assert "with the cup" in playing.said
    playing.send("I run.", "1", "10", "/mark it with a bell")
    assert symbols() == [(1, 3, "bell")]
    playing.send("/undo", "7", "/change the symbol to Old Mill", "A letter.")
    assert symbols() == [(1, 3, "cup"), (2, 7, "Old Mill")]


def test_a_later_turn_asks_six_stories_in_85_words_and_the_brief_pace_is_offered_once(war):
    playing = war("Ana,Bo,Cy")
    for nickname in ("Kettle", "Magpie", "Deacon"):
        enlist(playing, nickname)
    for _ in range(3):
        playing.until("action").send("10")
    start = len(playing.until("scene").replies)
    playing.until("action").send("10")
    turn = playing.until("scene").replies[start:]
    assert [reply["prompt"]["id"] for reply in turn] == [
        *("details", "deed", "dice-count", "action", "sector", "advance", "prize", "found", "scene")
    ]
    assert sum(len(" ".join([*r["said"], r["prompt"]["text"]]).split()) for r in turn) <= 85
    offers = [r["state"]["turn"] for r in playing.replies if "brief pace" in " ".join(r["said"])]
    assert offers == [2]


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


def test_a_true_name_is_not_among_the_lines_that_history_is_made_from(war, home):
    enlist(war())
    assert query(home, "SELECT input FROM steps WHERE input IN ('Kettle', 'Elias Thorn')") == [
        ("Kettle",)
    ]


def test_a_roll_on_the_side_does_not_change_the_games_next_one(play):
    def first_action(campaign, *asides):
        playing = play("true-believer", "--players", "Ana", "--campaign", campaign, "--seed", 1)
        return playing.until("dice-count").send(*asides, "5")["said"]

    assert first_action("With", "/roll 3d6") == first_action("Without")
