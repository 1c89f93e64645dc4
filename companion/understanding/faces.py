"""Reads the faces of dice from a line that holds nothing else."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice

from companion.dice.faces import percentile
from companion.errors import BadInput
from companion.phrases.grammar import BEFORE_FACES
from companion.phrases.numbers import is_digits, leading_numbers
from companion.phrases.templates import without_opening
from companion.phrases.words import words_and_signs
from companion.text import counted

_BETWEEN_FACES = ("and", "a", "an", "then")
_DOUBLE_ZERO = re.compile(r"double[ -](?:zero|oh|0)\b", re.IGNORECASE)
_TEENS = re.compile(r"(?i)\b(?:eleven|twelve|\w+teen)\b")  # a total, and never two faces
_FATE_FACES = {"+": 1, "plus": 1, "-": -1, "minus": -1, "blank": 0}


def _face(number: int, faces: range) -> int | None:
    """Ten-sided and percentile dice print their top face as zero."""
    if number in faces:
        return number
    if len(faces) in (10, 100) and number in (0, len(faces)):
        other = len(faces) - number
        return other if other in faces else None
    return None


def _given(line: str, faces: range) -> list[str] | None:
    """The numbers in the line, in digits, or None if it holds anything else."""
    signed = faces.start < 0
    if not signed:  # "4-10-7"
        line = "".join(
            " " if character == "-" and line[place - 1 : place].isdecimal() else character
            for place, character in enumerate(line)
        )
    line = _DOUBLE_ZERO.sub("00", line)
    said = without_opening(words_and_signs(line), BEFORE_FACES)
    given = []
    while said:
        length, following = 1, next(leading_numbers(said[1:]), None)
        if is_digits(said[0]):
            given.append(said[0])
        elif found := _spoken_face(said, faces):
            given.append(str(found[0]))
            length = found[1]
        elif said[0] in ("-", "minus", "+", "plus") and following and following[0]:
            given.append(str(_FATE_FACES[said[0]] * following[0]))
            length += following[1]
        elif signed and said[0] in _FATE_FACES:
            given.append(str(_FATE_FACES[said[0]]))
        elif said[0] not in _BETWEEN_FACES:
            return None
        said = said[length:]
    return given


def _spoken_face(said: Sequence[str], faces: range) -> tuple[int, int] | None:
    """On a d100 "twenty one" is one face; on a d20 it is two."""
    readings = list(leading_numbers(said))
    fitting = [reading for reading in readings if _face(reading[0], faces) is not None]
    return next(iter(fitting or readings), None)


def are_only_faces(line: str) -> bool:
    """Whether it reads out several numbers and nothing else, right for the roll or not."""
    return len(_given(line, range(1, 101)) or ()) > 1


def read_faces(line: str, faces: range, count: int) -> list[int] | None:
    given = _given(line, faces)
    if not given:
        return None
    if len(faces) == 100 and len(given) == 2 * count:  # percentile dice: tens, then units
        with suppress(BadInput):
            return list(map(percentile, map(int, given[::2]), map(int, given[1::2])))
    shown = [_face(int(number), faces) for number in given]
    if None not in shown:
        return [face for face in shown if face is not None] if len(shown) == count else None
    if _TEENS.search(line):
        return None
    # Among separate faces, "11" is more likely a slip than two ones run together.
    runs = [number for number, face in zip(given, shown, strict=True) if face is None]
    if len(given) > 1 and any(len(run) < 3 for run in runs):
        return None
    if sum(map(len, given)) > 40:  # far more than anyone reads out in one breath
        return None
    readings = list(islice(_readings(given, faces, count), 2))
    return readings[0] if len(readings) == 1 else None


def _readings(given: Sequence[str], faces: range, count: int) -> Iterator[list[int]]:
    """Each way to read `count` faces, where digits that are no face may be several."""
    if not given:
        if count == 0:
            yield []
        return
    whole = _face(int(given[0]), faces)
    if whole is not None:
        yield from ([whole, *rest] for rest in _readings(given[1:], faces, count - 1))
        if len(given[0]) < 3:
            return
    for first in _splits(given[0], faces, count):
        if len(first) > 1:
            yield from (first + rest for rest in _readings(given[1:], faces, count - len(first)))


def _splits(digits: str, faces: range, most: int) -> Iterator[list[int]]:
    if not digits:
        yield []
    if most < 1 or not digits.isdecimal():
        return
    for length in range(1, 2 if digits[0] == "0" else min(len(digits), 3) + 1):
        face = _face(int(digits[:length]), faces)
        if face is not None:
            yield from ([face, *rest] for rest in _splits(digits[length:], faces, most - 1))


def wrong_with_faces(line: str, faces: range) -> str:
    given = _given(line, faces)
    if not given:
        return "That is not a roll."
    for number in given:
        if _face(int(number), faces) is None:
            return f"The die has no face {number}."
    return f"That is {counted(len(given), 'face')}."
