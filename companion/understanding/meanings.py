"""Everything that a line can mean."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import ClassVar

from companion.evidence import Dictated
from companion.phrases import Answer, Command
from companion.text import capitalised

YES, NO = "yes", "no"


@dataclass(frozen=True)
class Told:
    """Words of a story."""

    phrase: Dictated
    opens: bool = False  # they came after "start story", in one breath
    then: Command | None = None  # which followed them in that breath, such as "end story"
    near: str = ""  # the command that they may have been meant for
    offer: "FollowUp | None" = None  # asks whether they were. They are kept meanwhile.
    is_late: bool = False  # they were for a question that has passed


@dataclass(frozen=True)
class Held:
    """Said at a table after a story question. It may be the story, or only talk."""

    phrase: Dictated
    is_story: bool | None = None  # once the players have been asked


@dataclass(frozen=True)
class NotStory:
    """The players have said that one held line was talk."""

    place: int
    then: "Meaning"  # what was waiting for this


@dataclass(frozen=True)
class Release:
    """The players have said what becomes of the held words."""

    keep: bool
    then: "Meaning | None" = None  # what was waiting for this


@dataclass(frozen=True)
class Picked:
    """The answer to a command's own choice, which stands in front of the game's question."""

    text: str


@dataclass(frozen=True)
class Default:
    """An empty line."""


@dataclass(frozen=True)
class SomeFaces:
    """The faces given so far, of a roll that has more."""

    faces: tuple[int, ...]


@dataclass(frozen=True)
class Correction:
    """Another answer to the question before this one."""

    text: str


@dataclass(frozen=True)
class Spelled:
    word: str


@dataclass(frozen=True)
class Declined:
    """A no to a follow-up, or a nod at a name: the open question is put again."""


@dataclass(frozen=True)
class Called:
    """The wake word alone. The request may follow after a breath."""

    LASTS: ClassVar[float] = 3.0  # seconds


@dataclass(frozen=True)
class Talk:
    """Not meant for the companion."""


@dataclass(frozen=True)
class Unclear:
    """Meant for the companion, and not understood."""

    reason: str = ""  # if more is known than that


@dataclass(frozen=True)
class FollowUp:
    """A small question about the last line, which stands in front of the open one."""

    question: str
    outcomes: Mapping[str, "Meaning"] = field(default_factory=dict)  # what each answer means
    wordings: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # of those answers
    missing: Command | None = None  # it asks for an argument of this command
    spelling: bool = False  # it asks for a word, letter by letter
    is_final: bool = False  # a yes cannot be undone, so only a clear reply gets past it
    outlasts_talk: bool = False


Meaning = (
    Command
    | Answer
    | Told
    | Held
    | NotStory
    | Release
    | Picked
    | Default
    | SomeFaces
    | Correction
    | Spelled
    | Declined
    | Called
    | Talk
    | Unclear
    | FollowUp
)


def check(question: str, meaning: Meaning, declined: Meaning | None = None) -> FollowUp:
    return FollowUp(capitalised(question), {YES: meaning, NO: declined or Declined()})


def either(first: Meaning, second: Meaning, question: str) -> FollowUp:
    outcomes = {"the first": first, "the second": second, "neither": Declined()}
    wordings = {"the first": ("first", "the first one"), "the second": ("second", "the second one")}
    return FollowUp(capitalised(question), outcomes, {**wordings, "neither": (NO,)})
