"""The file through which homes that share a vault learn what has been taken back.

It has marks and no words. Lines are only ever added, so two versions of it cannot disagree.
"""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from companion.files import write_whole
from companion.record.forgetting import Forgetting, Target
from companion.record.journals import layout
from companion.record.journals.page import OurFile
from companion.record.store import Log, Revision
from companion.record.store.fates import Ruling
from companion.text import decoded, file_name

NAME = "taken back"
_LINE = re.compile(r"^[-*+] (\d{1,17}:[0-9a-z]{3}) (forgotten|hidden|back) (\d{1,9}) *\r?$", re.M)
_PURPOSE = (
    "Companion lists here the entries that were forgotten, hidden or brought back, so that every "
    "computer which shares this folder knows. It holds none of their words.\n\n"
)


class Ledger(OurFile):
    table, kind = "ledgers", "ledger"

    def __init__(self, log: Log, row: Mapping[str, Any]) -> None:
        super().__init__(log, row, NAME)

    def free_file(self, name: str, others: Iterable[Path]) -> str:
        return f"{file_name(name, (path.stem for path in others))}.md"

    def write(self, stale_from: int | None) -> list[str]:
        version = self.log.entries.fates.version()
        if not self.has_changed and version == self.row["version"]:
            return []
        content = decoded(self.path.read_bytes()) if self.seen else ""
        listed = set(_rulings_in(content))
        new = [each for each in self.log.entries.fates.for_others() if each not in listed]
        if not listed:
            theirs, body = layout.split_front_matter(content)
            content = layout.with_properties(theirs, self._properties(), False) + (body or _PURPOSE)
        if new:
            self._check_unchanged()
            lines = "".join(f"- {mark} {fate} {changes}\n" for mark, fate, changes in new)
            write_whole(self.path, content.removesuffix("\n") + "\n" + lines)
        if new or self.seen:
            self._sign(version=version)
        return []


def enrol_ledger(log: Log) -> None:
    """A campaign has none until something is taken back."""
    if log.entries.fates.version():
        sql = "INSERT OR IGNORE INTO ledgers (campaign, file, named_for) VALUES (?, ?, ?)"
        log.db.execute(sql, [log.campaign.id, f"{file_name(NAME)}.md", NAME])


def obey_ledger(log: Log, path: Path) -> None:
    """Do here what another home has done, as `forget`, the x card or undo would."""
    entries = log.entries
    for ruling in _rulings_in(decoded(path.read_bytes())):
        if (ours := entries.fates.ruling(ruling.mark)) and ours.weight >= ruling.weight:
            continue
        entry = entries.marked(ruling.mark)
        if entry and ruling.fate == "forgotten":
            finder = Forgetting.of(log)
            target = finder.again(str(entry.id))
            entries.erase(finder.erasure(target if target and not target.reason else Target(entry)))
        elif entry and ruling.fate == "hidden" and entry.is_visible:
            entries.revise(Revision(entry.id, "struck", True))
            entries.withdraw_from(entry.id)
        elif entry and ruling.fate == "back" and not entry.is_visible:
            entries.bring_back(entry)
        entries.fates.keep(ruling)


def _rulings_in(content: str) -> list[Ruling]:
    return [Ruling(mark, fate, int(changes)) for mark, fate, changes in _LINE.findall(content)]
