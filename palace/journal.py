"""The journal: history, the user's decisions and each standard's last good text, in SQLite.

A journal that cannot be used never stops Palace. It runs on and names the cause in `problem`.
"""

import json
import os
import sqlite3
import time
from _thread import allocate_lock
from contextlib import suppress
from typing import Any

from palace import folders
from palace.errors import PalaceError

# Entry N takes a journal from version N to N + 1. A released entry is never edited.
MIGRATIONS = (
    """
    CREATE TABLE events (
        id INTEGER PRIMARY KEY, at REAL NOT NULL, kind TEXT NOT NULL, session TEXT NOT NULL,
        agent TEXT NOT NULL, project TEXT NOT NULL, standard TEXT NOT NULL, rule TEXT NOT NULL,
        data TEXT NOT NULL);
    CREATE INDEX events_by_kind ON events (kind, at);
    CREATE TABLE marks (
        scope TEXT, key TEXT, value TEXT NOT NULL, at REAL NOT NULL, PRIMARY KEY (scope, key)) WITHOUT ROWID;
    CREATE TABLE decisions (
        scope TEXT, key TEXT, value TEXT NOT NULL, at REAL NOT NULL, PRIMARY KEY (scope, key)) WITHOUT ROWID;
    CREATE TABLE last_good (
        vault TEXT, path TEXT, digest TEXT NOT NULL, binding TEXT NOT NULL, text TEXT NOT NULL,
        PRIMARY KEY (vault, path));
    CREATE TABLE sightings (
        id INTEGER PRIMARY KEY, at REAL NOT NULL, lesson TEXT NOT NULL, signal TEXT NOT NULL,
        session TEXT NOT NULL, project TEXT NOT NULL, rule TEXT NOT NULL, quote TEXT NOT NULL);
    CREATE INDEX sightings_by_lesson ON sightings (lesson)
    """,
)
_MARK_DAYS = 30


def journal_path() -> str:
    return folders.state("journal.db")


