"""Hearing and understanding a recording with no session behind it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from companion.evidence import Dictated, Heard
from companion.home import Home
from companion.phrases import Answer, Answers, Command, Vocabulary
from companion.ports import Copier, Input, Notice
from companion.sentence_model import Likenesses
from companion.understanding import Context, listening_in, understand_heard
from companion.understanding.fair_copy import with_fair_copy
from companion.understanding.meanings import Called, Meaning, Told
from companion.voice.models.catalogue import has_library, installed

if TYPE_CHECKING:
    from companion.voice.audio.samples import Samples
    from companion.voice.hearing.recogniser import Recogniser

STORY = Context(wants="story")
FACE = Context(Vocabulary(answers=Answers(faces=range(1, 11), count=1)))


def likenesses(home: Home) -> Likenesses:
    return Likenesses(installed(home.models, "meanings") if has_library("meanings") else None)


def among(choices: Iterable[str]) -> Context:
    return Context(Vocabulary(answers=Answers(dict.fromkeys(choices, ()))))


def understood(
    recogniser: "Recogniser", chunks: Iterable["Samples"], context: Context
) -> Iterator[tuple[Heard, Meaning]]:
    """Each utterance, as if it came just after the question."""
    from companion.voice.hearing.segmenter import utterances
    from companion.voice.hearing.speech import Speech, gather

    now, before = context, None
    for utterance in utterances(chunks):
        heard, _ = gather(recogniser.ask, Speech(utterance, 0), listening_in(now), before)
        meaning, before = understand_heard(heard, now).meaning, heard.written
        until = heard.ended + Called.LASTS if isinstance(meaning, Called) else -1
        now = replace(context, called_until=until)
        yield heard, meaning


def sentences(
    recogniser: "Recogniser", chunks: Iterable["Samples"], templates: str
) -> Iterator[tuple[Heard, Meaning]]:
    """The same, where a user's own hassil templates are all that may be said."""
    from companion.cli.hear_phrases import listening_for, sentence_in
    from companion.voice.hearing.segmenter import utterances
    from companion.voice.hearing.speech import Speech, gather

    listening = listening_for(templates)
    for utterance in utterances(chunks):
        heard, _ = gather(recogniser.ask, Speech(utterance, 0), listening)
        yield heard, sentence_in(heard)


def open_copier(home: Home) -> Copier:
    from companion.cli.opening import warn
    from companion.voice.hearing.copier import BackgroundCopier

    def tell(event: Input) -> None:
        if isinstance(event, Notice):
            warn(event.text)

    return BackgroundCopier(home.models, tell)


def fair_copy(
    copier: Copier, story: str, lines: Iterable[tuple[Heard, Meaning]], names: Sequence[str] = ()
) -> str:
    """The story as play would leave it."""
    from companion.session.fair_copies import stretch_is_full

    stretches: list[list[Dictated]] = [[]]
    for phrase in (meaning.phrase for _, meaning in lines if isinstance(meaning, Told)):
        stretches += [[]] if stretch_is_full(stretches[-1], phrase) else []
        stretches[-1].append(phrase)
    if not (stretches[0] and copier.is_installed):
        return story
    drafts = [" ".join(phrase.draft for phrase in each) for each in stretches]
    jobs = [copier.copy(b"".join(phrase.sound for phrase in each), names) for each in stretches]
    copies = (job.result() or draft for job, draft in zip(jobs, drafts, strict=True))
    return with_fair_copy(story, " ".join(drafts), " ".join(copies), names)


def is_action(meaning: Meaning) -> bool:
    return isinstance(meaning, Command | Answer)
