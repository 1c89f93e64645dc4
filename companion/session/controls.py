"""The commands that change how the companion speaks and listens. None touches the record."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from companion.errors import BadInput
from companion.phrases import Command, Vocabulary
from companion.phrases.table import SAFETY
from companion.ports import Listener, Listening, Speaker
from companion.settings import FASTEST, SLOWEST, Settings, save_settings
from companion.text import folded

_SPEED_STEP = 0.15


class Controls:
    def __init__(
        self,
        path: Path,
        settings: Settings,
        speaker: Speaker | None = None,
        listener: Listener | None = None,
    ) -> None:
        self.settings = settings
        self.asleep = False
        self._path = path
        self._speaker = speaker
        self._listener = listener
        self.commands: dict[str, Callable[[Command], Sequence[str]]] = {
            "stop": self._stop,
            "go to sleep": self._sleep,
            "wake up": self._wake,
            "slower": lambda _: self._change_speed(-_SPEED_STEP),
            "faster": lambda _: self._change_speed(_SPEED_STEP),
            "voice": self._voice,
            "microphone": lambda command: self._device(command, self._listening().devices()),
            "speaker": lambda command: self._device(command, self._speaking().devices()),
            "wake word": self._wake_word,
        }

    @property
    def by_voice(self) -> bool:
        return self._listener is not None

    def adapt(self, listening: Listening, at_table: bool) -> Listening:
        if self.asleep:
            phrases = [
                phrase if phrase in SAFETY else replace(phrase, unprompted=not at_table)
                for phrase in listening.vocabulary.phrases
                if phrase.name == "wake up" or (phrase in SAFETY and phrase.unprompted)
            ]
            listening = Listening(listening.question, Vocabulary(phrases), needs_wake=True)
        return replace(listening, wake_word=self.settings.wake_word)

    def _stop(self, _: Command) -> Sequence[str]:
        if self._speaker:
            self._speaker.stop()
        return []

    def _sleep(self, _: Command) -> Sequence[str]:
        self._listening()
        self.asleep = True
        return [f'Asleep. Say "{self.settings.wake_word}, wake up" when you want me.']

    def _wake(self, _: Command) -> Sequence[str]:
        self.asleep = False
        return ["I am listening."]

    def _change_speed(self, change: float) -> Sequence[str]:
        speed = round(min(max(self.settings.speed + change, SLOWEST), FASTEST), 2)
        if speed == self.settings.speed:
            raise BadInput(f"That is as {'fast' if change > 0 else 'slow'} as I go.")
        self._change(speed=speed)
        return ["Faster, like this." if change > 0 else "Slower, like this."]

    def _voice(self, command: Command) -> Sequence[str]:
        voices = self._speaking().voices()
        in_order = sorted(voices)
        following = in_order[(in_order.index(voices[0]) + 1) % len(voices)]
        name = _pick(command.argument, in_order, "voice") if command.argument else following
        self._change(voice=name)
        return [f"This voice is {name}."]

    def _device(self, command: Command, names: Sequence[str]) -> Sequence[str]:
        kind = command.name
        if not command.argument:
            return [*_numbered(names), f'Say "use {kind}" and its number.']
        name = _pick(command.argument, names, kind)
        self._change(**{kind: name})
        return [f"The {kind} is now {name}."]

    def _wake_word(self, command: Command) -> Sequence[str]:
        self._change(wake_word=folded(command.argument))
        return [f"The wake word is now {self.settings.wake_word}."]

    def _change(self, **changes: Any) -> None:
        settings = replace(self.settings, **changes)
        save_settings(self._path, settings)
        self.settings = settings
        for port in (self._speaker, self._listener):
            if port:
                port.configure(settings)

    def _speaking(self) -> Speaker:
        if self._speaker is None:
            raise BadInput("I am not speaking. Start play with --speak, or run: companion doctor")
        return self._speaker

    def _listening(self) -> Listener:
        if self._listener is None:
            raise BadInput("I am not listening. Start play with --voice, or run: companion doctor")
        return self._listener


def _numbered(names: Sequence[str]) -> list[str]:
    return [f"{number}: {name}." for number, name in enumerate(names, 1)]


def _pick(wanted: str, names: Sequence[str], kind: str) -> str:
    for number, name in enumerate(names, 1):
        if folded(wanted) in (str(number), folded(name)):
            return name
    raise BadInput(" ".join([f"There is no such {kind}.", *_numbered(names)]))
