"""Turn written text into short pieces that a voice reads as a person would."""

import re
import textwrap
import unicodedata

# A piece is rendered whole before any of it sounds, so this bounds the wait and the memory.
LONGEST_PIECE = 120

_MARKUP = (
    (re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]"), ""),  # terminal colours
    (re.compile(r"</?(?:b|br|code|div|em|i|p|span|strong|u) ?/?>"), " "),
    (re.compile(r"!?\[([^\[\]]*)\]\([^()\s]*\)"), r"\1"),  # links
    (re.compile(r"^\s*(?:[-+*>]+\s+)+|-{3,}|={2,}"), " "),  # bullets, quotes, rules
    (re.compile(r"(?<!\S)/(?=[a-z])"), ""),  # the slash of a command
)
_NOTATION = (
    (re.compile(r"(?<=\d)\s?[*×]\s?(?=\d)"), " times "),
    (re.compile(r"\b(\d*)[dD]%"), r"\1d100"),
    (re.compile(r"(?<=\d)%"), " percent"),
    (re.compile(r"(?<![\w-])(\d{1,4})[-–](\d{1,4})(?![\w-])"), r"\1 to \2"),
    (re.compile(r"(?<![\w.,!?])[-−](?=\d)"), "minus "),
    (re.compile(r"<=|≤"), " at most "),
    (re.compile(r">=|≥"), " at least "),
    (re.compile(r"< ?(?=\d)"), " less than "),
    (re.compile(r"(?<!-)> ?(?=\d)"), " more than "),
    (re.compile(r"->|→"), " to "),
    (re.compile(r"\+"), " plus "),
    (re.compile(r"="), " equals "),
    (re.compile(r"#(?=\d)"), "number "),
    (re.compile(r"\s[-–|·]\s|—"), ", "),
)
_DIE = r"\d*[dD](?:\d+|F)"
_DICE = re.compile(rf"\b{_DIE}(?: ?[-+−] ?(?:{_DIE}|\d+))*\b")
_SERIAL = re.compile(r"(serial numbers?(?: is| was| now)*:? )(\d+(?:[ -]\d+)*)", re.IGNORECASE)
# Engines obey some of these: espeak and Piper take [[phonemes]], Windows takes <xml>.
_UNSPOKEN = re.compile(r"[\[\]<>{}*_`#~|\\^]")
_SENTENCE_END = re.compile(r"(?:(?<=[.!?…])|(?<=[.!?…][\"'”’)])) ")
_ABBREVIATION = re.compile(r"\b(?:[A-Z]|Capt|Col|Cpl|Dr|Gen|Lt|Maj|Mrs?|Ms|Pvt|Sgt|St|e\.g)\.$")


def pieces(text: str) -> list[str]:
    """The sentences to say, in order. Long ones are cut, and those with no words are dropped."""
    return [
        piece
        for line in text.splitlines()
        for sentence in _sentences(_speakable(line))
        for piece in _cut(sentence)
        if any(character.isalnum() for character in piece)
    ]


def opening(piece: str) -> list[str]:
    """The first piece of a reply, with a short first clause apart, since that sounds sooner."""
    clause = re.fullmatch(r"(.{1,40}?\w[,;:]) (.*\w.{5,})", piece)
    return list(clause.groups()) if clause else [piece]


def _speakable(line: str) -> str:
    for pattern, replacement in _MARKUP:
        line = pattern.sub(replacement, line)
    line = re.sub(r"(?<!\d)\*+|\*+(?! ?\d)|`", "", line)  # emphasis, but not 2*3
    line = _SERIAL.sub(_digit_by_digit, " ".join(line.split()))
    line = _DICE.sub(lambda dice: re.sub("[-−]", " minus ", dice[0]), line)
    for pattern, replacement in _NOTATION:
        line = pattern.sub(replacement, line)
    line = re.sub(r"\b(\d*)[dD](\d+|F\b)", r"\1 D \2", line)
    line = "".join(map(_audible, _UNSPOKEN.sub(" ", line)))
    return re.sub(r" (?=[,.!?:;](?: |$))", "", " ".join(line.split()))


def _digit_by_digit(serial: re.Match[str]) -> str:
    groups = re.findall(r"\d+", serial[2])
    # Written apart, a 10 is one face of a d10.
    digits = [d for group in groups for d in ([group] if group == "10" else list(group))]
    return serial[1] + ", ".join(digits)


def _audible(character: str) -> str:
    category = unicodedata.category(character)
    if category == "Cf":  # invisible, and often inside a word
        return ""
    is_picture = category == "So" and character != "°"
    return " " if category.startswith("C") or is_picture else character


def _sentences(line: str) -> list[str]:
    sentences: list[str] = []
    for part in _SENTENCE_END.split(line):
        if sentences and _ABBREVIATION.search(sentences[-1][-6:]):
            sentences[-1] += f" {part}"
        else:
            sentences.append(part)
    return sentences


def _cut(sentence: str) -> list[str]:
    """Cut between clauses where that is enough, and otherwise between words."""
    cut: list[str] = []
    for clause in re.split(r"(?<=[,;:]) ", sentence):
        if cut and len(cut[-1]) + len(clause) < LONGEST_PIECE:
            cut[-1] += f" {clause}"
        else:
            cut += textwrap.wrap(clause, LONGEST_PIECE)
    return cut
