"""Friends answer in the middle of their talk. The lines are model-written, some as misheard."""

import pytest

from companion.evidence import Heard
from companion.sentence_model import Likenesses
from companion.voice.models.catalogue import MEANINGS_FILES
from tests.support.phrases import reading

LATE = {"waited": 60}


@pytest.fixture
def table(sit):
    def start(question, **more):
        return sit("true-believer", "Ana,Bo", dice="physical", **more).until(question)

    return start


def answer_doubts(sitting, story):
    while (asked := sitting.session.state.follow_up) is not None:
        sitting.say("Yes." if any(line.rstrip(".") in asked.question for line in story) else "No.")


def last_answer(sitting):
    return sitting.type("/undo").parts[-1].removesuffix(".").rpartition(", ")[2]


@pytest.mark.parametrize(
    ("question", "line", "answer"),
    [
        ("dice-count", "No guts, no glory. I'm rolling three.", "3"),
        ("dice-count", "Three dice. Why not?", "3"),
        ("dice-count", "Well, then, just one, obviously,", "1"),
        ("dice-count", "No way I'll roll to dice.", "2"),
        ("sector", "The one right next to it, sector three,", "3"),
        ("sector", "Let's push right up the middle.", "centre"),
        ("sector", "We fall back in sector eight.", "8"),
        ("sector", "We fall back on the right,", "right"),
        ("sector", "Number three next to hers.", "3"),
        ("sector", "The one in the middle.", "centre"),
        ("sector", "Straight up the middle,", "centre"),
        ("sector", "Let's take back number seven.", "7"),
        ("nickname", "Double six, so she's got to be domino.", "Domino"),
        ("nickname", "Call him Lucky. Because it ends in a seven,", "Lucky"),
        ("nickname", "Everyone called in preacher.", "Preacher"),
        ("nickname", "Let's call a doctor.", "Doctor"),
        ("nickname", "A nickname is Highway,", "Highway"),
        ("nickname", "Companion, highway,", "Highway"),
    ],
)
def test_an_answer_may_follow_a_remark(table, question, line, answer):
    war = table(question)
    assert war.say(line).ok
    assert last_answer(war) == answer


@pytest.mark.parametrize(
    "line",
    [
        "Three, four.",
        "Bo, roll two.",
        "You only need a two, just roll one.",
        "Two, or three?",
        "I have two kids.",
        "The same one as before.",
        "I had three, I think, once.",
    ],
)
def test_two_answers_or_talk_after_one_are_none(table, line):
    war = table("dice-count")
    war.say(line)
    assert war.at == "dice-count"


@pytest.mark.parametrize(
    ("question", "lines", "answer"),
    [
        ("sector", ["Sector seven.", "That's right."], "7"),
        ("sector", ["Sector seven.", "Yeah, seven."], "7"),
        ("sector", ["Sector seven.", "On the right."], "right"),
        ("nickname", ["How about lucky?", "Yes, Luckay,"], "Lucky"),
        ("nickname", ["Ham, two threes, how about twins?", "Yes."], "Twins"),
        ("nickname", ["How about lucky?", "Yep, that's him."], "Lucky"),
        ("nickname", ["How about lucky?", "Yeah, call her Domino."], "Domino"),
        ("nickname", ["That would be odd Pete.", "No, just old Pete."], "Old Pete"),
        ("nickname", ["How about lucky?", "Spell it.", "L, O, K, I."], "Loki"),
    ],
)
def test_the_reply_to_a_check(table, question, lines, answer):
    war = table(question)
    assert not war.say(lines[0], **LATE).ok
    war.say(*lines[1:])
    assert last_answer(war) == answer


def test_a_correction_may_use_the_questions_own_words(table):
    war = table("sector")
    war.say("Eight.", "Companion, no, I said, Sector seven, not eight.")
    assert last_answer(war) == "7"


def test_the_rest_of_an_answer_after_a_breath_is_not_refused(sit):
    lobby = sit("true-believer")
    assert lobby.say("Ana and Bo.", "No,", "That's all of us.") is None
    assert lobby.at == "dice"


def test_reading_back_leaves_held_words_held(table):
    war = table("scene")
    war.say("Rope burns.", "End story.", "Smoke drifts.", "Companion, read that back.")
    assert ("Rope burns." in war.said, "Smoke" in war.said) == (True, False)
    war.say("End story.")
    assert war.stories == ["Rope burns.", "Smoke drifts."]


