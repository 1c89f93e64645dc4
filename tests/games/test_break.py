import random
from collections import Counter

import pytest

from companion.games.break_game import GAME
from companion.games.protocol import Cue, Keep
from companion.session.script import Script
from companion.tables import read_markdown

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


def simulated(generator, policy):
    """A whole game: its ending, and all the words that it used."""
    ordeal, effects = GAME.start(("Ana",), ())
    words = list(effects)
    while True:
        prompt = GAME.prompt(ordeal)
        words.append(prompt.words)
        if prompt.kind == "finished":
            return ordeal.ending, [*words, *GAME.status(ordeal)]
        answer = policy if prompt.id == "resist" else prompt.default or ""
        if prompt.dice:
            answer = " ".join(generator.choices("123456", k=int(prompt.dice[0])))
        ordeal, effects = GAME.step(ordeal, answer)
        words += effects


@pytest.mark.parametrize(
    ("policy", "shares"),
    [
        ("obey", (58.2, 35.7, 3.2, 2.9, 0, 0, 0)),
        ("resist", (12.1, 12.7, 5.6, 1.3, 22.7, 22.8, 22.8)),
    ],
)
def test_simulated_games_agree_with_the_table_of_endings(policy, shares):
    generator, games = random.Random(1), 8000
    endings = Counter(simulated(generator, policy)[0] for _ in range(games))
    names = ("unbowed", "weeping", "broken", "discarded", "executed", "replaced", "bled-out")
    for name, share in zip(names, shares, strict=True):
        standard_error = (share * (100 - share) / games) ** 0.5
        assert 100 * endings[name] / games == pytest.approx(share, abs=3.5 * standard_error)


def test_play_reaches_every_row_in_full_and_in_veiled_text():
    generator, reached, texts = random.Random(2), Counter(), {False: set(), True: set()}
    for game in range(1500):
        for words in simulated(generator, ("obey", "resist")[game % 2])[1]:
            words = words.words if isinstance(words, Keep) else words
            for veiled in (False, True) if isinstance(words, Cue) else ():
                texts[veiled].add(Script(GAME.script, "", veiled).tell(words, reached))
    headings = {table.name for table in read_markdown(GAME.script.read_text("utf-8"), "")}
    assert {heading.partition(":")[0] for heading in headings} == set(reached)
    for injury in ("blood", "neck", "stomach", "wound", "vomit", "heads", "bleeding", "scream"):
        assert any(injury in text for text in texts[False])
        assert [text for text in texts[True] if injury in text and "heat" not in text] == []


def test_it_seats_one(companion):
    result = companion("play", "break", "--players", "Ana,Bo")
    assert result.returncode == 2
    assert "seats 1 player" in result.stderr
