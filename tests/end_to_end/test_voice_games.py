"""Each game file that comes with Companion, to an ending, by synthetic speech alone.

The players' own dice and cards take the shortest way. Most stories are skipped, to save time.
"""

import pytest

from tests.support.talking import words

pytestmark = pytest.mark.audio

STORY, END = "We waited by the river until the morning.", "End story."
SKIP = "Companion, skip this."
SEVEN, MISS = "I rolled six and one.", "I rolled three, two and nine."
PLAYS = {
    "taken": [
        *("Hold until relieved.", "Thomas.", "Margaret.", STORY, END, "Real tower."),
        *("I rolled four.", "King of hearts.", SKIP, "The king of clubs.", SKIP),
        *("I drew the king of spades.", SKIP, "King of diamonds.", SKIP),
        *("Open the door.", SKIP, SKIP),
    ],
    "home": [
        *("What you carried.", "Margaret.", "Thomas.", "A silver watch.", "A compass."),
        *(STORY, END, "Sparrow.", SKIP, SEVEN, "Margaret.", SKIP, SEVEN, SKIP, SEVEN, SKIP),
        *(SEVEN, "Captain.", SKIP, SEVEN, SKIP, SEVEN, SKIP, "A silver watch.", SKIP),
        *("Thomas.", "Knock twice.", SKIP),
    ],
    "divided": [
        *("The white flag.", "A short walk.", "Start story.", STORY, END, *[SKIP] * 10),
        *("Take the flag.", SKIP, "Stay with her.", *[SKIP] * 4),
    ],
    "sold": [
        *("Bring the bell home.", "Thomas.", STORY, END, "Captain.", "Kindness.", "Cunning."),
        *("Tell him the truth.", MISS, SKIP, "Captain.", SKIP, "Press on.", "The river."),
        *("Ask the crowd.", MISS, SKIP, SKIP, "Make camp.", "Sell the bell.", SKIP, SKIP),
    ],
}


@pytest.mark.parametrize("ending", PLAYS)
def test_from_the_lobby_to_the_chronicle(ending, obeys, home):
    players = "Ana,Bo" if ending == "divided" else "Ana"
    own = ("--dice", "physical", "--cards", "physical")
    replies = obeys(PLAYS[ending], "--players", players, "--seed", 1, *own)
    assert replies[-1]["state"]["ending"] == ending
    (chronicle,) = home.glob("journals/*/chronicle.md")
    assert words(STORY) in words(chronicle.read_text(encoding="utf-8"))
