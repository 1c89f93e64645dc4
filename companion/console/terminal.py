"""The keyboard at a terminal: history, completion and hidden entry, with voice able to cut in."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial

from prompt_toolkit import PromptSession
from prompt_toolkit.application import get_app
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.history import InMemoryHistory
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.output import create_output
from prompt_toolkit.styles import Style

from companion.games.protocol import Prompt
from companion.ports import Ended, Input, Listener, Listening, Notice, Speaker, Typed
from companion.replies import Inbox, Reply
from companion.text import mended, printable

_METER_CELLS = 10
_ONE_KEY = {"f2": "/x card", "c-x": "/x card", "f3": "/pause", "f4": "/veil", "f5": "/forget"}


@contextmanager
def echo_off() -> Iterator[None]:
    """Between two questions the terminal would show a secret that is typed a moment early."""
    if sys.platform == "win32":  # whose console shows nothing until a program reads it
        yield
        return
    import termios

    before, quiet = termios.tcgetattr(sys.stdin), termios.tcgetattr(sys.stdin)
    quiet[3] &= ~termios.ECHO
    termios.tcsetattr(sys.stdin, termios.TCSANOW, quiet)
    try:
        yield
    finally:
        with suppress(termios.error):  # The terminal may have been closed.
            termios.tcsetattr(sys.stdin, termios.TCSANOW, before)


class _LineCompleter(Completer):
    def __init__(self, lines: Callable[[], Sequence[str]]) -> None:
        self._lines = lines

    def get_completions(self, document: Document, _: CompleteEvent) -> Iterator[Completion]:
        typed = document.text_before_cursor
        for line in map(printable, self._lines()):
            bare = line.removeprefix("/")
            if line.lower().startswith(typed.lower()) or bare.lower().startswith(typed.lower()):
                yield Completion(line, -len(typed))


class _VoiceCutIn(Exception):
    pass


class TerminalKeyboard:
    def __init__(
        self, inbox: Inbox, speaker: Speaker | None, listener: Listener | None, plain: bool
    ) -> None:
        self._inbox = inbox
        self._speaker = speaker
        self._listener = listener
        self._plain = plain
        self._status = ""
        self._output = create_output(always_prefer_tty=True)
        # Never written to a file: the record is the only copy of what was typed.
        self._history = InMemoryHistory()
        self._unfinished = Document()

    def show_listening(self, listening: Listening) -> None:
        self._status = listening.status

    def set_history(self, lines: Sequence[str]) -> None:
        self._history = InMemoryHistory([printable(line) for line in lines])
        self._unfinished = Document()

    def read(self, reply: Reply, completions: Callable[[], Sequence[str]]) -> Input:
        line = self._next(reply, completions)
        if line == Ended(only_listening=True):
            self._listener = None
            return Notice("Play goes on by keyboard.")
        return line

    def _next(self, reply: Reply, completions: Callable[[], Sequence[str]]) -> Input:
        if self._inbox:
            return self._inbox.take()
        secret = reply.prompt.kind == "secret"
        session = self._session(reply.prompt, completions)
        try:
            start = Document() if secret else self._unfinished
            line = session.prompt(default=start, pre_run=lambda: self._watch_inbox(session))
            return Typed(mended(line))
        except _VoiceCutIn:
            return self._inbox.take()
        except EOFError:
            return Ended()
        finally:
            self._inbox.on_arrival = lambda: None
            if not secret:
                cut_in = session.app.erase_when_done
                self._unfinished = session.default_buffer.document if cut_in else Document()

    def _session(
        self, prompt: Prompt, completions: Callable[[], Sequence[str]]
    ) -> PromptSession[str]:
        secret = prompt.kind == "secret"
        session: PromptSession[str] = PromptSession(
            "(hidden) > " if secret else "> ",
            is_password=secret,
            history=None if secret else self._history,
            completer=None if secret else _LineCompleter(completions),
            complete_while_typing=False,
            reserve_space_for_menu=4,
            placeholder=None if self._plain else partial(_placeholder, prompt),
            bottom_toolbar=self._meter if self._listener and not self._plain else None,
            refresh_interval=0.2 if self._listener and not self._plain else 0,
            style=Style.from_dict({"hint": "ansibrightblack", "bottom-toolbar": "noreverse"}),
            key_bindings=self._keys(secret),
            output=self._output,
        )
        session.app.key_processor.before_key_press += self._hush
        return session

    def _keys(self, secret: bool) -> KeyBindings:
        keys = KeyBindings()

        @keys.add("c-c")
        def clear_or_quit(event: KeyPressEvent) -> None:
            if event.current_buffer.text:
                event.current_buffer.reset(append_to_history=not secret)
            else:
                event.app.exit(result="/quit")

        for key, line in _ONE_KEY.items():
            keys.add(key, eager=True)(partial(self._give, line))

        @keys.add("escape", "enter")
        @keys.add("c-o")  # Windows Terminal keeps Alt-Enter for itself
        def new_line(event: KeyPressEvent) -> None:
            event.current_buffer.insert_text("\n")

        return keys

    def _give(self, line: str, _: KeyPressEvent) -> None:
        """Through the inbox, so that a half-typed line is still there afterwards."""
        self._inbox.put(Typed(line))

    def _hush(self, _: object) -> None:
        if self._speaker:
            self._speaker.stop()

    def _watch_inbox(self, session: PromptSession[str]) -> None:
        app = session.app
        loop = app.loop
        assert loop is not None

        def cut_in() -> None:
            if app.is_running and not app.is_done:
                app.erase_when_done = True
                app.exit(exception=_VoiceCutIn())

        def wake() -> None:
            with suppress(RuntimeError):  # The line has just been entered, and its loop closed.
                loop.call_soon_threadsafe(cut_in)

        self._inbox.on_arrival = wake
        if self._inbox:
            wake()

    def _meter(self) -> str:
        assert self._listener is not None
        if self._speaker and self._speaker.busy:
            return "speaking: any key stops it"
        lit = round(self._listener.level * _METER_CELLS)
        room = get_app().output.get_size().columns - _METER_CELLS - 2
        words = printable(self._listener.caption)[-room:] or self._status
        return f"{'▮' * lit}{'·' * (_METER_CELLS - lit)} {words}"


def _placeholder(prompt: Prompt) -> StyleAndTextTuples:
    """It goes once the line is entered, or it would look as though it had been typed."""
    return [] if get_app().is_done else [("class:hint", _advice(prompt))]


def _advice(prompt: Prompt) -> str:
    if prompt.kind == "story":
        return "Tell it here. Enter alone passes; /help lists the commands."
    if prompt.kind == "secret":
        return (
            "Enter alone passes." if not prompt.still_secret else "Enter alone keeps it on paper."
        )
    return printable(f"Enter alone: {prompt.default}") if prompt.default else ""
