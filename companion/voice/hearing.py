"""How one recording is understood, with no session behind it."""

from collections.abc import Iterable, Iterator

from companion.ports import Listening
from companion.voice.interpreter import Interpreter, Verdict
from companion.voice.samples import Samples
from companion.voice.segmenter import Segmenter, Utterance


def verdicts(
    chunks: Iterable[Samples], interpreter: Interpreter, listening: Listening
) -> Iterator[Verdict]:
    verdict = None
    for utterance in utterances(chunks):
        verdict = interpreter.interpret(utterance, listening, follows_up=False, previous=verdict)
        yield verdict


def utterances(chunks: Iterable[Samples]) -> Iterator[Utterance]:
    segmenter = Segmenter()
    yield from filter(None, map(segmenter.feed, chunks))
    if last := segmenter.flush():
        yield last
