"""Tell, wait for a line, and handle it, until play stops."""

from contextlib import suppress
from dataclasses import dataclass

from companion.ports import Dictated, Ended, Heard, Listener, Notice, Speaker, Tone, Typed
from companion.replies import Inbox, Keyboard, Recording, Reply, Screen
from companion.session.conversation import Conversation
from companion.session.help import completions
from companion.session.session import Session
from companion.session.welcome import Welcome


@dataclass(frozen=True)
class Ports:
    inbox: Inbox
    keyboard: Keyboard
    screen: Screen
    speaker: Speaker | None
    listener: Listener | None


def run(welcome: Welcome, ports: Ports) -> None:
    try:
        with suppress(KeyboardInterrupt):
            _converse(welcome, ports)
            if ports.speaker:
                ports.speaker.wait()
    finally:
        if welcome.session:
            _keep_last_words(welcome.session, ports)
            welcome.session.close()


def _keep_last_words(session: Session, ports: Ports) -> None:
    """Someone may quit by keyboard while a phrase of a story is still being recognised."""
    if ports.listener:
        ports.listener.close()
    while ports.inbox:
        line = ports.inbox.take()
        if isinstance(line, Heard) and isinstance(line.meaning, Dictated) and line.meaning.sound:
            session.handle(line)


def _converse(welcome: Welcome, ports: Ports) -> None:
    reply = welcome.greet()
    before: Conversation | None = None
    while True:
        talk = welcome.session or welcome
        if talk is not before or reply.wipe:
            ports.keyboard.set_history(talk.history())
        _tell(reply, ports)
        if reply.last:
            return
        if ports.listener:
            listening = talk.listening()
            ports.listener.listen(listening)
            ports.keyboard.show_listening(listening)
        line = _next_line(reply, talk, ports)
        if line is None:
            return
        reply, before = talk.handle(line), talk


def _tell(reply: Reply, ports: Ports) -> None:
    ports.screen.show(reply)
    if ports.speaker:
        if reply.wipe:
            ports.speaker.stop()
        if reply.tone and ports.listener:
            ports.speaker.tone(reply.tone)
        for part in reply.parts:
            if isinstance(part, Recording):
                ports.speaker.play(part.path)
        ports.speaker.say(reply.speech, reply.beat)
        if ports.listener and reply.asks and not reply.last:
            ports.speaker.tone(Tone.LISTENING)


def _next_line(reply: Reply, talk: Conversation, ports: Ports) -> Typed | Heard | None:
    while True:
        line = ports.keyboard.read(reply, lambda: completions(talk.vocabulary()))
        if line == Ended(at_once=True) and ports.speaker:
            ports.speaker.stop()
        if not isinstance(line, Notice):
            return None if isinstance(line, Ended) else line
        ports.screen.notice(line.text)
        if ports.speaker:
            ports.speaker.say([line.text])
