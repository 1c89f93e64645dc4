"""Check a model by loading it. That takes a child process, as a damaged one can crash its host."""

import subprocess
import sys
from pathlib import Path

from companion.voice.models import piper_voices


def loads(name: str, folder: Path) -> bool:
    command = [sys.executable, "-P", "-m", __name__, name, str(folder)]
    try:
        trial = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=300)
    except subprocess.TimeoutExpired:
        return False
    return trial.returncode == 0


def _load(name: str, folder: Path) -> None:
    if name == "vosk":
        import vosk

        vosk.KaldiRecognizer(vosk.Model(str(folder)), 16_000)
    elif name == "whisper":
        from faster_whisper import WhisperModel

        WhisperModel(str(folder), device="cpu", compute_type="int8", local_files_only=True)
    else:
        from piper import PiperVoice

        list(PiperVoice.load(piper_voices(folder)[0]).synthesize("Ready."))


if __name__ == "__main__":
    _load(sys.argv[1], Path(sys.argv[2]))
