import random
import re
from collections import Counter

import pytest

from companion.games.board import Board
from companion.games.break_game import GAME
from companion.games.protocol import Cue, Keep
from companion.session.script import Script, wordings_of

WORKED_EXAMPLE = (
    "2 1 2, firearms, 3, 1 1 5 5, 4 3 6 5, 6 6 1 6, obey, 1, 4 4, 1, 4, resist, 5 5, 4, "
    "resist, 1 2, 5, 3 3, 6, 2, obey, 2, 2 2, 1, 3 4"
)
SQUAD = "1 1 1, nerves, 1, 1 1 1 1, 1 1 1 2, 1 1 1 3"


def played(play, answers):
    """Give the rolls and choices in order, and take the default of every other question."""
    playing = play("break", "--dice", "physical")
    for answer in answers.split(", "):
        while playing.prompt["kind"] != "roll" and playing.prompt["id"] not in ("boost", "resist"):
            playing.send("Goodbye, then." if playing.prompt["id"] == "eulogy" else "")
        playing.send(answer)
    return playing


def test_the_worked_example(play, home):
    playing = played(play, WORKED_EXAMPLE).until("finished")
    counts = [reply["state"]["BREAK"] for reply in playing.replies]
    assert list(dict.fromkeys(counts)) == [0, 1, 2, 3, 4]
    del playing.state["names"]
    assert playing.state == {
        "FIREARMS": 2,
        "NERVES": 0,
        "HOPE": 1,
        "BREAK": 4,
        "place": 3,
        "relationships": [5, 6, 4],
        "ending": "unbowed",
    }
    (chronicle,) = home.glob("journals/*/chronicle.md")
    story, dead = chronicle.read_text().split("## The roll of the dead")
    assert "It is open steppe." in story
    assert all(name in dead for name in ("Novak", "Morgan", "Finch", "Goodbye, then."))


@pytest.mark.parametrize(
    ("answers", "ending", "breaks", "eulogies"),
    [
        ("resist, 4 4, 1", "executed", 0, 0),
        ("resist, 4 4, 3, resist, 6 6, 2", "replaced", 1, 0),
        ("resist, 4 4, 6", "bled-out", 0, 3),
        ("obey, 1, 1 1, 6, obey, 1, 1 1, 6", "discarded", 1, 2),
        ("obey, 1, 4 4, 1, 6, obey, 1, 1 1, 5, 1, obey, 1, 1 1, 3", "weeping", 5, 3),
        ("obey, 1, 1 1, 4, obey, 1, 1 1, 2, 1 1, 6, 6, obey, 6, 1 1, 4 4, 4", "broken", 7, 3),
    ],
)
def test_each_other_ending_closes_and_steps_out(play, answers, ending, breaks, eulogies):
    playing = played(play, f"{SQUAD}, {answers}").until("finished")
    assert (playing.state["ending"], playing.state["BREAK"]) == (ending, breaks)
    asked = [reply["prompt"]["id"] for reply in playing.replies]
    assert asked.count("eulogy") == eulogies
    assert asked[-3:] == ["closing", "step-out", "finished"]


def simulated(generator, policy, captor="she"):
    """A whole game: its ending, and all the words that it used."""
    ordeal, effects = GAME.start(("Ana",), ())
    words = list(effects)
    while True:
        prompt = GAME.prompt(ordeal, Board())
        words.append(prompt.words)
        if prompt.kind == "finished":
            return ordeal.ending, [*words, *GAME.status(ordeal, Board())]
        answer = {"resist": policy, "captor": captor}.get(prompt.id, prompt.default or "")
        if prompt.dice:
            answer = " ".join(generator.choices("123456", k=int(prompt.dice[0])))
        ordeal, effects = GAME.step(ordeal, Board(), answer)
        words += effects


@pytest.mark.parametrize(
    ("policy", "shares"),
    [
        ("obey", (58.2, 35.7, 3.2, 2.9, 0, 0, 0)),
        ("resist", (12.1, 12.7, 5.6, 1.3, 22.7, 22.8, 22.8)),
    ],
)
@pytest.mark.slow
def test_simulated_games_agree_with_the_table_of_endings(policy, shares):
    generator, games = random.Random(1), 8000
    endings = Counter(simulated(generator, policy)[0] for _ in range(games))
    names = ("unbowed", "weeping", "broken", "discarded", "executed", "replaced", "bled-out")
    for name, share in zip(names, shares, strict=True):
        standard_error = (share * (100 - share) / games) ** 0.5
        assert 100 * endings[name] / games == pytest.approx(share, abs=3.5 * standard_error)


