"""Turns a written line into the words that a person would read out.

Plain numbers stay in digits, which every speech engine reads well. What comes out holds no markup,
so no text can give orders to an engine.
"""

import re
import unicodedata
from collections.abc import Callable
from datetime import date
from math import gcd

from markdown_it import MarkdownIt
from unicode_rbnf import FormatPurpose, RbnfEngine

from companion.text import plain_words

Match = re.Match[str]
Rule = tuple[str, str | Callable[[Match], str]]  # a pattern, and what is said in its place

_MARKDOWN = MarkdownIt("js-default")
_NUMBERS = RbnfEngine.for_language("en")

_RANKS = {"Pvt": "Private", "Pte": "Private", "Pfc": "Private First Class", "Cpl": "Corporal"}
_RANKS |= {"LCpl": "Lance Corporal", "Sgt": "Sergeant", "SSgt": "Staff Sergeant", "Maj": "Major"}
_RANKS |= {"Lt": "Lieutenant", "Lieut": "Lieutenant", "Capt": "Captain", "Cpt": "Captain"}
_RANKS |= {"Cdr": "Commander", "Cmdr": "Commander", "Adm": "Admiral"}
_RANKS |= {"Col.": "Colonel", "Gen.": "General", "Brig.": "Brigadier"}  # names, with no full stop
_RANKS |= {short.upper(): rank for short, rank in _RANKS.items()}
_MONEY = {"$": "dollar", "£": "pound", "€": "euro", "¥": "yen", "₽": "rouble", "₹": "rupee"}
_MONEY |= {"¢": "cent", "gp": "gold piece", "sp": "silver piece", "cp": "copper piece"}
_SCALES = {"k": "thousand", "m": "million", "bn": "billion"}
_UNITS = {"km": "kilometre", "cm": "centimetre", "mm": "millimetre", "m": "metre", "ft": "foot"}
_UNITS |= {"kg": "kilogram", "g": "gram", "lbs": "pound", "lb": "pound", "oz": "ounce"}
_UNITS |= {"ml": "millilitre", "yd": "yard", "mi": "mile"}
_COURT_CARDS = {"A": "ace", "J": "jack", "Q": "queen", "K": "king"}
_SUITS = dict(zip("♠♥♦♣♤♡♢♧", ("spades", "hearts", "diamonds", "clubs") * 2, strict=True))
_ROMAN = {"I": 1, "V": 5, "X": 10, "L": 50, "C": 100, "D": 500, "M": 1000}

_DIE = r"\d*[dD](?:\d+|F)"
_SHOUTED = r"(?=[A-Z'’]*[AEIOUY])[A-Z][A-Z'’]+"
_CARD = r"10|[2-9AJQK]"
_SUIT = f"[{''.join(_SUITS)}]"
_AMOUNT = r"\d+(?:,\d{3})*(?:\.\d+)?"
_NUMERAL = r"M{0,3}(?:C[MD]|D?C{0,3})(?:X[CL]|L?X{0,3})(?:I[XV]|V?I{0,3})(?<=[MDCLXVI])\b"
_NUMBERED = "Act|Scene|Chapter|Part|Book|Volume|World War|Phase|Tier|Level|Sector"
_RULERS = (
    r"(?:King|Queen|Emperor|Empress|Tsar|Kaiser|Pope|Prince|Duke|Sultan) [A-Z]\w+"
    "|Charles|Edward|Elizabeth|George|Henry|James|Louis|Napoleon|Nicholas|Richard|Wilhelm|William"
)


def aloud(line: str) -> str:
    """'**Act II**: the Sgt. has $5' is 'Act 2: the Sergeant has 5 dollars'."""
    line = _rewritten(plain_words(line), _MARKUP)
    line = _rewritten(" ".join(_without_markdown(line).split()), _NOTATION)
    line = "".join(map(_audible, line))
    return re.sub(r" (?=[,.!?:;](?: |$))|^, |,$", "", " ".join(line.split())).strip()


def _rewritten(line: str, rules: tuple[Rule, ...]) -> str:
    for pattern, replacement in rules:
        line = re.sub(pattern, replacement, line)
    return line


def _without_markdown(line: str) -> str:
    """Emphasis, links and the like give their text. A picture gives its description."""
    tokens = _MARKDOWN.parseInline(line)[0].children or []
    return "".join(token.content for token in tokens)


def _audible(character: str) -> str:
    category = unicodedata.category(character)
    if category == "Cf" or character in "\ufe0e\ufe0f":  # invisible, and often inside a word
        return ""
    # Engines obey some of these: espeak and Piper take [[phonemes]], Windows takes <xml>.
    is_markup = character in "[]<>{}*_`#~|\\^"
    is_picture = category == "So" and character != "°"
    return " " if category.startswith("C") or is_markup or is_picture else character


