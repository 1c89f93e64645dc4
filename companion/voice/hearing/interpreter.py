"""What one utterance means, given what the session is listening for."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from companion.evidence import Reading
from companion.phrases import Answer, Command
from companion.phrases.grammar import START, Grammar
from companion.phrases.words import words
from companion.ports import Dictated, Either, Listening
from companion.understanding.allowed import Allowed
from companion.understanding.decide import Candidate, Decision, decide
from companion.voice.audio.samples import RATE, Samples, from_pcm, pcm
from companion.voice.hearing import dictation
from companion.voice.hearing.decoders.protocol import Decoder
from companion.voice.hearing.names import as_name, introduced, known_name, with_names
from companion.voice.hearing.segmenter import Utterance

_NOTHING = Grammar({START: ()})
_AFTER_WAKE_WORD = 3  # seconds in which a request may follow the wake word
_LONGEST_NAME, _LONGEST_NAME_IN_TALK = 8, 4  # words
_BRIDGE = 3 * RATE  # samples on each side of a pause that are heard again
_LEAD = RATE // 4  # samples of the quiet before an utterance


@dataclass(frozen=True)
class Verdict:
    words: str
    addressed: bool = False  # if not, it was table talk or noise
    meaning: Command | Answer | Either | Dictated | None = None
    woken: bool = False
    awake_until: float = -1  # after the wake word alone, the request may follow until this time
    may_go_on: bool = True  # more words could still make it another request


class Interpreter:
    def __init__(self, commands: Decoder, stories: Decoder) -> None:
        self._commands, self._stories = commands, stories

    def interpret(
        self, utterance: Utterance, listening: Listening, follows_up: bool, previous: Verdict | None
    ) -> Verdict:
        """An utterance `follows_up` if it began just after the question."""
        awake = previous is not None and utterance.began <= previous.awake_until
        allowed = Allowed(listening, awake or not listening.needs_wake, follows_up)
        in_story = listening.dictation == "story"
        if not utterance.whole:  # a piece of longer speech is never a request
            heard = self._written(utterance.samples, listening)
            if in_story and words(heard):
                return self._phrase(heard, utterance, listening, previous)
            return Verdict(heard, allowed.addressed and bool(words(heard)))
        is_open = listening.dictation == "name" or (
            in_story and not listening.vocabulary.answers.choices
        )
        expected = awake or (allowed.addressed and not is_open)
        candidates, (woken, meanings, _) = self._decided(utterance.samples, allowed, expected)
        heard = candidates[0].reading.text
        if not words(heard):
            return Verdict("")
        if len(meanings) == 2:
            return Verdict(heard, True, Either(*meanings), woken or awake)
        if meanings:
            may_go_on = all(c.reading.may_go_on for c in candidates if c.meaning == meanings[0])
            meaning = _with_known_name(meanings[0], listening.names)
            return Verdict(heard, True, meaning, woken or awake, may_go_on=may_go_on)
        request = heard
        if woken and (called := [each.reading for each in candidates if each.woken]):
            _, request = allowed.split(min(called, key=lambda reading: reading.gap).text)
            if set(words(request)) <= set(words(listening.wake_word)):
                return Verdict(heard, awake_until=utterance.ended + _AFTER_WAKE_WORD)
        if in_story:
            if self._stories is self._commands:
                heard = self._with_names(candidates[0].reading, utterance.samples, listening)
            else:
                heard = self._written(utterance.samples, listening) or heard
            verdict = self._phrase(heard, utterance, listening, previous)
            return replace(verdict, woken=woken)
        unclear = Verdict(heard, woken or allowed.addressed, None, woken or awake)
        return _name(request, unclear, allowed) if listening.dictation == "name" else unclear

    def _decided(
        self, samples: Samples, allowed: Allowed, expected: bool
    ) -> tuple[list[Candidate], Decision]:
        """Listen again while the decision is close. Gives the first hearing's candidates too."""
        efforts = self._commands.hear(samples, allowed.grammar, allowed.listening.names)
        for effort, hearings in enumerate(efforts):
            found = [allowed.candidates(each) for each in hearings]
            decision = decide(found, expected)
            # The first search is quick, and may miss a request that a wider one finds.
            is_missing = not (effort or decision.meanings) and (expected or decision.woken)
            if not (decision.is_close or is_missing):
                break
        return found[0], decision

    def _phrase(
        self, heard: str, utterance: Utterance, listening: Listening, previous: Verdict | None
    ) -> Verdict:
        names = listening.names
        text, ends_story = dictation.split_ending(heard, listening.wake_word)
        text, mark = dictation.with_marks(text, names), None
        before = previous.meaning if previous else None
        if text[:1] in dictation.SPOKEN_MARKS.values():
            mark, text = text[0], text[1:].strip()
        elif isinstance(before, Dictated) and before.sound and not before.ends_story:
            sides = from_pcm(before.sound)[-_BRIDGE:], utterance.samples[_LEAD:_BRIDGE]
            mark, text = dictation.after_a_pause(
                before.text or before.mark_before or "",
                text,
                names,
                lambda: self._written(np.concatenate(sides), listening),
            )
        phrase = Dictated(text, pcm(utterance.samples), mark, ends_story)
        return Verdict(heard, True, phrase)

    def _written(self, samples: Samples, listening: Listening) -> str:
        (hearing,) = next(self._stories.hear(samples, _NOTHING, listening.names))
        return self._with_names(hearing[0], samples, listening)

    def _with_names(self, reading: Reading, samples: Samples, listening: Listening) -> str:
        gap = partial(self._stories.name_gap, samples, reading.text)
        return with_names(reading, listening.names, gap)


def _with_known_name(meaning: Command | Answer, names: tuple[str, ...]) -> Command | Answer:
    """In "replace Cattle with Kettle", the first word is the mishearing, and is left alone."""
    if isinstance(meaning, Command) and meaning.name == "replace":
        old, new = meaning.arguments
        known = known_name(new, [name for name in names if name != old])
        return Command("replace", (old, known or new))
    return meaning


def _name(text: str, unclear: Verdict, allowed: Allowed) -> Verdict:
    if (name := introduced(text)) and len(words(name)) <= _LONGEST_NAME_IN_TALK:
        return Verdict(unclear.words, True, Dictated(as_name(name)), woken=True)
    name = as_name(text)
    longest = _LONGEST_NAME if unclear.addressed else _LONGEST_NAME_IN_TALK
    if not (unclear.woken or allowed.may_answer) or len(words(name)) > longest:
        return unclear
    return replace(unclear, addressed=True, meaning=Dictated(name))
