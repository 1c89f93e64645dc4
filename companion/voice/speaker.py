"""The companion's speaker: a queue of sentences and tones, played in order.

One thread renders a little ahead of the playback. When the voice or the device fails, it says so
once, drops what cannot be played, and tries again with the next thing to say.
"""

import threading
import time
from collections import deque
from collections.abc import Sequence
from pathlib import Path

from companion.errors import CompanionError
from companion.ports import Deliver, Notice, Speaker, Tone
from companion.voice.speech.player import Player
from companion.voice.speech.renderer import Renderer, open_renderer
from companion.voice.speech.sound import Samples, silence, tone_samples
from companion.voice.speech.wording import pieces

_AHEAD_SECONDS = 5.0
_TAIL_SECONDS = 0.15  # closing a device clips what it still holds
_Job = str | Tone | float  # a sentence, a tone, or seconds of silence


def open_speaker(models: Path, deliver: Deliver) -> Speaker:
    player = Player()
    try:
        return _QueuedSpeaker(player, open_renderer(models, deliver), models, deliver)
    except BaseException:
        player.close()
        raise


class _QueuedSpeaker:
    def __init__(self, player: Player, renderer: Renderer, models: Path, deliver: Deliver) -> None:
        self._player: Player | None = player
        self._renderer = renderer
        self._models = models
        self._deliver = deliver
        self._changed = threading.Condition()
        # A job leaves the queue only as the player takes it, so `busy` has no gap.
        self._jobs: deque[_Job] = deque()
        self._stops = 0
        self._closed = False
        self._failed_at = 0.0  # until speech is heard again
        self._worker = threading.Thread(target=self._work, name="speaker", daemon=True)
        self._worker.start()

    @property
    def busy(self) -> bool:
        with self._changed:
            queued = any(not isinstance(job, Tone) for job in self._jobs)
            return queued or bool(self._player and self._player.speaking)

    def say(self, lines: Sequence[str], beat: float = 0) -> None:
        jobs: list[_Job] = []
        for line in lines:
            jobs += [*([beat] if jobs and beat else []), *pieces(line)]
        self._queue(jobs)

    def tone(self, tone: Tone) -> None:
        self._queue([tone])

    def stop(self) -> None:
        with self._changed:
            self._jobs.clear()
            self._stops += 1
            if self._player:
                self._player.clear()
            self._changed.notify_all()

    def wait(self) -> None:
        with self._changed:
            while self._jobs or (self._player and self._player.sounding):
                self._changed.wait(0.02)

    def close(self) -> None:
        with self._changed:
            if self._closed:
                return
            self._closed = True
            self.stop()
        self._renderer.close()  # also ends a render that is under way
        self._worker.join(5)

    def _queue(self, jobs: Sequence[_Job]) -> None:
        with self._changed:
            if not self._closed:
                self._jobs.extend(jobs)
                self._changed.notify_all()

    def _work(self) -> None:
        try:
            while not self._closed:
                try:
                    self._step()
                except (CompanionError, OSError) as error:
                    self._give_up(str(error))
        finally:
            self._closed = True
            self.stop()
            self._renderer.close()
            if self._player:
                time.sleep(_TAIL_SECONDS)
                self._player.close()

    def _step(self) -> None:
        if self._player and self._player.stalled:
            self._drop_stalled(self._player)
        if self._player and self._player.spoke_at > self._failed_at:
            self._failed_at = 0.0
        with self._changed:
            if not self._jobs or (self._player and self._player.seconds_queued > _AHEAD_SECONDS):
                self._changed.wait(0.25)
                return
            job, stops = self._jobs[0], self._stops
        player = self._player = self._player or Player()
        samples = tone_samples(job) if isinstance(job, Tone) else self._render(job)
        with self._changed:
            if stops == self._stops:
                player.play(samples, is_speech=not isinstance(job, Tone))
                self._jobs.popleft()

    def _drop_stalled(self, player: Player) -> None:
        """Let go of the device. The next job opens it afresh."""
        if player.sounding:
            self._give_up("The speaker has stopped. Check that it is connected.")
        self._player = None
        player.close()

    def _give_up(self, reason: str) -> None:
        # Once, or the notice about the speaker would itself fail to be spoken, without end.
        if not self._failed_at and not self._closed:
            self._deliver(Notice(reason))
        self.stop()
        self._failed_at = time.monotonic()

    def _render(self, piece: str | float) -> Samples:
        if not isinstance(piece, str):
            return silence(piece)
        try:
            return self._renderer.render(piece)
        except CompanionError:
            if self._closed:
                raise
        self._renderer = open_renderer(self._models, self._deliver)
        samples = self._renderer.render(piece)
        self._deliver(Notice("The voice stopped working and was started again."))
        return samples