def _spelled(number: int) -> str:
    return _NUMBERS.format_number(number).text


def _ordinal(number: int) -> str:
    return _NUMBERS.format_number(number, FormatPurpose.ORDINAL).text


def _serial_number(found: Match) -> str:
    groups = re.findall(r"\d+", found[2])
    # Written apart, a 10 is one face of a d10.
    digits = [d for group in groups for d in ([group] if group == "10" else list(group))]
    return found[1] + ", ".join(digits)


def _date(found: Match) -> str:
    try:
        day = date.fromisoformat(found[0])
    except ValueError:
        return found[0]
    return f"{day:%B} {day.day}{_ordinal(day.day)[-2:]}, {day.year}"  # the "th" of "fourth"


def _time(found: Match) -> str:
    """'6:05' is 'six oh five', '6:00' 'six o'clock', and '0600' 'oh six hundred'."""
    hour, minute = int(found["hour"]), int(found["minute"])
    is_military = ":" not in found[0]
    said = ("oh " if is_military and 0 < hour < 10 else "") + _spelled(hour)
    if minute:
        return f"{said} {'oh ' if minute < 10 else ''}{_spelled(minute)}"
    if re.match(r"(?i) ?[ap]\.?m\b", found.string[found.end() :]):
        return said
    return f"{said} hundred" if is_military or not 0 < hour <= 12 else f"{said} o'clock"


def _money(found: Match) -> str:
    amount, unit = found["amount"], _MONEY[found["sign"].casefold()]
    if scale := found.groupdict().get("scale"):
        amount += f" {_SCALES.get(scale.lower(), scale)}"
    amount, cents = (amount[:-3], int(amount[-2:])) if amount[-3:-2] == "." else (amount, 0)
    if cents and amount == "0":
        return f" {cents} {'pence' if unit == 'pound' else 'cents'}"
    said = f" {amount} {unit}{'s' if amount != '1' and unit != 'yen' else ''}"
    return f"{said} {cents}" if cents else said


def _measure(found: Match) -> str:
    unit = _UNITS[found[2]]
    return f"{found[1]} {unit if found[1] == '1' else f'{unit}s'.replace('foots', 'feet')}"


def _fraction(found: Match) -> str:
    """'1 1/2' is '1 and a half'. A score such as 4/6 or 12/20 is '4 out of 6'."""
    whole, top, bottom = found[1] or "", int(found[2]), int(found[3])
    is_share = found.string.startswith(" of ", found.end())
    if not (0 < top < bottom and (is_share or (bottom <= 10 and gcd(top, bottom) == 1))):
        is_score = top <= bottom and found[0] != "50/50"
        return f"{whole}{top} {'out of ' if is_score else ''}{bottom}"
    part = {2: "half", 4: "quarter"}.get(bottom) or _ordinal(bottom)
    said = f"{_spelled(top)} {part}{'s' if top > 1 else ''}"
    return f"{whole}and {said.replace('one half', 'a half')}" if whole else said


def _card(found: Match) -> str:
    return f"{_COURT_CARDS.get(found['card'], found['card'])} of {_SUITS[found['suit']]}"


def _from_roman(numeral: str) -> int:
    values = [_ROMAN[letter] for letter in numeral]
    pairs = zip(values, [*values[1:], 0], strict=True)
    return sum(-value if value < following else value for value, following in pairs)


def _rank(found: Match) -> str:
    ends_the_line = found.end() == len(found.string) and found[0].endswith(".")
    return _RANKS[found[1]] + ("." if ends_the_line else "")


def _ruler(found: Match) -> str:
    return f"{found[1]} the {_ordinal(_from_roman(found[2]))}"


