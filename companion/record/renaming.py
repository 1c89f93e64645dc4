"""What giving a player or a character another name changes in the entries."""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from typing import TypeVar, get_args

from companion.games.entry import Entry, person_key
from companion.record.store import Revision, Stored
from companion.record.store.entries import revealed_by
from companion.record.store.records import RevisedField, row_from
from companion.text import LETTER, folded

_ASKING = ("will", "may", "can", "shall", "might")
_AFTER_A_VERB = (
    *("i", "we", "you", "he", "she", "it", "they", "me", "us", "him", "her", "them", "there"),
    *("the", "a", "an", "this", "that", "these", "those", "my", "our", "your", "his", "their"),
    *("anyone", "someone", "nobody", "no", "any", "all", "every", "of"),
)
AnEntry = TypeVar("AnEntry", bound=Entry)


def characters_in(entries: Iterable[Entry]) -> Iterator[str]:
    """A secret name is in no entry until it has been revealed."""
    for entry in entries:
        yield from filter(None, [entry.about])
        yield from revealed_by([entry])


class Renaming:
    def __init__(self, old: str, new: str, known: Collection[str]) -> None:
        """Capitals count in prose, so "Cattle" spares "the cattle". So do the other `known` names:
        "Mara" spares "Mara Voss"."""
        self.old, self.new = old, new
        self._forms = {name: new for name in (old, *known) if folded(name) == folded(old)}
        self._forms.setdefault(old.upper(), new.upper())
        spared = (name for name in (new, *known) if old in name)
        names = sorted({*self._forms, *spared}, key=len, reverse=True)
        alone = (rf"(?<!{LETTER}){re.escape(name)}(?!{LETTER})" for name in names)
        self._pattern = re.compile("|".join(alone))
        self.left: dict[str, None] = {}  # the sentences in which it may have been another word

    def name(self, name: str) -> str:
        return self.new if folded(name) == folded(self.old) else name

    def text(self, text: str) -> str:
        def renamed(found: re.Match[str]) -> str:
            if found[0] in self._forms and (sentence := _if_doubtful(found)):
                self.left[sentence] = None
                return found[0]
            return self._forms.get(found[0], found[0])

        return self._pattern.sub(renamed, text)

    def entry(self, entry: AnEntry) -> AnEntry:
        """All but its speaker and player, which the log changes."""
        data = {key: self.name(v) if isinstance(v, str) else v for key, v in entry.data.items()}
        return replace(
            entry,
            text=self.text(entry.text),
            topic=self.text(entry.topic),
            asked=entry.asked and self.text(entry.asked),
            about=entry.about and self.name(entry.about),
            person=person_key(self.new) if entry.person == person_key(self.old) else entry.person,
            names=tuple(map(self.name, entry.names)),
            data=data,
        )

    def revisions(self, entries: Iterable[Stored]) -> Iterator[Revision]:
        for entry in entries:
            if (renamed := self.entry(entry)) != entry:
                before, after = row_from(entry), row_from(renamed)
                for field in get_args(RevisedField):
                    if before.get(field) != after.get(field):
                        yield Revision(entry.id, field, after[field])


def _if_doubtful(found: re.Match[str]) -> str:
    """Its sentence, if the name opens that as a verb would: "Will we live?", "Mark the spot."."""
    before = found.string[max(0, found.start() - 20) : found.start()]
    sentence = re.match(r"[^.?!\n]{0,200}[.?!]?", found.string[found.end() :][:201])
    rest = sentence[0] if sentence else ""
    opens = re.search(r"(?:^|[.?!:…\n—]|[\"“‘(])[\s\"“”‘’*_=]*$", before) and " " not in found[0]
    following = re.match(r" (\w+)", rest)
    if not (opens and following):
        return ""
    asks = found[0].lower() in _ASKING and rest.endswith("?")
    return found[0] + rest if asks or following[1].lower() in _AFTER_A_VERB else ""
