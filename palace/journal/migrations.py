"""The journal's schema, version by version."""

import time
from contextlib import suppress

from palace.journal.driver import sqlite3

# Entry N holds the statements that take a journal from version N to N + 1. A released entry is never edited.
MIGRATIONS: list[tuple[str, ...]] = [
    (
        """CREATE TABLE events (
        id INTEGER PRIMARY KEY, at REAL NOT NULL, kind TEXT NOT NULL, session TEXT NOT NULL,
        agent TEXT NOT NULL, project TEXT NOT NULL, standard TEXT NOT NULL, rule TEXT NOT NULL,
        data TEXT NOT NULL)""",
        "CREATE INDEX events_by_kind ON events (kind, at)",
        """CREATE TABLE marks (
        scope TEXT, key TEXT, value TEXT NOT NULL, at REAL NOT NULL, PRIMARY KEY (scope, key)) WITHOUT ROWID""",
        """CREATE TABLE decisions (
        scope TEXT, key TEXT, value TEXT NOT NULL, at REAL NOT NULL, PRIMARY KEY (scope, key)) WITHOUT ROWID""",
        """CREATE TABLE last_good (
        vault TEXT, path TEXT, digest TEXT NOT NULL, binding TEXT NOT NULL, text TEXT NOT NULL,
        PRIMARY KEY (vault, path))""",
        """CREATE TABLE sightings (
        id INTEGER PRIMARY KEY, at REAL NOT NULL, lesson TEXT NOT NULL, signal TEXT NOT NULL,
        session TEXT NOT NULL, project TEXT NOT NULL, rule TEXT NOT NULL, quote TEXT NOT NULL)""",
        "CREATE INDEX sightings_by_lesson ON sightings (lesson)",
    ),
]


def version_of(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def migrate(db: sqlite3.Connection) -> None:
    """Bring the journal to the latest version, wholly or not at all."""
    for _ in range(50):
        # This pragma ignores the busy timeout when two processes create the journal at once.
        with suppress(sqlite3.OperationalError):
            db.execute("PRAGMA journal_mode = WAL")
            break
        time.sleep(0.01)
    with db:
        db.execute("BEGIN IMMEDIATE")
        for statements in MIGRATIONS[version_of(db) :]:
            for statement in statements:
                db.execute(statement)
        db.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")
