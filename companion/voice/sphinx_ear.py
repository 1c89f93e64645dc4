"""PocketSphinx, whose wheel holds an English model, so that voice works with no download."""

import math
from collections.abc import Iterable, Sequence
from functools import cached_property

from pocketsphinx import Decoder

from companion.phrases.grammar import Grammar
from companion.voice.phonetics import pronounced, said
from companion.voice.samples import RATE, Samples, pcm

_PIECE = RATE // 10
_WIDE_BEAMS = {"beam": 1e-70, "pbeam": 1e-70, "wbeam": 1e-50}
# Words are dear and noises cheap, or a noise after "roll a d six" becomes "plus three".
_WORD = 0.01
_GAPS = {"silprob": 0.1, "fillprob": 0.01}
_PLAUSIBLE = 0.1  # how much worse a wording may score than the free decoder's own words
# Many people say the weak sounds of a long word otherwise than the dictionary does.
_LONG_WORD, _LOOSELY = 9, {"AH": "IH", "Y": "IY"}

Steps = Sequence[dict[str, int]]


class SphinxEar:
    def __init__(self) -> None:
        # Lattice search can leave the grammar, and holds the interpreter lock for long.
        self._guided = Decoder(lm=None, loglevel="FATAL", bestpath=False, **_WIDE_BEAMS, **_GAPS)
        self._grammar: Grammar | None = None

    def knows(self, word: str) -> bool:
        return bool(self._guided.lookup_word(word) or pronounced(word))

    def propose(self, samples: Samples, grammar: Grammar) -> str:
        if grammar != self._grammar:
            if not all(map(self.knows, grammar.words)):
                return ""
            _guide(self._guided, grammar.steps, _WORD)
            self._grammar = grammar
        return _at_once(self._guided, samples)[0]

    def transcribe(self, samples: Samples, names: Sequence[str] = ()) -> str:
        # The library holds the interpreter lock, and a long call would starve the microphone.
        # So measure the voice in one short pass, and then decode piece by piece.
        _guide(self._guided, [{"one": 1}, {"": -1}], 1)
        self._grammar = None
        _at_once(self._guided, samples[: 5 * RATE])
        decoder = self._free
        decoder.reinit_feat()
        decoder.set_cmn(self._guided.get_cmn())
        decoder.activate_search("_default")
        decoder.start_utt()
        for start in range(0, len(samples), _PIECE):
            decoder.process_raw(pcm(samples[start : start + _PIECE]))
        return _result(decoder)[0]

    def misfit(self, samples: Samples, text: str) -> float:
        """How badly the text fits the sound. Only the difference between two texts has meaning."""
        known = [word for word in said(text) if self.knows(word)]
        _guide(self._free, [*({word: n} for n, word in enumerate(known, 1)), {"": -1}], 1)
        heard, score = _at_once(self._free, samples)
        return -math.log(score) / _PLAUSIBLE if score and heard.split() == known else math.inf

    @cached_property
    def _free(self) -> Decoder:
        """Loaded only where Whisper is absent. It scores every sound, so that scores compare."""
        decoder = Decoder(
            loglevel="FATAL", bestpath=False, fwdflat=False, compallsen=True, maxhmmpf=5000
        )
        for beam, width in _WIDE_BEAMS.items():  # for the searches added from here on
            decoder.config[beam] = width
        return decoder


def _guide(decoder: Decoder, steps: Steps, chance: float) -> None:
    """An automaton with no empty steps decodes three times as fast as the same grammar in JSGF."""
    _teach(decoder, {word for step in steps for word in step if word})
    end = len(steps)
    moves = [
        (state, after, chance, word) if word else (state, end, 1.0)
        for state, step in enumerate(steps)
        for word, after in step.items()
    ]
    decoder.add_fsg("grammar", decoder.create_fsg("grammar", 0, end, moves))
    decoder.activate_search("grammar")


def _at_once(decoder: Decoder, samples: Samples) -> tuple[str, float]:
    decoder.reinit_feat()  # forget the last speaker
    decoder.start_utt()
    decoder.process_raw(pcm(samples), full_utt=True)
    return _result(decoder)


def _result(decoder: Decoder) -> tuple[str, float]:
    decoder.end_utt()
    best = decoder.hyp()
    return (str(best.hypstr), float(best.score)) if best else ("", 0)


def _teach(decoder: Decoder, words: Iterable[str]) -> None:
    for word in words:
        if decoder.lookup_word(word) is None:
            decoder.add_word(word, " ".join(pronounced(word)), update=False)
        if len(pronounced(word)) >= _LONG_WORD and decoder.lookup_word(f"{word}(9)") is None:
            loose = " ".join(_LOOSELY.get(phone, phone) for phone in pronounced(word))
            decoder.add_word(f"{word}(9)", loose, update=False)
