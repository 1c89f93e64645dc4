"""Brings the files into line with the record, before each line and after each step.

The record is safe without them, so nothing here refuses a line: a failure is told of, and the work
is tried again the next time.
"""

from collections.abc import Iterable

from companion.record.erasing import finish_erasing
from companion.record.journals.files import CampaignFiles
from companion.record.store import Log

_WAITING = "That holds from now, and I will store it as soon as the disk has room."


class Upkeep:
    def __init__(self, log: Log) -> None:
        self._log, self._files = log, CampaignFiles(log)
        self._is_left_somewhere = False
        self._notices: dict[str, None] = {}  # in order, without repeats
        self._obstacle = ""  # why the files still hold what was taken back
        self._told: set[str] = set()  # the troubles that the last reply knew of

    def catch_up(self, players: Iterable[str]) -> bool:
        """Returns whether it has done another home's `forget`, which changes the position."""
        log, self._obstacle = self._log, ""
        log.try_to_store_waiting()
        is_our_own = log.is_erasing()
        if not is_our_own:
            self._notices |= dict.fromkeys(self._files.try_to_update(players))
        if is_erasing := is_our_own or log.is_erasing():
            notices, self._obstacle, self._is_left_somewhere = finish_erasing(self._files, players)
            self._notices |= dict.fromkeys(notices)
        return is_erasing and not is_our_own

    def how_far_erased(self) -> str:
        self._told = set()  # Whoever forgets is told the reason again.
        if self._log.is_waiting or self._obstacle:
            return "It is out of the story, but not yet off the disk."
        if self._is_left_somewhere:
            return (
                "It is out of the story, but a file that is not mine to change may still have it."
            )
        return "It is erased here. Copies made anywhere else are beyond my reach."

    def take_notices(self) -> list[str]:
        """A trouble that lasts is told of once."""
        troubles = {self._obstacle, (_WAITING if self._log.is_waiting else "")} - {""}
        notices = [*sorted(troubles - self._told), *self._notices]
        self._notices, self._told = {}, troubles
        return notices
