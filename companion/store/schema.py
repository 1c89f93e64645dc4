"""The database's format. A released migration is never edited: add another."""

from sqlite_utils import Database, Migrations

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
