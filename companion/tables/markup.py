"""Markdown to tokens, and tokens to clean text."""

import re
from collections.abc import Sequence
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from companion.text import printable

_FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n(?=[^\n]*:|---).*?^(?:---|\.\.\.)[ \t]*$", re.S | re.M)
_COMMENT = re.compile(r"<!--(?:(?!<!--).)*?-->|^%%.*?%%|%%[^\n]*?%%", re.S | re.M)
# Both come with pasted text, and would hide the "#" or "-" that starts a line.
_ODD_SPACE = re.compile("[\u00a0\u2000-\u200a\u202f\u3000]")
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*m")
_BLOCK_ID = re.compile(r"\^[A-Za-z0-9-]+")
_RULE_ROW = re.compile(r"[ \t|:]*-[-|: \t]*")
_BRACES = re.compile(r"\{[^{}\n]*\}")
# Only real tags go: "<name>" in a result is a blank to fill in.
_BREAK_TAG = re.compile(r"</?(?:br|p|div|li|ul|ol|hr)(?: [^<>]*)?/?>", re.I)
_TAG = re.compile(
    r"</?(?:a|b|i|u|s|em|strong|span|font|su[bp]|small|mark|code|kbd|img|center)(?: [^<>]*)?/?>",
    re.I,
)
_WIKI_LINK = re.compile(r"!?\[\[(?:[^\[\]|]*\|)?([^\[\]|]*)\]\]")
_HIGHLIGHT = re.compile(r"==(\S[^=]*)==")
_LINK_END = re.compile(r"([^\[\]()#^/|]+)(?:\]\]|\)|\|)")
# Stands where a comment was, so that a line with nothing else on it can be left out whole.
_GONE = "\0"


def content_lines(text: str) -> list[tuple[int, str]]:
    """Numbered lines, without those that would cut a table or a list in two, or pass for a row."""
    text = re.sub(r"\r+\n|\r", "\n", text.lstrip("\ufeff"))
    text = _COLOUR_CODE.sub("", _ODD_SPACE.sub(" ", text))
    text = _COMMENT.sub(_blanked, _FRONT_MATTER.sub(_blanked, text))
    lines = [
        (number, line.replace(_GONE, "").rstrip())
        for number, line in enumerate(text.split("\n"), 1)
        if _GONE not in line or line.replace(_GONE, "").strip()
    ]
    kept: list[tuple[int, str]] = []
    for index, (number, line) in enumerate(lines):
        if "|" in line:
            following = lines[index + 1][1] if index + 1 < len(lines) else ""
            _join_or_part(kept, line, is_header="|" in following and _is_rule_row(following))
        kept.append((number, "" if _BLOCK_ID.fullmatch(line.strip()) else line))
    return kept


def _blanked(match: re.Match[str]) -> str:
    return _GONE + f"\n{_GONE}" * match[0].count("\n")


def _join_or_part(kept: list[tuple[int, str]], line: str, is_header: bool) -> None:
    """A row after blank lines still belongs to the table above, and a header never does."""
    if is_header and not _is_rule_row(line):
        if kept and not line.lstrip().startswith(">"):
            kept.append((kept[-1][0], ""))
        return
    end = len(kept)
    while end and not kept[end - 1][1]:
        end -= 1
    above = kept[end - 1][1] if end else ""
    if "|" in above and above.lstrip().startswith("|") == line.lstrip().startswith("|"):
        del kept[end:]


def _is_rule_row(line: str) -> bool:
    return bool(_RULE_ROW.fullmatch(line))


@cache
def parser() -> MarkdownIt:
    markdown = MarkdownIt("js-default")
    markdown.inline.ruler.before("text", "braces", _keep_braces)
    return markdown


def _keep_braces(state: StateInline, silent: bool) -> bool:
    """The games fill in {blanks} later, so nothing between braces is markup."""
    match = _BRACES.match(state.src, state.pos, state.posMax)
    if not match:
        return False
    if not silent:
        state.pending += match[0]
    state.pos = match.end()
    return True


def clean_text(inline: Token) -> str:
    text = _TAG.sub("", _BREAK_TAG.sub(" ", _words(inline.children or [])))
    text = _HIGHLIGHT.sub(r"\1", _WIKI_LINK.sub(r"\1", text))
    return printable(" ".join(text.replace("\u200b", "").replace("\ufeff", "").split()))


def _words(tokens: Sequence[Token]) -> str:
    return "".join(map(_word, tokens))


def _word(token: Token) -> str:
    if token.type in ("softbreak", "hardbreak"):
        return " "
    if token.type == "image":
        return _words(token.children or [])
    if token.type == "code_inline" and token.content.startswith("dice:"):
        # Obsidian's Dice Roller: the player is told what to roll or draw next.
        link = _LINK_END.search(token.content) if "[" in token.content else None
        return f"(draw {link[1]})" if link else token.content.removeprefix("dice:").strip()
    return token.content
