"""Moves the record out of a checkout, where `git clean` would take it, to the user's data folder.

Its campaigns join any that are there already. A move that is cut short is made again.
"""

import shutil
from contextlib import ExitStack
from pathlib import Path

from companion.errors import CompanionError
from companion.files import PRIVATE, write_whole
from companion.home import Home
from companion.record.journals.labels import remember_place
from companion.record.store import Log, Store, open_store
from companion.record.store.connection import automatic_backup, writing
from companion.record.store.entries import last_number
from companion.record.store.records import mark_of
from companion.text import file_name

_TABLES = ("journals", "notes", "ledgers", "game_files", "fates", "exports")


def move_out(old: Home, data: Path) -> str:
    """Returns what to tell."""
    new = old._replace(data=data)
    with ExitStack() as held:
        source, target = (held.enter_context(open_store(home)) for home in (old, new))
        for log in source.logs():
            held.enter_context(log.claim())
            if log.is_erasing():
                raise CompanionError(f"{log.campaign.name} has words still to be erased.")
        if old.vault and not new.vault:
            write_whole(new.vault_pointer, bytes(old.vault) + b"\n")
        remember_place(new, old.campaigns)
        twins = [log for log in source.logs() if target.with_uid(log.campaign.uid)]
        if twins:  # The journals will give the record there what only this one has.
            copy = automatic_backup(new.database, "from-a-checkout.db")
            write_whole(copy, source.db.conn.serialize(), private=True)
        with writing(target.db):
            _add(
                source,
                target,
                [log for log in source.logs() if not target.with_uid(log.campaign.uid)],
            )
    for backup in old.backups.glob("*"):
        new.backups.mkdir(exist_ok=True)
        Path(shutil.move(backup, new.backups / backup.name)).chmod(PRIVATE)
    old.database.unlink()
    for path in (old.vault_pointer, *old.journals.glob(".playing-*")):
        path.unlink(missing_ok=True)
    return (
        f"The database and its backups have moved from {old.journals} to {new.database.parent}, "
        "where they outlive this checkout. The journals stay where they are."
    )


def _add(source: Store, target: Store, logs: list[Log]) -> None:
    """Numbers go up by those already given out there. An entry keeps its mark."""
    by = last_number(target.db)
    steps = target.db.execute("SELECT coalesce(max(id), 0) FROM steps").fetchone()[0]
    shifts = {"entry": by, "first_entry": by, "last_entry": by, "step": steps}

    def copy(table: str, where: str, log: Log, campaign: int, own: int | None = None) -> None:
        rows = [dict(row) for row in source.db.table(table).rows_where(where, [log.campaign.id])]
        for row in rows:
            if table == "entries" and by:
                row["origin"] = row["origin"] or mark_of(row["id"], row["at"])
            row |= {name: row[name] + shift for name, shift in shifts.items() if row.get(name)}
            row |= {"campaign": campaign} if "campaign" in row else {}
            row |= {"id": None if own is None else row["id"] + own} if "id" in row else {}
        target.db.table(table).insert_all(rows, replace=True)

    for log in sorted(logs, key=lambda each: each.campaign.id):
        row = source.db.table("campaigns").get(log.campaign.id)
        row.update(id=None, stale_from=0)
        folders = [each.folder for each in target.campaigns()]
        row["name"] = target.free_name(row["name"])
        row["folder"] = (
            file_name(row["folder"], folders) if row["folder"] in folders else row["folder"]
        )
        campaign = target.db.table("campaigns").insert(row).last_pk
        assert campaign is not None
        copy("steps", "campaign = ?", log, campaign, steps)
        copy("entries", "campaign = ?", log, campaign, by)
        copy("revisions", "entry IN (SELECT id FROM entries WHERE campaign = ?)", log, campaign)
        for table in _TABLES:
            copy(table, "campaign = ?", log, campaign)
        shifted = "json_set(options, '$.last', json_extract(options, '$.last') + ?)"
        sql = f"UPDATE exports SET options = {shifted} WHERE campaign = ? AND options LIKE '%last%'"
        target.db.execute(sql, [by, campaign])
    target.db.table("forgotten").insert_all(source.db.table("forgotten").rows, ignore=True)
    target.skip_numbers_to(by + last_number(source.db))
