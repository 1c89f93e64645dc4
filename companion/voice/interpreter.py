"""What one utterance means, given what the session is listening for."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache

from companion.phrases import DICTATION, Answer, Answers, Command, Vocabulary
from companion.phrases.grammar import Grammar, grammar
from companion.phrases.spelling import spelling_grammar, spelt
from companion.phrases.words import words
from companion.ports import Dictated, Listening
from companion.voice.crosscheck import AMONG_PROSE, AMONG_TALK, Choice, CrossCheck
from companion.voice.ears import Ears, Opinion
from companion.voice.names import as_name, introduced, most_alike, with_names
from companion.voice.nearest import nearest
from companion.voice.phonetics import phones, unlikeness
from companion.voice.samples import RATE, Samples, levelled, pcm
from companion.voice.segmenter import Utterance
from companion.voice.wake import Request, after_wake_word, split_wake_word
from companion.voice.writing import SPELLING_HINT, said_once

_LONGEST_COMMAND = 8  # seconds; longer speech is a command only if its very words are one
_NEARLY_NATO = 0.2  # the share of sounds that may differ from a spelling in that alphabet
_NEARLY_PROPOSED = 0.28  # the same, if the grammar ear heard that spelling
_NEARLY_A_COMMAND = 0.15  # and from "scratch that" or the like, which is no one's name
_AFTER_WAKE_WORD = 3  # seconds
_LONGEST_NAME, _LONGEST_NAME_IN_TALK = 8, 4  # words


@dataclass(frozen=True)
class Verdict:
    words: str
    addressed: bool = False  # if not, it was table talk or noise
    meaning: Command | Answer | Dictated | None = None
    woken: bool = False
    awake_until: float = -1  # after the wake word alone, the request may follow until this time


@dataclass(frozen=True)
class _Speech:
    """One utterance, and what is known of it so far."""

    opinion: Opinion
    request: Request
    propose: Callable[[Grammar], str]
    woken: bool
    addressed: bool
    may_answer: bool


class Interpreter:
    def __init__(self, ears: Ears) -> None:
        self._ears = ears

    def interpret(
        self, utterance: Utterance, listening: Listening, follows_up: bool, previous: Verdict | None
    ) -> Verdict:
        """An utterance `follows_up` if it began just after the question."""
        samples = levelled(utterance.samples)
        in_story = listening.dictation == "story"
        if in_story and not utterance.whole:
            return self._dictation(utterance, listening)
        opinion = self._ears.free.consider(samples)
        if not words(opinion.text):
            return self._dictation(utterance, listening) if in_story else Verdict("")
        propose = self._proposer(samples)
        commands = self._grammar(listening.vocabulary, listening)
        request = split_wake_word(opinion, listening.wake_word, propose, commands)
        if request.woken and not words(request.text):
            return Verdict(opinion.text, awake_until=utterance.ended + _AFTER_WAKE_WORD)
        woken = request.woken or (previous is not None and utterance.began <= previous.awake_until)
        addressed = woken or not listening.needs_wake
        if not utterance.whole:
            return Verdict(opinion.text, addressed, None, woken)
        may_answer = not in_story and (addressed or follows_up)
        speech = _Speech(opinion, request, propose, woken, addressed, may_answer)
        is_spelling = listening.dictation == "spelling" and may_answer
        has_letters = is_spelling and len(spelt(request.text) or "") > 1
        choice = Choice(None) if has_letters else self._choose(speech, listening)
        if choice.meaning is not None:
            meaning = _with_known_name(choice.meaning, opinion, listening.names)
            return Verdict(opinion.text, True, meaning, woken)
        if in_story and not choice.plausible:
            return self._dictation(utterance, listening)
        if has_letters or (is_spelling and addressed):
            return Verdict(opinion.text, True, _spelling(speech, listening.wake_word), woken)
        unclear = Verdict(opinion.text, addressed or choice.plausible, None, woken)
        return _name(speech, listening) or unclear

    def _proposer(self, samples: Samples) -> Callable[[Grammar], str]:
        @cache
        def propose(guide: Grammar) -> str:
            ear, is_short = self._ears.command, len(samples) <= _LONGEST_COMMAND * RATE
            return ear.propose(samples, guide) if guide.rules and is_short else ""

        return propose

    def _choose(self, speech: _Speech, listening: Listening) -> Choice:
        # The grammar holds only what would be obeyed, so that nothing else competes with it.
        vocabulary = replace(
            listening.vocabulary,
            phrases=[p for p in listening.vocabulary.phrases if speech.addressed or p.unprompted],
            answers=listening.vocabulary.answers if speech.may_answer else Answers(),
        )
        expected = speech.woken or (speech.addressed and listening.dictation is None)
        # A new name is in no list, so the last words that were heard may stand for one.
        last = (
            words(speech.request.text)[1:][-3:] if expected and not speech.opinion.is_rough else []
        )
        names = [word for word in last if len(word) > 3 and word.isalpha()]
        check = CrossCheck(
            speech.opinion,
            speech.request,
            listening.wake_word,
            vocabulary,
            self._grammar(vocabulary, listening, names),
            speech.propose,
            listening.names,
        )
        if expected:
            return check.as_request()
        return check.among_speech(AMONG_PROSE if speech.addressed else AMONG_TALK)

    def _grammar(
        self, vocabulary: Vocabulary, listening: Listening, names: Sequence[str] = ()
    ) -> Grammar:
        named = replace(vocabulary, lists={**vocabulary.lists, "name": names})
        return grammar(named, listening.wake_word, self._ears.command.knows)

    def _dictation(self, utterance: Utterance, listening: Listening) -> Verdict:
        text = self._ears.free.transcribe(levelled(utterance.samples), listening.names)
        text = with_names(text, listening.names)
        story = Dictated(text, pcm(utterance.samples))
        return Verdict(text, True, story) if words(text) else Verdict("")


def _spelling(speech: _Speech, wake_word: str) -> Dictated | None:
    """The hint comes late, since its own letters can leak into what Whisper writes."""
    heard = speech.request.text
    word = spelt(said_once(heard)) or _in_nato(speech, heard)
    if not word or heard.isupper():  # among capitals, it writes "double" as W or D
        hinted = after_wake_word(speech.opinion.hinted(SPELLING_HINT), wake_word)
        if not word or "double" in words(hinted):
            word = spelt(said_once(hinted)) or word or _in_nato(speech, hinted)
    if not word and speech.opinion.is_rough:
        letters = speech.propose(spelling_grammar())
        word = spelt(letters) if letters and speech.opinion.doubt([letters]) <= 1 else None
    return Dictated(word) if word else None


def _in_nato(speech: _Speech, text: str) -> str | None:
    guide, sounds = spelling_grammar(), phones(text)
    options = [wording for _, wording in nearest(guide, sounds, _NEARLY_NATO * len(sounds))[:1]]
    proposal = speech.propose(guide)
    if proposal not in ("", *options) and unlikeness(proposal, text) <= _NEARLY_PROPOSED:
        options.append(proposal)
    if len(options) > 1:
        options.sort(key=lambda each: speech.opinion.doubt([each.title().replace(" ", ", ")]))
    return spelt(options[0]) if options else None


def _name(speech: _Speech, listening: Listening) -> Verdict | None:
    opinion, text = speech.opinion, speech.request.text
    if listening.dictation != "name":
        return None
    if any(unlikeness(each.name, said_once(text)) <= _NEARLY_A_COMMAND for each in DICTATION):
        return None
    if (name := introduced(text)) and len(words(name)) <= _LONGEST_NAME_IN_TALK:
        return Verdict(opinion.text, True, Dictated(as_name(name, opinion, listening.names)), True)
    longest = _LONGEST_NAME if speech.addressed else _LONGEST_NAME_IN_TALK
    if not speech.may_answer or len(words(text := said_once(text))) > longest:
        return None
    name = as_name(text, opinion, listening.names)
    return Verdict(opinion.text, True, Dictated(name), speech.woken)


def _with_known_name(
    meaning: Command | Answer, opinion: Opinion, names: Sequence[str]
) -> Command | Answer:
    """In "replace Cattle with Kettle", the first word is the mishearing, and is left alone."""
    if isinstance(meaning, Answer) or meaning.name != "replace" or len(meaning.arguments) != 2:
        return meaning
    old, new = meaning.arguments
    # Nobody replaces a word with itself, so then the same mishearing has happened again.
    known = most_alike(new, names) if words(old) == words(new) else as_name(new, opinion, names)
    return (
        Command("replace", (old, known)) if known and known in names and known != old else meaning
    )