def test_remarks_are_left_out_of_a_held_story_and_its_short_sentences_are_not(table):
    war = table("scene")
    story = ["We eat the last biscuits.", "I am frightened.", "Silence.", "What was that noise?"]
    talk = ["Oh, that's spooky, I like it.", "Is there any more pizza?", "That is a daft idea."]
    war.say("Hang on, my phone is ringing.", "Got any tea, Bo?", voice=0)
    war.say("Yeah, it's in the kitchen.", voice=1)
    for line in (story[0], talk[0], story[1], talk[1], story[2], talk[2], story[3], "End story."):
        war.say(line, voice=line in talk)
    answer_doubts(war, story)
    assert war.stories == [" ".join(story)]
    story = ["The night is long.", "We are hungry.", "Dice carved from bone.", "Tea, in a tin mug."]
    assert war.say(*story, "End story.") and war.stories[1:] == [" ".join(story)]


@pytest.mark.parametrize(
    ("lines", "said"),
    [
        (["A silver key.", "Companion changed silver to copper."], "silver is now copper"),
        (["A silver key.", "Companion actually chained silver to iron."], "silver is now iron"),
        (["Oh, that is wrong. Companion, scratch that."], "I have scratched that."),
        (["Companion, roll two six sided dice and add one."], "2d6+1"),
        (["Put a rusty key in my pack.", "Take the key out of my pack."], "struck a rusty key"),
        (["Companion, hold on a minute. we are getting food."], "Take your time."),
        (["Companion, remember a character called Silas. He leads them."], "remember Silas."),
        (["Companion, remember sealers.", "His name is spelled S, I, L, A, S."], "is now Silas"),
        (["Yeah, I think that's all I've got for that one."], "nothing in that story"),
        (["You know what? I think I'll call it a night here."], "Goodbye."),
        (["Companion, remember character, called Old Jacob."], "Who is Old Jacob?"),
        (["Set lamp oil to five.", "Companion, we use up to lamp oil."], "Lamp oil: 3."),
        (["Hold on, pause for a minute, the phone's ringing."], "Paused."),
        (["I'm done with that one."], "nothing in that story"),
        (
            [
                "Companion, remember a place called Gul-raq, a bare island.",
                "Companion, that place is spelled wrong. it should be Gull Rock.",
            ],
            "Gul-raq is now Gull Rock",
        ),
        (["Companion, what are the odds of getting at least eight on two d six?"], "success 42"),
        (["That's all what happens next."], "nothing in that story"),
        (["Companion, give me a name for the stranger."], "Names: "),
        (["We met Captain Hale.", "Companion, who is Captain Hale again,"], "We met Captain"),
        (["We met Captain Hale.", "Companion, tell me about Captain Hale,"], "We met Captain"),
        (["Remember Hale.", "A sailor.", "Flip a coin."], 'still taking down "About Hale"'),
        (["Remember Hale.", "Spell it.", "A."], "only one letter"),
        (["We met Peter.", "Companion, change beater to Walter."], "Peter is now Walter"),
        (["That doesn't really fit, let's skip it."], 'Did you mean "skip this"?'),
        (["That's it, I'm done for the night."], "Goodbye."),
        (["Okay, what happens next?"], "nothing in that story"),
        (["The lambe room.", "Companion, replace lamb with lamp."], "lambe is now lamp"),
        (["That's me done for the night, thank you."], "Goodbye."),
        (["Add rept to my pack.", "Companion, replace rept with rope."], "added rope to pack"),
        (["Companion, play some music."], "do not know how to do that"),
    ],
)
def test_requests_as_an_engine_writes_them(sit, lines, said):
    playing = sit("free", "Ana")
    playing.say(*lines)
    assert said in playing.said


@pytest.mark.parametrize(
    ("question", "line", "said"),
    [
        ("serial", "Oh, just roll that one for me!", "Serial Number"),
        ("serial", "Companion, change Ana's name to Anna.", "Ana is now Anna"),
        ("dice-count", "Companion, what are my odds with three dice?", "3 dice"),
        ("sector", "Fall back on the right,", "Right?"),
        ("nickname", "Box-cars, for the double six,", "Box-cars?"),
        ("nickname", "Companion removed the player called Bo.", "Bo leaves"),
        ("nickname", "Companion, Bo has left the game.", "Bo"),
        ("nickname", "Companion, nobody here is called that at all.", "do not know how"),
    ],
)
def test_requests_between_questions(table, question, line, said):
    assert said in " ".join(map(str, table(question).say(line).parts))


