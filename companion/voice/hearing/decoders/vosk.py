"""Vosk, the light engine. It streams, so it also gives live captions."""

import json
import math
from collections.abc import Iterator, Sequence
from contextlib import chdir
from functools import lru_cache
from pathlib import Path
from typing import Any

import vosk
from rapidfuzz.distance import Levenshtein

from companion.evidence import Hearing, Reading
from companion.phrases.grammar import ANY, Grammar
from companion.phrases.phonetics import homophones
from companion.phrases.words import words
from companion.voice.audio.samples import RATE, Samples, levelled, pcm
from companion.voice.hearing.decoders.protocol import Decoder, as_sentence

_UNKNOWN = "[unk]"
_RIVALS = 5
_SUREST = 0.998  # it often claims certainty, which would leave other words no chance at all


class VoskDecoder(Decoder):
    def __init__(self, folder: Path) -> None:
        vosk.SetLogLevel(-2)
        with chdir(folder):  # on Windows it cannot open a path with letters such as Ł
            self._model = vosk.Model(".")  # given anything but a path, it goes online
        self._free = vosk.KaldiRecognizer(self._model, RATE)
        self._free.SetWords(True)
        self._captions = vosk.KaldiRecognizer(self._model, RATE)
        self._guided = lru_cache(maxsize=2)(self._new_recogniser)

    def knows(self, word: str) -> bool:
        return self._in_lexicon(word) is not None

    def caption(self, samples: Samples, is_new: bool) -> str:
        """The words so far, given the next piece of an utterance."""
        if is_new:
            self._captions.FinalResult()  # Reset would leak the last word into the next result
        self._captions.AcceptWaveform(pcm(samples))
        return str(json.loads(self._captions.PartialResult())["partial"]).replace(_UNKNOWN, "…")

    def hear(self, samples: Samples, grammar: Grammar) -> Iterator[list[Hearing]]:
        free = _result(self._free, samples).get("result", [])
        written = [each["word"].replace(_UNKNOWN, "…") for each in free]
        doubts = tuple(-math.log(max(each["conf"], 0.01)) for each in free)
        readings = [Reading(as_sentence(" ".join(written)), doubts=doubts)]
        recogniser, originals = self._guided(grammar)
        rivals = _result(recogniser, samples).get("alternatives", []) if free else []
        for rival in rivals:
            said = [originals[word] for word in rival["text"].split() if word in originals]
            behind = rivals[0]["confidence"] - rival["confidence"]
            # Its grammar is only a bigram model, so each sentence is checked, and so is each
            # opening with the free reading's words after it.
            for count in range(len(said), 0, -1):
                opening, rest = said[:count], written[count:]
                if count == len(said) and grammar.accepts(opening):
                    gap = behind + _overruled(free, opening)
                    readings.append(Reading(" ".join(opening), gap, count, has_any=False))
                if rest and grammar.accepts([*opening, ANY]):
                    gap = behind + _overruled(free[:count], opening)
                    readings.append(Reading(" ".join(opening + rest), gap, count))
        yield [readings]

    def _new_recogniser(self, grammar: Grammar) -> tuple[Any, dict[str, str]]:
        """A new one for each grammar, since SetGrammar can abort the process."""
        said = {word: self._in_lexicon(word) for step in grammar.steps() for word in step if word}
        fragments = [" ".join(said[w] or _UNKNOWN for w in each) for each in grammar.fragments()]
        # With [unk] the list is never empty, which would crash it.
        listed = json.dumps([*fragments, _UNKNOWN], ensure_ascii=False)
        recogniser = vosk.KaldiRecognizer(self._model, RATE, listed)
        recogniser.SetMaxAlternatives(_RIVALS)
        return recogniser, {form: word for word, form in said.items() if form}

    def _in_lexicon(self, word: str) -> str | None:
        """A grammar's words have lost their apostrophes, and the lexicon's have not."""
        forms = (word.lower(), f"{word[:-1]}'{word[-1:]}", f"{word[:-2]}'{word[-2:]}")
        return next((form for form in forms if self._model.vosk_model_find_word(form) >= 0), None)


def _result(recogniser: Any, samples: Samples) -> Any:
    recogniser.AcceptWaveform(pcm(levelled(samples)))
    return json.loads(recogniser.FinalResult())


def _overruled(free: Sequence[Any], said: Sequence[str]) -> float:
    """The gap: how sure the free reading was of each word that the sentence does not have.

    So a clear "no" is never taken for "nine", however well that fits among the numbers.
    """
    same = {
        other: "".join(words(word)) for word in said for other in homophones("".join(words(word)))
    }
    written = ["".join(words(each["word"])) for each in free]
    changes = Levenshtein.editops(
        [same.get(w, w) for w in written], [same["".join(words(w))] for w in said]
    )
    places = (min(change.src_pos, len(free) - 1) for change in changes)
    return sum(-math.log(1 - min(free[place]["conf"], _SUREST)) for place in places)
