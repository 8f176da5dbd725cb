"""The embedding model's vectors, by the hash of their text. A cache, in a file of its own for each model."""

import json
import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress


class Vectors:
    def __init__(self, path: str) -> None:
        os.makedirs(os.path.dirname(path), exist_ok=True)
        self._db = sqlite3.connect(path, timeout=10, isolation_level=None)
        self._db.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF;"
            "CREATE TABLE IF NOT EXISTS vectors (text PRIMARY KEY, vector);"
            "CREATE TABLE IF NOT EXISTS notes (key PRIMARY KEY, signature, texts)"
        )

    @property
    def version(self) -> object:
        """A value that changes with every write, by any process."""
        return self._db.execute("PRAGMA data_version").fetchone(), self._db.total_changes

    def get(self, digest: str) -> bytes | None:
        row = self._db.execute("SELECT vector FROM vectors WHERE text = ?", (digest,)).fetchone()
        return bytes(row[0]) if row else None

    def add(self, digest: str, vector: bytes) -> None:
        self._db.execute("INSERT OR IGNORE INTO vectors (text, vector) VALUES (?, ?)", (digest, vector))

    def signatures(self) -> dict[str, str]:
        return dict(self._db.execute("SELECT key, signature FROM notes"))

    def of_notes(self) -> dict[tuple[str, int], bytes]:
        """By a note's key, and the number of its passage."""
        sql = (
            "SELECT notes.key, part.key, vector FROM notes, json_each(texts) AS part JOIN vectors ON text = part.value"
        )
        return {(key, number): vector for key, number, vector in self._db.execute(sql)}

    def set_note(self, key: str, signature: str, digests: list[str]) -> None:
        sql = "INSERT OR REPLACE INTO notes (key, signature, texts) VALUES (?, ?, ?)"
        self._db.execute(sql, (key, signature, json.dumps(digests)))

    def drop_notes(self, keys: Iterable[str]) -> None:
        self._db.executemany("DELETE FROM notes WHERE key = ?", [(key,) for key in keys])


@contextmanager
def opened(path: str) -> Iterator[Vectors]:
    """A file that proves damaged is deleted, so that the next start builds it again."""
    try:
        yield Vectors(path)
    except sqlite3.DatabaseError as error:
        if not isinstance(error, sqlite3.OperationalError):
            with suppress(OSError):
                os.unlink(path)
        raise
