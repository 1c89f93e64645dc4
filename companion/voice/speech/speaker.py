"""The companion's speaker: a queue of sentences and tones, played in order.

One thread renders a little ahead of the playback. When the voice or the device fails, it says so
once, drops what cannot be played, and tries again with the next thing to say.
"""

import threading
import time
from collections import deque
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

import numpy as np

from companion.errors import CompanionError
from companion.ports import Deliver, Notice, Tone
from companion.settings import Settings
from companion.voice.audio import samples as hearing
from companion.voice.audio.playback import RECORDING, Playback
from companion.voice.audio.portaudio import device_names, missing, rescan
from companion.voice.audio.recording import Recording
from companion.voice.audio.samples import Samples
from companion.voice.speech.player import Player
from companion.voice.speech.renderer import open_renderer
from companion.voice.speech.sound import PAUSE, RATE, at_volume, resampled, silence
from companion.voice.speech.tones import tone_samples
from companion.voice.speech.voices import voices
from companion.voice.speech.wording import opening, pieces

DEFAULTS = Settings()
_AHEAD_SECONDS = 5.0
_TAIL_SECONDS = 0.15  # closing a device clips what it still holds
_REPLAY_CHUNKS = 300  # about ten seconds of a recording are read at a time
# A sentence, a tone, seconds of silence, a recording, or the rest of one.
_Job = str | Tone | float | Path | Iterator[Samples]


def _words(job: _Job) -> str:
    return job if isinstance(job, str) else RECORDING if isinstance(job, Path | Iterator) else ""


class QueuedSpeaker:
    def __init__(self, models: Path, deliver: Deliver, settings: Settings = DEFAULTS) -> None:
        self.playback = Playback()
        self._models = models
        self._deliver = deliver
        self._settings = self._applied = settings
        self._missed = ""  # the device whose absence has been announced
        player = self._open_player()
        try:
            self._renderer = open_renderer(models, deliver, settings.voice)
        except BaseException:
            player.close()
            raise
        self._player: Player | None = player
        self._changed = threading.Condition()
        # A job leaves the queue only as the player takes it, so `busy` has no gap.
        self._jobs: deque[_Job] = deque()
        self._stops = 0
        self._pause = PAUSE  # before the next sentence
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
        if jobs and isinstance(jobs[0], str) and not self.busy:
            jobs[:1] = opening(jobs[0])
        self._queue(jobs)

    def play(self, recording: Path) -> None:
        self._queue([recording])

    def voices(self) -> list[str]:
        names = [voice.name for voice in voices(self._models)]
        asked = self._settings.voice != self._applied.voice
        in_use = self._settings.voice.lower() if asked else self._renderer.voice.name
        return sorted(names, key=lambda name: name != in_use)

    def devices(self) -> list[str]:
        self.stop()
        rescan(at_once=True)
        return device_names("speaker")

    def configure(self, settings: Settings) -> None:
        with self._changed:
            self._settings = settings
            self._changed.notify_all()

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
        self._apply(self._settings)
        if self._player and self._player.stream.stalled:
            self._drop_stalled(self._player)
        if self._player and self._player.spoke_at > self._failed_at:
            self._failed_at = 0.0
        with self._changed:
            if not self._jobs or (self._player and self._player.seconds_queued > _AHEAD_SECONDS):
                self._changed.wait(0.25)
                return
            if self._applied is not self._settings:
                return
            job, stops = self._jobs[0], self._stops
        player = self._player = self._player or self._open_player()
        samples, rest = self._sound_of(job)
        samples = at_volume(samples, self._applied.volume)
        if player.speaking and not isinstance(job, Iterator):
            gap = PAUSE / 3 if isinstance(job, Tone) else self._pause / self._applied.speed
            samples = np.concatenate([silence(gap), samples])
        self._pause = PAUSE / 3 if _words(job).endswith((",", ";", ":")) else PAUSE
        with self._changed:
            if stops == self._stops:
                player.play(samples, not isinstance(job, Tone), _words(job))
                self._jobs.popleft()
                self._jobs.extendleft([rest] if rest else [])

    def _apply(self, settings: Settings) -> None:
        before = self._applied
        try:
            if settings.voice != before.voice:
                old = self._renderer
                self._renderer = open_renderer(self._models, self._deliver, settings.voice)
                old.close()
        finally:
            self._applied = settings
        if settings.speaker != before.speaker and (player := self._player):
            while player.sounding and not player.stream.stalled:
                time.sleep(0.02)
            self._let_go(player)

    def _open_player(self) -> Player:
        wanted = self._applied.speaker
        try:
            player = Player(wanted, self.playback)
        except CompanionError:
            rescan()
            player = Player(wanted, self.playback)
        if wanted not in ("", player.stream.name, self._missed):
            self._missed = wanted
            self._deliver(Notice(missing("speaker", wanted)))
        return player

    def _drop_stalled(self, player: Player) -> None:
        if player.sounding:
            self._give_up("The speaker has stopped. Check that it is connected.")
        self._let_go(player)

    def _let_go(self, player: Player) -> None:
        """The next job opens the device afresh."""
        with self._changed:
            self._player = None
        player.close()

    def _give_up(self, reason: str) -> None:
        # Once, or the notice about the speaker would itself fail to be spoken, without end.
        if not self._failed_at and not self._closed:
            self._deliver(Notice(reason))
        self.stop()
        self._failed_at = time.monotonic()

    def _sound_of(self, job: _Job) -> tuple[Samples, _Job | None]:
        """The samples to play now, and what is left of the job."""
        if isinstance(job, str):
            return self._render(job), None
        if isinstance(job, Tone):
            return tone_samples(job), None
        if isinstance(job, int | float):
            return silence(job), None
        try:
            chunks = Recording(job).chunks() if isinstance(job, Path) else job
        except CompanionError:
            self._deliver(Notice("A recording is missing or damaged, and was left out."))
            return silence(0), None
        block = np.concatenate([silence(0), *islice(chunks, _REPLAY_CHUNKS)])
        return resampled(block, hearing.RATE, RATE), chunks if len(block) else None

    def _render(self, piece: str) -> Samples:
        try:
            return self._renderer.render(piece, self._applied.speed)
        except CompanionError:
            if self._closed:
                raise
        self._renderer = open_renderer(self._models, self._deliver, self._renderer.voice.name)
        samples = self._renderer.render(piece, self._applied.speed)
        self._deliver(Notice("The voice stopped working and was started again."))
        return samples
