"""How one recording is understood, with no session behind it."""

from collections.abc import Iterator

from companion.ports import Listening
from companion.voice.interpreter import Interpreter, Verdict
from companion.voice.recording import Recording
from companion.voice.segmenter import Segmenter, Utterance


def verdicts(
    recording: Recording, interpreter: Interpreter, listening: Listening
) -> Iterator[Verdict]:
    verdict = None
    for utterance in utterances(recording):
        verdict = interpreter.interpret(utterance, listening, follows_up=False, previous=verdict)
        yield verdict


def utterances(recording: Recording) -> Iterator[Utterance]:
    segmenter = Segmenter()
    yield from filter(None, map(segmenter.feed, recording.chunks()))
    if last := segmenter.flush():
        yield last
