"""An evening in this process, where spoken lines arrive already written down."""

from types import SimpleNamespace

from companion.ports import Lull, Typed
from companion.session import entrance, path
from companion.session.controls import Controls
from companion.settings import Settings
from companion.tables.library import open_library
from tests.support.phrases import evidence


class Sitting:
    def __init__(self, store, home, likeness, game=None, players=None, **request):
        listener = SimpleNamespace(configure=lambda settings: None, devices=list)
        controls = Controls(home / "settings.json", Settings(), listener=listener)
        wanted = entrance.Request(game, players=players, **{"seed": 1, **request})
        library = open_library(home / "tables")
        self.session = entrance.open_session(store, library, wanted, controls, likeness)
        self.reply = path.greet(self.session)

    @property
    def said(self):
        return " ".join(self.reply.speech)

    @property
    def at(self):
        return self.reply.prompt.id

    @property
    def stories(self):
        told = self.session.campaign.log.entries.last(["story", "note", "eulogy"], None)
        return [entry.text for entry in reversed(told)]

    @property
    def told(self):
        return " ".join(self.stories)

    def give(self, line):
        reply = path.handle(self.session, line)
        self.reply = reply or self.reply
        return reply

    def type(self, *lines):
        return [self.give(Typed(line)) for line in lines][-1]

    def say(self, *lines, question=None, **more):
        """The last line's reply, or None if it got none."""

        def heard(line):
            tag = self.session.state.question.tag if question is None else question
            return evidence(line, tag, **more)

        return [self.give(heard(line)) for line in lines][-1]

    def wait(self):
        return self.give(Lull())

    def until(self, question):
        while self.at != question:
            self.type("")
        return self
