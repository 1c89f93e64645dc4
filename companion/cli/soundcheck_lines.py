"""A dozen lines for a player to read, and how well an engine hears them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from companion.cli.listening import STORY, is_action, understood
from companion.phrases import Answers
from companion.phrases.words import spoken
from companion.understanding import Context
from companion.understanding.meanings import Told
from companion.understanding.steps import by_template
from companion.voice.audio.samples import RATE, Samples, chunked
from companion.voice.hearing.recogniser import Recogniser

_COMMANDS = ("roll two d six plus one", "take that back", "draw a card", "what can I say")
_ANSWERS = ("seven", "three", "nine", "no")
_TALK = ("Could you pass the bread?", "I think we should wait.")
_STORIES = (
    "We crossed the river at dawn and nobody spoke until the bridge was behind us.",
    "She kept the letter in her coat all winter but never opened it.",
)


class Line(NamedTuple):
    text: str
    context: Context
    meaning: object = None  # what should be done; None for talk and for stories


class Score(NamedTuple):
    right: int
    wrong: int  # actions that nobody asked for
    word_errors: float  # as a share of the stories' words

    @property
    def points(self) -> int:
        """A wrong action costs more than asking again."""
        return self.right - 2 * self.wrong


def lines(commands: Context) -> list[Line]:
    answers = Answers({"yes": (), "no": ()}, numbers=range(1, 11))
    alone = replace(
        commands, vocabulary=replace(commands.vocabulary, answers=answers), needs_wake=False
    )
    wake_word = commands.wake_word

    def meant(text: str) -> object:
        return by_template(text, alone, addressed=True, typed=False)

    return [
        *(Line(f"{wake_word.capitalize()}, {text}.", commands, meant(text)) for text in _COMMANDS),
        *(Line(f"{text.capitalize()}.", alone, meant(text)) for text in _ANSWERS),
        *(Line(text, commands) for text in _TALK),
        *(Line(text, replace(STORY, wake_word=wake_word)) for text in _STORIES),
    ]


def score(recogniser: Recogniser, takes: Sequence[tuple[Line, Samples]]) -> Score:
    right = wrong = errors = told = 0
    for line, samples in takes:
        meanings = [m for _, m in understood(recogniser, chunked([samples], RATE), line.context)]
        if line.context.takes_story:
            written = " ".join(each.phrase.text for each in meanings if isinstance(each, Told))
            errors += Levenshtein.distance(spoken(line.text), spoken(written))
            told += len(spoken(line.text))
        else:
            done = list(filter(is_action, meanings))
            right += done == ([line.meaning] if line.meaning else [])
            wrong += any(each != line.meaning for each in done)
    return Score(right, wrong, errors / told)
