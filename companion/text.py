"""Small helpers for text that people read, hear or give us."""

import itertools
import re
import unicodedata
from collections.abc import Iterable

# Control codes other than tab and newline, the marks that reverse text, and lone surrogates.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_RESERVED_ON_WINDOWS = (
    "con",
    "prn",
    "aux",
    "nul",
    *(f"{p}{n}" for p in ("com", "lpt") for n in range(10)),
)


def printable(text: str) -> str:
    """The text with nothing left in it that a terminal would obey."""
    return _UNSAFE.sub("\ufffd", text.replace("\r\n", "\n"))


def folded(name: str) -> str:
    """The form in which two spellings of one name are equal."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def listed(items: Iterable[object], last: str = "and") -> str:
    """'a, b and c'."""
    words = [str(item) for item in items]
    if len(words) < 2:
        return "".join(words)
    return f"{', '.join(words[:-1])} {last} {words[-1]}"


def counted(count: int, one: str, many: str = "") -> str:
    """'1 die', '3 dice'."""
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def excerpt(text: str, length: int = 200) -> str:
    """The text on one line, cut at a word if it is long."""
    line = " ".join(text.split())
    return line if len(line) <= length else f"{line[:length].rsplit(' ', 1)[0]}…"


def file_name(name: str, taken: Iterable[str] = ()) -> str:
    """A stem that every file system accepts, and that none confuses with one that is taken."""
    kept = (
        character if unicodedata.category(character)[0] in "LMN" else " "
        for character in unicodedata.normalize("NFC", name)
    )
    stem = "-".join("".join(kept).split()).encode()[:100].decode(errors="ignore") or "unnamed"
    used = {folded(each) for each in (*taken, *_RESERVED_ON_WINDOWS)}
    numbered = (stem if number == 1 else f"{stem}-{number}" for number in itertools.count(1))
    return next(each for each in numbered if folded(each) not in used)


def decoded(content: bytes) -> str:
    """What an editor or a pipe gave: UTF-16, or UTF-8 with any stray byte as Windows-1252."""
    if content.startswith((b"\xff\xfe", b"\xfe\xff")):
        return content.decode("utf-16", errors="replace")
    text = content.decode("utf-8-sig", errors="surrogateescape")
    return re.sub(
        "[\udc80-\udcff]",
        lambda stray: bytes([ord(stray[0]) - 0xDC00]).decode("cp1252", errors="replace"),
        text,
    )