# What the Markdown parser would leave in, or misread.
_MARKUP: tuple[Rule, ...] = (
    (r"\x1b\[[0-?]*[ -/]*[@-~]|\x00", ""),  # terminal colours
    (r"</?(?:a|b|br|code|div|em|i|p|span|strong|u)(?: \w+=[^<>]*)? ?/?>|<!--[^<]*?-->", " "),
    (r"^\s*(?:[-+*>]+\s+)+(?:\[(?:[ xX]|!\w+)\])?", " "),  # bullets, quotes, tasks, callouts
    (r":?-{3,}:?|={2,}|%%|\[\^\w+\]| \^[\w-]+$|!(?=\[\[)|^```\w*$", " "),  # rules, footnotes
    (r"(?<!\S)/(?=[a-z])", ""),  # the slash of a command
    (r"(?<=\d)\s?[*×]\s?(?=\d)", " times "),
)
# In order: a rule may count on those before it.
_NOTATION: tuple[Rule, ...] = (
    (r"(?i)(serial numbers?(?: is| was| now)*:? )(\d+(?:[ -]\d+)*)", _serial_number),
    (r"\b\d{4}-\d\d-\d\d\b", _date),
    # Dice, ranges and signs
    (r"\b(\d*)[dD]%", r"\1d100"),
    (rf"\b{_DIE}(?: ?[-+−] ?(?:{_DIE}|\d+))*\b", lambda dice: re.sub("[-−]", " minus ", dice[0])),
    (rf"\b({_DIE}) ?/ ?(?=\d)", r"\1 divided by "),
    (r"(?<![\w-])(\d{1,4})[-–](\d{1,4})(?![\w-])", r"\1 to \2"),
    (r"\b(\d+)[-–−](?![\w-]| \d)", r"\1 or less"),
    (r"\b(\d+)\+(?![\w(+]| \d)", r"\1 or more"),
    (r"(?<![\w.,!?])[-−](?=\d)", "minus "),
    # Money, times and fractions
    (
        rf"(?i)(?P<sign>[$£€¥₽₹]) ?(?P<amount>{_AMOUNT}(?: to {_AMOUNT})?)"
        r"(?: ?(?P<scale>k|m|bn|thousand|million|billion)\b)?",
        _money,
    ),
    (rf"(?i)\b(?P<amount>{_AMOUNT}) ?(?P<sign>[$£€¥₽₹¢]|[gsc]p\b)", _money),
    (r"(?<=\d) ?hrs\b|(?<=\b\d{4})h\b", " hours"),
    (r"(?<![\w:])(?P<hour>[01]?\d|2[0-4]):(?P<minute>[0-5]\d)(?![\d:])", lambda t: f"{_time(t)} "),
    (r"(?<![\w.,-])(?=0|\d{4} hours)(?P<hour>[01]\d|2[0-4])(?P<minute>[0-5]\d)\b", _time),
    (rf"(?<![\w.])({_AMOUNT}) ?({'|'.join(_UNITS)})\b(?![-'’])", _measure),
    (r"\b(HP|MP|XP|SP):? (\d+)/(\d+)", r"\1 \2 out of \3"),
    (r"\b(\d+)/(\d+) (HP|MP|XP|SP)\b", r"\1 out of \2 \3"),
    (r"\bHP\b", "hit points"),
    ("[Ⅰ-ⅿ]+", lambda n: str(_from_roman(unicodedata.normalize("NFKC", n[0]).upper()))),
    (r" ?([¼-¾⅐-⅞])", lambda sign: " " + unicodedata.normalize("NFKC", sign[1])),
    (r"(?<![\w/.])(\d+ )?(\d{1,3})[/⁄](\d{1,3})(?![\w/])", _fraction),
    # Playing cards, and soldiers' ranks
    (rf"\b(?P<card>{_CARD})(?: of | )?(?P<suit>{_SUIT})", lambda card: f"{_card(card)} "),
    (rf"(?P<suit>{_SUIT})\ufe0f?(?P<card>{_CARD})\b", _card),
    (_SUIT, lambda suit: f" {_SUITS[suit[0]]} "),
    (rf"\b({'|'.join(map(re.escape, _RANKS))})(?:\.|(?<=\.)|\b)", _rank),
    # Roman numerals. One letter, or a word such as MIX, is one only where a number is expected:
    # not in "I told Henry I would", nor in "George V. Smith".
    (rf"\b({_RULERS}) (?!I['’]|I [a-z]|[LCDM]|.\. [A-Z])({_NUMERAL})", _ruler),
    (rf"\b({_NUMBERED}) (?!I['’])({_NUMERAL})", lambda part: f"{part[1]} {_from_roman(part[2])}"),
    (rf"(?<=\b[Tt]he )(?=[IVX]{{2}}){_NUMERAL}(?= [A-Z])", lambda n: _ordinal(_from_roman(n[0]))),
    (rf"\b(?<!an )(?=[IVX]{{2}}|[MDCLXVI]{{4}}){_NUMERAL}", lambda n: str(_from_roman(n[0]))),
    # An engine spells short words in capitals, as if each were "US".
    (rf"\b{_SHOUTED}(?:,? (?:[AI] )?{_SHOUTED})+\b", lambda words: words[0].lower()),
    # Other signs
    (r"(?<=\d)%", " percent"),
    (r"<=|≤", " at most "),
    (r">=|≥", " at least "),
    (r"< ?(?=\d)", " less than "),
    (r"(?<!-)> ?(?=\d)", " more than "),
    (r"->|→", " to "),
    (r"\+", " plus "),
    (r"=", " equals "),
    (r"\bvs\b\.?", "versus"),
    (r"#(?=\d)", "number "),
    (r"\s[-–|·]\s|—", ", "),
    (r"\b(\d*)[dD](\d+|F\b)", r"\1 D \2"),
)
