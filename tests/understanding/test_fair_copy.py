import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.understanding.fair_copy import with_fair_copy

DRAFT = "We saw the cattle at dorm. And then we eight the suit."
FAIR = "We saw the cattle at dawn, and then we ate the soup."


@pytest.mark.parametrize(
    ("story", "revised"),
    [
        (DRAFT, FAIR),
        ("We saw the cattle at dorm.", "We saw the cattle at dawn."),
        (DRAFT.replace("suit", "stew"), FAIR.replace("soup", "stew")),
        (DRAFT.replace("cattle", "Cattle"), FAIR.replace("cattle", "Cattle")),
        (
            DRAFT.replace("dorm. ", "dorm!\n\n"),
            "We saw the cattle at dawn!\n\nAnd then we ate the soup.",
        ),
        (f"“{DRAFT}” I typed *this*.", f"“{FAIR}” I typed *this*."),
        ("Quite another story.", "Quite another story."),
    ],
)
def test_what_the_player_did_stands(story, revised):
    assert with_fair_copy(story, DRAFT, FAIR) == revised


@pytest.mark.parametrize(
    "fair",
    [
        "",
        "Thank you for watching, and please subscribe.",
        "We saw the soup.",
        f"{DRAFT} {'Oh no. ' * 9}",
    ],
)
def test_a_copy_that_skips_or_invents_leaves_the_drafts_words(fair):
    assert "cattle at dorm. And then we eight the" in (
        revised := with_fair_copy(DRAFT, DRAFT, fair)
    )
    assert len(revised) == len(DRAFT)


@pytest.mark.parametrize(
    ("story", "draft", "fair", "revised"),
    [
        (
            "She fed the dock.",
            "She fed the dock and story.",
            "She fed the dog. End story.",
            "She fed the dog.",
        ),
        ("We ran, and hit.", "We ran comma and hit.", "We ran and hid.", "We ran, and hid."),
        ("Brannock sank.", "Brannock sank.", "Bran Oak sang.", "Brannock sank."),
        ("Then Brannock sank.", "Then Brannock sank.", "Then Branoch sang.", "Then Brannock sang."),
        ("We saw door.", "We saw door.", "So we saw the door shut.", "So we saw the door shut."),
    ],
)
def test_closing_words_marks_and_names(story, draft, fair, revised):
    assert with_fair_copy(story, draft, fair, ["Brannock"]) == revised


TEXTS = st.lists(st.sampled_from(["We", "saw", "it.", "the", "door,", "3.5", "it's"])).map(" ".join)


@given(TEXTS, TEXTS, TEXTS)
def test_a_word_that_the_player_added_is_never_lost(one, other, fair):
    story = f"{one} Zorbina {other}"
    assert with_fair_copy(story, f"{one} {other}", fair).count("Zorbina") == 1


def test_a_start_that_the_draft_missed_is_left_out():
    draft = f"Stomp story {DRAFT}"
    assert with_fair_copy(draft, draft, f"Start story. {FAIR}") == FAIR
