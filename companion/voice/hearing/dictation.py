"""From the words that an engine wrote to a phrase of a story: marks, and where sentences end."""

import re

from companion.phrases.words import words
from companion.text import capitalised

_SIGNS = {
    "comma": ",",
    "full stop": ".",
    "period": ".",
    "question mark": "?",
    "exclamation mark": "!",
    "exclamation point": "!",
    "new line": "\n",
    "new paragraph": "\n\n",
    "next paragraph": "\n\n",
    "open quote": "“",
    "open quotes": "“",
    "begin quote": "“",
    "quote": "“",
    "close quote": "”",
    "close quotes": "”",
    "end quote": "”",
    "unquote": "”",
}
_NAMES = "|".join(sorted(_SIGNS, key=len, reverse=True)).replace(" ", "[ ,-]*")
_SPOKEN_MARK = re.compile(rf"(?i)([\s,.?!:\"“”]*)\b({_NAMES})\b(?![’'-])[\s,.?!\"“”]*")
_BY_LETTERS = {name.replace(" ", ""): sign for name, sign in _SIGNS.items()}
# After one of these, or before one of the next, a mark's name is a noun: "a long period of rain".
_BEFORE_A_NOUN = """a an the this that each every any another no our their my your its whole entire
    long short brief same difficult trial grace waiting mourning cooling incubation big"""
_AFTER_A_NOUN = ("of", "piece", "costume", "drama")
_HESITATION = re.compile(
    r"(?i)(?:,\s*)?(?<![\w-])(?:u[mh]+|uhm|erm?)(?![\w'’-])(?:\.{3}|[,.…])?\s*"
)
_NEVER_LAST = """a an the and or but because if although while whether of to from into onto towards
    at with my your our their its very"""


def with_marks(text: str, names: tuple[str, ...]) -> str:
    """Spoken marks in place of their names and of the engine's own marks around them, and no "um".

    The engine often ends a short phrase with a comma. Only the next phrase can show that the
    sentence goes on, so until then it has a full stop.
    """
    text = _without_hesitations(re.sub(",$", ".", text))
    written, rest = "", 0
    for found in _SPOKEN_MARK.finditer(text):
        if not _is_a_word(found):
            written = _continued(written, text[rest : found.start()], names)
            written = _with_sign(written, _BY_LETTERS["".join(words(found[2]))], found[1])
            rest = found.end()
    return _continued(written, text[rest:], names)


def _without_hesitations(text: str) -> str:
    def dropped(found: re.Match[str]) -> str:
        opens = not found.start() or text[found.start() - 2 : found.start()] in (". ", "? ", "! ")
        return "\0" if opens else ". " if found[0].count(".") == 1 else " "

    first, *others = _HESITATION.sub(dropped, text).split("\0")
    return re.sub(r" +(?=[ ,.?!]|$)", "", "".join([first, *map(capitalised, others)]))


def _is_a_word(found: re.Match[str]) -> bool:
    before, after = words(found.string[: found.start()])[-1:], found.string[found.end() :]
    if found[2].lower() == "quote" and not re.search(r"(?i)\b(?:un|end |close )quote", after):
        return True
    if not found[1].strip() and before and before[0] in _BEFORE_A_NOUN.split():
        return True
    return found[0].endswith(f"{found[2]} ") and "".join(words(after)[:1]) in _AFTER_A_NOUN


def _with_sign(written: str, sign: str, engines: str) -> str:
    """`engines` is what the engine wrote before the sign's name."""
    is_open = written[-1:].isalnum()
    ending = next((each for each in engines if each in ".?!,:" and is_open), "")
    if sign == "“":
        return f"{written}“" if written[-1:] in "\n" else f"{written}{ending} “"
    if sign == "”":
        return f"{written}{ending.strip(',') or ('.' if is_open else '')}”"
    if sign.isspace():
        return f"{written}{ending.replace(',', '.')}{sign}"
    return f"{written[:-2]}{sign}”" if written.endswith(".”") else written + sign


def _continued(written: str, more: str, names: tuple[str, ...]) -> str:
    if not (written and more):
        return written + more
    if written.endswith("”") and more[0].islower():  # “Run,” she said.
        return f"{re.sub(r'[.]”$', ',”', written)} {more}"
    more = uncapitalised(more, names) if written.rstrip("”").endswith(",") else capitalised(more)
    return written + ("" if written.endswith(("“", "\n")) else " ") + more


def after_a_pause(before: str, text: str, names: tuple[str, ...]) -> tuple[str | None, str]:
    """The mark that should end the phrase `before`, if it must change, and the new phrase.

    An engine ends every phrase like a sentence. The fair copy mends the places that this misses.
    """
    if text[:1] in (",", ".", "?", "!"):
        return text[0], text[1:].strip(" ")
    last = words(before)[-1:]
    if before.endswith(",") or (last and last[0] in _NEVER_LAST.split()):
        return "," * before.endswith(","), uncapitalised(text, names)
    return None, text


def uncapitalised(text: str, names: tuple[str, ...]) -> str:
    """As it would be written in the middle of a sentence."""
    first = re.split(r"\W", text)[0]
    keeps_capital = (first.isupper() and first != "A") or first in " ".join(names).split()
    return text if keeps_capital else text[:1].lower() + text[1:]
