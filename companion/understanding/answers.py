"""The first step, for answers: a line that is, whole, an answer inside its carriers."""

import re
from functools import lru_cache

from companion.phrases import Answers
from companion.phrases.carriers import cores
from companion.phrases.grammar import AFTER_NUMBER, BEFORE_NUMBER
from companion.phrases.numbers import whole_number
from companion.phrases.templates import expanded, without_opening
from companion.phrases.words import Names, words, words_and_signs
from companion.tables.cards import read_card
from companion.text import counted, excerpt, listed
from companion.understanding.faces import read_faces, wrong_with_faces
from companion.understanding.slots import LONGEST_REQUEST

_CARD_OPENING = re.compile(r"(?i)^\s*((i|we) (drew|got)|it['’]?s|it is)\b")


def read_answer(answers: Answers, line: str) -> str | None:
    """In its typed form."""
    if len(line) > LONGEST_REQUEST:
        return None
    # The whole line first: "yes please" may be a choice, and "no thanks" another than "no".
    return next(filter(None, (_answer(answers, each) for each in (line, *cores(line)))), None)


def shortened_choice(answers: Answers, line: str) -> str | None:
    """The only choice that starts with the line's words, as "go home" does "Go home to bed"."""
    start = words(line)
    found = [each for each in answers.choices if words(each)[: len(start)] == start]
    return found[0] if start and len(found) == 1 else None


def refusal(answers: Answers, line: str) -> str:
    """Why the line is no answer, and what would be one."""
    others = f", or say {listed(answers.choices, 'or')}" if answers.choices else ""
    if answers.faces:
        span = f"from {answers.faces[0]} to {answers.faces[-1]}"
        wanted = f"Give {counted(answers.count, 'face')} {span}{others}."
        return f"{wrong_with_faces(line[:LONGEST_REQUEST], answers.faces)} {wanted}"
    if answers.numbers:
        number = _number(line)
        cause = "That is not a whole number." if number is None else f"{number} is out of range."
        return f"{cause} Give a number from {answers.numbers[0]} to {answers.numbers[-1]}{others}."
    if answers.cards:
        return f"That is not one card. Give it like queen of spades, or QS{others}."
    if answers.choices:
        choices = listed((excerpt(each, 60) for each in answers.choices), "or")
        return f"That is not one of the choices. Say {choices}."
    return "No question is waiting for that answer."


def wordings_of(answers: Answers) -> tuple[tuple[str, str], ...]:
    """Each way to give a choice, and that choice."""
    own = [(choice, choice) for choice in answers.choices]
    return (
        *own,
        *((each, choice) for choice, others in answers.choices.items() for each in others),
    )


_names = lru_cache(maxsize=8)(Names)


def _answer(answers: Answers, line: str) -> str | None:
    if (choice := _names(wordings_of(answers)).find(line.strip())) is not None:
        return choice
    if answers.numbers and (number := _number(line)) is not None and number in answers.numbers:
        return str(number)
    if answers.faces and (faces := read_faces(line, answers.faces, answers.count)):
        return " ".join(map(str, faces))
    if answers.cards and (card := read_card(_CARD_OPENING.sub("", line).strip(" .!"))):
        return card.code
    return None


def _number(line: str) -> int | None:
    said = without_opening(words_and_signs(line), BEFORE_NUMBER)
    if said and (said[-1],) in expanded(AFTER_NUMBER):
        return 1 if said == ["a", "die"] else whole_number(said[:-1])
    return whole_number(said)
