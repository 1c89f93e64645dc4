from itertools import pairwise

import pytest

from companion.cli.hear_phrases import sentence_rules
from companion.errors import BadInput
from companion.phrases import Answers, Vocabulary
from companion.phrases.grammar import ANY, START, Grammar, rules_of, wordings_of
from companion.phrases.templates import Slot
from companion.phrases.words import spoken
from companion.session.commands import FIXED_LISTS
from tests.support.phrases import IN_A_STORY

TABLES = ["Weather", "Loot (d6)", "a | b; <c>", "天気"]
ANSWERS = Answers({"roll for me": ()}, faces=range(1, 11), count=3)
VOCABULARY = Vocabulary(
    IN_A_STORY,
    ANSWERS,
    {
        **FIXED_LISTS,
        "table": TABLES,
        "player": ["Bo"],
        "list": ["keepsakes", "threads"],
        "item": ["the locket"],
    },
)
GRAMMAR = Grammar(
    {**rules_of(VOCABULARY), START: (*wordings_of(VOCABULARY.phrases), (Slot("answer"),))}
)
WITH_ANY_WORDS = ("search", "scene", "replace", "rename", "wake word", "put")


def test_the_grammar_holds_every_example_and_answer():
    lines = [
        " ".join(spoken(phrase.example))
        for phrase in VOCABULARY.phrases
        if "NAME" not in phrase.argument and phrase.name not in WITH_ANY_WORDS
    ]
    lines += ["draw loot d six", "i rolled four ten and seven", "roll for me"]
    lines += [f"roll a d twenty for {ANY}", f"replace {ANY} with {ANY}", f"put {ANY} in keepsakes"]
    assert [line for line in lines if not GRAMMAR.accepts(line.split())] == []


@pytest.mark.parametrize("line", ["roll into town", "four ten", "draw", "who is"])
def test_the_grammar_holds_no_prose(line):
    assert not GRAMMAR.accepts(line.split())


def test_fragments_are_valid_and_hold_every_pair_of_words():
    steps, fragments = GRAMMAR.steps(), GRAMMAR.fragments()
    pairs = {("", word) for word in steps[0]} | {
        (one, other) for step in steps for one, to in step.items() if one for other in steps[to]
    }
    assert {pair for each in fragments for pair in pairwise(("", *each, ""))} == pairs
    assert all(map(GRAMMAR.accepts, fragments))


def sentences(templates):
    return Grammar({**sentence_rules(templates), START: ((Slot("phrase"),),)})


def test_a_users_templates():
    grammar = sentences("# doors\n\nI’d like [the] (Red|big blue) door[s].\r\n(up;left) now")
    for line in ("i'd like the red door", "i'd like big blue doors", "left up now"):
        assert grammar.accepts(line.split())
    for line in ("i'd like the door", "i'd like red door s", "up now", "doors"):
        assert not grammar.accepts(line.split())


def test_templates_are_not_expanded():
    assert sentences("(a|b|c|d) " * 40).accepts("abcd" * 10)


@pytest.mark.parametrize(
    ("templates", "cause"),
    [("go\n(a|b", "Line 2 has a bracket"), ("{x}", "a list"), ("", "no phr")],
)
def test_a_bad_template_is_named(templates, cause):
    with pytest.raises(BadInput, match=cause):
        sentence_rules(templates)
