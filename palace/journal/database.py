"""The journal's connection. Only this package runs statements on it.

A journal that cannot be used never stops Palace. It runs on and names the cause in `problem`.
"""

import os
import time
from _thread import allocate_lock
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from palace import folders
from palace.errors import PalaceError, Problem
from palace.journal.driver import sqlite3
from palace.journal.migrations import MIGRATIONS, migrate, version_of


def journal_path() -> str:
    return folders.state("journal.db")


class Journal:
    def __init__(self, wait: float = 5, in_memory: bool = False) -> None:
        self.problem = ""
        self.set_aside = ""  # Says so if a damaged journal was. It outlasts `recover`.
        self.usable = True
        self._wait = wait
        self._lock = allocate_lock()
        self._db = self._connect(":memory:") if in_memory else None

    def problems(self) -> list[Problem]:
        return [Problem.general(said) for said in dict.fromkeys((self.set_aside, self.problem)) if said]

    def close(self) -> None:
        with self._lock:
            if self._db:
                self._db.close()
            self._db = None

    def _connect(self, path: str) -> sqlite3.Connection:
        db = sqlite3.connect(path, timeout=self._wait, isolation_level=None, check_same_thread=False)
        try:
            version = version_of(db)
            if version > len(MIGRATIONS):
                raise PalaceError("a newer Palace wrote it, so it is left untouched; upgrade Palace")
            if version < len(MIGRATIONS):
                migrate(db)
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
        self.problem = (
            f"The journal {path} cannot be used ({error}). Palace runs on without history, "
            "so gates and what commands change are not checked."
        )
        if getattr(error, "sqlite_errorname", "").startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
            aside = f"{path}.damaged-{int(time.time())}-{os.getpid()}"
            if self._db:
                self._db.close()
                self._db = None
            for suffix in ("-wal", "-shm", ""):
                with suppress(OSError):
                    os.rename(path + suffix, aside + suffix)
            self.problem = self.set_aside = (
                f"The journal was damaged. It is set aside as {aside}, and a new one begins."
            )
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

    def run_many(self, sql: str, rows: Sequence[Sequence[object]]) -> list[Any]:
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


def _storable(value: object) -> object:
    # JSON and file names can carry lone surrogates, which SQLite refuses.
    return value.encode("utf-8", "replace").decode() if isinstance(value, str) else value
