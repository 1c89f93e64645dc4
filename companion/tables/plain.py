"""What the formats other than Markdown share: lines, HTML, and the marks for dice and links."""

import html
import re
import unicodedata

from companion.tables.pieces import inline_dice, link

_INVISIBLE = re.compile("[\u200b\u200e\u200f\u2060\ufeff]|\x1b\\[[0-9;]*m|\x1a\\Z")
_ODD_SPACE = re.compile("[\u00a0\u2000-\u200a\u202f\u3000\f\v]")
# Text copied from a chat or a wiki often comes inside a code fence.
_FENCE = re.compile(r"\A```\w*+$|^```\s*+\Z", re.M)
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_ATTRIBUTES = r"(?:\s[^<>]*+)?/?>"
_BREAK_TAG = re.compile(
    rf"</?(?:br|p|div|li|[uod]l|d[td]|hr|h[1-6]|table|t[rdh]|blockquote|section){_ATTRIBUTES}", re.I
)
# Only real tags go: "<name>" in a result is a blank to fill in.
_TAG = re.compile(
    r"<!--[^<>]*+>|</[\w-]++>|<[\w-]++\s[^<>=]*+=[^<>]*+>|"
    r"<(?:[abius]|em|strong|span|font|su[bp]|small|mark|code|pre|center|tbody|thead)/?>",
    re.I,
)
_ENTITY = re.compile(r"&(?:[a-zA-Z][a-zA-Z0-9]{1,30}|#[0-9]{1,7}|#x[0-9a-fA-F]{1,6});")
_WEB_LINK = re.compile(r"\[([^\[\]]*+)\]\([a-z_.]++:[^()\s]*+\)")
_EMPHASIS = re.compile(r"(?<![\w*])(\*\*|__|\*|_)(?=[^\s*_])([^*_]++)(?<=\S)\1(?![\w*])")
# Play by the Writing puts w before a weighted table, and u before one of the player's own lists.
_BRACED_NAME = re.compile(r"(?:\b([wu]))?\{\{([^{}]++)\}\}")
_INLINE_ROLL = re.compile(r"\[\[([0-9]*+d[0-9%][^\[\]]*+)\]\]", re.I)


def even_text(text: str) -> str:
    """With one kind of line end, one kind of space, and no ligatures."""
    text = re.sub(r"\r\r\n|\r\n?|[\x85\u2028\u2029]", "\n", _INVISIBLE.sub("", text))
    text = _LIGATURE.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text)
    return unicodedata.normalize("NFC", _ODD_SPACE.sub(" ", _FENCE.sub("", text)))


def without_markup(text: str) -> str:
    text = _TAG.sub("", _BREAK_TAG.sub(" ", text))
    text = _ENTITY.sub(lambda match: html.unescape(match[0]), text)
    text = _EMPHASIS.sub(r"\2", _WEB_LINK.sub(r"\1", text))
    return " ".join(text.replace("\u00ad", "").split())


def template(text: str) -> str:
    """A result as typed in a cell or on a line: `{{name}}` is a link, and `[[1d4]]` a roll."""
    text = _BRACED_NAME.sub(_file_link, text)
    return without_markup(_INLINE_ROLL.sub(lambda match: inline_dice(match[1]), text))


def _file_link(match: re.Match[str]) -> str:
    # A player's own lists are kept apart from the tables, so they are often not here.
    return link(file=match[2], fallback=match[2].replace("_", " ") if match[1] == "u" else "")
