"""The record, in SQLite through sqlite-utils."""

from companion.store.campaigns import Store, open_store
from companion.store.log import Log, Moved, NewStep
from companion.store.records import Campaign, Revision, Stored

__all__ = ["Campaign", "Log", "Moved", "NewStep", "Revision", "Store", "Stored", "open_store"]
