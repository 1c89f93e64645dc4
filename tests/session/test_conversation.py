"""Ordinary speech, already written down, through the whole session. The lines are model-written."""

import pytest

from companion.sentence_model import Likenesses

LATE = {"waited": 60}


@pytest.fixture
def solo(sit):
    return lambda question: sit("true-believer", "Ana").until(question)


@pytest.fixture
def table(sit):
    return lambda question: sit("true-believer", "Ana,Bo", dice="physical").until(question)


@pytest.fixture
def free(sit):
    return sit("free", "Ana")


def undone(sitting):
    return sitting.type("/undo").parts[-1]


# The lobby, names and answers.


@pytest.mark.parametrize(
    ("lines", "players", "physical"),
    [
        (["I'm Martin.", "It's just me.", "You can roll for me."], ("Martin",), False),
        (["It's just me.", "My name is Martin.", "You do it."], ("Martin",), False),
        (
            ["Martian.", "No, I said Martin.", "No, just Martin.", "You can roll."],
            ("Martin",),
            False,
        ),
        (
            ["Ana and Bo.", "Cy too.", "That's all of us.", "We have our own dice."],
            ("Ana", "Bo", "Cy"),
            True,
        ),
    ],
)
def test_the_lobby(sit, lines, players, physical):
    lobby = sit()
    assert all(lobby.say(line).ok for line in ["Let's play True Believer.", *lines])
    campaign = lobby.session.campaign
    assert (campaign.players, campaign.position.physical_dice) == (players, physical)


@pytest.mark.parametrize("give", ["say", "type"])
def test_a_name_is_read_back_and_the_next_line_may_put_it_right(solo, give):
    war = solo("nickname")
    getattr(war, give)("I think we'll call him Sparo.")
    assert war.said.startswith("Sparo it is.")
    getattr(war, give)("No, I said Sparrow.")
    soldier = war.session.campaign.position.state.soldier
    assert (soldier.nickname, bool(soldier.true_name), war.at) == ("Sparrow", False, "true-name")
    assert war.say("Yeah, that's right.").prompt.id == "true-name"


def test_a_correction_may_name_what_was_wrong(table):
    war = table("nickname")
    war.say("Let's call her Lockie.", "Companion, no, it's lucky, not Lockie.")
    assert "Lucky" in war.said


def test_a_short_answer_is_read_back_too(sit, home):
    (home / "games").mkdir(parents=True)
    (home / "games" / "boat.md").write_text(
        "`ask for boat` What is your boat called?\n\n`ask` Why?\n"
    )
    game = sit("boat", "Ana")
    assert game.say("A wooden shoe.").parts[0] == "I have A wooden shoe."


def test_after_two_failures_spelling_is_offered(solo):
    war = solo("nickname")
    assert "spell it" not in str(war.say("Barrow.", "Go back.").parts)
    assert "spell it" in war.say("Narrow.", "Go back.").parts[-1]


def test_a_spoken_name_keeps_its_capital_in_replace(free):
    free.say(
        "We waited for Cattle by the well.",
        "Replace cattle with kettle.",
        "Replace well with mill.",
    )
    assert free.stories == ["We waited for Kettle by the mill."]


def test_the_next_line_may_put_an_answer_right(solo):
    war = solo("dice-count")
    war.say("Four please.", "No, I meant two.")
    assert (war.at, undone(war)) == ("sector", "Undone: Ana's answer, 2.")


def test_a_bare_no_before_a_roll_corrects_nothing(table):
    war = table("dice-count")
    assert war.say("Just one.", "Oh no, it's a two.").prompt.id == "sector"


def test_faces_may_come_in_several_breaths_or_start_again(table):
    war = table("serial")
    assert "need 3 more dice" in war.say("Two, two, five.").parts[0]
    assert "225781" in str(war.say("Seven, eight, one.").parts)
    war.until("serial").say("Nine, nine.")
    assert "123456" in str(war.say("One, two, three, four, five, six.").parts)


def test_wrong_faces_are_not_met_with_silence(table):
    assert "no face 12" in table("serial").say("Twelve, three, four, five, six, seven.").parts[0]


def test_what_is_unmistakable_counts_however_late(table):
    war = table("serial")
    assert war.say("Okay, I got three, seven, nine, two, five and eight.", **LATE).ok
    assert war.say("I think we should call him Bishop.", **LATE).ok
    assert war.say("I'll keep it on paper.", **LATE).prompt.id == "serial"


def test_a_late_answer_that_might_be_talk_is_checked(table):
    war = table("dice-count")
    assert war.say("I have three cats.", **LATE) is None
    assert war.say("I take three if I were you.") is None
    assert (war.say("Three dice.", **LATE).parts, war.at) == (["Three dice?"], "dice-count")
    assert war.say("Yes.").prompt.dice == "3d10"


