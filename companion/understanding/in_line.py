"""The second step: the one valid answer that stands somewhere in a line."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from companion.phrases import Answers
from companion.phrases.carriers import bare
from companion.phrases.numbers import leading_numbers, whole_number
from companion.phrases.words import spoken, words, words_and_signs
from companion.tables.cards import read_card
from companion.understanding.answers import read_answer, wordings_of
from companion.understanding.faces import read_faces
from companion.understanding.meanings import NO, YES
from companion.understanding.yes_no import WORDS, starts_with_yes_or_no, yes_or_no

LONGEST = 300  # characters; a longer line is a speech, and no answer
# Words that say nothing beyond "this is my answer".
_PLAIN = frozenset(
    """i ill im ive id we well were lets let us me my our you it its that thats this is was be will
    would a an the and then to on in at of for with over down up from them those one side flank
    way option choice go going gonna do take pick choose want like use try think guess say make
    give roll rolled rolling throw threw got get drew came shows dice die just only please okay
    ok so um uh oh yeah yes no right now time all play playing have has here there already too
    as mine mines number sector straight back push obviously definitely wanted risk
    first second other ones theyre far than""".split()  # noqa: SIM905
)
# "That one" counts nothing, and neither does "a second" or the size of a die.
_WHICH_ONE = (
    "first second third last same that this nice good another other which no new left right middle"
)
_NO_NUMBER = re.compile(
    rf"(?:{'|'.join(f'(?<={word} )' for word in _WHICH_ONE.split())})one\b"
    r"|(?<=the )one(?= (?:in|on) the )"
    r"|\b(?:one|a|1) (?:more time|more(?! di)|moment|second|sec|minute)\b"
    r"|(?<![a-z])d[ -]?(?:\d+|four|six|eight|ten|twelve|twenty)(?:e?s)?\b|\b\w+[ -]sided\b",
)
_NO_SIDE = re.compile(r"^right(?=, )|(?<!the )\b(?:right|write)(?= (?:down|in|through|up) )")
_SECOND_THOUGHT = re.compile(
    r"(?:\W+(?:no|wait|sorry|actually|i mean|make (?:that|it)|scratch that|or rather))+\b\W+"
)
_DENIED = re.compile(r"\b(?:not|never|\w+n['’]t|dont|cannot|without|except|anything but)\b[^,.;]*")
_ASKS = re.compile(
    r"(?i)(?!(how|what) about|what you|why not$)"
    r"(what|whats|why|how|who|whos|which|where|when|is|are|does|did|if)\b"
)
_SOUND_ALIKE = {"too": "two", "to": "two", "for": "four", "won": "one", "ate": "eight"}
_LAST_SOUND = re.compile(
    rf"\b(roll|rolled|rolling|take|with|a|an|sector),? ({'|'.join(_SOUND_ALIKE)})"
    r"(?:(?: dice)?\W*$|,? with .*)"
)
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth")
_AMOUNTS = {"single": 1, "couple": 2, "pair": 2}
_SEVERAL = re.compile(
    r"\b(?:(?P<word>double|triple|both|(?:a )?pair of) (?P<face>\w+?)(?:'?s|(?<=x)es)?"
    r"|(?P<count>\w+)[ -](?P<faces>\w+?)(?:'?s|(?<=x)es))\b"
)
_DICE_AND_FACES = re.compile(
    r"(?i)(.* (?:dice|die))\W+(?:and )?(?:\w+ ){1,2}(?:got|rolled|came up) (.*)"
)
_MOST_STRAYS = 2  # around a yes or a no that is only implied


class Found(NamedTuple):
    text: str  # the typed form
    strays: int  # how many of the line's words have nothing to do with it

    @property
    def is_plain(self) -> bool:
        """The line says nothing else, so it is hardly talk or story."""
        return not self.strays


def answer_in(line: str, answers: Answers, question: str = "") -> Found | None:
    """Of "left, no, right" the last wins. "Not three" and "three or four" hold no answer."""
    if len(line) > LONGEST or " if " in line or _ASKS.match(" ".join(words(bare(line)))):
        return None
    carriers = set(words(line)) - set(words(bare(line)))
    known = _PLAIN | carriers | set(words(question))
    text = _DENIED.sub(",", _numbers_only(line))
    *earlier, last = _SECOND_THOUGHT.split(text)
    for part in (last, text) if earlier else (text,):
        if found := _only_answer(part, answers):
            return Found(found[0], len(set(found[1]) - known))
    if answers.faces and (faces := faces_in(line, answers, answers.count)):
        return faces
    agreeing = {each: read_answer(replace(answers, faces=None), each) for each in (YES, NO)}
    if (said := yes_or_no(line)) and (choice := agreeing[said[0]]):
        strays = set(said[1]) - set(words(question))
        if starts_with_yes_or_no(line) or len(strays) <= _MOST_STRAYS:
            return Found(choice, len(strays))
    return None


def faces_in(line: str, answers: Answers, count: int) -> Found | None:
    """Exactly so many faces, among any other words: "two fours and, uh, a ten"."""
    text = _SEVERAL.sub(_one_by_one, re.sub(r"\w+ +(?:dice|die)\b", "", _numbers_only(line)))
    if not answers.faces or answers.faces.start < 0 or re.search(r"\bor\b|\d\.\d|(?<!\d)-\d", text):
        return None
    parts = [words(part) for part in _SECOND_THOUGHT.split(_DENIED.sub(",", text))]
    given = [[word for word in part if whole_number([word]) is not None] for part in parts]
    # A second thought gives the whole roll again, or else replaces the face before it.
    mended = [face for part in given[:-1] for face in part[:-1]] + given[-1]
    strays = {word for part in parts for word in part if whole_number([word]) is None}
    for faces in (given[-1], mended):
        if read := read_faces(" ".join(faces), answers.faces, count):
            return Found(" ".join(map(str, read)), len(strays - _PLAIN))
    return None


def title_in(line: str, answers: Answers) -> str | None:
    """The one choice that the line gives by a whole wording, and not as "the first"."""
    said = f" {' '.join(words(line[:LONGEST]))} "
    telling = ((" ".join(words(each)), choice) for each, choice in wordings_of(answers))
    named = {choice for each, choice in telling if f" {each} " in said and each not in _PLAIN}
    return named.pop() if len(named) == 1 else None


def dice_and_faces(line: str) -> tuple[str, str]:
    """The line in two, if it says how many dice and then what they show."""
    found = _DICE_AND_FACES.fullmatch(line[:LONGEST])
    return (found[1], found[2]) if found else ("", "")


def _numbers_only(line: str) -> str:
    """Without the words that only look like answers, and with a last "too" as the number."""
    text = _NO_SIDE.sub("", _NO_NUMBER.sub(" ", line.lower()))
    return _LAST_SOUND.sub(lambda found: f"{found[1]} {_SOUND_ALIKE[found[2]]}", text)


def _one_by_one(found: re.Match[str]) -> str:
    face = found["face"] or found["faces"]
    times = whole_number([found["count"]]) if found["count"] else 2
    if found["word"] == "triple":
        times = 3
    if not times or times > len(_ORDINALS) or not whole_number([face]):
        return found[0]
    return ", ".join([face] * times)


def _only_answer(text: str, answers: Answers) -> tuple[str, list[str]] | None:
    """The answer and the other words, if the text names just one."""
    said, named, strays = words_and_signs(text), set(), []
    while said:
        mention = max(_mentions(said, answers), key=lambda each: each[1], default=None)
        if mention:
            named.add(mention[0])
        else:
            strays.append(said[0])
        said = said[mention[1] if mention else 1 :]
    if not named and (choice := _by_its_own_word(strays, answers)):
        return choice, []
    answer = named.pop() if len(named) == 1 else None
    return (answer, strays) if answer else None


def _mentions(said: list[str], answers: Answers) -> Iterator[tuple[str | None, int]]:
    """Each answer that the words start with, and its length. None is a number out of range."""
    for wording, choice in wordings_of(answers):
        wanted = words(wording)
        if wanted in (["me"], ["you"]):  # These answer only by themselves: not "you missed me".
            continue
        if wanted and said[: len(wanted)] == wanted and not _is_yes_or_no(wanted, answers):
            yield choice, len(wanted)
    if answers.numbers:
        if number := _number_at(said):
            yield str(number[0]) if number[0] in answers.numbers else None, number[1]
    elif answers.cards:
        yield from _cards_at(said)
    elif _is_a_list(answers):
        choices = list(answers.choices)
        if said[0] in _ORDINALS[: len(choices)]:
            yield choices[_ORDINALS.index(said[0])], 1
        elif said[0] == "last":
            yield choices[-1], 1


def _cards_at(said: list[str]) -> Iterator[tuple[str, int]]:
    for length in (3, 2, 1):
        is_whole = "of" in said[1:length] or said[length - 1 : length] == ["joker"]
        if is_whole and (card := read_card(" ".join(said[:length]))):
            yield card.code, length


def _number_at(said: list[str]) -> tuple[int, int] | None:
    if said[0] in _ORDINALS or said[0] in _AMOUNTS:
        return _AMOUNTS.get(said[0]) or _ORDINALS.index(said[0]) + 1, 1
    if said[0] in ("-", "minus") and (following := next(leading_numbers(said[1:]), None)):
        return -following[0], following[1] + 1
    return next(leading_numbers(said), None)


def _is_yes_or_no(wording: list[str], answers: Answers) -> bool:
    """Such wordings are left to `yes_or_no`, which sees the rest of the line too."""
    has_sides = "left" in answers.choices
    return len(wording) == 1 and wording[0] in WORDS and not (has_sides and wording == ["right"])


def _is_a_list(answers: Answers) -> bool:
    return len(answers.choices) > 1 and not answers.faces and YES not in answers.choices


def _by_its_own_word(said: list[str], answers: Answers) -> str | None:
    """ "The flag" is "Take the flag", if no other choice has a flag."""
    if answers.numbers or answers.cards or not _is_a_list(answers):
        return None
    own = {choice: set(spoken(choice)) - _PLAIN - WORDS for choice in answers.choices}
    uses = Counter(word for each in own.values() for word in each)
    telling = set(said) - _PLAIN
    found = (c for c, each in own.items() if telling <= each and any(uses[w] == 1 for w in telling))
    return next(found, None)
