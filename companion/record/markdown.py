"""Writing Markdown in which the players' words stay words."""

import json
import re
from collections.abc import Callable, Mapping
from datetime import date

from companion.record.emphasis import around_emphasis
from companion.text import LINK_OR_TAG, printable

# Whatever CommonMark, GitHub or Obsidian would take for markup, and as little else as possible.
_MARKUP = re.compile(r"[\\`*_\[\]<~|$#^]|&(?=#?\w+;)|=(?==)|%(?=%)")
# "[[a]](b)" would be a web link, so that bracket is escaped too.
_PIECES = re.compile(rf"{LINK_OR_TAG.pattern}|{_MARKUP.pattern}|(?<=\]\])\(")
# What is harmless inside a link. One that holds any other markup, such as HTML, stays text.
_PART_OF_A_LINK = re.compile(r"[\[\]|^]|(?<!&)#|(?<=[^\W_])_(?=[^\W_])")
_LINE_START = re.compile(r"^(\d+(?=[.)](?: |$))|(?=[-+>:]|=(?!=[^\s=])))", re.MULTILINE)
_LINE_BREAK = "  \n"
# What Obsidian shows to nobody but its writer: a %%comment%%, an HTML one, and a block's ^id.
COMMENT = re.compile(
    r" ?(?:(?<!\\)%%.*?%%|(?<!\\)<!--.*?-->|(?<!\S)\^[A-Za-z0-9-]+(?= *$))",
    re.DOTALL | re.MULTILINE,
)


def escaped(text: str) -> str:
    """Text for a paragraph or several. Single line breaks, [[links]] and #tags are kept."""
    return _as_paragraphs(text, _without_markup)


def prose(text: str) -> str:
    """The same for a player's own words, whose emphasis is kept too."""
    return _as_paragraphs(text, lambda lines: around_emphasis(lines, _without_markup))


def _as_paragraphs(text: str, escape: Callable[[str], str]) -> str:
    lines = "\n".join(line.strip() for line in printable(text).strip().splitlines())
    marked = _LINE_START.sub(r"\1\\", escape(lines))
    return "\n\n".join(part.replace("\n", _LINE_BREAK) for part in re.split(r"\n{2,}", marked))


def _without_markup(text: str) -> str:
    return _PIECES.sub(_kept_or_escaped, text)


def inline(text: str) -> str:
    """Text for a heading or a caption."""
    return escaped(" ".join(text.split()))


def literal(text: str) -> str:
    """Text for a link's label or a table's cell, where not even a [[link]] may stand."""
    return _LINE_START.sub(r"\1\\", _MARKUP.sub(r"\\\g<0>", " ".join(printable(text).split())))


def _kept_or_escaped(found: re.Match[str]) -> str:
    piece = found[0]
    is_live = found["tag"] or (found["note"] and not _MARKUP.search(_PART_OF_A_LINK.sub("", piece)))
    if is_live:
        return piece
    return _MARKUP.sub(r"\\\g<0>", piece) if found["note"] else f"\\{piece}"


def comments_in(markdown: str) -> list[str]:
    may_have = "%%" in markdown or "<!--" in markdown or "^" in markdown
    return [each.strip() for each in COMMENT.findall(markdown)] if may_have else []


def without_comments(markdown: str) -> str:
    return COMMENT.sub("", markdown) if comments_in(markdown) else markdown


def italic(text: str) -> str:
    return "\n\n".join(f"*{inline(line)}*" for line in text.splitlines() if line.strip())


def front_matter(properties: Mapping[str, object]) -> str:
    """Each value is text, a number, a date or a list of them."""
    lines = (f"{name}: {as_yaml(value)}" for name, value in properties.items())
    return "\n".join(["---", *lines, "---"])


def as_yaml(value: object) -> str:
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(as_yaml, value))}]"
    if isinstance(value, int | date):
        return str(value)
    # A JSON string is a YAML one. Markup is coded, for viewers that know no front matter.
    string = json.dumps(printable(" ".join(str(value).split())), ensure_ascii=False)
    return re.sub(r"[<\[]", lambda found: f"\\u{ord(found[0]):04x}", string)


def quoted(markdown: str) -> str:
    return "\n".join(f"> {line}" if line else ">" for line in markdown.split("\n"))


def unescaped(markdown: str) -> str:
    """The text that `escaped` was given, but for spaces around lines and runs of blank ones."""
    lines = "\n".join(line.strip() for line in markdown.strip().split("\n"))
    return re.sub(r"\\([!-/:-@\[-`{-~])", r"\1", re.sub(r"\n{3,}", "\n\n", lines))


def labelled(name: str, value: str) -> str:
    """One line of a sheet."""
    return f"- **{inline(name)}:** {inline(value)}"
