"""The commands that change how the companion speaks and listens. None touches the record."""

from collections.abc import Sequence

from companion.errors import BadInput
from companion.phrases import Command
from companion.session.commands.family import Family
from companion.session.evening import Evening, Response
from companion.session.state import ALWAYS, ASLEEP, ON_THE_RECORD
from companion.settings import FASTEST, SLOWEST
from companion.text import folded

family = Family("Voice")
_SPEED_STEP = 0.15


@family.control("stop", "stop talking", "be quiet", modes=ALWAYS, interrupts=True)
def stop(evening: Evening, _: Command) -> Response:
    """Stop the speech."""
    if evening.controls.speaker:
        evening.controls.speaker.stop()
    return _done()


@family.control("go to sleep", "stop listening", modes=ON_THE_RECORD)
def sleep(evening: Evening, _: Command) -> Response:
    """Hear nothing but the safety words until woken."""
    evening.controls.need_listener()
    evening.asleep = True
    return _done(f'Asleep. Say "{evening.controls.settings.wake_word}, wake up" when you want me.')


@family.control("wake up", modes=ON_THE_RECORD | {ASLEEP})
def wake(evening: Evening, _: Command) -> Response:
    """Listen again."""
    evening.asleep = False
    return Response(["I am listening."], asks="nothing" if evening.mid_story else "whole")


@family.control("slower", "(speak|talk) (slower|more slowly)", modes=ON_THE_RECORD)
def slower(evening: Evening, _: Command) -> Response:
    """Speak more slowly."""
    return _change_speed(evening, -_SPEED_STEP)


@family.control("faster", "(speak|talk) faster", modes=ON_THE_RECORD)
def faster(evening: Evening, _: Command) -> Response:
    """Speak faster."""
    return _change_speed(evening, _SPEED_STEP)


@family.control(
    "voice",
    "(next|another) voice",
    "change [the|your] voice",
    typed=("voice", "voice {word}"),
    takes="[NAME]",
    say="next voice",
    modes=ON_THE_RECORD,
)
def voice(evening: Evening, command: Command) -> Response:
    """Use the next voice, or the one named."""
    voices = evening.controls.need_speaker().voices()
    in_order = sorted(voices)
    following = in_order[(in_order.index(voices[0]) + 1) % len(voices)]
    name = _pick(command.argument, in_order, "voice") if command.argument else following
    evening.controls.change(voice=name)
    return _done(f"This voice is {name}.")


@family.control(
    "microphone",
    "list the microphones",
    "use microphone {number}",
    typed=("microphone [{number}]",),
    takes="[NUMBER]",
    say="use microphone two",
    modes=ON_THE_RECORD,
)
def microphone(evening: Evening, command: Command) -> Response:
    """List the microphones, or choose one."""
    return _device(evening, command, evening.controls.need_listener().devices())


@family.control(
    "speaker",
    "list the speakers",
    "use speaker {number}",
    typed=("speaker [{number}]",),
    takes="[NUMBER]",
    say="list the speakers",
    modes=ON_THE_RECORD,
)
def speaker(evening: Evening, command: Command) -> Response:
    """List the speakers, or choose one."""
    return _device(evening, command, evening.controls.need_speaker().devices())


@family.control(
    "wake word",
    "(change|set) the wake word to {name}",
    "new wake word {name}",
    typed=("wake word {name}",),
    takes="WORD",
    say="change the wake word to sergeant",
    modes=ON_THE_RECORD,
)
def wake_word(evening: Evening, command: Command) -> Response:
    """Change the wake word."""
    evening.controls.change(wake_word=folded(command.argument))
    return _done(f"The wake word is now {evening.controls.settings.wake_word}.")


def _done(*lines: str) -> Response:
    return Response(lines, asks="nothing")


def _change_speed(evening: Evening, change: float) -> Response:
    before = evening.controls.settings.speed
    speed = round(min(max(before + change, SLOWEST), FASTEST), 2)
    if speed == before:
        raise BadInput(f"That is as {'fast' if change > 0 else 'slow'} as I go.")
    evening.controls.change(speed=speed)
    return _done("Faster, like this." if change > 0 else "Slower, like this.")


def _device(evening: Evening, command: Command, names: Sequence[str]) -> Response:
    kind = command.name
    if not command.argument:
        return _done(*_numbered(names), f'Say "use {kind}" and its number.')
    name = _pick(command.argument, names, kind)
    evening.controls.change(**{kind: name})
    return _done(f"The {kind} is now {name}.")


def _numbered(names: Sequence[str]) -> list[str]:
    return [f"{number}: {name}." for number, name in enumerate(names, 1)]


def _pick(wanted: str, names: Sequence[str], kind: str) -> str:
    for number, name in enumerate(names, 1):
        if folded(wanted) in (str(number), folded(name)):
            return name
    raise BadInput(" ".join([f"There is no such {kind}.", *_numbered(names)]))
