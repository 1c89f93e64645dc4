"""What newcomers say first, in free play and in the lobby. The lines are model-written."""

import pytest


@pytest.fixture
def voyage(sit):
    def start(**more):
        playing = sit("free", "Ana", **more)
        playing.type("/set health to 5", "/clock storm 4", "/put rope in pack")
        playing.type("/remember Jonas, a cook", "/remember place Gull Rock, an island")
        playing.say("The boat drifts in.", "I find a sailor behind the flour sacks.")
        return playing

    return start


_ONLY_AFTER_THE_WAKE_WORD = [
    ("I have twelve coins.", "Coins: 12."),
    ("I take two damage.", "Which counter?"),
    ("I pick up a rusty key.", "To which list?"),
    ("I lost the rope.", "struck rope"),
    ("Remember that Jonas owes me money.", "noted"),
    ("Are you there?", "everything so far is saved"),
    ("The place is actually called Gold Rock.", "Gull Rock is now Gold Rock"),
    ("Not sacks, bags.", "sacks is now bags"),
]


@pytest.mark.parametrize(("line", "said"), _ONLY_AFTER_THE_WAKE_WORD)
def test_a_wording_that_could_be_story_counts_after_the_wake_word(voyage, line, said):
    playing = voyage()
    playing.say(f"Companion, {line}")
    assert said in playing.said


@pytest.mark.parametrize(
    "line", [*(line for line, _ in _ONLY_AFTER_THE_WAKE_WORD), "I said tailor."]
)
def test_and_is_story_without_it(voyage, line):
    playing = voyage()
    playing.say(line)
    assert playing.told.endswith(line)


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("No, I said tailor.", "sailor is now tailor"),
        ("Actually, make it barrels instead of sacks.", "sacks is now barrels"),
        ("No, it's Jonah, not Jonas.", "Jonas is now Jonah"),
        ("Companion changed the name of that place to Skull Rock.", "Gull Rock is now Skull Rock"),
        ("Companion, what do you know about Gull Rock?", "an island"),
        ("Companion, who have I met so far?", "Jonas and Gull Rock"),
        ("Companion, fill in two segments on the storm clock.", "Storm: 2 of 4."),
        ("Companion, make a new clock for the guards.", "How many segments"),
        ("Companion changed flower to grain.", "flour is now grain"),
        ("Is there anyone there? asked the oracle.", "The oracle says"),
        ("Companion, rid that back to me,", "The boat drifts in."),
        ("A k, and done for the night.", "Did you mean"),
    ],
)
def test_requests_in_free_play(voyage, line, said):
    playing = voyage()
    playing.say(line)
    assert said in playing.said


def test_the_last_line_is_read_by_itself(voyage):
    reply = voyage().say("Companion, read me the last thing I said.")
    assert reply.parts == ["I find a sailor behind the flour sacks."]


def test_a_name_that_is_being_asked_about_is_put_right(voyage):
    playing = voyage()
    playing.say("Companion, remember a place called Grey Fort.", "No, Grey Ford.")
    assert "Grey Fort is now Grey Ford" in playing.said


@pytest.mark.audio
@pytest.mark.parametrize(
    "line", ["where's the storm clock at?", "reset the storm clock.", "my maximum health is five."]
)
def test_talk_of_a_counter_does_not_raise_it(voyage, likeness, line):
    playing = voyage(likeness=likeness)
    playing.say(f"Companion, {line}")
    assert [each.value for each in playing.session.campaign.position.board.counters] == [5, 0]


@pytest.mark.parametrize(
    ("line", "players"),
    [
        ("Our names are Ana and Bo.", "Ana and Bo"),
        ("It's me, Ana, and my friend Bo.", "Ana and Bo"),
        ("There are three of us, Ana, Bo and Chris.", "Ana, Bo and Chris"),
        ("Were Mark, Sarah and Prayer,", "Mark, Sarah and Prayer"),
        ("I'm Jo Solo.", "Jo Solo"),
        ("Martin and my wife Claire.", "Martin and Claire"),
    ],
)
def test_players_are_named_among_other_words(sit, line, players):
    lobby = sit("true-believer")
    lobby.say(line)
    assert f"I have {players}. Who else" in lobby.said


