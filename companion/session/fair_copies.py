"""Has each dictated story heard again in the background, and revises its entry.

The revision belongs to no step. Nothing here is stored before it, so a kill leaves the draft.
"""

from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from contextlib import suppress
from dataclasses import dataclass, field, replace

from companion.evidence import Dictated
from companion.ports import Copier
from companion.record.store import Log, Stored
from companion.record.store.connection import StoreTrouble, explained, writing
from companion.record.store.entries import TooLong
from companion.understanding.fair_copy import with_fair_copy

_STRETCH = 29 * 32_000  # bytes of sound: just under the 30 seconds that Whisper hears at once


@dataclass
class _Stretch:
    """Phrases that are heard together, each with its entry's mark."""

    phrases: list[tuple[str, Dictated]] = field(default_factory=list)
    job: Future[str] | None = None


@dataclass
class _Story:
    question: int
    stretches: list[_Stretch] = field(default_factory=lambda: [_Stretch()])
    is_open: bool = True

    @property
    def jobs(self) -> list[Future[str]]:
        return [each.job for each in self.stretches if each.job]


def stretch_is_full(phrases: Sequence[Dictated], following: Dictated) -> bool:
    """It ends at a pause, and never where unbroken speech was cut."""
    length = sum(len(each.sound) for each in (*phrases, following))
    return bool(phrases) and length > _STRETCH and (phrases[-1].whole or following.whole)


class FairCopies:
    def __init__(self, log: Log, names: Callable[[], Sequence[str]]) -> None:
        self.copier: Copier | None = None
        self._log, self._names = log, names
        self._stories: list[_Story] = []

    @property
    def are_made(self) -> bool:
        return self.copier is not None and self.copier.is_installed

    @property
    def are_pending(self) -> bool:
        return bool(self._stories)

    def add(self, entry: Stored, phrase: Dictated) -> None:
        if not (phrase.sound and phrase.draft and self.are_made):
            return
        if not (self._stories and self._stories[-1].is_open):
            self._stories.append(_Story(entry.question or 0))
        stretches = self._stories[-1].stretches
        if stretch_is_full([each for _, each in stretches[-1].phrases], phrase):
            self._send(stretches[-1])
            stretches.append(_Stretch())
        stretches[-1].phrases.append((entry.mark, phrase))

    def advance(self, closing: bool = False) -> bool:
        """Call it after each line, and when a copy is ready. Returns whether an entry changed."""
        has_changed = False
        for story in list(self._stories):
            self._drop_what_is_gone(story)
            if story.is_open and (closing or self._log.open_draft() != story.question):
                story.is_open = False
                self._send(story.stretches[-1])
            if not story.is_open and all(job.done() for job in story.jobs):
                # On a full disk the next line tries again.
                with suppress(StoreTrouble), explained(self._log.database):
                    has_changed |= self._revise(story)
                    self._stories.remove(story)
        return has_changed

    def wait(self, progress: Callable[[int, int], None]) -> None:
        """Until every copy is ready to be taken. The story in hand must have been gathered."""
        self.advance(closing=True)
        jobs = [job for story in self._stories for job in story.jobs if not job.done()]
        for done, job in enumerate(jobs):
            progress(done, len(jobs))
            while wait([job], timeout=0.2).not_done:  # so that Ctrl-C is heard on Windows
                continue

    def _send(self, stretch: _Stretch) -> None:
        if self.copier and stretch.phrases and not stretch.job:
            sound = b"".join(each.sound for _, each in stretch.phrases)
            stretch.job = self.copier.copy(sound, self._names())
            stretch.phrases = [(mark, replace(each, sound=b"")) for mark, each in stretch.phrases]

    def _drop_what_is_gone(self, story: _Story) -> None:
        """Undone, struck or forgotten, with its sound."""
        for stretch in story.stretches:
            staying = [each for each in stretch.phrases if self._log.entries.holding(each[0])]
            if stretch.job and not staying:
                stretch.job.cancel()
                stretch.job = None
            if not stretch.job:
                stretch.phrases = staying

    def _revise(self, story: _Story) -> bool:
        entries, drafts, copies = self._log.entries, [], []
        holders: dict[int, Stored] = {}
        for stretch in story.stretches:
            drafts.append(" ".join(each.draft for _, each in stretch.phrases))
            copies.append((stretch.job and stretch.job.result()) or drafts[-1])
            holders |= {e.id: e for mark, _ in stretch.phrases if (e := entries.holding(mark))}
        if copies == drafts:
            return False
        draft, fair = " ".join(drafts), " ".join(copies)
        revised = [revise(self._log, each, draft, fair, self._names()) for each in holders.values()]
        return any(revised)


def revise(log: Log, entry: Stored, draft: str, fair: str, names: Sequence[str]) -> bool:
    with suppress(TooLong), writing(log.db):
        return log.entries.reword(entry.id, lambda text: with_fair_copy(text, draft, fair, names))
    return False
