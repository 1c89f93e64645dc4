"""A campaign's other files: a copied folder, a sync tool's conflicted copy, an editor's old file.

They are not kept current. When one is new or has changed, the entries that only it has are taken
in, what was taken back is cut out of it, and the player is told of it.
"""

from collections.abc import Container, Iterator, Mapping
from pathlib import Path

from companion.errors import is_disk_full
from companion.record.journals.blocks import Block
from companion.record.journals.cutting import cut_from
from companion.record.journals.labels import Label
from companion.record.journals.locating import is_in_sight
from companion.record.journals.own_words import words_only_in
from companion.record.journals.page import signature_of
from companion.record.journals.reading import pieces_in
from companion.record.journals.taking_in import Source
from companion.record.store import Log
from companion.record.store.records import digest
from companion.text import counted


class Copies:
    def __init__(self, log: Log, labels: Mapping[Path, Label]) -> None:
        self._log = log
        self._all = {path: each for path, each in labels.items() if each.is_of_the_record}
        sql = "SELECT signature FROM seen_copies WHERE campaign = ?"
        seen = {each for (each,) in log.db.execute(sql, [log.campaign.id])} if labels else set()
        self._new = [path for path in self._all if path.is_file() and _signature(path) not in seen]

    @property
    def ledgers(self) -> list[Path]:
        return [path for path in self._new if self._all[path].kind == "ledger"]

    def sources(self) -> Iterator[Source]:
        """Without blocks of formats 1 and 2, which kept too little of what was taken back."""
        for path in self._shown():
            pieces = pieces_in(path, self._log.entries)
            current = [p for p in pieces if isinstance(p, Block) and (p.kind or p.is_day)]
            yield Source(path, self._all[path], current)

    def tidy(self, still_copies: Container[Path]) -> list[str]:
        """Call it once the pages are written: a new one may have adopted a file that was a copy.

        Returns what to tell.
        """
        self._new = [path for path in self._new if path in still_copies]
        if not self._new:
            return []
        log = self._log
        for path in self._new:
            try:
                cut_from(path, log.entries)
            except OSError as error:  # One that cannot be changed is named when it matters.
                if is_disk_full(error):
                    raise
        log.db.execute("DELETE FROM seen_copies WHERE campaign = ?", [log.campaign.id])
        rows = [(log.campaign.id, _signature(path)) for path in self._all]
        log.db.conn.executemany("INSERT INTO seen_copies VALUES (?, ?)", rows)
        shown = [path for path in self._shown() if path.is_file()]
        edited = [path for path in shown if any(words_only_in(path, log))]
        notices = [
            f"{path} is a copy, with words that I have not taken. Search finds them there."
            for path in edited
        ]
        if others := [path for path in shown if path not in edited]:
            more = f", and {counted(len(others) - 1, 'other')}," if others[1:] else ""
            notices.append(f"I have found a copy, {min(others)}{more} which I do not keep current.")
        return notices

    def _shown(self) -> list[Path]:
        copies = (path for path in self._new if self._all[path].kind != "ledger")
        return sorted(path for path in copies if is_in_sight(self._log.home.campaigns, path))


def _signature(path: Path) -> str:
    return f"{digest(str(path), 6)} {signature_of(path)}"
