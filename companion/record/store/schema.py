"""The database's format. A released migration is never edited: add another."""

from sqlite_utils import Database, Migrations

from companion.record.store import patches
from companion.record.store.records import mark_of, uid_of

migrations = Migrations("companion")


@migrations()
def format_1(db: Database) -> None:
    db.execute("""
        CREATE TABLE campaigns (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            name TEXT NOT NULL,
            folder TEXT NOT NULL UNIQUE,
            game TEXT NOT NULL,
            seed TEXT NOT NULL,
            started_at TEXT NOT NULL,
            played_at TEXT NOT NULL,
            veiled INTEGER NOT NULL DEFAULT 0,
            stale_from INTEGER -- the first entry that the journals do not yet show as it is
        )""")
    db.execute("""
        CREATE TABLE steps (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            campaign INTEGER NOT NULL REFERENCES campaigns(id) ON DELETE CASCADE,
            status TEXT NOT NULL CHECK (status IN ('live', 'undone', 'abandoned')),
            draft_of INTEGER, -- the question that this step answers only in part
            label TEXT NOT NULL, -- what undo calls it
            input TEXT, -- never a secret, and never a story: that is in its entry
            position TEXT NOT NULL -- JSON: the state after it
        )""")
    db.execute("""
        CREATE TABLE entries (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            campaign INTEGER NOT NULL REFERENCES campaigns(id) ON DELETE CASCADE,
            step INTEGER REFERENCES steps(id), -- null for one made outside play
            question INTEGER, -- the question that a story answers
            live INTEGER NOT NULL DEFAULT 1,
            struck INTEGER NOT NULL DEFAULT 0,
            kind TEXT NOT NULL,
            text TEXT NOT NULL,
            topic TEXT NOT NULL,
            speaker TEXT,
            player TEXT,
            about TEXT,
            person TEXT,
            faces TEXT NOT NULL,
            data TEXT NOT NULL,
            at TEXT NOT NULL
        )""")
    db.execute("""
        CREATE TABLE revisions (
            id INTEGER PRIMARY KEY,
            entry INTEGER NOT NULL REFERENCES entries(id) ON DELETE CASCADE,
            step INTEGER REFERENCES steps(id) ON DELETE SET NULL,
            field TEXT NOT NULL,
            before,
            after,
            at TEXT NOT NULL
        )""")
    db.execute("""
        CREATE TABLE journals (
            campaign INTEGER NOT NULL REFERENCES campaigns(id) ON DELETE CASCADE,
            player TEXT NOT NULL,
            file TEXT NOT NULL,
            signature TEXT, -- its size and date as we left it
            own_text TEXT, -- a checksum of what else the player has written in it
            PRIMARY KEY (campaign, player)
        )""")
    db.execute("""
        CREATE TABLE exports (
            campaign INTEGER NOT NULL REFERENCES campaigns(id) ON DELETE CASCADE,
            path TEXT PRIMARY KEY, -- relative to the home folder
            options TEXT NOT NULL
        )""")
    db.table("steps").create_index(["campaign", "status"])
    for columns in (["campaign"], ["step"], ["campaign", "question"], ["campaign", "person"]):
        db.table("entries").create_index(columns)
    for columns in (["entry"], ["step"]):
        db.table("revisions").create_index(columns)
    db.table("entries").enable_fts(["text"], create_triggers=True, tokenize="porter unicode61")


@migrations()
def format_2(db: Database) -> None:
    db.execute("ALTER TABLE entries ADD COLUMN asked TEXT")
    db.execute("ALTER TABLE campaigns ADD COLUMN paused INTEGER NOT NULL DEFAULT 0")
    db.table("entries").disable_fts()  # Search builds its index in memory: see matching.py.
    db.execute("ALTER TABLE steps ADD COLUMN renames TEXT")  # JSON: see NewStep
    _mark_secrets_and_names(db)
    _store_patches(db)
    _list_notes(db)
    db.execute("""
        CREATE TABLE game_files (
            campaign INTEGER NOT NULL REFERENCES campaigns(id) ON DELETE CASCADE,
            version TEXT NOT NULL,
            edition TEXT NOT NULL, -- JSON: the file's text, and the user's tables that it names
            path TEXT,
            PRIMARY KEY (campaign, version)
        )""")
    # The first entry that was taken back or renamed since the exports were last checked.
    db.execute("ALTER TABLE campaigns ADD COLUMN exports_stale_from INTEGER")
    db.execute("CREATE INDEX undone_entries ON entries (campaign) WHERE NOT live")
    db.execute("CREATE TABLE forgotten (entry INTEGER PRIMARY KEY)")
    db.execute("""
        CREATE TABLE erasures ( -- those whose traces are not yet out of every file
            id INTEGER PRIMARY KEY,
            campaign INTEGER NOT NULL REFERENCES campaigns(id) ON DELETE CASCADE,
            plan TEXT -- JSON; null once only the database's own files are left to clean
        )""")


