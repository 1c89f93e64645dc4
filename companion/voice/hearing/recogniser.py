"""The engines that the settings choose, loaded and put to work. Play runs this in a child process,
since a decode would make the speaker skip, and a damaged model can crash its host."""

from pathlib import Path
from typing import Any

from companion.errors import CompanionError, unloadable
from companion.evidence import Dictated, Heard
from companion.phrases.words import words
from companion.ports import Guide
from companion.settings import Settings
from companion.voice.audio.samples import Samples
from companion.voice.hearing.decoders import load_decoder
from companion.voice.hearing.decoders.protocol import Decoder
from companion.voice.hearing.ear import Ear
from companion.voice.hearing.speech import Speech
from companion.voice.models.catalogue import best_model, usable_engines


class Recogniser:
    def __init__(self, models: Path, settings: Settings, captions: bool = False) -> None:
        self._models, self._usable = models, usable_engines(models)
        self._loaded: dict[str, Decoder] = {}
        self._notices: dict[str, bool] = {}  # and whether each has been given
        if settings.engine not in ("", "whisper", *self._usable):
            self._notice(
                f'The engine "{settings.engine}" is not installed. Run: companion soundcheck'
            )
        self.engine = self._first(settings.engine, *self._usable) or ""
        if not self.engine:
            raise CompanionError(f"There is no speech model. Run: companion setup {best_model()}")
        self._decoder = self._loaded[self.engine]
        self._captioner: Any = self._loaded["vosk"] if captions and self._first("vosk") else None

    def notices(self, guide: Guide) -> list[str]:
        """What the players should be told before they speak. Each is given once."""
        if not all(map(self._decoder.knows, words(guide.wake_word))):
            self._notice(
                f'{self.engine.capitalize()} does not know the word "{guide.wake_word}", so it '
                "cannot wake to it. To choose another, type: /wake word sergeant"
            )
        for name in guide.names:
            if not all(map(self._decoder.knows, words(name))):
                self._notice(f"{self.engine.capitalize()} cannot hear the name {name}. Spell it.")
        new = [text for text, given in self._notices.items() if not given]
        self._notices = dict.fromkeys(self._notices, True)
        return new

    def hear(self, speech: Speech, guide: Guide) -> Heard:
        self._ear = Ear(self._decoder, speech, guide)
        return next(self._ear.efforts)

    def hear_again(self) -> Heard | None:
        """The last speech, with more effort. None once the engine can do no better."""
        return next(self._ear.efforts, None)

    def write(self, before: Dictated | None) -> Dictated:
        return self._ear.write(before)

    def ask(self, method: str, *arguments: object) -> Any:
        """As a child process would be asked."""
        return getattr(self, method)(*arguments)

    def has_captions(self) -> bool:
        return self._captioner is not None

    def caption(self, samples: Samples, is_new: bool) -> str:
        return str(self._captioner.caption(samples, is_new))

    def _first(self, *engines: str) -> str | None:
        """The first of them that is installed and loads."""
        for name in engines:
            if name in self._usable and name not in self._loaded:
                try:
                    self._loaded[name] = load_decoder(name, self._models / name)
                except Exception as error:  # the engines raise nothing narrower
                    self._usable.remove(name)
                    damage = f"The {name} model is damaged. Run: companion setup {name}"
                    self._notice(
                        str(unloadable(error)) if isinstance(error, ImportError) else damage
                    )
            if name in self._loaded:
                return name
        return None

    def _notice(self, text: str) -> None:
        self._notices.setdefault(text, False)
