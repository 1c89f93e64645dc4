"""The speech engines. Each runs in a child process: see `renderer`."""

import atexit
import gc
import json
import re
import shutil
import sys
import threading
from pathlib import Path

import numpy as np
import soundfile

from companion.errors import CompanionError
from companion.networks import open_network
from companion.voice.audio.samples import Samples
from companion.voice.speech.sound import RATE, resampled, silence

_WORDS_A_MINUTE = 175


def is_english(languages: str) -> bool:
    """As "en_GB" or, on Windows, in hexadecimal, where the lowest ten bits are the language."""
    if re.fullmatch(r"[0-9A-Fa-f;]+", languages):
        return any(int(each, 16) & 0x3FF == 9 for each in languages.split(";") if each)
    return bool(re.search(r"(?<![a-z])en(?![a-z])", languages))


class SystemEngine:
    """pyttsx3: espeak-ng, SAPI or the Mac's own voice."""

    def __init__(self, scratch: Path, voice: str) -> None:
        self._voice = voice
        self._file = scratch / "speech.wav"

    def voices(self) -> list[tuple[str, str]]:
        """The id and name of each English one, with the default first if it is among them."""
        import pyttsx3

        engine = pyttsx3.Engine()
        if sys.platform == "win32":  # pyttsx3's own list fails at a language such as "409;9"
            tokens = engine.proxy._driver._tts.GetVoices()
            voices = [(t.Id, t.GetDescription(), t.GetAttribute("Language")) for t in tokens]
        else:
            voices = [(v.id, v.name, v.languages) for v in engine.getProperty("voices")]
        english = [(str(key), str(name)) for key, name, spoken in voices if is_english(str(spoken))]
        default = str(engine.getProperty("voice"))
        return sorted(english, key=lambda voice: voice[0] != default)

    def speak_english(self) -> None:
        """The default voice follows the system's language, and would read "8" as "acht"."""
        if not self._voice and sys.platform in ("win32", "darwin"):
            if not (english := self.voices()):
                raise CompanionError("there is no English voice")
            self._voice = english[0][0]

    def render(self, text: str, speed: float) -> Samples:
        import pyttsx3

        # An engine speaks only once on Windows. On espeak, an old one that is collected late
        # disconnects its successor.
        gc.collect()
        engine = pyttsx3.Engine()
        finished = threading.Event()
        engine.connect("finished-utterance", lambda **_: finished.set())
        if self._voice:
            engine.setProperty("voice", self._voice)
        engine.setProperty("rate", round(_WORDS_A_MINUTE * speed))
        try:
            engine.save_to_file(text, str(self._file))
            engine.runAndWait()
            if sys.platform not in ("win32", "darwin"):
                finished.wait(30)  # espeak returns before it has written the file
            # A Mac writes AIFF whatever the name. soundfile goes by the content.
            samples, rate = soundfile.read(self._file, dtype="float32", always_2d=True)
            return resampled(samples.mean(axis=1), rate, RATE)
        finally:
            self._file.unlink(missing_ok=True)  # it holds a player's words


class PiperEngine:
    def __init__(self, voice: Path) -> None:
        from piper import PiperConfig, PiperVoice

        self._voice = PiperVoice(
            session=open_network(voice, threads=0),
            config=PiperConfig.from_dict(json.loads(voice.with_suffix(".onnx.json").read_bytes())),
        )

    def render(self, text: str, speed: float) -> Samples:
        from piper import SynthesisConfig

        pace = SynthesisConfig(length_scale=self._voice.config.length_scale / speed)
        chunks = [chunk.audio_float_array for chunk in self._voice.synthesize(text, pace)]
        samples = np.concatenate([silence(0), *chunks])
        return resampled(samples, self._voice.config.sample_rate, RATE)


def open_engine(scratch: Path, model: Path | None, system_id: str) -> PiperEngine | SystemEngine:
    atexit.register(shutil.rmtree, scratch, ignore_errors=True)  # the parent may have been killed
    engine = PiperEngine(model) if model else SystemEngine(scratch, system_id)
    if isinstance(engine, SystemEngine):
        engine.speak_english()
    engine.render("Ready.", 1)
    gc.collect()
    gc.freeze()  # makes each later collection quick
    return engine
