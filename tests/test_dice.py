import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.dice import Die, describe, parse, random_source, roll, score
from companion.errors import BadInput


@pytest.mark.parametrize(
    ("text", "faces", "canonical", "total"),
    [
        ("d20", [14], "1d20", 14),
        ("1D20+4", [9], "1d20+4", 13),
        ("1d4-3", [1], "1d4-3", -2),
        ("2d6+1d4+3", [2, 6, 4], "2d6+1d4+3", 15),
        ("1d20-1d4", [15, 3], "1d20-1d4", 12),
        ("10-1d6", [4], "10-1d6", 6),
        ("-d6", [4], "-1d6", -4),
        ("1d20+-2", [10], "1d20-2", 8),
        ("1d20 - -2", [10], "1d20+2", 12),
        (" 2 d 8\u00a0+ 2 ", [6, 1], "2d8+2", 9),
        ("1d20−2–1—1", [10], "1d20-2-1-1", 6),
        ("d%", [100], "1d100", 100),
        ("d66", [3, 5], "1d66", 35),
        ("4df+2", [0, -1, 0, 0], "4dF+2", 1),
    ],
)
def test_notation(text, faces, canonical, total):
    rolled = score(parse(text), faces)
    assert (str(rolled.expression), rolled.total, list(rolled.faces)) == (canonical, total, faces)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "nothing to roll"),
        ("1d6 1d8", "\n  1d6 1d8\n      ^"),
        ("1 2d6", 'at "2d6"'),
        ("2.5d6", 'at ".5d6"'),
        ("2d6+", "at the end"),
        ("2d", "number of sides"),
        ("1d0", "at least one side"),
        ("0d6", "at least one die"),
        ("5000d6+5001d6", "too many dice"),
        ("1d" + "9" * 30, "at most 1,000,000,000"),
        ("1+" * 500 + "1", "1,000 characters"),
    ],
)
def test_refusals_name_the_cause(text, message):
    with pytest.raises(BadInput) as refusal:
        parse(text)
    assert message in str(refusal.value)


@pytest.mark.parametrize(
    ("faces", "message"),
    [([3], "needs 2 faces, not 1"), ([1, 2, 3], "not 3"), ([3, 7], "A d6 has no 7")],
)
def test_wrong_faces(faces, message):
    with pytest.raises(BadInput, match=message):
        score(parse("2d6"), faces)


def test_the_source_is_asked_once_for_each_throw():
    asked = []

    def source(count, die):
        asked.append((count, die))
        return [1] * count

    roll(parse("2d6+3-d4"), source)
    assert asked == [(2, Die("d6", range(1, 7))), (1, Die("d4", range(1, 5)))]


@pytest.mark.parametrize(
    ("text", "faces", "sentence"),
    [
        ("d20", [14], "1d20: 14."),
        ("2d6+1", [3, 5], "2d6+1: 3 and 5, plus 1. Total 9."),
        ("d4-3", [1], "1d4-3: 1, minus 3. Total minus 2."),
    ],
)
def test_describe(text, faces, sentence):
    assert describe(score(parse(text), faces)) == sentence


def test_random_dice_show_every_face():
    assert set(roll(parse("10000d6"), random_source()).faces) == {1, 2, 3, 4, 5, 6}


@given(st.text("0123456789dDF%+- ", max_size=12) | st.text())
def test_any_text_is_refused_or_has_a_canonical_form(text):
    try:
        expression = parse(text)
    except BadInput:
        return
    assert parse(str(expression)) == expression


def test_roll_command(companion):
    result = companion("roll", "2d6", "-1", "--faces=3,5", "--json")
    assert json.loads(result.stdout) == {"expression": "2d6-1", "total": 7, "faces": [3, 5]}
    assert companion("roll", "3d1").stdout == "3d1: 1, 1 and 1. Total 3.\n"


def test_roll_command_refuses_a_face_that_is_no_number(companion):
    result = companion("roll", "2d6", "--faces=3,x")
    assert (result.returncode, result.stdout) == (2, "")
    assert '"x" is not a face' in result.stderr