class Journal:
    def __init__(self, wait: float = 5, in_memory: bool = False) -> None:
        self.problem = ""
        self.usable = True
        self._wait = wait
        self._lock = allocate_lock()
        self._db = self._connect(":memory:") if in_memory else None
        self.marks = Shelf(self, "marks")  # The state of conversations; pruned by age.
        self.decisions = Shelf(self, "decisions")  # The user's say; never pruned.

    def close(self) -> None:
        with self._lock:
            if self._db:
                self._db.close()
            self._db = None

    def _connect(self, path: str) -> sqlite3.Connection:
        db = sqlite3.connect(path, timeout=self._wait, isolation_level=None, check_same_thread=False)
        try:
            version = db.execute("PRAGMA user_version").fetchone()[0]
            if version > len(MIGRATIONS):
                raise PalaceError("a newer Palace wrote it, so it is left untouched; upgrade Palace")
            if version < len(MIGRATIONS):
                _migrate(db)
            db.execute("PRAGMA synchronous = NORMAL")
        except BaseException:
            db.close()
            raise
        return db

    def _open(self) -> sqlite3.Connection:
        path = journal_path()
        try:
            if not os.path.exists(path):
                os.makedirs(os.path.dirname(path), 0o700, exist_ok=True)
                os.close(os.open(path, os.O_CREAT | os.O_RDONLY, 0o600))
            return self._connect(path)
        except (OSError, sqlite3.Error, PalaceError) as error:
            self._fail(error)
            return self._connect(":memory:")

    def _fail(self, error: Exception) -> None:
        path = journal_path()
        self.usable = False
        self.problem = f"The journal {path} cannot be used ({error}). Palace runs on without history."
        if getattr(error, "sqlite_errorname", "").startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
            aside = f"{path}.damaged-{int(time.time())}-{os.getpid()}"
            if self._db:
                self._db.close()
                self._db = None
            for suffix in ("-wal", "-shm", ""):
                with suppress(OSError):
                    os.rename(path + suffix, aside + suffix)
            self.problem = f"The journal was damaged. It is set aside as {aside}, and a new one begins."
        elif self._db:
            self._db.execute("PRAGMA busy_timeout = 0")  # One wait for a lock is enough.

    def recover(self) -> None:
        """Try the file again after a failure; for processes that live long."""
        if not self.usable:
            with self._lock:
                fallback, self._db, self.usable, self.problem = self._db, None, True, ""
                fresh = self._open()
                self._db = fresh if self.usable or fallback is None else fallback

    def run(self, sql: str, *values: object) -> list[Any]:
        """The rows of one statement; none if the journal fails."""
        return self.run_many(sql, [values])

    def run_many(self, sql: str, rows: list[tuple[object, ...]]) -> list[Any]:
        rows = [tuple(_storable(value) for value in row) for row in rows]
        with self._lock:
            db = self._db = self._db or self._open()
            try:
                if len(rows) == 1:
                    return db.execute(sql, rows[0]).fetchall()
                if rows:
                    with db:
                        db.execute("BEGIN IMMEDIATE")
                        db.executemany(sql, rows)
            except sqlite3.ProgrammingError:
                raise
            except sqlite3.DatabaseError as error:
                self._fail(error)
            return []

    def insist(self) -> None:
        """Raise if what was just written is not safely stored."""
        if not self.usable:
            raise PalaceError(f"{self.problem} Nothing was recorded; mend that and try again.")

    def record(self, kind: str, *entries: dict[str, Any], **shared: Any) -> None:
        """Add one event for each entry, or a single one. Keys that are not columns become its data."""
        rows = []
        for entry in entries or ({},):
            data = shared | entry
            columns = [data.pop(name, "") for name in ("session", "agent", "project", "standard", "rule")]
            rows.append((data.pop("at", time.time()), kind, *columns, json.dumps(data)))
        self.run_many("INSERT INTO events VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)", rows)

    def events(self, *kinds: str, since: float = 0, limit: int = -1, **equal: str) -> list[dict[str, Any]]:
        """Events of these kinds, newest first."""
        names = ("id", "at", "kind", "session", "agent", "project", "standard", "rule")
        rows = self.run(
            f"SELECT data, {', '.join(names)} FROM events WHERE kind IN ({', '.join('?' * len(kinds))})"
            f" AND at >= ?{''.join(f' AND {name} = ?' for name in equal)} ORDER BY at DESC, id DESC LIMIT ?",
            *kinds,
            since,
            *equal.values(),
            limit,
        )
        return [json.loads(row[0]) | dict(zip(names, row[1:], strict=True)) for row in rows]

    def prune(self, days: int) -> None:
        """Drop old history, at most once a day."""
        now = time.time()
        if self.marks.add("pruned", str(int(now // 86400))):
            for table, kept in (("events", days), ("sightings", days), ("marks", _MARK_DAYS)):
                self.run(f"DELETE FROM {table} WHERE at < ?", now - kept * 86400)


class Shelf:
    """JSON values under a scope and a key."""

    def __init__(self, journal: Journal, table: str) -> None:
        self._journal, self._table = journal, table

    def get(self, scope: str, key: str, default: Any = None) -> Any:
        rows = self._journal.run(f"SELECT value FROM {self._table} WHERE scope = ? AND key = ?", scope, key)
        return json.loads(rows[0][0]) if rows else default

    def all(self, scope: str) -> dict[str, Any]:
        rows = self._journal.run(f"SELECT key, value FROM {self._table} WHERE scope = ? ORDER BY at", scope)
        return {key: json.loads(value) for key, value in rows}

    def names(self, scope: str) -> set[str]:
        return {row[0] for row in self._journal.run(f"SELECT key FROM {self._table} WHERE scope = ?", scope)}

    def put(self, scope: str, values: dict[str, Any]) -> None:
        rows: list[tuple[object, ...]] = [(scope, key, json.dumps(value), time.time()) for key, value in values.items()]
        self._journal.run_many(f"INSERT OR REPLACE INTO {self._table} VALUES (?, ?, ?, ?)", rows)

    def add(self, scope: str, key: str, value: Any = True) -> bool:
        """Store a value unless its key is taken. Of several processes, exactly one gets True."""
        sql = f"INSERT OR IGNORE INTO {self._table} VALUES (?, ?, ?, ?) RETURNING 1"
        return bool(self._journal.run(sql, scope, key, json.dumps(value), time.time()))

    def take(self, scope: str, key: str) -> Any:
        """Remove a value and return it. Of several processes, exactly one gets it."""
        sql = f"DELETE FROM {self._table} WHERE scope = ? AND key = ? RETURNING value"
        rows = self._journal.run(sql, scope, key)
        return json.loads(rows[0][0]) if rows else None

    def clear(self, scope: str) -> None:
        self._journal.run(f"DELETE FROM {self._table} WHERE scope = ?", scope)


def _storable(value: object) -> object:
    # JSON and file names can carry lone surrogates, which SQLite refuses.
    return value.encode("utf-8", "replace").decode() if isinstance(value, str) else value


def _migrate(db: sqlite3.Connection) -> None:
    for _ in range(50):
        # This pragma ignores the busy timeout when two processes create the journal at once.
        with suppress(sqlite3.OperationalError):
            db.execute("PRAGMA journal_mode = WAL")
            break
        time.sleep(0.01)
    with db:
        db.execute("BEGIN IMMEDIATE")
        for script in MIGRATIONS[db.execute("PRAGMA user_version").fetchone()[0] :]:
            for statement in script.split(";"):
                db.execute(statement)
        db.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")
