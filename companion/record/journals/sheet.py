"""The character's sheet, as a note beside the journals.

It shows the board, and is not read back. A comment lists a checksum of each line that we wrote, so
that only those are ever replaced: whatever else is in the file is the player's.
"""

import re
from collections.abc import Mapping
from pathlib import Path

from companion.files import write_whole
from companion.record.games import sheet_of
from companion.record.journals import layout
from companion.record.journals.labels import Label, head_of, label_in
from companion.record.journals.locating import is_in_sight
from companion.record.markdown import labelled
from companion.record.store import Log
from companion.record.store.records import digest
from companion.text import decoded, file_name

_OURS = re.compile(r"<!-- Companion keeps these lines current: ([0-9a-z ]*) -->")
_TITLE = "# The sheet"


class SheetNote:
    def __init__(self, log: Log) -> None:
        self._log = log
        self._path: Path | None = None
        self._position = ""
        self._rows: list[tuple[str, str]] | None = None  # as they were last written

    @property
    def is_gone(self) -> bool:
        return self._path is not None and not self._path.exists()

    def update(self, files: Mapping[Path, Label]) -> None:
        """`files` are the campaign's, wherever the player has put them."""
        log = self._log
        is_erasing = log.is_erasing()
        is_due = is_erasing or self.is_gone
        if (position := log.position()) == self._position and not is_due:
            return
        if (rows := sheet_of(log)) != self._rows or is_due:
            sheets = [path for path, label in files.items() if label.kind == "sheet"]
            sheets = [path for path in sheets if path.is_file()]
            if path := self._find(sheets, bool(rows)):
                # A copy keeps what it showed, until words are taken back.
                for each in {path, *sheets} if is_erasing else {path}:
                    self._write(each, rows)
        self._position, self._rows = position, rows

    def _find(self, sheets: list[Path], is_needed: bool) -> Path | None:
        log, known = self._log, self._path
        label = label_in(head_of(known)) if known and known.is_file() else None
        if not (label and label[:2] == (log.campaign.uid, "sheet")):
            in_sight = [path for path in sheets if is_in_sight(log.home.campaigns, path)]
            name = file_name("sheet", (path.stem for path in log.folder.glob("*")))
            new = log.folder / f"{name}.md" if is_needed else None
            self._path = min(
                in_sight, key=lambda p: (p.parent != log.folder, len(p.name)), default=new
            )
        return self._path

    def _write(self, path: Path, rows: list[tuple[str, str]]) -> None:
        before = decoded(path.read_bytes()) if path.exists() else ""
        properties, body = layout.split_front_matter(before)
        known = {each for listed in _OURS.findall(body) for each in listed.split()}
        lines = [labelled(name, value) for name, value in rows]
        checks = " ".join(map(_checksum, lines))
        ours = "\n".join([*lines, "", f"<!-- Companion keeps these lines current: {checks} -->"])
        above, _, below = _OURS.sub("\0", body.replace("\0", "")).partition("\0")
        above, below = (
            "\n".join(line for line in part.split("\n") if _checksum(line) not in known).strip("\n")
            for part in (above, below.replace("\0", ""))
        )
        label = {"campaign": self._log.campaign.name, "record": f"{self._log.campaign.uid}-sheet"}
        parts = filter(None, (above if before else _TITLE, ours, below))
        content = layout.with_properties(properties, label, True) + "\n\n".join(parts) + "\n"
        if content != before:
            write_whole(path, content)


def _checksum(line: str) -> str:
    """A formatter may change a bullet or the spaces."""
    return digest("".join(line.lstrip("-*+ ").split()), 6)