# Stories.


@pytest.mark.parametrize("closer", ["End story.", "That's it.", "Okay, we're done.", "The end."])
def test_at_a_table_a_story_is_held_until_it_is_closed(table, closer):
    war = table("scene")
    assert war.say("Sparrow is in a shell hole.", "It is midnight.") is None
    assert war.stories == []
    assert war.say(closer, **LATE).prompt.id == "details"
    assert war.stories == ["Sparrow is in a shell hole. It is midnight."]


@pytest.mark.parametrize(
    "lines",
    [
        ["Okay, start story.", "Rope burns."],
        ["Start story. Rope burns."],
        ["Stark's story, rope burns."],
    ],
)
def test_start_story_drops_what_was_held(table, lines):
    war = table("scene")
    war.say("Who has the crisps?", *lines, "End story.")
    assert war.stories == ["Rope burns."]


def test_what_is_plainly_talk_is_left_out_aloud_and_can_be_kept(table):
    war = table("scene")
    war.say("The flares go up.", "Oh, well told, Ana.", "They come down.", "End story.")
    assert ('left out "Oh, well told, Ana"' in war.said, war.told) == (
        True,
        "The flares go up. They come down.",
    )
    war.say("Keep that.")
    assert war.told == "The flares go up. Oh, well told, Ana. They come down."


def test_a_last_sentence_may_close_or_pause(solo):
    war = solo("scene")
    assert war.say("He fires. Okay, that's all.").prompt.id == "details"
    assert war.say("Smoke rises. Can we pause for a second?").prompt.id == "paused"
    assert war.stories == ["He fires.", "Smoke rises."]


def test_a_reason_for_a_pause_is_no_story(solo):
    war = solo("scene")
    assert war.say("Sorry, someone's at the door, can we pause?").command == "pause"
    assert war.stories == []


def test_after_a_lull_held_words_are_offered_once(table):
    war = table("scene")
    assert war.wait() is None
    war.say("The flares go up.")
    assert "keep" in war.wait().parts[0]
    assert (war.say("And come down."), war.wait(), war.stories) == (None, None, [])
    war.say("That's it.", "Smoke.")
    war.wait()
    war.say("Yes please.", **LATE)
    assert (war.stories, war.at) == (["The flares go up. And come down.", "Smoke."], "deed")


@pytest.mark.parametrize(
    "moving", ["Companion, skip.", "Companion, save and quit.", "Companion, go back."]
)
@pytest.mark.parametrize(("answer", "kept"), [("Yes.", ["The flares go up."]), ("No.", [])])
def test_play_asks_before_it_leaves_held_words(table, moving, answer, kept):
    war = table("scene")
    reply = war.say("The flares go up.", moving)
    assert (reply.last, war.at, war.stories) == (False, "scene", [])
    assert war.say(answer).last == ("quit" in moving)
    assert war.stories == kept


def test_a_roll_on_the_side_leaves_them_held(table):
    war = table("scene")
    war.say("The flares go up.", "Companion, roll two d six.", "Three and four.", "End story.")
    assert war.stories == ["The flares go up."]
    war.say("Companion, draw a card.", "Smoke drifts.", "Keep that.")
    assert war.stories == ["The flares go up.", "Smoke drifts."]


def test_closing_an_empty_story_says_so(solo):
    war = solo("scene")
    assert ("nothing" in war.say("I'm done.").parts[0], war.at) == (True, "scene")
    assert ("was nothing" in war.say("I'm done.").parts[0], war.at) == (True, "details")


@pytest.mark.parametrize(
    ("line", "command"),
    [
        *(("Okay, I'm done.", "end story"), ("End story, please.", "end story")),
        *(("Sorry, go back.", "undo"), ("No, delete that.", "scratch that")),
        *(("Pass.", "skip"), ("Skip this one.", "skip"), ("Next.", "skip")),
        *(("What can I say?", "help"), ("What was that?", "repeat"), ("Goodbye.", "quit")),
        *(("Hmm. Let me think.", "hold on"), ("Companion, scratch all that.", "start over")),
        *(("Can we pause for a second?", "pause"), ("I'm using the X card.", "x card")),
        *(("Hey companion, draw a card.", "card"), ("Let's flip a coin.", "coin")),
        ("Can you roll two d six for me please?", "roll 2d6"),
        *(("He said that he was done.", None), ("We go back for the wounded.", None)),
        *(("I pause at the door.", None), ('"Help."', None), ("Rain falls. Draw a card.", None)),
    ],
)
@pytest.mark.parametrize("give", ["say", "type"])
def test_in_a_story_a_short_line_by_itself_is_obeyed(solo, give, line, command):
    war = solo("scene")
    war.say("The mud is deep.")
    assert getattr(war, give)(line).command == command
    assert (line in war.told) == (command is None)


