"""The commands that change how the companion speaks and listens. None touches the record."""

from collections.abc import Sequence

from companion.errors import BadInput
from companion.phrases import Command
from companion.session.commands.family import Family
from companion.session.session import Response, Session
from companion.session.state import ALWAYS, ASLEEP, ON_THE_RECORD
from companion.settings import FASTEST, LOUDEST, SLOWEST, SOFTEST, Settings
from companion.text import folded

family = Family("Voice")
_SPEED_STEP = 0.15
_VOLUME_STEP = 2**0.5  # times: 3 dB


@family.control(
    "stop",
    "stop talking",
    "be quiet",
    modes=ALWAYS,
    interrupts=True,
    like="""Be quiet. Okay, that's enough. Hush. Stop it. Silence. Shut up. Stop what you're
        doing. No more talking. Don't say anything else. Cut it out. Halt. End the current
        task. Stop the process. Stop reading. Quit doing that. Cease. Discontinue that. Will
        you ever stop talking? I don't want you to talk.""",
)
def stop(session: Session, _: Command) -> Response:
    """Stop the speech."""
    if session.controls.speaker:
        session.controls.speaker.stop()
    if session.by_voice and not session.was_speaking:
        return _done(f"I am not speaking. To stop playing, say {session.addressed('goodbye')}.")
    return _done()


@family.control("go to sleep", "stop listening", modes=ON_THE_RECORD)
def sleep(session: Session, _: Command) -> Response:
    """Hear nothing but the safety words until woken."""
    session.controls.need_listener()
    session.state.sleep(True)
    return _done(
        f'I am asleep. Say "{session.controls.settings.wake_word}, wake up" when you want me.'
    )


@family.control(
    "wake up",
    modes=ON_THE_RECORD | {ASLEEP},
    like="""Start listening again. Are you awake?""",
)
def wake(session: Session, _: Command) -> Response:
    """Listen again."""
    session.state.sleep(False)
    return Response(["I am listening."], asks="nothing" if session.mid_story else "whole")


@family.control(
    "slower",
    "(speak|talk) (slower|more slowly)",
    modes=ON_THE_RECORD,
    also=("slow down",),
    like="""Speak more slowly. You are talking too fast. Decrease your speaking speed. I can't
        keep up with you. Not so fast. Read at a slower pace. Slow your voice down. Ease off
        the pace when you talk. Don't rush your words. A little slower.""",
)
def slower(session: Session, _: Command) -> Response:
    """Speak more slowly."""
    return _change_speed(session, -_SPEED_STEP)


@family.control(
    "faster",
    "(speak|talk) faster",
    modes=ON_THE_RECORD,
    opposite="slower",
    also=("speed up",),
    like="""Talk more quickly. You are talking too slowly. Increase your speaking speed. Hurry
        it up. Pick up the pace of your speech. Change how fast you talk. Adjust the speech
        rate. Speed up your answers. A little quicker. You can go faster than that.""",
)
def faster(session: Session, _: Command) -> Response:
    """Speak faster."""
    return _change_speed(session, _SPEED_STEP)


@family.control(
    "normal speed",
    modes=ON_THE_RECORD,
    also=("[speak|talk|go back] [at|to] [the|your] (normal|usual|regular) (speed|pace)",),
    like="""Talk normally again. Reset your speaking speed.""",
    keywords=("normal speed",),
)
def normal_speed(session: Session, _: Command) -> Response:
    """Speak at the speed that it started with."""
    session.controls.change(speed=Settings().speed)
    return _done("This is my normal speed.")


@family.control(
    "louder",
    "(speak|talk) (louder|up)",
    also=("(turn it|volume) up",),
    like="""Speak more loudly. Turn the volume up. I can hardly hear you. You're too quiet.
        Boost the sound. Make your voice louder. Change the volume. Set the volume to level
        five. A bit louder. Turn yourself up.""",
    opposite="quieter",
    modes=ON_THE_RECORD,
    keywords=("volume",),
)
def louder(session: Session, _: Command) -> Response:
    """Speak louder."""
    return _change_volume(session, _VOLUME_STEP)


