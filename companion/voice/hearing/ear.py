"""From the sound of one utterance to the evidence of what was said."""

from collections.abc import Iterator
from functools import partial

from companion.evidence import Dictated, Heard, Hearing, Reading
from companion.phrases.carriers import after_wake_word
from companion.phrases.grammar import START, Grammar, grammar
from companion.phrases.phonetics import known_name, unlikeness
from companion.phrases.templates import after_word
from companion.phrases.words import located_words, said_once, spoken, words
from companion.ports import Guide
from companion.voice.audio.samples import pcm
from companion.voice.hearing import dictation
from companion.voice.hearing.decoders.protocol import Decoder
from companion.voice.hearing.names import with_names
from companion.voice.hearing.own_voice import without_own_voice
from companion.voice.hearing.speech import Speech
from companion.voice.hearing.timbre import timbre_of

_NOTHING = Grammar({START: ()})


class Ear:
    def __init__(self, decoder: Decoder, speech: Speech, guide: Guide) -> None:
        self._decoder, self._speech, self._guide = decoder, speech, guide
        self._free = Reading("")
        self.efforts = self._efforts()

    def _efforts(self) -> Iterator[Heard]:
        """The evidence, and then better evidence for as long as it is asked for."""
        speech, utterance, guide = self._speech, self._speech.utterance, self._guide
        # A piece of longer speech is never a request.
        sentences = grammar(guide.rules) if utterance.whole else _NOTHING
        efforts = self._decoder.hear(utterance.samples, sentences)
        for effort, hearings in enumerate(efforts):
            self._free = hearings[0][0]
            readings = tuple(compared(each, guide.wake_word) for each in hearings)
            heard = Heard(
                speech.question,
                readings,
                effort,
                utterance.began,
                utterance.ended,
                speech.waited,
                utterance.whole,
                speech.overlap,
            )
            yield without_own_voice(heard, guide.wake_word)
            if not utterance.whole:
                return

    def write(self, before: Dictated | None) -> Dictated:
        """As a phrase of a story, which may go on from the one before."""
        utterance, names = self._speech.utterance, self._guide.names
        gap = partial(self._decoder.name_gap, utterance.samples, self._free.text)
        draft = with_names(self._free, names, gap)
        last = (before.text or before.mark_before or "") if before else ""
        mark, text = dictation.after_a_pause(last, dictation.with_marks(draft, names), names)
        samples = utterance.samples
        return Dictated(text, pcm(samples), mark, draft, utterance.whole, timbre_of(samples))


def compared(hearing: Hearing, wake_word: str) -> Hearing:
    """Each reading with how it differs from the free one."""
    free = said_once(hearing[0].text)
    readings = [*hearing, Reading(free)] if free != hearing[0].text else hearing
    free_request = after_wake_word(free, wake_word) or free

    def beside_free(reading: Reading) -> Reading:
        reading = reading._replace(after_wake=after_wake_word(reading.text, wake_word))
        return reading._replace(
            left_over=max(0, _size(free) - _size(reading.text)),
            unlike=unlikeness(reading.request, free_request) if reading.gap else 0,
        )

    first, *others = map(beside_free, readings)
    return [first._replace(after_near_wake=_after_near_wake(free, wake_word)), *others]


def _after_near_wake(text: str, wake_word: str) -> str | None:
    """An engine writes a rare word as commoner ones: "Jervis" for "Jarvis"."""
    said = located_words(text)[: len(wake_word.split()) + 2]
    if set(words(wake_word)) <= {word.text for word in said}:  # "My companion" calls nobody.
        return None
    ends = [word.end for word in said if known_name(text[: word.end], [wake_word])]
    end = min(ends, key=lambda end: unlikeness(text[:end], wake_word), default=None)
    return None if end is None else after_word(text[end:])


def _size(text: str) -> int:
    return sum(map(len, spoken(text)))
