import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.phrases import (
    Command,
    Phrase,
    Vocabulary,
    dice_from_speech,
)
from companion.phrases.numbers import spelled
from companion.session.commands import FIXED_LISTS
from companion.understanding import Context, understand_typed
from companion.understanding.commands import misspelt
from companion.understanding.meanings import Unclear
from tests.support.phrases import COMMANDS, command

ODD_NAMES = ["C", "C++", "Loot (d6)", "{a|b} [c] <d>", "天気", "मौसम", "???", "1,000 Names"]
LISTS = {
    **FIXED_LISTS,
    "list": ["keepsakes", "threads"],
    "track": ["crossing"],
    "table": ["weather", *ODD_NAMES],
    "dice_mode": ["auto", "physical"],
    "pace": ["brief"],
    "player": ["Bo"],
    "seated": ["Bo"],
}
PHRASES = COMMANDS
EXTRA = (
    Phrase("add", ("add {number} to {text}",), "", "N TRACK"),
    Phrase("end", ("end {text} now",), "", "THING"),
    Phrase("end the war", (), "", "WHY"),
    Phrase("kick", ("{player} leaves",), "", "PLAYER"),
)
VOCABULARY = Vocabulary((*PHRASES, *EXTRA), lists=LISTS)


def typed(line):
    return understand_typed(line, Context(VOCABULARY))[0]


@pytest.mark.parametrize("phrase", PHRASES, ids=lambda phrase: phrase.name)
def test_every_example_is_its_phrase(phrase):
    assert command(phrase.example, VOCABULARY).name == phrase.name


@pytest.mark.parametrize(
    ("line", "name", "arguments"),
    [
        ("Roll 2d6+1.", "roll", ("2d6+1",)),
        ("roll d20", "roll", ("d20",)),
        ("roll two D six plus one", "roll", ("2d6+1",)),
        ("Roll, 2D6 plus 1.", "roll", ("2d6+1",)),
        ("roll a d twenty", "roll", ("1d20",)),
        ("roll a d hundred minus twenty-one", "roll", ("1d100-21",)),
        ("roll three six-sided dice plus a d four", "roll", ("3d6+1d4",)),
        ("Draw from the Weather table!", "draw", ("weather",)),
        ("draw loot d six", "draw", ("Loot (d6)",)),
        ("UNDO!", "undo", ()),
        ("Make a note.", "note", ()),
        ('Make a note: "Bo" owes 5, I think.', "note", ('"Bo" owes 5, I think.',)),
        ("add one to supplies", "add", ("1", "supplies")),
        ("add -2 to the road to Rome", "add", ("-2", "the road to Rome")),
    ],
)
def test_commands(line, name, arguments):
    assert command(line, VOCABULARY) == Command(name, arguments)


@pytest.mark.parametrize(
    "line",
    [
        *("We roll into town", "Roll into town", "draw your sword", "roll 7"),
        *("note the time", "undo the knot", "Ana leaves", "", "..."),
        *("roll 2d6 plus", "roll two d six $ plus one"),
    ],
)
def test_prose_is_no_command(line):
    assert command(line, VOCABULARY) is None


@pytest.mark.parametrize("name", ODD_NAMES)
def test_any_name_fills_a_slot(name):
    assert command(f"draw {name}", VOCABULARY) == Command("draw", (name,))


@pytest.mark.parametrize(
    ("line", "meaning"),
    [
        ("roll", Command("roll")),
        ("roll into  Town!", Command("roll", ("into  Town!",))),
        ("Note: -5 gold", Command("note", ("-5 gold",))),
        ("end the war for good", Command("end the war", ("for good",))),
        ("notebook", None),
        ("undo the knot", None),
    ],
)
def test_after_a_slash(line, meaning):
    found = typed(f"/{line}")
    assert found == meaning if meaning else isinstance(found, Unclear)


def test_nearest():
    names = [*(phrase.name for phrase in COMMANDS), "enlist"]
    lines = ["rol 2d6", "stauts", "enlsit", "jjjj", "three please"]
    assert [misspelt(line, names) for line in lines] == ["roll", "status", "enlist", None, None]


@given(st.integers(1, 999), st.integers(1, 999), st.integers(0, 999))
def test_dice_can_be_said(count, sides, bonus):
    said = f"{spelled(count)} d {spelled(sides)} plus {spelled(bonus)}"
    assert dice_from_speech(said) == f"{count}d{sides}+{bonus}"


@given(st.text())
def test_a_note_keeps_any_text(text):
    assert typed(f"/note {text}").argument == text.strip()
