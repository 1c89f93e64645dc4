"""The child process that holds a speech engine, so that its crashes and hangs are not the game's.

It reads a text and a speed, as JSON, on each line. It answers each, and its own start, with a
four-byte length and that many bytes of samples.
"""

import gc
import json
import os
import shutil
import sys
import threading
from pathlib import Path
from typing import Protocol

import numpy as np

from companion.voice.speech.sound import RATE, Samples, decode, resampled, silence, trimmed

_WORDS_A_MINUTE = 175


class Engine(Protocol):
    def render(self, text: str, speed: float) -> Samples: ...


class SystemEngine:
    """pyttsx3: espeak-ng, SAPI or the Mac's own voice."""

    def __init__(self, scratch: Path, voice: str) -> None:
        self._voice = voice
        self._file = scratch / "speech.wav"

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
            return decode(self._file.read_bytes())
        finally:
            self._file.unlink(missing_ok=True)  # it holds a player's words


class PiperEngine:
    def __init__(self, voice: Path) -> None:
        import onnxruntime
        from piper import PiperConfig, PiperVoice

        options = onnxruntime.SessionOptions()
        # Its idle threads would otherwise spin, and take the processor from recognition.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        self._voice = PiperVoice(
            session=onnxruntime.InferenceSession(str(voice), options, ["CPUExecutionProvider"]),
            config=PiperConfig.from_dict(json.loads(voice.with_suffix(".onnx.json").read_bytes())),
        )

    def render(self, text: str, speed: float) -> Samples:
        from piper import SynthesisConfig

        pace = SynthesisConfig(length_scale=self._voice.config.length_scale / speed)
        chunks = [chunk.audio_float_array for chunk in self._voice.synthesize(text, pace)]
        samples = np.concatenate([silence(0), *chunks])
        return resampled(samples, self._voice.config.sample_rate, RATE)


def _list() -> None:
    import pyttsx3

    voices = pyttsx3.Engine().getProperty("voices")
    print(json.dumps([(str(voice.id), str(voice.name)) for voice in voices]))


def _serve(scratch: Path, model: str, system_id: str) -> None:
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # engines print

    def reply(samples: Samples) -> None:
        replies.write(samples.nbytes.to_bytes(4) + samples.tobytes())
        replies.flush()

    engine: Engine = PiperEngine(Path(model)) if model else SystemEngine(scratch, system_id)
    warm_up = engine.render("Ready.", 1)
    gc.collect()
    gc.freeze()  # makes each later collection quick
    reply(warm_up)
    for line in sys.stdin.buffer:
        reply(trimmed(engine.render(*json.loads(line))))


if __name__ == "__main__" and sys.argv[1:] == ["list"]:
    _list()
elif __name__ == "__main__":
    try:
        _serve(Path(sys.argv[1]), *sys.argv[2:])
    finally:
        shutil.rmtree(sys.argv[1], ignore_errors=True)  # the parent may have been killed
