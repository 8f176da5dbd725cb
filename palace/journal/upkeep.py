"""Prune, check, copy and restore the journal."""

import sqlite3
import time
from contextlib import closing, suppress

from palace.errors import PalaceError
from palace.journal import clock, slots
from palace.journal.database import Journal
from palace.journal.migrations import MIGRATIONS, version_of

_DAY = 86400
_SESSION_DAYS = 30


def prune(journal: Journal, history_days: int) -> None:
    """Drop old history, at most once a day."""
    now = time.time()
    if slots.PRUNED.add(journal, str(int(now // _DAY)), True):
        for table, days in (("events", history_days), ("sightings", history_days), ("marks", _SESSION_DAYS)):
            journal.run(f"DELETE FROM {table} WHERE at < ?", now - days * _DAY)


def mark_of_the_waiting(journal: Journal) -> object:
    """A value that changes with the user's decisions, and with what waits for one."""
    return journal.run("SELECT count(*), max(at), (SELECT max(id) FROM sightings) FROM decisions")


def fault_of(journal: Journal) -> str:
    """Why the journal cannot be read or written; empty if it can."""
    verdict = journal.run("PRAGMA quick_check(1)")
    clock.tick(journal)  # Any write will do, to see that it can be written.
    if journal.problem or verdict == [("ok",)]:
        return journal.problem
    return "The journal is damaged. Move it away, or run `palace restore`."


def copy(source: str, target: str) -> None:
    """Through SQLite itself, which is safe beside running servers."""
    try:
        with closing(sqlite3.connect(source, timeout=10)) as old, closing(sqlite3.connect(target, timeout=10)) as new:
            old.backup(new)
    except sqlite3.Error as error:
        raise PalaceError(f"Cannot copy the journal ({error}). Run `palace doctor`.") from error


def require_restorable(path: str) -> None:
    try:
        with closing(sqlite3.connect(path)) as db:
            if version_of(db) > len(MIGRATIONS):
                raise sqlite3.Error("a newer Palace wrote it")
    except sqlite3.Error as error:
        raise PalaceError(f"Cannot restore the journal ({error}). Nothing was restored.") from error


def has_history(path: str) -> bool:
    """Whether it holds more than reading the vaults again would bring back. One that cannot be read may."""
    with suppress(sqlite3.Error), closing(sqlite3.connect(path)) as db:
        sql = (
            "SELECT 1 FROM decisions UNION ALL SELECT 1 FROM sightings"
            " UNION ALL SELECT 1 FROM events WHERE kind != 'standard'"
        )
        return bool(db.execute(sql).fetchone())
    return True
