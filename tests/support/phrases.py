"""The phrases that play listens for, and lines as an engine would hear them."""

from companion.evidence import Dictated, Heard, Reading, Timbre
from companion.phrases.carriers import after_wake_word
from companion.session.commands import ROWS
from companion.session.rows import phrases_in
from companion.session.state import DICTATING, PLAYING
from companion.understanding import listening_in, understand_heard
from companion.understanding.commands import commands_in

COMMANDS = phrases_in(PLAYING, ROWS.values())
IN_A_STORY = phrases_in(DICTATING, ROWS.values())


def command(line, vocabulary):
    return next(iter(commands_in(line, tuple(vocabulary.phrases), vocabulary.lists)), None)


def reading(text, *scores, **more):
    return Reading(text, *scores, after_wake=after_wake_word(text, "companion"), **more)


def evidence(text, question=0, rivals=(), voice=None, **timing):
    """`rivals` are sentences of the grammar that fit the sound as well as the free reading.
    Each number for `voice` is another person."""
    if voice is not None:
        timing["written"] = Dictated(text, timbre=Timbre(7, (voice * 2,), (1,)))
    guided = (reading(each, 0, len(each.split()), False) for each in rivals)
    return Heard(question, ([reading(text), *guided],), sound=bytes(320), **timing)


def meaning_of_sound(recogniser, samples, context, waited=0):
    from companion.voice.hearing.segmenter import Utterance
    from companion.voice.hearing.speech import Speech, gather

    speech = Speech(Utterance(samples, 0, 3), context.question, waited)
    heard, _ = gather(recogniser.ask, speech, listening_in(context))
    return understand_heard(heard, context).meaning
