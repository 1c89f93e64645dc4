import pytest

from companion.evidence import Dictated, Reading
from companion.phrases import Vocabulary
from companion.understanding import Context
from companion.understanding.stories import with_edges
from companion.voice.hearing.dictation import after_a_pause, with_marks
from companion.voice.hearing.names import with_names
from tests.support.phrases import IN_A_STORY


@pytest.mark.parametrize(
    ("heard", "written"),
    [
        ("We ran, comma, And nobody followed. Full stop.", "We ran, and nobody followed."),
        ("Was it worth it question mark nobody knew.", "Was it worth it? Nobody knew."),
        ("At last comma Mara spoke.", "At last, Mara spoke."),
        ("The train came to a full stop.", "The train came to a full stop."),
        ("The commander waited.", "The commander waited."),
        ("Question mark.", "?"),
        ("The night was long,", "The night was long."),
        ("At last comma,", "At last,"),
        ("The gate was shut period we ran exclamation point", "The gate was shut. We ran!"),
        (
            "It was a long period. A new line of huts stood.",
            "It was a long period. A new line of huts stood.",
        ),
        ("We slept, new paragraph, at dawn we woke.", "We slept.\n\nAt dawn we woke."),
        ("Bread new line salt. New line.", "Bread\nSalt.\n"),
        ("She said, open quote, run, close quote. We ran.", "She said, “Run.” We ran."),
        ("Quote who goes there question mark unquote he called.", "“Who goes there?” he called."),
        ("Open quote, run. End quote, she said.", "“Run,” she said."),
        ("I can quote him. He got a quote.", "I can quote him. He got a quote."),
        (
            "Um, we went, uh, home. Er, then the umbrella broke, um.",
            "We went home. Then the umbrella broke.",
        ),
        ("To err is human, uh-huh.", "To err is human, uh-huh."),
    ],
)
def test_spoken_marks(heard, written):
    assert with_marks(heard, ("Mara",)) == written


@pytest.mark.parametrize(
    ("heard", "told"),
    [
        ("She was gone, companion, end story.", "She was gone."),
        ("Was she gone? Companion. End the story.", "Was she gone?"),
        ("She was gone. End story.", "She was gone."),
        ("She was gone companion and story", "She was gone."),
        ("He was blessing the rifles and story.", "He was blessing the rifles."),
        ("She was gone. That's it.", "She was gone."),
        ("That was the end of the story.", None),
        ("It was a dead end story.", None),
        ("She lied. End of story.", "She lied."),
    ],
)
def test_a_story_may_end_in_the_same_breath(heard, told):
    found = with_edges(Dictated(heard), Context(Vocabulary(IN_A_STORY)))
    assert (found.phrase.text, bool(found.then)) == ((told, True) if told else (heard, False))


@pytest.mark.parametrize(
    ("before", "text", "joined"),
    [
        ("We walked to the.", "River.", ("", "river.")),
        ("We came with.", "Mara.", ("", "Mara.")),
        ("It was late.", "We ran.", (None, "We ran.")),
        ("At last,", "I slept.", (",", "I slept.")),
        ("Who came.", "? Nobody.", ("?", "Nobody.")),
    ],
)
def test_a_pause_ends_a_sentence_unless_no_sentence_ends_so(before, text, joined):
    assert after_a_pause(before, text, ("Mara",)) == joined


def test_only_unsure_or_odd_words_give_way_to_a_name():
    text = "Branock's cattle saw a bran oak."
    names = ["Brannock", "Kettle"]
    sure, unsure = Reading(text), Reading(text, doubts=(0, 0, 0, 0, 1, 1))
    assert with_names(sure, names, lambda *_: 2) == "Brannock's cattle saw a bran oak."
    assert with_names(unsure, names, lambda *_: 2) == "Brannock's cattle saw a Brannock."
    assert with_names(unsure, names, lambda *_: 30) == text
