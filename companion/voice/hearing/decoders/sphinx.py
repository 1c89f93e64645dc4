"""PocketSphinx, whose wheel holds an English model, so that voice works with no download."""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from pocketsphinx import Decoder as Sphinx

from companion.evidence import Hearing, Reading
from companion.phrases.grammar import ANY, END, Grammar
from companion.phrases.phonetics import pronounced, unlikeness
from companion.phrases.words import spoken
from companion.voice.audio.samples import Samples, levelled, pcm
from companion.voice.hearing.decoders.protocol import Decoder, as_sentence

_WIDE_BEAMS = {"beam": 1e-70, "pbeam": 1e-70, "wbeam": 1e-50}
# Words are dear and noises cheap, or a noise after "roll a d six" becomes "plus three".
_WORD = 0.01
_GAPS = {"silprob": 0.1, "fillprob": 0.01}
# Its scores are on a scale of their own, and a short word fits almost any sound. So the gap is made
# of both the difference in score and the share of sounds that differ from the free reading.
_GAP_PER_SCORE, _GAP_IF_UNLIKE = 38, 12
# Many people say the weak sounds of a long word otherwise than the dictionary does.
_LONG_WORD, _LOOSELY = 9, {"AH": "IH", "Y": "IY"}


class SphinxDecoder(Decoder):
    def __init__(self) -> None:
        # Lattice search can leave the grammar.
        self._guided = Sphinx(lm=None, loglevel="FATAL", bestpath=False, **_WIDE_BEAMS, **_GAPS)
        self._grammar: Grammar | None = None

    def knows(self, word: str) -> bool:
        return bool(pronounced(word))

    def hear(self, samples: Samples, grammar: Grammar) -> Iterator[list[Hearing]]:
        self._free.activate_search("_default")
        text, _ = _decoded(self._free, samples)
        readings = [Reading(as_sentence(text))]
        if text and (best := self.propose(samples, grammar)):
            misfit = max(0, self._fit(samples, text) - self._fit(samples, best))
            gap = _GAP_PER_SCORE * misfit + _GAP_IF_UNLIKE * unlikeness(text, best) ** 2
            readings.append(Reading(best, gap, len(best.split()), has_any=False))
        yield [readings]

    def propose(self, samples: Samples, grammar: Grammar) -> str:
        """The grammar's nearest sentence, however far from it the speech was."""
        if not grammar.step(0):
            return ""
        if grammar is not self._grammar:
            _guide(self._guided, grammar.steps(), _WORD)
            self._grammar = grammar
        text, _ = _decoded(self._guided, samples)
        return text if grammar.accepts(text.split()) else ""

    def _fit(self, samples: Samples, text: str) -> float:
        """Only the difference between two texts has meaning."""
        said = spoken(text)
        _guide(self._free, [*({word: n} for n, word in enumerate(said, 1)), {END: -1}], 1)
        heard, score = _decoded(self._free, samples)
        return math.log(score) if score and tuple(heard.split()) == said else -1e6

    @cached_property
    def _free(self) -> Sphinx:
        """It scores every sound, so that scores compare."""
        decoder = Sphinx(
            loglevel="FATAL", bestpath=False, fwdflat=False, compallsen=True, maxhmmpf=5000
        )
        for beam, width in _WIDE_BEAMS.items():  # for the searches added from here on
            decoder.config[beam] = width
        return decoder


def _guide(decoder: Sphinx, steps: Sequence[dict[str, int]], chance: float) -> None:
    """An automaton with no empty steps decodes three times as fast as the same grammar in JSGF."""
    known = {word for step in steps for word in step if word != ANY and pronounced(word)}
    _teach(decoder, known)
    end = len(steps)
    moves = [
        (state, after, chance, word) if word else (state, end, 1.0)
        for state, step in enumerate(steps)
        for word, after in step.items()
        if word in known or word == END
    ]
    decoder.add_fsg("grammar", decoder.create_fsg("grammar", 0, end, moves))
    decoder.activate_search("grammar")


def _decoded(decoder: Sphinx, samples: Samples) -> tuple[str, float]:
    decoder.reinit_feat()  # forget the last speaker
    decoder.start_utt()
    decoder.process_raw(pcm(levelled(samples)), full_utt=True)
    decoder.end_utt()
    best = decoder.hyp()
    return (str(best.hypstr), float(best.score)) if best else ("", 0)


def _teach(decoder: Sphinx, words: Iterable[str]) -> None:
    for word in words:
        if decoder.lookup_word(word) is None:
            decoder.add_word(word, " ".join(pronounced(word)), update=False)
        if len(pronounced(word)) >= _LONG_WORD and decoder.lookup_word(f"{word}(9)") is None:
            loose = " ".join(_LOOSELY.get(phone, phone) for phone in pronounced(word))
            decoder.add_word(f"{word}(9)", loose, update=False)