def test_an_earlier_players_name_is_put_right_in_the_lobby(sit):
    lobby = sit("true-believer")
    lobby.say("I'm Markin.", "Sarah.", "It's Martin, not Markin.")
    assert "I have Martin and Sarah." in lobby.said


@pytest.mark.parametrize(
    ("question", "lines", "answer"),
    [
        ("dice-count", ["Just roll one.", "No, I'm going to roll three."], "3"),
        ("dice-count", ["One.", "Companion, I want to roll three dice, not one.", "Yes."], "3"),
        ("nickname", ["Call him Flight.", "It's Flight, spelled F, L, A, K, E."], "Flake"),
        ("nickname", ["Call him Flight.", "That name is wrong. It should be Snow."], "Snow"),
        ("nickname", ["Companion, that was old boots.", "Yes."], "Old Boots"),
        ("nickname", ["Call him Flight.", "Companion, the nickname should be Snow."], "Snow"),
    ],
)
def test_a_second_thought_replaces_the_answer(table, question, lines, answer):
    war = table(question)
    war.say(*lines)
    assert last_answer(war) == answer


def test_go_back_one_more_is_no_face(table):
    war = table("dice-count")
    assert war.say("One.", "Companion, go back one more.").command == "undo"


@pytest.mark.audio
@pytest.mark.parametrize(
    "line", ["what does that card mean?", "I didn't want another card, put that one back."]
)
def test_talk_of_a_card_draws_none(sit, likeness, line):
    playing = sit("free", "Ana", likeness=likeness)
    assert playing.say("Draw a card.", f"Companion, {line}").command != "card"


@pytest.mark.audio
def test_the_examples_vectors_are_kept_and_no_line_with_them(models, tmp_path):
    for name in MEANINGS_FILES:
        (tmp_path / name).symlink_to(models / "meanings" / name)
    examples = ("roll the dice", "say that again")
    first = Likenesses(tmp_path)("my secret", examples)
    assert Likenesses(tmp_path)("my secret", examples[::-1]) == pytest.approx(first[::-1])
    assert "secret".encode("utf-32-le") not in (tmp_path / ".examples").read_bytes()
    (tmp_path / ".examples").write_bytes(b"damaged")
    assert Likenesses(tmp_path)("my secret", examples) == pytest.approx(first)


def nearly(sitting, written, said, gap, **timing):
    hearing = [reading(written), reading(said, gap, len(said.split()), False, unlike=0.6)]
    return sitting.give(Heard(sitting.session.state.question.tag, (hearing,), **timing))


def test_what_nearly_sounds_like_an_answer_is_checked(table):
    war = table("dice-count")
    assert nearly(war, "Bye.", "five", 4).parts == ["Five?"]
    war.say("Yes.")
    assert last_answer(war) == "5"


@pytest.mark.parametrize(
    ("written", "gap", "timing"), [("Bye.", 9, {}), ("Bye.", 4, LATE), ("Oh.", 4, {})]
)
def test_a_far_miss_a_late_one_and_a_grunt_are_talk(table, written, gap, timing):
    assert nearly(table("dice-count"), written, "five", gap, **timing) is None


@pytest.mark.parametrize(
    ("line", "question"),
    [
        ("Start a new game of True Believer.", "player"),
        ("Start a new game.", "game"),
    ],
)
def test_a_new_game_may_be_named_in_the_same_breath(sit, line, question):
    sit("free", "Ana")
    lobby = sit()
    lobby.say(line)
    assert lobby.at == question


@pytest.mark.audio
def test_a_question_about_someone_is_for_the_oracle(sit, likeness):
    playing = sit("free", "Ana", likeness=likeness)
    playing.type("/remember Victor, a smuggler")
    playing.say("Companion, is it likely that Victor is telling the truth?")
    assert "The oracle says" in playing.said


def test_a_misheard_no_to_a_check_is_no_name(table):
    war = table("nickname")
    war.say("Boxgars.")
    assert "Now" not in str(nearly(war, "Now,", "no", 4).speech)
    assert war.session.state.follow_up is None


@pytest.mark.parametrize(
    ("reply", "is_kept"), [("Yes.", True), ("End story.", True), ("No, that was just talk.", False)]
)
def test_a_line_that_could_be_either_is_asked_about_and_kept_unless_denied(table, reply, is_kept):
    war, line = table("scene"), "Well, my town's famous for making buttons."
    war.say("She sews her coat by the fire.", voice=0)
    war.say(line, "End story.", voice=1)
    assert (war.said, war.told) == (f'First, is "{line[:-1]}" part of the story?', "")
    war.say(reply)
    assert (war.at, line in war.told, "by the fire" in war.told) == ("details", is_kept, True)


