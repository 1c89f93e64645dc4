from companion.phrases import COMMANDS, DICTATION, Answers, Vocabulary
from companion.phrases.grammar import grammar
from companion.phrases.words import spoken
from companion.session.vocabulary import FIXED_LISTS

TABLES = ["Weather", "Loot (d6)", "a | b; <c>", "天気"]
ANSWERS = Answers({"roll for me": ()}, faces=range(1, 11), count=3)
VOCABULARY = Vocabulary(
    (*COMMANDS, *DICTATION), ANSWERS, {**FIXED_LISTS, "table": TABLES, "player": ["Bo"]}
)
WITH_ANY_WORDS = ("search", "scene", "replace", "wake word")  # which no grammar has
GRAMMAR = grammar(VOCABULARY, "companion", str.isascii)


def accepts(line):
    state = 0
    for word in line.split():
        if (state := GRAMMAR.steps[state].get(word)) is None:
            return False
    return "" in GRAMMAR.steps[state]


def test_the_grammar_holds_every_example_and_answer():
    lines = [
        " ".join(spoken(phrase.example))
        for phrase in VOCABULARY.phrases
        if "NAME" not in phrase.argument and phrase.name not in WITH_ANY_WORDS
    ]
    lines += ["companion draw loot d six", "i rolled four ten and seven", "roll for me"]
    assert [line for line in lines if not accepts(line)] == []


def test_the_grammar_holds_no_prose():
    assert not any(map(accepts, ["roll into town", "four ten", "draw"]))


def test_fragments_cover_every_word_and_all_mean_something():
    fragments = GRAMMAR.fragments()
    assert {word for line in fragments for word in line.split()} == GRAMMAR.words
    requests = {line.removeprefix("companion").strip() for line in fragments} - {""}
    assert [r for r in requests if not (VOCABULARY.command(r) or VOCABULARY.answer(r))] == []


def test_unknown_words_are_left_out():
    assert "天気" not in GRAMMAR.words
    assert grammar(VOCABULARY, "companion", lambda word: False).rules == ()
