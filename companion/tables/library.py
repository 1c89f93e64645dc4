"""The tables in some folders, as they are on disk at the moment of asking."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from companion.dice import Source
from companion.errors import BadInput
from companion.files import original_of
from companion.tables.cards import Card
from companion.tables.drawing import Drawing, totals_left
from companion.tables.folder import INDEX, Folder, Held, Listing, Version, stem
from companion.tables.links import Links
from companion.tables.model import Draw, Fault, Table
from companion.tables.names import Ambiguous, choice, likely_meant, numbered_apart, spoken
from companion.text import counted, folded, printable

BUILTIN = Path(__file__).parent / "builtin"
# More new files than this are only skimmed for `spoken_names`, so that play starts on time.
_READ_AT_ONCE = 20


class Entry(NamedTuple):
    name: str
    folder: Folder
    file: str
    listing: Listing

    @property
    def aliases(self) -> list[str]:
        return [self.listing.name, *self.listing.aliases, _said(self.file)]


class Library:
    """An earlier folder wins over a later one. A single file may stand in for a folder."""

    def __init__(self, places: Sequence[Path], own: Sequence[Path] = ()) -> None:
        """`own` are the player's folders, which come first. The first keeps the index of each."""
        indexes = (own[0] / f"{INDEX}{n or ''}" for n in range(len(own)))
        self._folders = [*map(Folder, own, indexes), *map(Folder, places)]
        self._entries_for: tuple[object, list[Entry]] = None, []
        self._spoken_for: tuple[object, list[str]] = None, []

    def with_tables(self, tables: Sequence[Table]) -> "Library":
        """They win over all the rest."""
        library = Library([])
        library._folders = [Held(tables), *self._folders]
        return library if tables else self

    def entries(self) -> list[Entry]:
        """The tables that can be drawn."""
        links = {folder: Links(folder) for folder in self._folders}
        return [each for each in self._entries() if not _faults(each, links[each.folder])]

    def names(self) -> list[str]:
        return [entry.name for entry in self.entries()]

    def spoken_names(self) -> list[str]:
        """Whatever may follow "draw". Cheap enough to ask before every question."""
        files = self._files()
        new = [
            (folder, file)
            for folder, listed in zip(self._folders, files, strict=True)
            for file, version in listed.items()
            if not folder.is_indexed(file, version)
        ]
        if self._spoken_for[0] != (files, new):
            crowded = Counter(folder for folder, _ in new)
            skimmed = [(folder, file) for folder, file in new if crowded[folder] > _READ_AT_ONCE]
            left_out = set(skimmed)
            read = [
                {
                    file: version
                    for file, version in listed.items()
                    if (folder, file) not in left_out
                }
                for folder, listed in zip(self._folders, files, strict=True)
            ]
            names = [name for each in self._named(read) for name in (each.name, *each.aliases)]
            names += [name for each, file in skimmed for name in (*each.skim(file), _said(file))]
            distinct: dict[str, str] = {}
            for name in filter(None, dict.fromkeys(names)):
                distinct.setdefault(name.casefold(), name)
            self._spoken_for = (files, skimmed), list(distinct.values())
        return list(self._spoken_for[1])

    def faults(self) -> list[str]:
        """Why any file or table is left out."""
        links = {folder: Links(folder) for folder in self._folders}
        faults = [fault for each in self._entries() for fault in _faults(each, links[each.folder])]
        return [failure for _, failure in self._failures()] + faults

    def find(self, name: str) -> Table:
        """Ambiguous where the player should be asked which; BadInput where nothing can be drawn."""
        entries, exact, wanted = self._entries(), folded(name), spoken(name)
        found = (
            [entry for entry in entries if folded(entry.name) == exact]
            or [entry for entry in entries if spoken(entry.name) == wanted]
            or [entry for entry in entries if wanted in map(spoken, entry.aliases[:-1])]
            or [entry for entry in entries if wanted == spoken(entry.aliases[-1])]
        )
        if not found:
            raise self._not_found(name, [each for each in entries if not each.listing.faults])
        if len(found) > 1:
            names = [entry.name for entry in found]
            raise Ambiguous(f"Which table: {choice(names)}?", names)
        if faults := _faults(found[0], Links(found[0].folder)):
            raise BadInput("\n".join(faults))
        table, folder = _table(found[0]), found[0].folder
        copies = (copy for copy, file in _conflicted(folder.listed()) if file == found[0].file)
        of_copies = (
            Fault(0, f"{printable(copy)} is a conflicted copy of it, which I do not use.")
            for copy in copies
        )
        return replace(table, name=found[0].name, warnings=(*of_copies, *table.warnings))

    def draw(self, table: Table, source: Source) -> Draw:
        return Drawing(table, self._links(table), source).draw(set())

    def deal(self, table: Table, dealt: Sequence[int], source: Source) -> Draw | None:
        """A row that none of the totals in `dealt` gave. None when there is none left."""
        used = {table.identity(row) for total in dealt for row in table.rows_for(total)}
        if not totals_left(table, used):
            return None
        return Drawing(table, self._links(table), source).draw(used)

    def draw_several(self, table: Table, count: int, source: Source) -> list[Draw]:
        """Without repeats."""
        different = len(set(map(table.identity, table.rows)))
        if count > different:
            results = counted(different, "different result")
            raise BadInput(f'"{table.name}" has only {results}. Draw fewer.')
        links, used = self._links(table), set[str]()
        return [Drawing(table, links, source).draw(used) for _ in range(count)]

    def look_up(self, table: Table, key: int | Card, source: Source, visit: int = 1) -> Draw:
        """The result for a total or a card. `source` rolls the dice and links within it."""
        total = key if isinstance(key, int) else _total_for(table, key)
        return Drawing(table, self._links(table), source).look_up(total, visit=visit)

    def _links(self, table: Table) -> Links:
        parents = table.path.parents if table.path else ()
        return Links(next((each for each in self._folders if each.root in parents), None))

    def _not_found(self, name: str, entries: list[Entry]) -> BadInput:
        wanted = spoken(name)
        for file, failure in self._failures():
            if spoken(stem(file)) == wanted:
                return BadInput(failure)
        sentence = f'No table is called "{printable(name)}".'
        meant = (e.name for e in entries if any(likely_meant(name, x) for x in e.aliases[:-1]))
        if near := list(meant):
            return Ambiguous(f"{sentence} Did you mean {choice(near)}?", near)
        return BadInput(f"{sentence} List the tables to see their names.")

    def _files(self) -> list[dict[str, Version]]:
        return [folder.listed() for folder in self._folders]

    def _failures(self) -> list[tuple[str, str]]:
        return [
            (file, contents.failure)
            for folder in self._folders
            for file, contents in folder.contents(folder.listed()).items()
            if contents.failure
        ]

    def _entries(self) -> list[Entry]:
        files = self._files()
        if self._entries_for[0] != files:
            self._entries_for = files, self._named(files)
        return self._entries_for[1]

    def _named(self, files: list[dict[str, Version]]) -> list[Entry]:
        entries: list[Entry] = []
        for folder, listed in zip(self._folders, files, strict=True):
            taken = {folded(name) for each in entries for name in (each.name, each.listing.name)}
            entries += [e for e in _named_apart(folder, listed) if folded(e.name) not in taken]
        return entries