def test_goodbye_in_a_eulogy_is_for_the_dead(free):
    assert not free.say("Eulogy for Mara.", "Goodbye.").last
    assert free.stories == ["Goodbye."]


# The other reading.


@pytest.mark.parametrize("line", ["Draw a card.", "That's it.", "Go back.", "Pause.", "Slower."])
def test_keep_that_makes_story_of_a_command(solo, line):
    war = solo("scene")
    before = war.say("He shouts.").state, war.session.controls.settings
    assert war.say(line, "Keep that.").ok
    assert (war.told, war.at) == (f"He shouts. {line}", "scene")
    assert (war.reply.state, war.session.controls.settings) == before
    assert war.session.campaign.position.board.dealt == {}


@pytest.mark.parametrize("game", ["free", "true-believer"])
def test_a_retry_takes_out_the_slips_before_it_and_undo_puts_them_back(sit, game):
    playing = sit(game, "Ana").until("entry" if game == "free" else "scene")
    playing.type("It rains.")
    at = playing.at
    assert "out of the story" in playing.type("rol 2d6", "roll 2d6").parts[0]
    assert (playing.stories, playing.at) == (["It rains."], at)
    playing.type("/undo")
    assert playing.stories == ["It rains.", "rol 2d6"]


def test_a_spoken_slip_goes_from_the_middle_of_a_story(free):
    free.say("It rains.", "Roll to the six.", "Companion, roll two d six.")
    assert free.stories == ["It rains."]
    free.say("Undo.")
    assert free.stories == ["It rains. Roll to the six."]


@pytest.mark.parametrize(
    "line", ["By dawn we hold the roof. That's it, I'm done.", "By dawn we hold the roof, go back."]
)
def test_no_command_and_no_retry_takes_a_sentence_of_story_with_it(free, line):
    free.say(line, "End story.")
    assert free.told.startswith("By dawn we hold the roof")


def test_a_nickname_can_be_changed_later(solo):
    war = solo("scene")
    assert "is now Lucky" in war.say("Can you change my nickname to lucky?").parts[0]


def test_story_that_tells_of_a_command_is_no_slip(free):
    free.say("I draw a card.", "Draw a card.")
    assert free.stories == ["I draw a card."]


def test_an_unclear_reply_to_forget_is_asked_again_and_can_be_kept(free):
    free.type("The first page.", "/forget")
    assert (free.type("We walked on.").ok, free.at) == (False, "forget")
    free.type("keep that")
    assert (free.stories, free.at) == (["The first page.", "We walked on."], "entry")


# Commands.


def test_counters_and_lists_in_ordinary_words(free):
    lines = {
        "add 1 to supply please": "Supply: 1.",
        "gain two supplies": "Supply: 3.",
        "I lose one supply.": "Supply: 2.",
        "How many supplies do I have?": "Supply: 2.",
        "add rope to pack for me": "I have added rope to pack.",
        "what's in my pack?": "Pack: rope.",
        "put a cup and a pan in my kit": "I have added a cup to kit. I have added pan to kit.",
        "Drop rope from pack": "I have struck rope from pack.",
    }
    assert {line: " ".join(free.type(line).speech) for line in lines} == lines
    assert free.stories == []


def test_roll_asks_which_dice_or_offers_the_last(free):
    assert (free.say("Roll the dice.").command, "Which dice" in free.said) == ("roll", True)
    assert free.say("Two d eight.").command == "roll 2d8"
    assert "2d8 again?" in free.say("Roll.").parts[0]
    assert free.say("Yes.").command == "roll 2d8"
    assert free.say("Give me another one.").parts[0].startswith("2d8")


def test_in_free_play_a_tool_may_follow_a_sentence_of_story(free):
    assert free.say("Rain falls. Draw a card.").command == "card"
    assert free.stories == ["Rain falls."]


def test_a_bare_question_is_story_unless_it_is_then_put_to_the_oracle(free):
    free.say("Is the door locked?", "It is not.", "Is anyone upstairs?", "Yes.")
    assert ("oracle says" in free.said, free.told) == (True, "Is the door locked? It is not.")


def test_a_question_for_the_oracle_may_end_with_its_odds(free):
    reply = free.say("Companion, does he agree? I think it's pretty unlikely.")
    assert reply.command == "ask unlikely does he agree?"


def test_a_coin_has_two_sides(free):
    assert {free.type("coin").parts[0] for _ in range(20)} == {
        f"The coin comes up {side}." for side in ("heads", "tails")
    }


def test_louder_and_quieter_stop_at_their_limits(free):
    assert [free.type("louder").ok for _ in range(3)] == [True, True, False]
    free.type("quieter", "quieter")
    assert free.session.controls.settings.volume == pytest.approx(1, abs=0.01)


