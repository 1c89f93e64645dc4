"""Vosk, the recogniser of commands and answers once its model is installed."""

import json
from collections.abc import Sequence
from pathlib import Path

import vosk

from companion.phrases.grammar import Grammar
from companion.voice.samples import RATE, Samples, pcm

_UNKNOWN = "[unk]"
_PIECE = RATE // 4


class VoskEar:
    def __init__(self, folder: Path) -> None:
        vosk.SetLogLevel(-2)
        self._model = vosk.Model(str(folder))  # given anything but a path, it goes online
        self._grammar: Grammar | None = None
        self._guided: vosk.KaldiRecognizer = None
        self._free = vosk.KaldiRecognizer(self._model, RATE)

    def knows(self, word: str) -> bool:
        return bool(self._model.vosk_model_find_word(word) >= 0)

    def propose(self, samples: Samples, grammar: Grammar) -> str:
        if grammar != self._grammar:
            # A new recogniser each time, since SetGrammar can abort the process.
            fragments = json.dumps([*grammar.fragments(), _UNKNOWN], ensure_ascii=False)
            self._guided = vosk.KaldiRecognizer(self._model, RATE, fragments)
            self._grammar = grammar
        said = _decode(self._guided, samples)
        return "" if _UNKNOWN in said else " ".join(said)

    def transcribe(self, samples: Samples, names: Sequence[str] = ()) -> str:
        return " ".join(_decode(self._free, samples)).replace(_UNKNOWN, "…")


def _decode(recogniser: vosk.KaldiRecognizer, samples: Samples) -> list[str]:
    results = [
        recogniser.Result()
        for start in range(0, len(samples), _PIECE)
        if recogniser.AcceptWaveform(pcm(samples[start : start + _PIECE]))
    ]
    results.append(recogniser.FinalResult())
    return [word for result in results for word in json.loads(result)["text"].split()]
