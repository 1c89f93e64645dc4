"""Finds the campaigns whose Markdown is in a folder, and reads one back into the record."""

import os
import shutil
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from companion.files import original_of
from companion.record.folders import beside
from companion.record.journals.files import CampaignFiles, enrol
from companion.record.journals.labels import Label, labels_under
from companion.record.journals.ledger import obey_ledger
from companion.record.journals.locating import belongs_to, is_in_sight
from companion.record.journals.own_words import words_only_in
from companion.record.journals.reading import pieces_in
from companion.record.journals.taking_in import Source, take_in
from companion.record.store import Log, Store


class Found:
    """One campaign's files. Of several for one player or person, the likeliest original leads."""

    def __init__(self, labels: Mapping[Path, Label]) -> None:
        def rank(path: Path) -> tuple[bool, float]:
            return bool(original_of(path.name)), -path.stat().st_mtime

        self.labels = {path: labels[path] for path in sorted(labels, key=rank)}
        firsts = {each[1:3]: path for path, each in reversed(self.labels.items())}
        self.originals = sorted(firsts.values())
        self.label = min(self.labels.values(), key=lambda each: each.kind != "journal")

    def names(self, kind: str) -> tuple[str, ...]:
        labels = (self.labels[path] for path in self.originals)
        return tuple(each.name for each in labels if each.kind == kind and each.name)

    def among(self, store: Store) -> Log | None:
        files = self.labels.items()
        return next(
            (log for log in store.logs() if any(belongs_to(log, *each) for each in files)), None
        )


def campaigns_in(folder: Path) -> list[Found]:
    """Those that say which record they are of come first, since older copies may be theirs."""
    groups: dict[tuple[bool, str], dict[Path, Label]] = defaultdict(dict)
    for path, label in labels_under(folder).items():
        if label.is_of_the_record and is_in_sight(folder, path):
            key = label.record or f"{label.campaign} {label.started or path.parent}"
            groups[not label.record, key][path] = label
    return [Found(groups[key]) for key in sorted(groups)]


def take_identity(store: Store, log: Log, label: Label) -> Log:
    """For a campaign that has just been made to hold what was found."""
    values = {"uid": label.record or log.campaign.uid}
    with suppress(ValueError):
        values["started_at"] = datetime.fromisoformat(label.started).astimezone().isoformat()
    store.db.table("campaigns").update(log.campaign.id, values)
    return store.open(log.campaign.name)


def read_back(log: Log, found: Found) -> int:
    """Returns how many entries were new. It belongs inside a transaction."""
    for player in found.names("journal"):
        enrol(log, player)
    for path in (path for path, label in found.labels.items() if label.kind == "ledger"):
        obey_ledger(log, path)
    pages = [path for path in found.originals if found.labels[path].kind != "ledger"]
    return len(take_in(log, (Source(path, found.labels[path], pieces_in(path)) for path in pages)))


def bring_home(log: Log, found: Found) -> list[str]:
    """Files from outside the vault are copied into it, and are left as they are."""
    vault = log.home.campaigns.resolve()
    outside = [path for path in found.labels if not path.resolve().is_relative_to(vault)]
    top = Path(os.path.commonpath([path.parent for path in found.originals]))
    recordings = list(top.glob("audio/entry-*.wav")) if outside else []
    for path in (*outside, *recordings):
        place = log.folder / (path.relative_to(top) if path.is_relative_to(top) else path.name)
        is_wanted = path in recordings or path in found.originals
        has_more = (
            path not in recordings
            and found.labels[path].kind != "ledger"
            and any(words_only_in(path, log))
        )
        if has_more or (is_wanted and not place.exists()):
            place.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(path, beside(place) if place.exists() else place)
    return CampaignFiles(log).try_to_update()
