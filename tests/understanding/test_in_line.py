"""The answer that stands somewhere in a line, yes and no, names, and directions."""

import pytest

from companion.phrases import Answers
from companion.understanding.direction import asks_for_more
from companion.understanding.in_line import answer_in
from companion.understanding.names import name_in

COUNT = Answers(numbers=range(1, 101))
SECTOR = Answers({"left": (), "centre": ("middle",), "right": ()}, numbers=range(1, 10))
FACES = Answers({"roll for me": ()}, faces=range(1, 11), count=3)
CARD = Answers(cards=True)
PATHS = Answers({"Take the flag": (), "Stay with her": (), "Go home to bed": ()})
YES_NO = Answers({"yes": (), "no": ()})
CASES = [
    (
        COUNT,
        "3",
        "give me three|three of them|I want to roll three dice|three d ten|not two, three",
    ),
    (COUNT, "4", "five, no wait, four|three, sorry, four|make it four then"),
    (COUNT, "1", "a single die|just the one"),
    (COUNT, None, "not three|three or four|that one|one second|what if I roll three?|minus three"),
    (SECTOR, "left", "the left side|left flank|over on the left|right, no, left|the left one"),
    (SECTOR, "centre", "down the middle|right down the middle"),
    (SECTOR, "right", "left, no, right|let's push on the right"),
    (SECTOR, None, "left or right|anywhere but not the left|twelve or three|I don't want the left"),
    (FACES, "4 7 10", "four, seven, and, uh, ten|four, six, no, seven, ten|they show 4, 7 and 10"),
    (FACES, "4 4 10", "two fours and a ten|double four and a ten|a pair of fours and a ten"),
    (FACES, "6 6 6", "triple six|three sixes"),
    (FACES, None, "four and seven|four, seven or ten|four, seven and twelve"),
    (CARD, "QS", "looks like I pulled the queen of spades there"),
    (CARD, None, "the queen of spades or the king of hearts"),
    (PATHS, "Take the flag", "the first one|the flag|I think I'll take the flag after all"),
    (PATHS, "Go home to bed", "the last one|the third|bed"),
    (PATHS, None, "I won't take the flag|what does the flag do?|take me back a step"),
    (YES_NO, "yes", "yep, quite so|of course|you are not wrong|sounds good|why not|I believe so"),
    (YES_NO, "no", "of course not|nah, leave it|that isn't accurate|I'd rather not|yeah, no"),
    (
        YES_NO,
        None,
        "I'm not certain|no idea|yes, but only half|I can't hear you|it could be either",
    ),
]


@pytest.mark.parametrize(
    ("answers", "wanted", "line"),
    [(answers, wanted, line) for answers, wanted, lines in CASES for line in lines.split("|")],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_one_answer_in_a_line(answers, wanted, line):
    found = answer_in(line, answers)
    assert (found and found.text) == wanted


@pytest.mark.parametrize(
    ("line", "is_plain"), [("over on the left", True), ("my left boot leaks", False)]
)
def test_a_line_that_says_more_may_be_talk(line, is_plain):
    assert answer_in(line, SECTOR).is_plain == is_plain


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("I think we'll call him sparrow.", "Sparrow"),
        ("Her name was Thunder.", "Thunder"),
        ("My name's Ana.", "Ana"),
        ("their name is old Tom", "Old Tom"),
        ("Called him Badger", "Badger"),
        ("Um, I'm Martin.", "Martin"),
        ("How about Rook?", "Rook"),
        ("She goes by Pepper, I think.", "Pepper"),
        ("There's Bo as well.", "Bo"),
        ("It's Ana, Bo and Cy.", "Ana, Bo and Cy"),
        ("Just Peter.", "Peter"),
        ("And Peter, that's all of us.", "Peter"),
        ("It's just me tonight, I'm Daniel.", "Daniel"),
        ("Hmm, how about boots?", "Boots"),
        ("They call me triplet because of all the threes.", "Triplet"),
        ("I'm Rachel, and this is Tom and Helen.", "Rachel, Tom, Helen"),
        ("Oh, he's definitely Nickel.", "Nickel"),
        ("Cool Hand.", "Cool Hand"),
        ("Mary Jo van der Berg.", "Mary Jo van der Berg"),
        *((talk, None) for talk in ("Call them.", "Nice one.", "I'm stuck.", "What do I do?")),
    ],
)
def test_a_name_is_taken_out_of_its_sentence(line, name):
    found = name_in(line)
    assert (found and found.text) == name


@pytest.mark.parametrize(
    ("more", "lines"),
    [
        (True, "a bit faster|you are too slow|crank it up|I can barely hear you|not so quietly"),
        (False, "not so fast|you talk far too quickly, ease off|bring it down|stop being so loud"),
        (None, "change your speed|volume five|faster, or maybe slower"),
    ],
)
def test_direction(more, lines):
    assert {line: asks_for_more(line) for line in lines.split("|")} == dict.fromkeys(
        lines.split("|"), more
    )