@family.control(
    "quieter",
    "(speak|talk) (quieter|more quietly)",
    also=("(turn it|volume) down", "softer"),
    like="""Speak more softly. Turn the volume down. You're too loud. Lower your voice. Keep it
        down. Decrease the sound level. Turn yourself down. Not so loud. A little quieter.
        Bring the sound down a notch.""",
    modes=ON_THE_RECORD,
)
def quieter(session: Session, _: Command) -> Response:
    """Speak more quietly."""
    return _change_volume(session, 1 / _VOLUME_STEP)


@family.control(
    "voice",
    "(next|another) voice",
    "change [the|your] voice",
    typed=("voice", "voice {word}"),
    takes="[NAME]",
    say="next voice",
    modes=ON_THE_RECORD,
    like="""Use a different voice. I don't like this voice.""",
)
def voice(session: Session, command: Command) -> Response:
    """Use the next voice, or the one named."""
    voices = session.controls.need_speaker().voices()
    in_order = sorted(voices)
    following = in_order[(in_order.index(voices[0]) + 1) % len(voices)]
    name = _pick(command.argument, in_order, "voice") if command.argument else following
    session.controls.change(voice=name)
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
def microphone(session: Session, command: Command) -> Response:
    """List the microphones, or choose one."""
    return _device(session, command, session.controls.need_listener().devices())


@family.control(
    "speaker",
    "list the speakers",
    "use speaker {number}",
    typed=("speaker [{number}]",),
    takes="[NUMBER]",
    say="list the speakers",
    modes=ON_THE_RECORD,
)
def speaker(session: Session, command: Command) -> Response:
    """List the speakers, or choose one."""
    return _device(session, command, session.controls.need_speaker().devices())


@family.control(
    "wake word",
    "(change|set) the wake word to {name}",
    "new wake word {name}",
    typed=("wake word {name}",),
    takes="WORD",
    say="change the wake word to sergeant",
    modes=ON_THE_RECORD,
)
def wake_word(session: Session, command: Command) -> Response:
    """Change the wake word."""
    session.controls.change(wake_word=folded(command.argument))
    return _done(f"The wake word is now {session.controls.settings.wake_word}.")


def _done(*lines: str) -> Response:
    return Response(lines, asks="nothing")


def _change_speed(session: Session, change: float) -> Response:
    before = session.controls.settings.speed
    speed = round(min(max(before + change, SLOWEST), FASTEST), 2)
    if speed == before:
        raise BadInput(f"That is as {'fast' if change > 0 else 'slow'} as I go.")
    session.controls.change(speed=speed)
    return _done("Faster, like this." if change > 0 else "Slower, like this.")


def _change_volume(session: Session, factor: float) -> Response:
    before = session.controls.settings.volume
    volume = round(min(max(before * factor, SOFTEST), LOUDEST), 3)
    if abs(volume - before) < 0.01:
        raise BadInput(f"That is as {'loud' if factor > 1 else 'quiet'} as I go.")
    session.controls.change(volume=volume)
    return _done("Louder, like this." if factor > 1 else "Quieter, like this.")


def _device(session: Session, command: Command, names: Sequence[str]) -> Response:
    kind = command.name
    if not command.argument:
        return _done(*_numbered(names), f'Say "use {kind}" and its number.')
    name = _pick(command.argument, names, kind)
    session.controls.change(**{kind: name})
    return _done(f"The {kind} is now {name}.")


def _numbered(names: Sequence[str]) -> list[str]:
    return [f"{number}: {name}." for number, name in enumerate(names, 1)]


def _pick(wanted: str, names: Sequence[str], kind: str) -> str:
    for number, name in enumerate(names, 1):
        if folded(wanted) in (str(number), folded(name)):
            return name
    raise BadInput(" ".join([f"There is no such {kind}.", *_numbered(names)]))