def open_library(*folders: Path) -> Library:
    """The tables in the player's folders, which need not exist, and those that we bring."""
    return Library([BUILTIN], own=folders)


def _total_for(table: Table, card: Card) -> int:
    if not table.has_cards:
        raise BadInput(f'"{table.name}" is not keyed by cards. Give a total of {table.dice}.')
    if (total := table.total_for(card)) is None:
        raise BadInput(f'"{table.name}" has no row for the {card.name}. Give another card.')
    return total


def _named_apart(folder: Folder, files: dict[str, Version]) -> list[Entry]:
    """Where two files use one name, each table takes its file's name too."""
    copies = dict(_conflicted(files))
    found = [
        (file, listing)
        for file, contents in folder.contents(files).items()
        if file not in copies
        for listing in contents.listings
    ]
    uses = Counter(folded(listing.name) for _, listing in found)
    names = [
        listing.name
        if uses[folded(listing.name)] == 1
        else f"{listing.name} ({printable(file.removesuffix('.md'))})"
        for file, listing in found
    ]
    pairs = zip(numbered_apart(names), found, strict=True)
    return [Entry(name, folder, file, listing) for name, (file, listing) in pairs]


def _conflicted(files: Collection[str]) -> Iterator[tuple[str, str]]:
    """Each copy that a sync tool has left beside its original, with that."""
    pairs = ((file, original_of(file)) for file in files if "onflict" in file)
    return ((copy, original) for copy, original in pairs if original and original in files)


def _said(file: str) -> str:
    return printable(re.sub(r"[-_\s]+", " ", stem(file))).strip()


def _table(entry: Entry) -> Table:
    for table in entry.folder.tables(entry.file):
        if table.name == entry.listing.name and not table.faults:
            return table
    raise BadInput(f'The file of "{entry.name}" has just changed. Try again.')


def _faults(entry: Entry, links: Links) -> list[str]:
    if entry.listing.faults or not entry.listing.leads_on:
        return entry.listing.faults
    table = _table(entry)
    return [fault.in_file(table.path) for fault in links.endless(table)]
