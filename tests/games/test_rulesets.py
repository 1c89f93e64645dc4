"""Free play with a Datasworn ruleset."""

import pytest

from tests.support.playing import files_holding, journal
from tests.support.rulesets import expansion, ruleset, saved


@pytest.fixture
def file(tmp_path):
    return saved(tmp_path / "tide.json", ruleset())


@pytest.fixture
def tide(play, file):
    """Nerve 3 and craft 2."""
    playing = play(file, "--campaign", "c", "--dice", "physical")
    playing.send("Isa", "", "")
    return playing


def said(playing, *lines):
    playing.send(*lines)
    return playing.said


def test_the_character_is_asked_for_and_keeps_the_files_bounds(tide):
    values = {"name": "Isa", "nerve": 3, "craft": 2, "hull": 4, "momentum": 2, "renown": 0}
    assert (tide.state["values"], tide.state["roll"]) == (values, None)
    assert said(tide, "add 12 to hull") == "Hull: 4 of 4. It goes no higher."
    assert said(tide, "take one momentum", "take +2 momentum") == "Momentum: 5."
    assert said(tide, "suffer -1 momentum", "take 1 from momentum") == "Momentum: 3."
    assert tide.send("lose twenty momentum")["state"]["values"]["momentum"] == -6


@pytest.mark.parametrize(
    ("line", "faces", "score", "outcome"),
    [
        ("brave the water with nerve", "2 4 5", 5, "weak hit"),
        ("/brave the water +nerve +1", "2 4 5", 6, "strong hit"),
        ("I brave the water with craft, plus one.", "2 5 9", 5, "miss"),
        ("/brave the water +nerve -2", "2 1 3", 3, "weak hit"),
        ("brave the water with nerve plus four", "6 10 10", 10, "miss"),
        ("bail", "1 4 5", 5, "weak hit"),
        ("/strike", "1 1 1", 4, "strong hit"),
        ("strike with craft", "1 1 3", 3, "weak hit"),
    ],
)
def test_an_action_roll(tide, line, faces, score, outcome):
    challenge = [int(face) for face in faces.split()[1:]]
    roll = tide.send(line, faces)["state"]["roll"]
    assert (roll["score"], roll["challenge"], roll["outcome"]) == (score, challenge, outcome)
    assert roll["match"] == ("match" in tide.said) == (challenge[0] == challenge[1])
    assert tide.send("undo")["state"]["roll"] is None


def test_a_move_asks_how_and_tells_its_outcome_without_markup(tide):
    assert tide.send("brave the water")["prompt"]["choices"] == ["nerve", "craft"]
    tide.send("craft")
    assert "A d6 has no 7" in tide.refuse("7 1 1")
    assert said(tide, "1 1 9").endswith("Weak hit. Choose one. Lose time. Bail.")
    assert said(tide, "bail", "1 9 9").endswith('It fails. For the table, say "draw Mishap".')
    assert said(tide, "drift") == said(tide, "what is drift") == "Drift. When you drift, wait."


def test_no_move_replaces_a_safety_word(tide):
    assert tide.send("pause")["command"] == "pause"


def test_momentum_is_burned_cancels_a_die_and_is_lowered_by_impacts(tide):
    assert "burn" not in said(tide, "strike", "1 5 6")
    assert "would not improve" in tide.refuse("burn momentum")
    tide.send("mark soaked", "set momentum to 10")
    assert tide.state["values"]["momentum"] == 9
    assert "straight after" in tide.refuse("burn momentum")
    assert said(tide, "strike", "1 5 6").endswith("burn momentum, at 9, for a strong hit.")
    state = tide.send("burn momentum")["state"]
    assert (state["roll"]["score"], state["values"]["momentum"]) == (9, 1)
    assert "resets to 0" in said(tide, "mark lame", "mark lost")
    tide.send("strike lost from impacts", "clear lame", "set momentum to 10")
    assert tide.state["values"]["momentum"] == 9
    assert tide.send("set momentum to -4", "strike", "4 1 9")["state"]["roll"]["score"] == 3


def test_a_progress_roll_asks_which_track_and_takes_no_momentum(tide):
    assert "no track" in tide.refuse("I keep my word")
    tide.send("track Bring the salt caravan home dangerous", "track Avenge my brother Tam epic")
    tide.send("tick salt caravan twice", "set momentum to 9", "I keep my word", "the caravan")
    assert tide.send("3 5")["state"]["roll"]["score"] == 4
    assert "straight after" in tide.refuse("burn momentum")
    assert "Tam: progress 0" in said(tide, "finish the caravan", "keep your word", "1 2")
    assert "Retire, renown" in said(tide, "retire", "1 2")