@migrations()
def format_3(db: Database) -> None:
    db.execute("ALTER TABLE campaigns ADD COLUMN uid TEXT NOT NULL DEFAULT ''")
    db.execute("ALTER TABLE campaigns ADD COLUMN shares_folder INTEGER NOT NULL DEFAULT 0")
    for campaign, started_at in db.execute("SELECT id, started_at FROM campaigns").fetchall():
        db.execute("UPDATE campaigns SET uid = ? WHERE id = ?", [uid_of(started_at), campaign])
    db.execute("ALTER TABLE entries ADD COLUMN origin TEXT")
    db.execute("CREATE INDEX taken_in ON entries (campaign, origin) WHERE origin NOTNULL")
    db.execute("""
        CREATE TABLE fates ( -- see fates.py. The table `forgotten` gains no more rows.
            campaign INTEGER NOT NULL REFERENCES campaigns(id) ON DELETE CASCADE,
            mark TEXT NOT NULL,
            fate TEXT NOT NULL,
            changes INTEGER NOT NULL,
            joined_to TEXT,
            PRIMARY KEY (campaign, mark)
        ) WITHOUT ROWID""")
    db.execute("CREATE INDEX told_fates ON fates (campaign, changes) WHERE fate != 'joined'")
    db.execute("""
        CREATE TABLE ledgers ( -- the columns are a journal's, but for the last
            campaign INTEGER PRIMARY KEY REFERENCES campaigns(id) ON DELETE CASCADE,
            file TEXT NOT NULL,
            signature TEXT,
            own_text TEXT,
            named_for TEXT,
            version INTEGER -- of the fates, when it was written
        )""")
    db.execute("""
        CREATE TABLE seen_copies ( -- not by path, since a file's name may be forgotten
            campaign INTEGER NOT NULL REFERENCES campaigns(id) ON DELETE CASCADE,
            signature TEXT NOT NULL
        )""")
    hidden = """
        SELECT campaign, id, at FROM entries AS entry WHERE struck OR NOT live AND id >= (
            SELECT min(id) FROM entries
            WHERE campaign = entry.campaign AND NOT live AND reveals_secret
        )"""
    for campaign, number, at in db.execute(hidden).fetchall():
        values = [campaign, mark_of(number, at)]
        db.execute("INSERT INTO fates VALUES (?, ?, 'hidden', 1, NULL)", values)
    for table in ("journals", "notes"):  # so that the next command writes them in today's form
        db.execute(f"UPDATE {table} SET signature = NULL")
    db.execute("UPDATE campaigns SET stale_from = 0")


def _list_notes(db: Database) -> None:
    """The journals are marked as unread, so that the next command writes them in today's form."""
    db.execute("ALTER TABLE journals ADD COLUMN named_for TEXT")  # the name that its file follows
    db.execute("UPDATE journals SET named_for = player, signature = NULL")
    db.execute("UPDATE campaigns SET stale_from = 0")
    db.execute("""
        CREATE TABLE notes ( -- on people; the columns are a journal's, but for the last two
            campaign INTEGER NOT NULL REFERENCES campaigns(id) ON DELETE CASCADE,
            person TEXT NOT NULL,
            file TEXT NOT NULL,
            signature TEXT,
            own_text TEXT,
            named_for TEXT,
            first_entry INTEGER NOT NULL, -- of those that it shows
            last_entry INTEGER NOT NULL,
            PRIMARY KEY (campaign, person)
        )""")


def _store_patches(db: Database) -> None:
    """The campaign holds its position. A live step holds the patch that undoes it, and an undone
    step the patch that redoes it."""
    db.execute("ALTER TABLE campaigns ADD COLUMN position TEXT NOT NULL DEFAULT '{}'")
    db.execute("ALTER TABLE steps RENAME COLUMN position TO patch")
    db.execute("UPDATE steps SET label = '', input = NULL, patch = '{}' WHERE status = 'abandoned'")
    sql = "SELECT id, status, patch FROM steps WHERE campaign = ? AND status != ? ORDER BY id"
    for (campaign,) in db.execute("SELECT id FROM campaigns").fetchall():
        before: object = {}
        current, changes = "{}", []
        for step, status, stored in db.execute(sql, [campaign, "abandoned"]):
            after = patches.loaded(stored)
            if status == "live":
                current, patch = stored, patches.between(after, before)
            else:
                patch = patches.between(before, after)
            changes.append((patches.dumped(patch), step))
            before = after
        db.conn.executemany("UPDATE steps SET patch = ? WHERE id = ?", changes)
        db.execute("UPDATE campaigns SET position = ? WHERE id = ?", [current, campaign])


def _mark_secrets_and_names(db: Database) -> None:
    """Format 1 knew a secret by True Believer's data, and a counter by its step's label."""
    db.execute("ALTER TABLE entries ADD COLUMN reveals_secret INTEGER NOT NULL DEFAULT 0")
    db.execute("UPDATE entries SET reveals_secret = 1 WHERE json_extract(data, '$.true_name') > ''")
    db.execute("ALTER TABLE entries ADD COLUMN names TEXT NOT NULL DEFAULT '[]'")
    db.execute("""
        UPDATE entries
        SET names = (SELECT json_array(substr(label, 15)) FROM steps WHERE id = entries.step)
        WHERE step IN (SELECT id FROM steps WHERE label LIKE 'the change to %')""")
