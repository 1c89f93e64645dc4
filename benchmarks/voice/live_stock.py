"""The stock pipeline that Companion's reply time is compared with: wait out the pause, transcribe
with faster-whisper's defaults, parse, and speak with pyttsx3. It stores nothing.

python -m benchmarks.voice.live_stock MODELS
"""

import queue
import random
import sys
import tempfile
from pathlib import Path

import numpy as np
import sounddevice
from faster_whisper import WhisperModel

from benchmarks.voice.lines import command_in
from companion.phrases import Vocabulary
from companion.session.commands import ROWS
from companion.voice.audio.samples import CHUNK, CHUNK_SECONDS, RATE, Samples
from companion.voice.hearing.detector import open_detector
from companion.voice.hearing.segmenter import PAUSE
from companion.voice.speech import sound
from companion.voice.speech.engines import SystemEngine


def _utterance(chunks: "queue.SimpleQueue[Samples]") -> Samples:
    detector = open_detector()
    held: list[Samples] = []
    quiet = None
    while quiet is None or quiet < PAUSE:
        held.append(chunks.get())
        if detector.process(held[-1]) >= 0.5:
            quiet = 0.0
        elif quiet is None:
            held = held[-10:]
        else:
            quiet += CHUNK_SECONDS
    return np.concatenate(held)


def main(models: Path, scratch: Path) -> None:
    whisper = WhisperModel(str(models / "whisper-base"), compute_type="int8")
    voice, vocabulary = SystemEngine(scratch, ""), Vocabulary([row.phrase for row in ROWS.values()])
    voice.render("Ready.", 1)
    chunks: queue.SimpleQueue[Samples] = queue.SimpleQueue()
    with (
        sounddevice.InputStream(
            RATE, CHUNK, channels=1, callback=lambda block, *_: chunks.put(block[:, 0].copy())
        ),
        sounddevice.OutputStream(sound.RATE, channels=1, latency=0.08) as speaker,
    ):
        print("ready", flush=True)
        while True:
            segments, _ = whisper.transcribe(_utterance(chunks), language="en")
            text = "".join(segment.text for segment in segments).strip()
            command = command_in(text.partition(" ")[2], vocabulary)
            reply = f"{command}: {random.randint(2, 12)}." if command else "Say again?"
            speaker.write(np.concatenate([voice.render(reply, 1), sound.silence(0.2)]))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(sys.argv[1]), Path(folder))
