"""The modes of play, its follow-ups and timers, and every transition between them.

Only the methods here change a `State`. None of it is stored, and held words are nowhere else.

    LOBBY -> PLAYING <-> CONFERRING -> DICTATING -> PLAYING     by the open question
    any but LOBBY <-> PAUSED                                    by "pause" and "resume"
    any <-> ASLEEP                                              for the microphone alone
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from companion.evidence import Dictated, Heard
from companion.phrases import Answers, Command
from companion.session.position import Position
from companion.settings import Settings
from companion.understanding.meanings import (
    Called,
    Declined,
    FollowUp,
    Held,
    Meaning,
    NotStory,
    Release,
    check,
)

# Every timer runs on the sound's own clock, so a recording behaves as a microphone does.
LULL = 10.0  # seconds of quiet, after which held words are offered, or a reminder is given
_ONE_BREATH = 1.0  # seconds between two pieces of one sentence
_SLIPS_REMEMBERED = 5
_FAILURES_BEFORE_SPELLING = 2


@dataclass(frozen=True)
class Mode:
    name: str
    refusal: str = "No story is open."  # the reply to a command that does not work in it
    # It listens for its own commands alone, after the wake word. The other modes listen for
    # every command, so that one which does not work there is refused and not taken for an answer.
    is_deaf: bool = False


LOBBY = Mode("lobby", "That works once play has begun.")
PLAYING = Mode("playing")
CONFERRING = Mode("conferring")  # a table has been asked for a story, and its words are held
DICTATING = Mode("dictating")
PAUSED = Mode("paused", "We are off the record, so that was not stored.", is_deaf=True)
ASLEEP = Mode("asleep", "I am asleep.", is_deaf=True)  # typing goes on as before

AT_A_STORY = frozenset({CONFERRING, DICTATING})
WHILE_DICTATING = frozenset({DICTATING})
IN_PLAY = AT_A_STORY | {PLAYING}
ON_THE_RECORD = IN_PLAY | {LOBBY}
ALWAYS = ON_THE_RECORD | {PAUSED, ASLEEP}


@dataclass(frozen=True)
class Question:
    """What is known of the open question. Each new question starts with a new one of these."""

    key: tuple[object, ...] = ()
    # Goes up with every question, also after undo, so that late speech is matched to the right one.
    tag: int = 0
    is_secret: bool = False
    follows_secret: bool = False
    story_started: bool = False
    new_paragraph: bool = False  # the next dictated phrase starts one
    breaths: int = 0  # of its story
    last_phrase: Dictated | None = None  # of those, without its sound
    was_reminded: bool = False  # of how to close that
    faces: tuple[int, ...] = ()  # given so far


@dataclass(frozen=True)
class Given:
    """The answer that the last line gave, which the next may put right."""

    answers: Answers = field(default_factory=Answers)
    text: str = ""
    name: str = ""  # the text again, if it is one


@dataclass(frozen=True)
class NotKept:
    """The last line, if it did not become story, and how things stood before it."""

    phrases: tuple[Dictated, ...]
    typed: bool
    command: Command | None  # which ran
    step: int
    story: str
    settings: Settings


@dataclass(frozen=True)
class Kept:
    """A line that became story, and how things stood before it. It may have been a slip."""

    text: str
    near: str  # the command that it nearly was
    position: Position
    last_entry: int


@dataclass
class State:
    question: Question = field(default_factory=Question)
    follow_up: FollowUp | None = None
    asleep: bool = False
    called_until: float = -1
    skipped_at: float = -_ONE_BREATH  # when the last line ended, if it was a spoken skip
    held: tuple[Held, ...] = ()
    held_for: int = 0  # the campaign's number for the question
    was_offered: bool = False  # the held words were, after a lull
    was_reminded: bool = False  # of how to close a story
    left_out: tuple[str, ...] = ()  # the held lines that the line in hand has dropped as talk
    given: Given | None = None
    not_kept: NotKept | None = None
    kept: tuple[Kept, ...] = ()  # the last few lines, if each became story
    name_failures: int = 0
    refusal: str = ""  # the last reply, if it was one
    last_chance: Command | None = None  # the last roll or draw, for "another one"
    last_roll: Command | None = None

    def mode(self, in_lobby: bool, paused: bool, at_a_story: bool, at_table: bool) -> Mode:
        if in_lobby or paused:
            return LOBBY if in_lobby else PAUSED
        if not at_a_story:
            return PLAYING
        return DICTATING if self.question.story_started or not at_table else CONFERRING

    # Lines and questions.

    def begin_line(self) -> None:
        """A follow-up, a lone wake word and the chance to correct an answer last for one line."""
        self.follow_up, self.called_until, self.given = None, -1, None

    def take_up_question(self, key: tuple[object, ...], is_secret: bool) -> bool:
        """Returns whether it is another question than the last reply put."""
        old = self.question
        if key != old.key:
            self.question = Question(key, old.tag + 1, is_secret, old.is_secret)
        return key != old.key

    def ask(self, follow_up: FollowUp | None) -> None:
        self.follow_up = follow_up

    def hear_wake_word(self, at: float) -> None:
        self.called_until = at + Called.LASTS

    def take_faces(self, faces: tuple[int, ...]) -> None:
        self.question = replace(self.question, faces=faces)

    def give(self, given: Given | None) -> None:
        self.given = given

    def should_offer_spelling(self, failed: bool) -> bool:
        """Call it for each spoken try at a name, and with `failed` false once play has gone on."""
        self.name_failures = self.name_failures + 1 if failed else 0
        return self.name_failures >= _FAILURES_BEFORE_SPELLING

    def is_refusal_repeated(self, refusal: str) -> bool:
        """Call it with every reply, and "" for one that is no refusal."""
        is_repeated = bool(refusal) and refusal == self.refusal
        self.refusal = "" if is_repeated else refusal
        return is_repeated

    def is_skip_repeated(self, meaning: Meaning, heard: Heard) -> bool:
        """ "I've got nothing … let's skip it" passes one question, though it came in two pieces."""
        is_skip, gap = meaning == Command("skip"), heard.began - self.skipped_at
        self.skipped_at = heard.ended if is_skip else -_ONE_BREATH
        return is_skip and 0 < gap < _ONE_BREATH

    def take_chance(self, command: Command) -> None:
        self.last_chance = command
        if command.name == "roll":
            self.last_roll = command

    # The other reading of a line.

    def pass_over(self, line: NotKept | None) -> None:
        self.not_kept = line

    def keep(self, line: Kept) -> None:
        self.kept, self.not_kept = (*self.kept, line)[-_SLIPS_REMEMBERED:], None

    def forget_slips(self) -> None:
        self.kept = ()

    # Stories.

    def start_story(self) -> None:
        self.release()
        self.question = replace(self.question, story_started=True)

    def break_paragraph(self) -> None:
        self.question = replace(self.question, new_paragraph=True)

    def take_breath(self, phrase: Dictated) -> None:
        breaths, phrase = self.question.breaths + 1, replace(phrase, sound=b"")
        self.question = replace(
            self.question, new_paragraph=False, breaths=breaths, last_phrase=phrase
        )

    def hold(self, line: Held, question: int) -> None:
        """Going on talking answers the offer after a lull, but not the one before moving on."""
        self.held, self.held_for, self.called_until = (*self.held, line), question, -1
        self.not_kept = None  # "Keep that" now means these words.
        if not (self.follow_up and self.follow_up.outlasts_talk):
            self.follow_up = None

    def drop_held(self, place: int) -> None:
        held = list(self.held)
        del held[place]
        self.held = tuple(held)

    def judge_held(self, place: int, is_story: bool) -> None:
        line = replace(self.held[place], is_story=is_story)
        self.held = (*self.held[:place], line, *self.held[place + 1 :])

    def ask_if_story(self, place: int, quoted: str, waiting: Meaning) -> FollowUp:
        """It is story unless they say no."""
        self.judge_held(place, is_story=True)
        asked = check(f"First, is {quoted} part of the story?", waiting, NotStory(place, waiting))
        return replace(asked, outlasts_talk=True)

    def leave_out(self, places: Sequence[int]) -> None:
        self.left_out = tuple(self.held[place].phrase.text for place in places)
        self.held = tuple(each for place, each in enumerate(self.held) if place not in places)

    def take_left_out(self) -> tuple[str, ...]:
        lines, self.left_out = self.left_out, ()
        return lines

    def release(self) -> tuple[Held, ...]:
        held, self.held, self.was_offered = self.held, (), False
        return held

    def remind(self) -> FollowUp:
        self.was_reminded, self.question = True, replace(self.question, was_reminded=True)
        return check('Is that all? Go on, or say "end story".', Command("end story"))

    def offer_held(self) -> FollowUp:
        self.was_offered = True
        offer = check("Shall I keep what I heard as the story?", Release(True), Release(False))
        waits = {"not yet": ("wait", "not finished", "not done", "there's more", "hold on")}
        return replace(offer, outcomes={**offer.outcomes, "not yet": Declined()}, wordings=waits)

    def offer_held_before(self, waiting: Meaning) -> FollowUp:
        question = "First, shall I keep what was said since the question, as its story?"
        offer = check(question, Release(True, waiting), Release(False, waiting))
        return replace(offer, outlasts_talk=True)

    # Not listening.

    def pause(self) -> None:
        self.question, self.asleep = replace(self.question, story_started=False), False

    def sleep(self, asleep: bool) -> None:
        self.asleep = asleep
