"""PocketSphinx, whose wheel holds an English model, so that voice works with no download."""

from collections.abc import Iterable, Sequence

from pocketsphinx import Decoder

from companion.phrases.grammar import Grammar
from companion.voice.phonetics import pronounced
from companion.voice.samples import RATE, Samples, pcm

_PIECE = RATE // 10
_GRAMMAR_BEAMS = {"beam": 1e-80, "pbeam": 1e-80, "wbeam": 1e-60}
_ONE_WORD = "#JSGF V1.0; grammar calibration; public <word> = one;"


class SphinxEar:
    def __init__(self) -> None:
        # Lattice search can leave the grammar, and holds the interpreter lock for long.
        self._decoder = Decoder(loglevel="FATAL", bestpath=False, fwdflat=False)
        self._dictation = self._decoder.current_search()
        for beam, width in _GRAMMAR_BEAMS.items():  # for the searches added from here on
            self._decoder.config[beam] = width
        self._decoder.add_jsgf_string("calibration", _ONE_WORD)
        self._grammar: Grammar | None = None

    def knows(self, word: str) -> bool:
        return bool(self._decoder.lookup_word(word) or pronounced(word))

    def propose(self, samples: Samples, grammar: Grammar) -> str:
        if grammar != self._grammar:
            _teach(self._decoder, grammar.words)
            self._decoder.activate_search("calibration")
            self._decoder.add_jsgf_string("grammar", grammar.jsgf())
            self._grammar = grammar
        return self._at_once("grammar", samples)

    def transcribe(self, samples: Samples, names: Sequence[str] = ()) -> str:
        # The library holds the interpreter lock, and a long call would starve the microphone.
        # So measure the voice in one short pass, and then decode piece by piece.
        self._at_once("calibration", samples[: 5 * RATE])
        self._decoder.set_cmn(self._decoder.get_cmn())
        self._decoder.activate_search(self._dictation)
        self._decoder.start_utt()
        for start in range(0, len(samples), _PIECE):
            self._decoder.process_raw(pcm(samples[start : start + _PIECE]))
        return self._result()

    def _at_once(self, search: str, samples: Samples) -> str:
        self._decoder.reinit_feat()  # forget the last speaker
        self._decoder.activate_search(search)
        self._decoder.start_utt()
        self._decoder.process_raw(pcm(samples), full_utt=True)
        return self._result()

    def _result(self) -> str:
        self._decoder.end_utt()
        best = self._decoder.hyp()
        return str(best.hypstr) if best else ""


def _teach(decoder: Decoder, words: Iterable[str]) -> None:
    for word in words:
        if decoder.lookup_word(word) is None:
            decoder.add_word(word, " ".join(pronounced(word)), update=False)
