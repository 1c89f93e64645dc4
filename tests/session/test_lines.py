"""Which typed lines are commands, which are stories, and which are names."""

import pytest

from companion.games import GAMES
from companion.session.commands import ROWS
from tests.support.playing import query

STORIES = "SELECT text FROM entries WHERE kind = 'story' AND live"

# One line for each form in the manual's "Type" column that takes an argument.
TYPED = {
    "roll": "roll 2d6",
    "draw": "draw weather",
    "odds of": "odds of 2d6",
    "note": "note Bring a pencil.",
    "dice": "dice auto",
    "cards": "cards auto",
    "search": "search lantern",
    "export": "export html",
    "help": "help roll",
    "ask": "ask Is the door locked?",
    "prompt": "prompt aftermath",
    "card": "card 3",
    "shuffle": "shuffle with jokers",
    "add": "add 2 to luck",
    "take": "take 1 from luck",
    "set": "set luck to 4",
    "counters": "counters luck",
    "clock": "clock doom 6",
    "tick": "tick doom",
    "track": "track crossing dangerous",
    "finish": "finish crossing",
    "give up": "give up doom",
    "limit": "limit luck from 0 to 5",
    "pick from": "pick from keepsakes",
    "remember place": "remember place Grey Ford, a crossing",
    "remember thing": "remember thing Thorn, a blade",
    "put": "put a locket in keepsakes",
    "sheet": "sheet keepsakes",
    "strike": "strike rope from keepsakes",
    "look up": "look up 3 in weather",
    "pass": "pass to Ana",
    "scene": "scene the old harbour",
    "remember": "remember Mara, a smuggler who owes us",
    "who is": "who is Mara",
    "eulogy for": "eulogy for Mara",
    "replace": "replace a smuggler who owes us with a ferrywoman",
    "that was": "that was Ana",
    "replay": "replay Mara",
    "rename": "rename Mara to Moira",
    "forget": "forget a ferrywoman",
    "voice": "voice alba",
    "microphone": "microphone 2",
    "speaker": "speaker 2",
    "wake word": "wake word sergeant",
}


@pytest.fixture
def free(play):
    return play("free", "--campaign", "c", "--players", "Ana")


def test_every_typed_form_runs_with_no_slash(free, home):
    assert set(TYPED) | {"unseat"} == {name for name, row in ROWS.items() if row.phrase.argument}
    for line in ["join Bo", "add rope to keepsakes", *TYPED.values(), "leave Bo"]:
        reply = free.offer(line)
        assert reply["said"] or reply["prompt"]["id"] != "entry", line
        if reply["prompt"]["id"] != "entry":
            free.send("")
    assert query(home, STORIES) == []


def test_a_near_miss_is_kept_and_remarked_on(free, home):
    misses = {
        "rol 2d6": "roll",
        "roll 2d6+": "roll",
        "Roll 2d6+": "roll",
        "draw wether": "draw",
        "Draw wether": "draw",
        "udno": "undo",
        "card three hundred and": "card",
        "dice fysical": "dice",
    }
    for line, name in misses.items():
        free.send(line)
        assert f"/help {name}" in free.said, line
    assert query(home, STORIES) == [(line,) for line in misses]


def test_prose_that_starts_with_a_commands_word_is_only_prose(free, home):
    prose = [
        "Roll call is at dawn.",
        "Ask anyone in the village.",
        "Ask yourself, who would do this?",
        "Help came too late.",
        "help came far too late for the horses",
        "Card games filled the evening.",
        "Search parties went out.",
        "Note how still the river is.",
        "remember when we were young and the war was a rumour",
        "Look up, she said.",
        "Pass the salt.",
        "Put out the light.",
        "Dice rattled in the cup.",
        "take the long road round the marsh",
        "Forget the ferry, he said.",
        "and then we ran",
        "not yet",
        "make camp",
        "search the house, he told me",
        "forget the ferry, we can swim",
    ]
    for line in prose:
        assert free.send(line)["said"] == [], line
    assert query(home, STORIES) == [(line,) for line in prose]


def test_a_refused_command_that_may_be_prose_says_why(free, home):
    assert "no counter called rations" in free.refuse("take 2 from rations")
    assert query(home, STORIES) == []
    free.send("keep that")
    assert query(home, STORIES) == [("take 2 from rations",)]


