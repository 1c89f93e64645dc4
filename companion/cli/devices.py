"""Chooses the keyboard, screen, speaker and microphone for play."""

import os
import signal
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from companion.errors import BadInput, CompanionError
from companion.home import Home
from companion.ports import Ended
from companion.replies import Inbox, Keyboard, Screen
from companion.session.loop import Ports
from companion.settings import Settings
from companion.voice.models.catalogue import has_library, installed

_WITHOUT_MOONSHINE = (
    "Speech is heard far better with the Moonshine model. To get its 67 MB, run: "
    "companion setup moonshine"
)


@contextmanager
def open_ports(
    home: Home,
    settings: Settings,
    voice: bool | None,
    speak: bool | None,
    audio: Path | None,
    as_json: bool,
) -> Iterator[Ports]:
    if audio and voice is False:
        raise BadInput("--audio is a recording to listen to, so leave out --no-voice.")
    at_terminal = sys.stdin is not None and sys.stdin.isatty()
    by_default = at_terminal and not as_json
    plain = bool(os.environ.get("NO_COLOR")) or os.environ.get("TERM") == "dumb"
    plain = plain or as_json or not sys.stdout.isatty()
    inbox, screen = Inbox(), _screen(as_json, plain)
    _stop_cleanly_on_signals(inbox)
    with ExitStack() as opened:
        speaker = listener = copier = None
        if by_default if speak is None else speak:
            from companion.voice.speech.speaker import QueuedSpeaker

            with _or_go_on(screen, "without sound"):
                speaker = QueuedSpeaker(home.models, inbox.put, settings)
                opened.callback(speaker.close)
        if audio or (by_default if voice is None else voice):
            from companion.voice.hearing.copier import BackgroundCopier
            from companion.voice.hearing.listener import ThreadedListener

            with _or_go_on(screen, "by keyboard"):
                listener = ThreadedListener(home.models, inbox.put, speaker, audio, settings)
                opened.callback(listener.close)
                copier = BackgroundCopier(home.models, inbox.put)
                opened.callback(copier.close)
                if has_library("moonshine") and not installed(home.models, "moonshine"):
                    screen.notice(_WITHOUT_MOONSHINE)
        keyboard: Keyboard
        if at_terminal:
            from companion.console.terminal import TerminalKeyboard, echo_off

            opened.enter_context(echo_off())
            keyboard = TerminalKeyboard(inbox, speaker, listener, plain)
        else:
            from companion.console.pipe import PipeKeyboard

            keyboard = PipeKeyboard(inbox, ends_play=listener is None)
        yield Ports(inbox, keyboard, screen, speaker, listener, copier)


def _screen(as_json: bool, plain: bool) -> Screen:
    if as_json:
        from companion.console.protocol import JsonScreen

        return JsonScreen()
    from companion.console.screens import PlainScreen, TerminalScreen

    return PlainScreen() if plain else TerminalScreen()


@contextmanager
def _or_go_on(screen: Screen, how: str) -> Iterator[None]:
    try:
        yield
    except BadInput:
        raise
    except CompanionError as error:
        screen.notice(f"{error} Play goes on {how}.")


def _stop_cleanly_on_signals(inbox: Inbox) -> None:
    """Ctrl-C, a closed terminal or a shutdown ends play between two steps. A second one insists."""

    def stop(number: int, _: object) -> None:
        signal.signal(number, signal.default_int_handler)
        inbox.put(Ended(at_once=True))

    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), stop)