def test_an_asset_brings_abilities_a_meter_and_a_move(tide):
    assert tide.send("Whistle.")["command"] is None
    assert "It wakes you" in said(tide, "take the otter asset", "upgrade my otter", "Sentry")
    assert "Otter pluck: 3 of 3" in said(tide, "sheet")
    assert "Otter abilities: Diver and Sentry" in tide.said
    assert "Sentry, marked: It wakes you. Thief: It" in said(tide, "what is otter")
    assert tide.send("Whistle.", "1 2 3")["state"]["roll"]["move"] == "Whistle"


def test_an_expansion_joins_and_the_campaign_keeps_its_copy(companion, play, file, tmp_path, home):
    for added in (saved(tmp_path / "caves.json", expansion()), file):
        assert companion("games", "add", added).returncode == 0
    assert "caves" not in companion("games", "list").stdout
    play("low tide", "--campaign", "c").until("entry").quit()
    (home / "games" / "caves.json").unlink()
    playing = play("--campaign", "c")
    assert playing.send("go under")["state"]["roll"]["move"] == "Go Under"
    assert said(playing, "draw theme") == "Theme: Salt"
    assert said(playing, "draw cave theme") == "Cave Theme: Echo"
    assert said(playing, "draw boat names b") == "Boat Names B: Skua"
    assert said(playing, "idea").endswith("Moor, Salt.")


def test_an_expansion_that_is_added_later_joins_a_campaign(companion, play, tide, file, tmp_path):
    tide.quit()
    for added in (file, saved(tmp_path / "caves.json", expansion())):
        companion("games", "add", added)
    assert play("--campaign", "c").state["values"]["depth"] == 0


def test_the_next_evening_and_the_book(tide, play, companion, home):
    tide.send("track Find the bell dangerous", "track Wolf troublesome", "strike", "3 2 9")
    tide.send("lose one hull", "lose one hull", "finish wolf", "We ran for the shore.")
    tide.quit()
    recap = play("--campaign", "c").said
    assert "Find the bell, dangerous: 0 of 10. Hull: 2 of 4. Momentum: 2." in recap
    assert recap.endswith("We ran for the shore.")
    assert "Strike with nerve: 3, plus 3" in journal(home, "Player")
    book = companion("export", "--out", "-").stdout
    assert "Strike with nerve: weak hit (6 against 2 and 9) · Hull: 2 of 4<" in book
    assert "## The company\n\nIsa." in book
    assert "**Find the bell:** □□□□□□□□□□ 0 of 10 (dangerous)" in book
    assert "An Invented Author, licensed under CC BY 4.0" in book
    story = companion("export", "--story-only", "--out", "-").stdout
    assert "Wolf: finished." in story
    assert "Hull" not in story
    log = companion("export", "--format", "lonelog", "--out", "-").stdout
    assert "d: Strike with nerve 6 vs 2,9 -> Weak hit\n[PC:Hull 3/4]" in log


def test_a_forgotten_vow_is_nowhere(tide, home):
    tide.send("track Find Zebedee epic", "keep your word", "1 2", "/forget Find Zebedee", "yes")
    assert files_holding(home, "Zebedee") == []


def broken(path, value):
    package = node = ruleset()
    *above, last = path.split("/")
    for key in above:
        node = node[int(key) if key.isdecimal() else key]
    node[last] = value
    return package


@pytest.mark.parametrize(
    ("path", "value", "sentence"),
    [
        ("type", "oracle", "is no Datasworn ruleset"),
        ("moves", [], ""),
        ("moves/sea/contents", "none", '"contents" must be an object'),
        ("moves/sea/contents/bail/name", "*", "needs a name"),
        ("moves/sea/contents/bail/outcomes", None, "Bail has no text for a strong hit"),
        ("moves/sea/contents/bail/text", "x" * 20_001, "over 20,000 characters"),
        ("moves/sea/contents/bail/trigger/conditions/0/roll_options/0/stat", "luck", '"luck"'),
        ("moves/sea/contents/bail/trigger/conditions/0/roll_options/0/using", "stat.", '"using"'),
        ("rules/condition_meters/hull/max", "four", '"max" must be a whole number'),
        ("rules/condition_meters/hull/min", 9, 'above its "max"'),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_fault_names_its_line(companion, tmp_path, path, value, sentence):
    done = companion("games", "check", saved(tmp_path / "bad.json", broken(path, value)))
    assert done.returncode == (2 if sentence else 0)
    assert sentence in done.stderr
    assert path in ("type", "moves") or "bad.json:" in done.stderr


def test_a_strangers_words_stay_text(play, tmp_path):
    package = broken("moves/sea/contents/bail/name", "Bail (a|b) {text} \x1b[2J")
    playing = play(saved(tmp_path / "odd.json", package)).until("entry")
    assert "\x1b" not in said(playing, "/bail a b text 2j")
    assert playing.state["roll"]["move"].startswith("Bail (a|b) {text}")
