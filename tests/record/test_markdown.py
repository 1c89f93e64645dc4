import html
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from companion.record.emphasis import spans_of, without_emphasis
from companion.record.markdown import escaped, literal, prose, unescaped
from companion.text import plain_words

PIECES = [*"\\`*_[]()<>!#&;|~-+=.:1 a\n\t", "amp", "    ", "---", "1. ", "[[", "]]", "[[a]]", " #a"]
MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES)).map("".join))
def test_any_text_stays_text_in_markdown(text):
    for markdown in (escaped(text), literal(text)):
        rendered = MARKDOWN.render(markdown)
        assert html.unescape(re.sub(r"</?p>|<br />", " ", rendered)).split() == text.split()
        assert unescaped(markdown).split() == text.split()


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("I met [[Mara]] at the gate. #clue", "I met Mara at the gate."),
        ("I met her at the #old_gate.", "I met her at the old gate."),
        ("[[Mara Voss|She]] took [[Salt & Iron]]'s boat", "She took Salt & Iron's boat"),
        ("[[old_mill#Cellar]] and [[Zoë#^a1]]", "old_mill Cellar and Zoë"),
        ("#npc/mara #old_mill, #1st #half-elf #手紙", "npc mara old mill, 1st half-elf 手紙"),
        ("#_wip", "wip"),
    ],
)
def test_links_and_tags_stay_live_and_read_as_plain_words(typed, plain):
    assert escaped(typed) == typed
    assert plain_words(typed) == plain
    assert not re.search(r"(?<!\\)[\[#]", literal(typed))


@pytest.mark.parametrize(
    "typed", ["![[map.png]]", "Room #12", "C# and a#b", "# One", "#f(x)", "[[a\nb]]"]
)
def test_what_is_neither_link_nor_tag_stays_text(typed):
    assert not re.search(r"(?<!\\)[\[#]", escaped(typed))
    assert plain_words(typed) == typed


@pytest.mark.parametrize(
    "typed", ["[[a]](b)", "[[a|<img src=b>]]", "[[*a*]](b)", "[[&#60;]]", "[[_a_]]", "#a_ #_b_"]
)
def test_a_link_lets_no_other_markup_in(typed):
    assert MARKDOWN.renderInline(escaped(typed)) == html.escape(typed)


@settings(max_examples=500)
@given(st.lists(st.sampled_from([*PIECES, "*a*", "**a**", " _a_ ", "==", "**"])).map("".join))
def test_a_players_words_gain_no_markup_but_their_emphasis(text):
    shown = html.unescape(re.sub(r"</?(p|em|strong)>|<br />", "", MARKDOWN.render(prose(text))))
    assert shown.replace("==", "").split() == without_emphasis(text).replace("==", "").split()
    assert unescaped(prose(text)).split() == text.split()


@pytest.mark.parametrize(
    ("typed", "stressed"),
    [
        ("It was *paid in advance*, **twice**.", [("paid in advance", "em"), ("twice", "strong")]),
        ("==This== and _that_", [("This", "mark"), ("that", "em")]),
        ("*a **very** long way*", [("a ", "em"), ("very", "em strong"), (" long way", "em")]),
        ("他说*不*行", [("不", "em")]),
        ("2d6*10 or 1d4*5, 2 * 3 * 4, a_b_c, x == y == z, #_wip and more_", []),
    ],
)
def test_emphasis_counts_only_at_the_edges_of_words(typed, stressed):
    assert [(text, " ".join(styles)) for text, styles in spans_of(typed) if styles] == stressed