def test_advice_and_thinking_aloud_are_left_out_and_a_hyphen_still_closes(table):
    war = table("scene")
    war.say(
        "Ana, come back, it's your turn.",
        "You should totally sink the barge.",
        "Um, let me think for a second.",
        voice=1,
    )
    war.say("Tea, Bo?", voice=0)
    war.say("Yes, peas, milk, and no sugar.", "Ha!, sounds just like my boss.", voice=1)
    war.say("A school-house with the roof still on, end-story.", voice=0)
    answer_doubts(war, ["A school-house"])
    assert war.stories == ["A school-house with the roof still on."]
    war.say("Keep that.")
    assert ("sink the barge" in war.told, "roof still on" in war.told) == (True, True)


def test_a_long_line_with_nobody_in_it_does_not_close_the_list_of_players(sit):
    lobby = sit("true-believer")
    lobby.say("Ana and Bo.", "There is nobody called A, strike that name off the list.")
    assert lobby.at == "player"


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("Two dice, and I got a five and a seven.", "5 and 7"),
        ("One die, and it came up a six.", "You roll 6"),
        ("Two dice, and I got a five.", "Roll 2 dice"),
    ],
)
def test_the_faces_may_come_with_the_number_of_dice(table, line, said):
    war = table("dice-count")
    war.say(line)
    assert said in war.said


@pytest.mark.parametrize(
    ("lines", "said"),
    [
        (["Remove Prayer."], "I have Ana and Bo."),
        (["There's only three of us. take prayer off the list."], "I have Ana and Bo."),
        (["That's everyone.", "Prayer isn't playing."], "I have Ana and Bo."),
        (["Start over."], "Who is playing?"),
        (["Change prayer to prayer,"], 'Say "spell it"'),
        (["Change Bo to Beau.", "Remove Ana.", "Spell it.", "P, R, I, Y, A."], "Priya and Beau"),
    ],
)
def test_the_list_of_players_is_put_right(sit, lines, said):
    lobby = sit("true-believer")
    lobby.say("Ana and Prayer.", "Bo.", *lines)
    assert said in lobby.said


def test_a_short_answer_left_open_is_asked_about_and_a_long_one_only_once(sit):
    war = sit("true-believer", "Ana").until("scene")
    for lines, is_asked in [
        (["Mud.", "Rain."], True),
        (["Smoke."], True),
        (["Go.", "Run."], False),
    ]:
        war.say(*lines)
        assert bool(war.wait()) == is_asked
        assert war.say("Yes." if is_asked else "End story.").command == "end story"
    assert war.stories == ["Mud. Rain.", "Smoke.", "Go. Run."]


def test_a_story_left_open_brings_one_reminder(sit):
    war = sit("true-believer", "Ana").until("scene")
    assert war.wait() is None
    war.say("The old windmill.")
    assert "end story" in str(war.wait().parts)
    assert (war.wait(), war.stories) == (None, ["The old windmill."])


def test_a_skip_in_two_pieces_passes_one_question(table):
    war = table("scene")
    war.say("I've got nothing.", began=1, ended=2)
    assert (war.say("Let's skip it.", began=2.7, ended=4), war.at) == (None, "details")
    war.say("Skip.", began=8, ended=9)
    assert war.at == "deed"


def test_an_okay_before_a_closer_is_no_part_of_the_story(sit):
    playing = sit("free", "Ana")
    playing.say("I am sorry.", "Thank you.", "Ok.", "The end.", "Cold coffee and story?")
    assert playing.stories == ["I am sorry. Thank you.", "Cold coffee."]


@pytest.mark.audio
def test_a_new_counter_is_set_as_help_says(sit, likeness):
    playing = sit("free", "Ana", likeness=likeness)
    assert playing.say("Companion set supplies to five,").command == "set supplies 5"


def test_a_misread_die_is_no_answer_to_the_next_question(table):
    war = table("dice-count")
    war.say("One.", "Ten.", "Wait, sorry, I misread it. It was actually a nine.")
    assert ("You roll 9" in war.said, war.at) == (True, "sector")


def test_a_corrected_name_brings_the_offer_to_spell_it(table):
    war = table("nickname")
    war.say("Call him Mac By.", "No, I said Mack Pye.")
    assert "spell it" in war.said
