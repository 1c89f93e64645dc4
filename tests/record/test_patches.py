from hypothesis import given
from hypothesis import strategies as st

from companion.record.store import patches

KEYS = st.sampled_from(["", "a", "b", "é"])
VALUES = st.recursive(
    st.none() | st.integers(0, 2) | KEYS,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner),
    max_leaves=8,
)
POSITIONS = st.dictionaries(KEYS, VALUES)


@given(POSITIONS, POSITIONS)
def test_a_stored_patch_turns_one_position_into_the_other(old, new):
    stored = patches.dumped(patches.between(old, new))
    assert patches.applied(patches.loaded(stored), old) == new


def test_a_patch_holds_only_what_changed():
    old = {"board": {"people": ["Mara"], "turn": 1}, "scenes": 2}
    new = {"board": {"people": ["Mara"], "turn": None}, "scenes": 2}
    assert patches.between(old, new) == {"board": {"turn": None}}


@given(st.lists(st.integers(0, 1)), st.lists(st.integers(0, 1)))
def test_a_list_is_patched_in_the_part_that_changed(old, new):
    ends = [7] * 50
    patch = patches.between(ends + old + ends, ends + new + ends)
    assert patches.applied(patch, ends + old + ends) == ends + new + ends
    assert len(patch) <= len(new) + 3
