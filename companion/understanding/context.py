"""What understanding is given: a line, and all that the session knows of the moment."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

from companion.evidence import Dictated
from companion.phrases import Answer, Answers, Command, Phrase, Vocabulary
from companion.understanding.meanings import FollowUp

Request = Command | Answer
# How like each of the examples a line is, up to 1. Empty without the sentence model.
Likeness = Callable[[str, tuple[str, ...]], Sequence[float]]
# "words" is a short answer that is nobody's name. A "held story" is one that a table has been
# asked for, and has not yet started.
Wanted = Literal["answer", "name", "words", "secret", "story", "held story"]


@dataclass(frozen=True)
class Line:
    text: str  # without the wake word
    phrase: Dictated  # the line as a story would have it
    typed: bool = False
    called: bool = False  # it had the wake word
    timely: bool = True  # it came soon after the question
    whole: bool = True  # false for a piece of longer speech, which is never a request
    requests: tuple[Request, ...] = ()  # by the templates: one, or two that sound alike
    near: str = ""  # a command that it nearly was


@dataclass(frozen=True)
class Context:
    vocabulary: Vocabulary = field(default_factory=Vocabulary)
    wants: Wanted = "answer"
    needs_wake: bool = False  # at a table, or while paused: speech is mostly not for the companion
    wake_word: str = "companion"
    question: int = 0  # changes whenever a new question is asked
    wording: str = ""  # of the question
    follow_up: FollowUp | None = None
    refused: frozenset[str] = frozenset()  # the commands that do not work in this mode
    # Whether a command fits the campaign. One that does not is likelier to be story.
    applies: Callable[[Command], bool] = lambda command: True
    likeness: Likeness = lambda line, examples: ()
    called_until: float = -1  # speech that begins by then follows a lone wake word
    faces: tuple[int, ...] = ()  # of this roll, from earlier breaths
    last_answers: Answers | None = None  # of the question that the last line answered
    last_answer: str = ""
    last_name: str = ""  # the name that the last line gave
    teller: Dictated | None = None  # at a table, the last phrase that was taken down
    last_told: str = ""  # the end of the story so far
    follows_secret: bool = False
    is_lobby: bool = False  # so it is not yet known whether this is a table
    is_free_play: bool = False  # no game is asking, so a yes-or-no question is for the oracle
    is_solemn: bool = False  # a eulogy is asked for, where "goodbye" is meant for the dead
    is_overheard: bool = False  # others would hear the secret that is asked for

    @cached_property
    def answers(self) -> Answers:
        """To the question and its follow-up. A word that could answer both answers the latter."""
        answers = self.vocabulary.answers
        if self.faces:
            answers = replace(answers, count=answers.count - len(self.faces))
        if not self.follow_up:
            return answers
        added = {each: self.follow_up.wordings.get(each, ()) for each in self.follow_up.outcomes}
        taken = {wording for choice, others in added.items() for wording in (choice, *others)}
        kept = {
            choice: tuple(wording for wording in others if wording not in taken)
            for choice, others in answers.choices.items()
        }
        return replace(answers, choices=kept | added)

    @property
    def is_final(self) -> bool:
        return self.follow_up is not None and self.follow_up.is_final

    @property
    def is_spelling(self) -> bool:
        return self.follow_up is not None and self.follow_up.spelling

    @property
    def takes_story(self) -> bool:
        return self.wants in ("story", "held story") and not (self.is_final or self.is_spelling)

    @property
    def takes_name(self) -> bool:
        return self.wants in ("name", "words", "secret") and not (self.is_final or self.is_spelling)

    @property
    def names(self) -> tuple[str, ...]:
        lists = self.vocabulary.lists
        return (*lists.get("player", ()), *lists.get("person", ()))

    @cached_property
    def unprompted(self) -> tuple[Phrase, ...]:
        return tuple(phrase for phrase in self.vocabulary.phrases if phrase.unprompted)

    def is_addressed(self, line: Line) -> bool:
        """Whether it is for the companion, as a request or as story."""
        return line.called or line.typed or not self.needs_wake

    def must_be_a_request(self, line: Line) -> bool:
        return line.called or (self.is_addressed(line) and not self.takes_story)

    def phrases(self, addressed: bool) -> tuple[Phrase, ...]:
        """The commands that a line may be."""
        return tuple(self.vocabulary.phrases) if addressed else self.unprompted

    def phrase(self, name: str) -> Phrase | None:
        return next((each for each in self.vocabulary.phrases if each.name == name), None)