def test_someone_who_is_alone_is_not_asked_who_else_and_can_correct_their_name(sit):
    lobby = sit("true-believer")
    lobby.say("It's just me tonight. My name is Marvin.")
    assert (lobby.at, "I have Marvin." in lobby.said) == ("dice", True)
    lobby.say("It's Martin, not Marvin.", "I don't have any dice.")
    assert lobby.session.campaign.players == ("Martin",)


@pytest.mark.audio
def test_small_talk_in_the_lobby_gets_no_reply_and_a_question_does(sit, likeness):
    lobby = sit(likeness=likeness)
    assert lobby.say("Is there any more of that pizza left?") is None
    assert lobby.say("What's good for a beginner?") is not None


@pytest.mark.parametrize("line", ["Eleven.", "Fourteen altogether."])
def test_a_total_is_not_cut_into_faces(sit, line):
    war = sit("true-believer", "Ana", dice="physical").until("dice-count")
    war.say("Two.")
    assert not war.say(line).ok


def test_a_pronoun_answers_only_by_itself_and_a_name_is_put_right_later(sit):
    lobby = sit("true-believer")
    lobby.say("Sarah and Prayer.", "You missed me. I mark.")
    assert lobby.at == "player"
    lobby.say("That's everyone.", "You got my name wrong. it's Priya.")
    lobby.say("Hang on, my name is Zara, not Sarah.", "You.")
    assert lobby.session.campaign.players == ("Zara", "Priya")


@pytest.mark.parametrize(
    ("lines", "said"),
    [
        (["Companion, we want to use our own dice."], "You roll the dice."),
        (["Companion, don't roll for us. we have our own dice."], "You roll the dice."),
        (["Companion changed the name Bo to Priya,"], "Bo is now Priya"),
        (["Companion, add Mark as a player,"], "Mark"),
        (["Companion, Mark wants to join the game."], "Mark"),
        (["Let's call her soldier Biscuit."], "Biscuit it is."),
        (["Call her Bisfed.", "Companion, spell it.", "B, I, far, so or T."], "missed a letter"),
    ],
)
def test_requests_at_a_table(sit, lines, said):
    war = sit("true-believer", "Ana,Bo").until("nickname")
    reply = war.say(*lines)
    assert said in war.said
    assert reply.ok != ("missed" in said)


def test_a_hesitation_that_sounds_like_yes_answers_no_check(sit):
    war = sit("true-believer", "Ana,Bo").until("dice-count")
    war.say("Two dice.", waited=60)
    assert war.say("Uh", rivals=["yes"]) is None
    assert war.say("Yes, but I want to roll them myself.").prompt.id != "dice-count"


def test_a_friends_remark_stays_out_of_a_story_that_has_started(sit):
    war = sit("true-believer", "Ana,Bo").until("scene")
    war.say("Start story.", "She hides in the cellar.", voice=0)
    assert war.say("Can you pass the crisps?", voice=1) is None
    war.say("Dust falls into her tea.", "A rat.", "Scratch that.", "End story.", voice=0)
    assert (war.told, "crisps" in war.said) == (
        "She hides in the cellar. Dust falls into her tea.",
        True,
    )
    war.say("Keep that.")
    assert all(word in war.told for word in ("cellar", "tea", "crisps"))


def test_a_dealt_prompt_is_over_once_play_has_gone_on_from_its_answer(sit):
    playing = sit("free", "Ana")
    prompt = playing.say("Give me a prompt.").question
    assert playing.say("Roll a die.").question == prompt
    assert playing.say("I mend nets.", "Replace nets with sails.").question == prompt
    assert playing.say("Roll a die.").question != prompt
    playing.say("Then it snows.", "End story.")
    last, first = playing.session.campaign.log.entries.last(["story"], None)
    assert (first.text, last.text) == ("I mend sails.", "Then it snows.")
    assert (prompt in repr(first), prompt in repr(last)) == (True, False)


def test_who_is_starts_with_the_introduction(sit):
    playing = sit("free", "Ana")
    playing.type("Mara rows.", "/remember Mara, the keeper", *(f"Mara naps {n}." for n in range(5)))
    assert "the keeper" in playing.type("/who is Mara").parts[0]