@pytest.mark.parametrize("restart", [False, True])
def test_a_story_drops_a_suggestion(free, play, home, restart):
    assert free.send("/draw wether")["prompt"]["kind"] == "choose"
    if restart:
        free.quit()
        free = play("--campaign", "c")
    assert free.send("We walked on.")["prompt"]["id"] == "entry"
    assert query(home, STORIES) == [("We walked on.",)]


def test_a_suggestion_outlasts_a_report_and_a_refusal_but_not_an_answer(war):
    playing = war()
    playing.send("/draw wether", "/status")
    assert "no face 11" in playing.refuse("1 2 3 4 5 11")
    assert playing.prompt["id"] == "table"
    assert playing.send("1 2 3 4 5 6")["prompt"]["id"] == "nickname"


def test_an_answer_keeps_the_question_as_it_was_asked(war, home):
    playing = war()
    asked = playing.until("scene").prompt["text"]
    playing.send("Rain.")
    assert query(home, "SELECT asked FROM entries WHERE text = 'Rain.'") == [(asked,)]


def test_a_dealt_prompt_is_the_question_until_it_is_answered(free, play, home):
    free.send("Before.", "prompt")
    dealt = free.said
    free.send("roll d6", "ask likely")
    free.quit()
    free = play("--campaign", "c")
    assert free.prompt["text"] == dealt
    free.send("The answer.", "After.")
    assert query(home, "SELECT text, asked FROM entries WHERE kind = 'story'") == [
        ("Before.", None),
        ("The answer.", dealt),
        ("After.", None),
    ]


@pytest.mark.parametrize(
    "names", ["Mina, Tom, Sandy and Joss", "Mina, Tom, Sandy, and Joss", "Mina & Tom; Sandy,Joss"]
)
def test_a_list_of_players_may_have_and_in_it(play, names):
    four = ["Mina", "Tom", "Sandy", "Joss"]
    assert play("free", "--players", names).state["players"] == four
    assert play().send("new", "free", names, "", "")["state"]["players"] == four


def test_talk_and_commands_take_no_seat(play):
    playing = play("true-believer")
    playing.send("Ana", "help")
    assert "Give a word or two" in playing.said
    assert playing.send("what do I do")["command"] == "help"
    assert "Say yes" in playing.refuse("I don't know")
    playing.send("no", "Mary Jo van der Berg", "will")
    playing.refuse("Who knows")
    playing.send("yes", "that's it", "you roll", "/status")
    assert [soldier["player"] for soldier in playing.until("scene").state["soldiers"]] == [
        "Ana",
        "Mary Jo van der Berg",
        "will",
        "Who knows",
    ]


def test_a_pause_survives_a_restart(free, play, home):
    free.send("pause")
    free.kill()
    free = play("--campaign", "c")
    assert "off the record" in free.refuse("Not for the journal.")
    free.send("resume")
    free.quit()
    play("--campaign", "c").send("For the journal.")
    assert query(home, STORIES) == [("For the journal.",)]


def test_a_report_is_followed_by_a_shorter_question_and_repeat_by_all_of_it(companion):
    result = companion("play", "true-believer", "--players", "Ana", input="/status\n/repeat\n")
    *_, whole = lines = result.stdout.splitlines()
    assert lines.count(whole) == 2
    reminder = next(line for line in lines[lines.index(whole) + 1 :] if line.endswith("?"))
    assert len(reminder) < len(whole)


@pytest.mark.parametrize("game", GAMES, ids=lambda game: game.name)
def test_no_game_takes_the_name_of_a_common_command(game):
    assert not {move.name for move in game.moves} & set(ROWS)


@pytest.mark.parametrize(
    ("game", "question"), [("true-believer", "nickname"), ("break", "name")], ids=str
)
def test_talk_and_commands_name_no_character(play, game, question):
    playing = play(game, "--players", "Ana").until(question)
    assert playing.send("help")["prompt"]["id"] == question
    assert playing.send("what do I do")["command"] == "help"
    assert "Say yes" in playing.refuse("I don't know")
    playing.send("no", "Help")
    assert "Help" in playing.said
