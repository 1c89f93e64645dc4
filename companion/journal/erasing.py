"""Erases an entry from every file that the companion keeps."""

from companion.journal.exports import refresh_exports
from companion.journal.journals import update_journals
from companion.store import Log, Stored
from companion.store.connection import scrub, writing


def erase(log: Log, entry: Stored) -> None:
    with writing(log.db):
        log.entries.erase(entry)
    scrub(log.db)
    update_journals(log)
    refresh_exports(log)
