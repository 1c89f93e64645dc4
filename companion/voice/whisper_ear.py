"""Whisper: it writes down stories, and gives the second opinion on commands."""

import math
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from companion.phrases.words import located_words
from companion.voice.samples import RATE, Samples
from companion.voice.writing import said_once

_FULL_WINDOW = 30
# Seconds of speech, and the window for it. A short window is several times as fast, but makes
# the model repeat itself, most of all after a lone word.
_WINDOWS = ((1.4, 12), (7, 10), (9, 12))
_TOKENS_A_SECOND = 10  # more than anyone says: a limit for when it does repeat itself
_MOST_HINT_TOKENS = 100
_LOOP = re.compile(r"(.{12,}?)\1{3,}.*")
_PLAUSIBLE = 6.0  # how much less likely than the model's own words, as a natural logarithm


class WhisperEar:
    def __init__(self, folder: Path) -> None:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import ctranslate2
        from faster_whisper.feature_extractor import FeatureExtractor
        from faster_whisper.tokenizer import Tokenizer
        from tokenizers import Tokenizer as Pieces

        ctranslate2.set_log_level(50)
        self._storage = ctranslate2.StorageView.from_array
        self._model = ctranslate2.models.Whisper(str(folder), compute_type="int8")
        self._features = FeatureExtractor(feature_size=self._model.n_mels)
        pieces = Pieces.from_file(str(folder / "tokenizer.json"))
        self._tokens = Tokenizer(pieces, self._model.is_multilingual, "transcribe", "en")

    def transcribe(self, samples: Samples, names: Sequence[str] = ()) -> str:
        encoded, seconds = self._encode(samples, _FULL_WINDOW), len(samples) / RATE
        hint = f"{', '.join(names)}." if names else ""
        text = self.write(encoded, seconds, hint, beams=5)
        # A hint now and then makes the model say nothing, or only the hint again.
        if hint and text.strip(".") in hint:
            return self.write(encoded, seconds, beams=5)
        return text

    def consider(self, samples: Samples) -> "WhisperOpinion":
        seconds = len(samples) / RATE
        window = next((size for most, size in _WINDOWS if seconds < most), _FULL_WINDOW)
        return WhisperOpinion(self, self._encode(samples, window), seconds)

    def _encode(self, samples: Samples, window: int) -> Any:
        padded = np.pad(samples, (0, max(0, window * RATE - len(samples))))
        features = self._features(padded)[None, :, : window * 100]
        return self._model.encode(self._storage(np.ascontiguousarray(features, np.float32)))

    def write(
        self, encoded: Any, seconds: float, hint: str = "", opening: str = "", beams: int = 1
    ) -> str:
        """The words, of which the `opening` is taken as known."""
        known = self._tokens.encode(f" {opening}") if opening else []
        prompt = [*self._start(hint), self._tokens.no_timestamps, *known]
        (result,) = self._model.generate(
            encoded,
            [prompt],
            beam_size=beams,
            max_length=min(448, 2 * (len(prompt) + round(seconds * _TOKENS_A_SECOND))),
            suppress_tokens=[-1, *self._tokens.non_speech_tokens],
        )
        text = str(self._tokens.decode(result.sequences_ids[0])).strip()
        return _LOOP.sub(r"\1", text)

    def likelihoods(self, encoded: Any, text: str, hint: str) -> list[float]:
        """For each token, the logarithm of the chance that the model would write it."""
        tokens = self._tokens.encode(f" {text}")
        (result,) = self._model.align(encoded, self._start(hint), [tokens], 20)  # times unused
        return [math.log(max(chance, 1e-12)) for chance in result.text_token_probs]

    def first_word(self, encoded: Any, words: Sequence[Sequence[str]], hint: str) -> list[float]:
        """How far each word's chance falls short of the likeliest token's, as a logarithm."""
        prompt = [*self._start(hint), self._tokens.no_timestamps]
        (result,) = self._model.generate(
            encoded, [prompt], beam_size=1, max_length=len(prompt) + 1, return_logits_vocab=True
        )
        scores = np.array(result.logits[0][0]).ravel()
        tokens = ([self._tokens.encode(f" {each}") for each in spellings] for spellings in words)
        whole = ([pieces[0] for pieces in word if len(pieces) == 1] for word in tokens)
        return [float(scores.max() - np.logaddexp.reduce(scores[word])) for word in whole]

    def _start(self, hint: str) -> list[int]:
        before = self._tokens.encode(f" {hint}")[:_MOST_HINT_TOKENS]
        return [*([self._tokens.sot_prev, *before] if hint else []), *self._tokens.sot_sequence]


class WhisperOpinion:
    """Encodes the sound once. Weighing any wording against it is then quick."""

    is_rough = False

    def __init__(self, ear: WhisperEar, encoded: Any, seconds: float) -> None:
        self._ear, self._encoded, self._seconds = ear, encoded, seconds
        self._likelihoods: dict[tuple[str, str], float] = {}
        self.text = ear.write(encoded, seconds)
        self._readings = {"": self.text}

    def hinted(self, hint: str, opening: str = "") -> str:
        if hint not in self._readings:
            self._readings[hint] = self._ear.write(self._encoded, self._seconds, hint, opening)
        return self._readings[hint]

    def doubt(self, spellings: Sequence[str], hint: str = "") -> float:
        reading = self.hinted(hint)
        own = max(self._likelihood(text, hint) for text in (reading, said_once(reading)))
        if reading.islower():  # in that mood, the model dislikes any capital
            spellings = [*spellings, spellings[0].lower()]
        return max(0, own - max(self._likelihood(text, hint) for text in spellings)) / _PLAUSIBLE

    def first_word(self, words: Sequence[Sequence[str]], hint: str = "") -> list[float]:
        return [short / _PLAUSIBLE for short in self._ear.first_word(self._encoded, words, hint)]

    def chance(self, word: str) -> float:
        found = [each for each in located_words(self.text) if each.text == word]
        if not found:
            return 0
        before = self.text[: found[0].start].rstrip(" -")
        known = len(self._ear.likelihoods(self._encoded, before, "")) if before else 0
        return sum(
            math.exp(sum(self._ear.likelihoods(self._encoded, f"{before} {form}", "")[known:]))
            for form in {word, word.capitalize()}
        )

    def _likelihood(self, text: str, hint: str) -> float:
        # Every text gets the same last mark, since the model's score leaves out where it ends.
        text = text.rstrip(".!? ") + ("?" if self.text.endswith("?") else ".")
        if (text, hint) not in self._likelihoods:
            self._likelihoods[text, hint] = sum(self._ear.likelihoods(self._encoded, text, hint))
        return self._likelihoods[text, hint]