@pytest.mark.slow
def test_play_reaches_every_row_in_full_and_in_veiled_text():
    generator, reached, texts = random.Random(2), Counter(), {False: set(), True: set()}
    for game in range(1500):
        for words in simulated(generator, ("obey", "resist")[game % 2])[1]:
            words = words.words if isinstance(words, Keep) else words
            for veiled in (False, True) if isinstance(words, Cue) else ():
                texts[veiled].add(Script(GAME.script, "", veiled).tell(words, reached))
    # "because aim" is for campaigns saved before the reason was kept.
    headings = wordings_of(GAME.script)
    assert {heading.partition(":")[0] for heading in headings} == {*reached, "because aim"}
    for injury in ("blood", "neck", "stomach", "wound", "vomit", "heads", "bleeding", "scream"):
        assert any(injury in text for text in texts[False])
        assert [text for text in texts[True] if injury in text] == []


def narration(words, veiled=False):
    script, counts = Script(GAME.script, "", veiled), Counter()
    kept = [each for each in words if isinstance(each, Keep) and each.aloud]
    return [(each.entry.kind, script.tell(each.words, counts)) for each in kept]


@pytest.mark.parametrize("veiled", [False, True])
def test_the_three_deaths_share_no_sentence(veiled):
    generator = random.Random(3)
    for _ in range(400):
        told = narration(simulated(generator, "obey")[1], veiled)
        prose = " ".join(text for kind, text in told if kind in ("narration", "death"))
        prose = re.sub("Brandt|Okafor|Silva|Finch|Novak|Morgan", "X", prose)
        sentences = Counter(prose.split(". "))
        assert [sentence for sentence, count in sentences.items() if count > 1] == []


def test_each_name_is_read_back_in_a_sentence_of_its_own(play):
    playing = play("break", "--seed", 1)
    for name in ("Ruth", "Old Tom", "Vera"):
        said = playing.until("name").send(name)["said"]
        assert re.fullmatch(rf"(His|Her|Their) name is {name}\.", said[0])


@pytest.mark.parametrize(("words", "asked_next"), [("I won't do it", "nerve"), ("comply", "looks")])
def test_resisting_and_obeying_have_other_wordings(play, words, asked_next):
    assert played(play, SQUAD).until("resist").send(words)["prompt"]["id"] == asked_next


def test_automatic_rolls_say_what_they_are_for(play):
    playing = play("break", "--seed", 1).until("finished")
    rolls = [line for reply in playing.replies for line in reply["said"] if "ou roll" in line]
    assert len(rolls) >= 13
    assert all(re.match(r"(For|To|As) [\w ]+, you roll \d", line) for line in rolls)


@pytest.mark.parametrize(
    ("aim", "reason"),
    [
        ("5", "minus 1 for a running target. That makes 7"),
        ("6, 1 1", "minus 1 for your nausea. That makes 7"),
        ("6, 6 6", "plus 1 for your cold steadiness. That makes 9"),
    ],
)
def test_each_modifier_to_the_shot_has_its_reason(play, aim, reason):
    playing = played(play, f"1 1 1, hope, 1, 1 1 5 1, 1 1 1 2, 1 1 1 3, obey, {aim}, 4 4")
    assert f"plus 1 for Firearms, minus 1 for the body armour, {reason}," in playing.said


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        ("", "a woman to justice. She knew .* she takes .* her own"),
        ("a man", "a man to justice. He knew .* he takes .* his own"),
        ("they/them", "someone to justice. They knew .* they take .* their own"),
    ],
)
def test_the_player_chooses_the_captors_pronouns(play, answer, words):
    playing = play("break").until("captor")
    playing.send(answer)
    assert re.search(words, playing.said)


def test_no_wording_fixes_the_captors_pronouns_or_verbs():
    cues = wordings_of(GAME.script).items()
    text = " ".join(each for cue, lines in cues for each in lines if "ask captor" not in cue)
    assert re.findall(r"(?i)(?<![{\w])(?:she|her|he|him|his)\b|\{he\} \w+s\b", text) == []


def test_it_seats_one(companion):
    result = companion("play", "break", "--players", "Ana,Bo")
    assert result.returncode == 2
    assert "seats 1 player" in result.stderr
