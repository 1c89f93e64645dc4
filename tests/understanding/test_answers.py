import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.phrases import Answers
from companion.understanding.answers import read_answer, refusal

CHOICE = Answers({"enlist": ("sign me up",), "sit out": (), "Зоя": ()})
SECTOR = Answers({"left": ()}, numbers=range(1, 10))
D10 = Answers({"roll for me": ()}, faces=range(1, 11), count=1)
THREE_D10 = Answers(faces=range(1, 11), count=3)
LOW_ZERO = Answers(faces=range(10), count=2)
FATE = Answers(faces=range(-1, 2), count=4)
TWO_D20 = Answers(faces=range(1, 21), count=2)
D100 = Answers(faces=range(1, 101), count=1)


@pytest.mark.parametrize(
    ("answers", "line", "text"),
    [
        (CHOICE, "Sign me up!", "enlist"),
        (CHOICE, "Sit-out", "sit out"),
        (CHOICE, "зоя", "Зоя"),
        (SECTOR, "three dice", "3"),
        (SECTOR, "Sector five.", "5"),
        (SECTOR, "I roll three", "3"),
        (SECTOR, "Left.", "left"),
        (D10, "It's a four.", "4"),
        (D10, "zero", "10"),
        (D10, "Roll for me", "roll for me"),
        (THREE_D10, "4,10,7", "4 10 7"),
        (THREE_D10, "4-10-7", "4 10 7"),
        (THREE_D10, "I rolled four, ten and seven", "4 10 7"),
        (THREE_D10, "4107", "4 10 7"),
        (THREE_D10, "410 7", "4 10 7"),
        (LOW_ZERO, "ten and a two", "0 2"),
        (FATE, "-1 0 +1 1", "-1 0 1 1"),
        (FATE, "plus minus blank minus one", "1 -1 0 -1"),
        (TWO_D20, "twenty one", "20 1"),
        (D100, "twenty-one", "21"),
        (D100, "a hundred", "100"),
        (D100, "00", "100"),
    ],
)
def test_answers(answers, line, text):
    assert read_answer(answers, line) == text


@pytest.mark.parametrize(
    ("answers", "line", "reason"),
    [
        (CHOICE, "maybe", "not one of the choices. Say enlist, sit out or Зоя."),
        (SECTOR, "12", "12 is out of range. Give a number from 1 to 9, or say left."),
        (SECTOR, "-3", "-3 is out of range"),
        (SECTOR, "2.5", "not a whole number"),
        (SECTOR, "9" * 5000, "not a whole number"),
        (D10, "11", "no face 11"),
        (D10, "-3", "no face -3"),
        (D10, "four of us went", "not a roll"),
        (THREE_D10, "4 10", "That is 2 faces. Give 3 faces from 1 to 10."),
        (THREE_D10, "4 11", "no face 11"),
        (TWO_D20, "111", "no face 111"),
        (Answers(), "yes", "No question"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_refusals(answers, line, reason):
    assert read_answer(answers, line) is None
    assert reason in refusal(answers, line)


@given(st.text("0123456789 ,-+and"))
def test_faces_are_always_ones_that_the_dice_have(line):
    answer = read_answer(THREE_D10, line)
    if answer:
        assert [1 <= int(face) <= 10 for face in answer.split()] == [True] * 3