def test_say_that_again_repeats_what_mattered(solo):
    war = solo("dice-count")
    rolled = war.say("Two.").parts
    assert war.say("Bananas.", "Slower.", "Say that again.").parts == rolled


def test_help_is_short_and_offers_the_rest(free):
    assert len(" ".join(free.type("help").speech).split()) < 60
    assert "microphone" in str(free.type("help with everything").parts)


@pytest.mark.audio
@pytest.mark.parametrize(
    ("line", "command"),
    [
        ("would you mind rolling a twenty sided die", "roll 1d20"),
        ("let's leave it to the toss of a coin", "coin"),
        ("you mumbled, tell me again", "repeat"),
        ("you speak much too quickly for me", "slower"),
        ("could you be a little less loud", "quieter"),
        ("how many lives has he got", "status"),
        ("don't roll the dice yet", None),
        ("book me a flight to Lisbon", None),
        ("what is the best credit card", None),
        ("change the speed to slower", "slower"),
        ("alter the speed at which you talk", None),
    ],
)
def test_the_nearest_example(sit, likeness, line, command):
    war = sit("true-believer", "Ana,Bo", likeness=likeness).until("scene")
    assert war.say(line) is None
    assert war.say(f"Companion, {line}.").command == command


@pytest.mark.audio
def test_a_game_files_command_brings_its_examples(sit, likeness, home):
    (home / "games").mkdir(parents=True)
    (home / "games" / "trek.md").write_text(
        "`ask` Where?\n\n## Command: make camp\n\n`or` rest for the night\n\nYou sleep.\n"
    )
    for model, line in (
        (Likenesses(None), "rest for the night"),
        (likeness, "let us rest tonight"),
    ):
        assert sit("trek", "Ana", likeness=model).say(f"Companion, {line}.").command == "make camp"


@pytest.mark.audio
@pytest.mark.parametrize(("reply", "kept"), [("Yes.", False), ("The tide turns.", True)])
def test_a_doubtful_goodbye_is_kept_while_it_is_checked(sit, likeness, reply, kept):
    playing = sit("free", "Ana", likeness=likeness)
    assert "Did you mean" in playing.say("See you all another time.").parts[0]
    assert playing.say(reply).last != kept
    assert ("another time" in playing.told) == kept


def test_a_damaged_sentence_model_leaves_the_first_two_steps(sit, tmp_path):
    playing = sit("free", "Ana", likeness=Likenesses(tmp_path))
    assert not playing.say("Companion, you mumbled, tell me again.").ok
    assert playing.say("Okay, flip a coin please.").command == "coin"


def test_keep_that_is_a_yes_when_held_words_are_offered_before_quitting(sit):
    table = sit("free", "Ana,Bo")
    table.say("The ferry left without us.", "Companion, save and quit.", "Keep that.")
    assert table.told == "The ferry left without us."
    assert table.reply.last


@pytest.mark.parametrize(
    ("line", "story"),
    [
        ("I meant four days, not three.", "We walked for four days in the rain."),
        ("Sorry, I said snow, not rain.", "We walked for three days in the snow."),
        ("Change three days to a week.", "We walked for a week in the rain."),
        (
            "I meant well, not harm.",
            "We walked for three days in the rain. I meant well, not harm.",
        ),
        ("Forget that last line.", ""),
    ],
)
def test_a_story_is_put_right_in_ordinary_words(free, line, story):
    free.say("We walked for three days in the rain.", line)
    assert free.told == story


def test_a_player_names_those_who_are_with_them(sit):
    lobby = sit("true-believer")
    lobby.say("I'm Laura, and I'm here with Michael and Susan.")
    assert "I have Laura, Michael and Susan." in lobby.said


def test_the_speed_goes_back_to_normal(free):
    free.say("Slower.", "Slower.", "Go back to your normal speed.")
    assert free.session.controls.settings.speed == 1


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("It's just me. My name is Daniel.", "Daniel"),
        ("Him, they call me daniel.", "Daniel"),
        ("It's just me to-night my name is Alice.", "Alice"),
        ("I'm Alice, and I'm playing alone.", "Alice"),
        ("My name is Alice and I'm playing alone.", "Alice"),
    ],
)
def test_a_player_says_more_than_their_name(sit, line, name):
    lobby = sit("true-believer")
    lobby.say(line)
    assert f"I have {name}." in lobby.said


@pytest.mark.parametrize(
    ("line", "reply"),
    [
        ("Companion, remember Martha, she is the miller's widow.", "I will remember Martha."),
        ("Companion, who is Mara again?", "a pilot"),
        ("Companion, ask the oracle, is she in? It's likely.", "A yes is likely"),
    ],
)
def test_requests_with_more_in_the_same_breath(free, line, reply):
    free.type("/remember Mara, a pilot")
    free.say(line)
    assert reply in free.said
