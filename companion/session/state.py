"""The modes of play."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Mode:
    name: str
    refusal: str = "No story is open."  # the reply to a command that does not work in it
    # It listens for its own commands alone, after the wake word. The other modes listen for
    # every command, so that one which does not work there is refused and not taken for an answer.
    is_deaf: bool = False


LOBBY = Mode("lobby", "That works once play has begun.")
PLAYING = Mode("playing")
CONFERRING = Mode("conferring")  # a table has been asked for a story, and talks it over first
DICTATING = Mode("dictating")
PAUSED = Mode("paused", "We are off the record, so that was not stored.", is_deaf=True)
ASLEEP = Mode("asleep", is_deaf=True)  # only the microphone sleeps: typing goes on as before

AT_A_STORY = frozenset({CONFERRING, DICTATING})
IN_PLAY = AT_A_STORY | {PLAYING}
ON_THE_RECORD = IN_PLAY | {LOBBY}
ALWAYS = ON_THE_RECORD | {PAUSED, ASLEEP}
