"""Small helpers for text that people read, hear or give us."""

import codecs
import itertools
import json
import re
import unicodedata
from collections.abc import Iterable

# Control codes other than tab and newline, the marks that reverse text, and what XML forbids.
_UNSAFE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)
_RESERVED_ON_WINDOWS = (
    "con",
    "prn",
    "aux",
    "nul",
    *(f"{p}{n}" for p in ("com", "lpt") for n in range(10)),
)

# One that makes a name part of a longer word. Chinese, Japanese and Korean put no space after one.
LETTER = r"[^\W\u2e80-\ud7af]"

# A [[link|label]] or a #tag, as Obsidian reads them. An ![[embed]] is neither.
LINK_OR_TAG = re.compile(
    r"(?<!!)\[\[(?P<note>[^\[\]|\n]+)(?:\|(?P<label>[^\[\]|\n]+))?\]\]"
    r"|(?<!\S)#(?!\d+(?![\w/-]))(?P<tag>(?>_?[^\W_]+(?:[_/-][^\W_]+)*))(?!\()"
)
# Tags that stand after a sentence file it, and are no part of it.
_AFTER_A_SENTENCE = re.compile(r"(?<=[.!?…”\"])(?: +#[\w/-]++)++(?= *$| +[A-Z“\"])", re.MULTILINE)


def plain_words(text: str) -> str:
    """'[[Mara|She]] hid it at the #old_mill. #secrets' is 'She hid it at the old mill.'"""

    def words(found: re.Match[str]) -> str:
        if found["tag"]:
            return re.sub("[_/]", " ", found["tag"]).strip()
        return (found["label"] or found["note"].split("#^")[0].replace("#", " ")).strip()

    def unless_tags(found: re.Match[str]) -> str:
        return found[0] if LINK_OR_TAG.sub("", found[0]).strip() else ""

    return LINK_OR_TAG.sub(words, _AFTER_A_SENTENCE.sub(unless_tags, text))


def printable(text: str) -> str:
    """The text with nothing left in it that a terminal would obey."""
    return _UNSAFE.sub("\ufffd", text.replace("\r\n", "\n"))


def folded(name: str) -> str:
    """The form in which two spellings of one name are equal."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def capitalised(text: str) -> str:
    """Unlike `str.capitalize`, it leaves the other letters as they are."""
    return text[:1].upper() + text[1:]


def nearest(word: str, choices: Iterable[str]) -> str | None:
    """The choice that is spelled most like the word, if any comes close."""
    from rapidfuzz import fuzz, process

    found = process.extractOne(word, list(choices), scorer=fuzz.ratio, score_cutoff=60)
    return found[0] if found else None


def listed(items: Iterable[object], last: str = "and") -> str:
    """'a, b and c'."""
    words = [str(item) for item in items]
    if len(words) < 2:
        return "".join(words)
    return f"{', '.join(words[:-1])} {last} {words[-1]}"


def joined(phrases: Iterable[str]) -> str:
    """Of a story. A phrase brings its own line breaks and quotation marks, at either end."""
    text = ""
    for phrase in phrases:
        is_apart = not (text.endswith(("\n", "“")) or phrase.startswith(("\n", "”")))
        text += f" {phrase}" if is_apart else phrase
    return text.strip()


def counted(count: int, one: str, many: str = "") -> str:
    """'1 die', '3 dice'."""
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def excerpt(text: str, length: int = 200) -> str:
    """The text on one line, cut at a word if it is long."""
    line = " ".join(text.split())
    return line if len(line) <= length else f"{line[:length].rsplit(' ', 1)[0]}…"


def file_name(name: str, taken: Iterable[str] = (), space: str = "-", also: str = "") -> str:
    """A stem that every file system accepts, and that none confuses with one that is taken.

    It keeps letters, digits and the characters in `also`.
    """
    kept = (
        character if unicodedata.category(character)[0] in "LMN" or character in also else " "
        for character in unicodedata.normalize("NFC", name)
    )
    stem = (
        space.join("".join(kept).split()).encode()[:100].decode(errors="ignore").strip()
        or "unnamed"
    )
    used = {folded(each) for each in (*taken, *_RESERVED_ON_WINDOWS)}
    numbered = (stem if number == 1 else f"{stem}-{number}" for number in itertools.count(1))
    return next(each for each in numbered if folded(each) not in used)


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("windows-1252", _as_windows_1252)


def decoded(content: bytes) -> str:
    """The one way from users' bytes to text: UTF-8, 16 or 32, with stray bytes as Windows-1252.

    Statistical detectors misread short texts, and garble a whole journal for one stray byte.
    """
    return content.decode(json.detect_encoding(content), "windows-1252")


def mended(typed: str) -> str:
    """A line from a terminal or the command line, where Python keeps a stray byte undecoded."""
    return typed.encode(errors="surrogateescape").decode(errors="windows-1252")
