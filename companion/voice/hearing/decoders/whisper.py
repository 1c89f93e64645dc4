"""Whisper, an option for stories.

It cannot be guided. For someone who has no other model, PocketSphinx, where there is one,
proposes a sentence, which counts as far as it sounds like what Whisper wrote.
"""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import ctranslate2
import numpy as np
from faster_whisper.feature_extractor import FeatureExtractor
from faster_whisper.tokenizer import Tokenizer
from tokenizers import Tokenizer as Pieces

from companion.evidence import Hearing, Reading
from companion.phrases.grammar import Grammar
from companion.phrases.phonetics import phones, unlikeness
from companion.phrases.words import said_once
from companion.voice.audio.samples import RATE, Samples, levelled
from companion.voice.hearing.decoders.protocol import Decoder
from companion.voice.models.catalogue import has_library

# Seconds. The short window is several times as fast, but makes more mistakes in prose.
_FULL_WINDOW, _SHORT_WINDOW, _SHORT_SPEECH = 30, 12, 9
_TOKENS_A_SECOND = 10  # more than anyone says: a limit for when it repeats itself
_MOST_HINT_TOKENS = 100
_GAP_PER_SOUND = 3.2  # in which a sentence differs from the free reading
_LOOP = re.compile(r"(.{12,}?)\1{3,}.*")


class WhisperDecoder(Decoder):
    def __init__(self, folder: Path) -> None:
        ctranslate2.set_log_level(50)
        self._model = ctranslate2.models.Whisper(str(folder), compute_type="int8")
        self._features = FeatureExtractor(feature_size=self._model.n_mels)
        pieces = Pieces.from_file(str(folder / "tokenizer.json"))
        self._tokens = Tokenizer(pieces, self._model.is_multilingual, "transcribe", "en")
        self._proposer = None
        if has_library("pocketsphinx"):
            from companion.voice.hearing.decoders.sphinx import SphinxDecoder

            self._proposer = SphinxDecoder()

    def hear(
        self, samples: Samples, grammar: Grammar, names: Sequence[str]
    ) -> Iterator[list[Hearing]]:
        seconds, is_prose = len(samples) / RATE, not grammar.step(0)
        window = _FULL_WINDOW if is_prose or seconds > _SHORT_SPEECH else _SHORT_WINDOW
        padded = np.pad(levelled(samples), (0, max(0, window * RATE - len(samples))))
        features = np.ascontiguousarray(self._features(padded)[None, :, : window * 100], np.float32)
        encoded = self._model.encode(ctranslate2.StorageView.from_array(features))
        hint, beams = (", ".join(names), 5) if is_prose else ("", 1)
        text = self._write(encoded, seconds, hint, beams)
        if hint and text.strip(".") in hint:  # now and then it writes nothing, or the hint again
            text = self._write(encoded, seconds, "", beams)
        readings = [Reading(text)]
        if self._proposer and (best := self._proposer.propose(samples, grammar)):
            gap = _GAP_PER_SOUND * unlikeness(said_once(text), best) * len(phones(best))
            readings.append(Reading(best, gap, len(best.split()), has_any=False))
        yield [readings]

    def _write(self, encoded: Any, seconds: float, hint: str, beams: int) -> str:
        before = [self._tokens.sot_prev, *self._tokens.encode(f" {hint}.")[:_MOST_HINT_TOKENS]]
        prompt = [*(before if hint else []), *self._tokens.sot_sequence, self._tokens.no_timestamps]
        (result,) = self._model.generate(
            encoded,
            [prompt],
            beam_size=beams,
            max_length=min(448, 2 * (len(prompt) + round(seconds * _TOKENS_A_SECOND))),
            suppress_tokens=[-1, *self._tokens.non_speech_tokens],
        )
        return _LOOP.sub(r"\1", str(self._tokens.decode(result.sequences_ids[0])).strip())
