"""What one utterance means, given what the session is listening for."""

from dataclasses import dataclass, replace

from companion.phrases import Answer, Answers, Command, Vocabulary
from companion.phrases.grammar import Grammar, grammar
from companion.phrases.words import words
from companion.ports import Dictated, Listening
from companion.voice.crosscheck import Choice, CrossCheck, Request, hint_for, split_wake_word
from companion.voice.ears import Ears, Opinion
from companion.voice.samples import RATE, Samples, levelled
from companion.voice.segmenter import Utterance

_LONGEST_COMMAND = 8  # seconds; longer speech is a command only if its very words are one
_AFTER_WAKE_WORD = 3  # seconds
_LONGEST_NAME = 8  # words


@dataclass(frozen=True)
class Verdict:
    words: str
    addressed: bool = False  # if not, it was table talk or noise
    meaning: Command | Answer | Dictated | None = None
    woken: bool = False
    awake_until: float = -1  # after the wake word alone, the request may follow until this time


def _as_name(text: str) -> str:
    name = text.rstrip(".!?,… ")
    return name[:1].upper() + name[1:]


class Interpreter:
    def __init__(self, ears: Ears) -> None:
        self._ears = ears
        self._last_grammar: tuple[tuple[Vocabulary, str], Grammar] | None = None

    def interpret(
        self, utterance: Utterance, listening: Listening, follows_up: bool, previous: Verdict | None
    ) -> Verdict:
        """An utterance `follows_up` if it began just after the question."""
        samples = levelled(utterance.samples)
        in_story = listening.dictation == "story"
        if in_story and not utterance.whole:
            return self._dictation(samples, listening)
        opinion = self._ears.free.consider(samples)
        if not words(opinion.text):
            return self._dictation(samples, listening) if in_story else Verdict("")
        request = split_wake_word(opinion, listening.wake_word)
        if request.woken and not words(request.text):
            return Verdict(opinion.text, awake_until=utterance.ended + _AFTER_WAKE_WORD)
        woken = request.woken or (previous is not None and utterance.began <= previous.awake_until)
        addressed = woken or not listening.needs_wake
        if not utterance.whole:
            return Verdict(opinion.text, addressed, None, woken)
        may_answer = not in_story and (addressed or follows_up)
        choice = self._choose(samples, opinion, request, listening, woken, may_answer)
        if choice.meaning is not None:
            return Verdict(opinion.text, True, choice.meaning, woken)
        if in_story and not (choice.plausible and listening.vocabulary.command(request.text)):
            return self._dictation(samples, listening)
        is_short = len(words(request.text)) <= _LONGEST_NAME
        if listening.dictation == "name" and may_answer and is_short:
            return Verdict(opinion.text, True, Dictated(_as_name(request.text)), woken)
        return Verdict(opinion.text, addressed or choice.plausible, None, woken)

    def _choose(
        self,
        samples: Samples,
        opinion: Opinion,
        request: Request,
        listening: Listening,
        woken: bool,
        may_answer: bool,
    ) -> Choice:
        addressed = woken or not listening.needs_wake
        # The grammar holds only what would be obeyed, so that nothing else competes with it.
        vocabulary = replace(
            listening.vocabulary,
            phrases=[p for p in listening.vocabulary.phrases if addressed or p.unprompted],
            answers=listening.vocabulary.answers if may_answer else Answers(),
        )
        guide = self._grammar(vocabulary, listening.wake_word)
        proposal = ""
        if guide.rules and len(samples) <= _LONGEST_COMMAND * RATE:
            proposal = self._ears.command.propose(samples, guide)
        expects_request = woken or (addressed and listening.dictation is None)
        hint = hint_for(vocabulary, listening.wake_word) if expects_request else ""
        check = CrossCheck(
            opinion,
            request,
            listening.wake_word,
            lambda line: vocabulary.answer(line) or vocabulary.command(line),
        )
        return check.choose(proposal, guide.words, hint)

    def _dictation(self, samples: Samples, listening: Listening) -> Verdict:
        text = self._ears.free.transcribe(samples, listening.names)
        return Verdict(text, True, Dictated(text)) if words(text) else Verdict("")

    def _grammar(self, vocabulary: Vocabulary, wake_word: str) -> Grammar:
        key = (vocabulary, wake_word)
        if self._last_grammar is None or self._last_grammar[0] != key:
            self._last_grammar = key, grammar(vocabulary, wake_word, self._ears.command.knows)
        return self._last_grammar[1]
