"""Writing Markdown in which the players' words stay words."""

import re

from companion.text import printable

# Whatever CommonMark, GitHub or Obsidian would take for markup, and as little else as possible.
_INLINE = re.compile(r"[\\`*_\[\]<~|$#^]|&(?=#?\w+;)|=(?==)|%(?=%)")
_LINE_START = re.compile(r"^(\d+(?=[.)](?: |$))|(?=[-+>=:]))", re.MULTILINE)
_LINE_BREAK = "  \n"


def escaped(text: str) -> str:
    """Text for a paragraph or several. Single line breaks are kept."""
    lines = "\n".join(line.strip() for line in printable(text).strip().splitlines())
    marked = _LINE_START.sub(r"\1\\", _INLINE.sub(r"\\\g<0>", lines))
    return "\n\n".join(part.replace("\n", _LINE_BREAK) for part in re.split(r"\n{2,}", marked))


def inline(text: str) -> str:
    """Text for a heading, a caption or a table's cell."""
    return escaped(" ".join(text.split()))


def quoted(markdown: str) -> str:
    return "\n".join(f"> {line}" if line else ">" for line in markdown.split("\n"))


def unescaped(markdown: str) -> str:
    """The text that `escaped` was given, but for spaces around lines and runs of blank ones."""
    lines = "\n".join(line.strip() for line in markdown.strip().split("\n"))
    return re.sub(r"\\([!-/:-@\[-`{-~])", r"\1", re.sub(r"\n{3,}", "\n\n", lines))
