"""What may be said in one utterance: as a grammar for the decoder, and what each sentence means."""

import re
from dataclasses import dataclass, replace
from functools import cached_property

from companion.evidence import Hearing, Reading
from companion.phrases import Answer, Answers, Command, Vocabulary, dice_from_speech
from companion.phrases.grammar import ANY, START, Grammar, Rules, grammar, rules_of, wordings_of
from companion.phrases.phonetics import unlikeness
from companion.phrases.sentences import sentence_rules
from companion.phrases.spelling import spelling_rules, spelt
from companion.phrases.templates import Slot, Wording, after_word
from companion.phrases.words import located_words, said_once, spoken, words
from companion.ports import Listening
from companion.understanding.decide import Candidate

_SPELLING = 2  # letters by which two ways to write the same sound often differ


@dataclass(frozen=True)
class Allowed:
    listening: Listening
    addressed: bool  # commands need no wake word
    follows_up: bool  # the question has just been asked, so an answer needs none

    @property
    def may_answer(self) -> bool:
        return self.addressed or self.follows_up

    @cached_property
    def grammar(self) -> Grammar:
        listening = self.listening
        if listening.templates:
            return grammar({**sentence_rules(listening.templates), START: ((Slot("phrase"),),)})
        wake = tuple(words(listening.wake_word))
        answers: list[Wording] = [(Slot("answer"),)]
        answers += [(Slot("spelling"),)] * (listening.dictation == "spelling")
        # The wake word and any words is a sentence too: that is how we know that we were called.
        woken = (*wordings_of(listening.vocabulary.phrases), *answers, (ANY,), ())
        rules: Rules = {
            **rules_of(listening.vocabulary),
            **spelling_rules(),
            "woken": woken,
            START: (
                (*wake, Slot("woken")),
                *wordings_of(self._unwoken.phrases),
                *(answers if self.may_answer else ()),
            ),
        }
        return grammar(rules)

    def candidates(self, hearing: Hearing) -> list[Candidate]:
        free = said_once(hearing[0].text)
        readings = [*hearing, Reading(free)] if free != hearing[0].text else hearing
        return [self._candidate(each, free) for each in readings]

    def _candidate(self, reading: Reading, free: str) -> Candidate:
        meaning: Command | Answer | None
        if self.listening.templates:
            woken, request = False, reading.text
            meaning = Answer(request) if reading.guided else None
        else:
            woken, request = self.split(reading.text)
            meaning = self._meaning(request, woken)
        length = max(0, reading.guided - woken * len(words(self.listening.wake_word)))
        left_over = max(0, _size(free) - _size(reading.text) - _SPELLING)
        unlike = unlikeness(request, self.split(free)[1]) if meaning and reading.gap else 0
        return Candidate(reading, meaning, woken, length, left_over, unlike)

    def split(self, text: str) -> tuple[bool, str]:
        """Whether the text starts with the wake word, and the rest of it."""
        wake, found = words(self.listening.wake_word), located_words(text)
        if [word.text for word in found[: len(wake)]] == wake:
            return True, after_word(text[found[len(wake) - 1].end :]).lstrip("-–— ")
        return False, text

    @cached_property
    def _unwoken(self) -> Vocabulary:
        vocabulary = self.listening.vocabulary
        return replace(
            vocabulary,
            phrases=[each for each in vocabulary.phrases if self.addressed or each.unprompted],
            answers=vocabulary.answers if self.may_answer else Answers(),
        )

    def _meaning(self, text: str, woken: bool) -> Command | Answer | None:
        vocabulary = self.listening.vocabulary if woken else self._unwoken
        # In recognised speech, the hyphen of "2-D6" is no minus, and "2d6!" does not explode.
        line = re.sub(r"(?<=\d)(-(?=[dD]\W?\d)|!+)", " ", text).rstrip(",")
        meaning = vocabulary.answer(line) or vocabulary.command(line)
        if isinstance(meaning, Command):
            return Command(meaning.name, tuple(map(_plain, meaning.arguments)))
        is_spelling = self.listening.dictation == "spelling" and (woken or self.may_answer)
        word = spelt(text) if is_spelling and meaning is None else None
        return Answer(word) if word else meaning


def _size(text: str) -> int:
    return sum(map(len, spoken(text)))


def _plain(argument: str) -> str:
    """One form for "D20." and "a d twenty", so that they are not rivals."""
    argument = argument.rstrip(".").lstrip("-")
    return dice_from_speech(argument) or argument
