"""Tell, wait for a line, and handle it, until play stops."""

import signal
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from threading import Thread

from companion.evidence import Heard
from companion.ports import Copied, Copier, Ended, Listener, Lull, Notice, Speaker, Tone, Typed
from companion.replies import Inbox, Keyboard, Recording, Reply, Screen
from companion.session import path
from companion.session.campaign import OpenCampaign
from companion.session.commands.help import completions
from companion.session.context import context_of, listening_of
from companion.session.session import Session
from companion.understanding.nearest import examples_of

_NEVER_STORED = (
    "The disk had no room for the last safety words. Give them again when you next play."
)
_NEVER_KEPT = "Nobody said to keep what was said after the last question, so it was not stored."


@dataclass(frozen=True)
class Ports:
    inbox: Inbox
    keyboard: Keyboard
    screen: Screen
    speaker: Speaker | None
    listener: Listener | None
    copier: Copier | None


def run(session: Session, ports: Ports) -> None:
    is_hurried = True
    try:
        with suppress(KeyboardInterrupt):
            is_hurried = _converse(session, ports).at_once
            if ports.speaker:
                ports.speaker.wait()
    finally:
        if campaign := session.lobby.campaign:
            _keep_last_words(session, ports)
            campaign.tidy()
            if not is_hurried:
                _finish_fair_copies(campaign, ports)
            if campaign.log.is_waiting:
                ports.screen.notice(_NEVER_STORED)
            if session.state.held:
                ports.screen.notice(_NEVER_KEPT)


def _finish_fair_copies(campaign: OpenCampaign, ports: Ports) -> None:
    def show(done: int, of: int) -> None:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        ports.screen.notice(f"Making fair copies: {done + 1} of {of}. Ctrl-C keeps the drafts.")

    with suppress(KeyboardInterrupt):
        campaign.finish_fair_copies(show)


def _keep_last_words(session: Session, ports: Ports) -> None:
    """Someone may quit by keyboard while a phrase of a story is still being recognised."""
    if ports.listener:
        ports.listener.close()
    while ports.inbox:
        line = ports.inbox.take()
        if isinstance(line, Heard) and line.written:
            path.handle(session, line, story_only=True)


def _converse(session: Session, ports: Ports) -> Ended:
    if ports.listener:
        # The sentence model takes a second to start, which no reply should wait for.
        examples = tuple(examples_of(tuple(row.phrase for row in session.common_rows.values())))
        Thread(target=session.likeness, args=("ready", examples)).start()
    reply, before = path.greet(session), None
    for replies in count():
        campaign = session.lobby.campaign
        if campaign and (campaign is not before or reply.wipe):
            campaign.fair_copies.copier = ports.copier
            ports.keyboard.set_history(campaign.log.history(limit=200))
        _tell(reply, ports)
        if campaign:  # after the reply, which it must not delay
            campaign.take_fair_copies()
        if reply.last:
            break
        following = None
        while following is None:
            if ports.listener:
                listening = listening_of(session, replies)
                ports.listener.listen(listening)
                ports.keyboard.show_listening(listening)
            if isinstance(line := _next_line(reply, session, ports), Ended):
                return line
            following = path.handle(session, line)
        reply, before = following, campaign
    return Ended()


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


def _next_line(reply: Reply, session: Session, ports: Ports) -> Typed | Heard | Lull | Ended:
    while True:
        line = ports.keyboard.read(reply, lambda: completions(context_of(session, spoken=False)))
        if line == Ended(at_once=True) and ports.speaker:
            ports.speaker.stop()
        if isinstance(line, Copied):
            session.campaign.take_fair_copies()
        elif isinstance(line, Notice):
            ports.screen.notice(line.text)
            if ports.speaker:
                ports.speaker.say([line.text])
        else:
            return line
