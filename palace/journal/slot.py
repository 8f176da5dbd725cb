"""A typed place for JSON values, under a key. `slots.py` lists them all."""

import json
import time
from collections.abc import Mapping
from typing import Any, Generic, Literal, TypeVar, cast

from palace.journal.database import Journal

Stored = TypeVar("Stored")
Table = Literal["marks", "decisions"]  # The first is pruned by age; the second never is.

_COLUMNS = "(scope, key, value, at) VALUES (?, ?, ?, ?)"


class Slot(Generic[Stored]):
    def __init__(self, scope: str, table: Table = "marks", record: str = "") -> None:
        """`record` names the tuple in `records.py` of a value that JSON holds as a list."""
        self.scope, self._table, self._record = scope, table, record

    def _load(self, stored: str) -> Stored:
        value: Any = json.loads(stored)
        if self._record:
            from palace.journal import records  # Importing it costs a call that passes a twentieth of its budget.

            value = getattr(records, self._record)(*value)
        return cast(Stored, value)

    def get(self, journal: Journal, key: str) -> Stored | None:
        rows = journal.run(f"SELECT value FROM {self._table} WHERE scope = ? AND key = ?", self.scope, key)
        return self._load(rows[0][0]) if rows else None

    def all(self, journal: Journal) -> dict[str, Stored]:
        """Oldest first."""
        rows = journal.run(f"SELECT key, value FROM {self._table} WHERE scope = ? ORDER BY at", self.scope)
        return {key: self._load(value) for key, value in rows}

    def keys(self, journal: Journal) -> set[str]:
        return {row[0] for row in journal.run(f"SELECT key FROM {self._table} WHERE scope = ?", self.scope)}

    def put(self, journal: Journal, key: str, value: Stored) -> None:
        self.put_all(journal, {key: value})

    def put_all(self, journal: Journal, values: Mapping[str, Stored]) -> None:
        rows = [(self.scope, key, json.dumps(value), time.time()) for key, value in values.items()]
        journal.run_many(f"INSERT OR REPLACE INTO {self._table} {_COLUMNS}", rows)

    def add(self, journal: Journal, key: str, value: Stored) -> bool:
        """Store a value unless its key is taken. Of several processes, exactly one gets True."""
        sql = f"INSERT OR IGNORE INTO {self._table} {_COLUMNS} RETURNING 1"
        return bool(journal.run(sql, self.scope, key, json.dumps(value), time.time()))

    def take(self, journal: Journal, key: str) -> Stored | None:
        """Remove a value and return it. Of several processes, exactly one gets it."""
        rows = journal.run(f"DELETE FROM {self._table} WHERE scope = ? AND key = ? RETURNING value", self.scope, key)
        return self._load(rows[0][0]) if rows else None

    def clear(self, journal: Journal) -> None:
        journal.run(f"DELETE FROM {self._table} WHERE scope = ?", self.scope)


class SlotPerOwner(Generic[Stored]):
    """One slot for each session, conversation or project."""

    def __init__(self, name: str, record: str = "") -> None:
        self._name, self._record = name, record

    def of(self, owner: str) -> Slot[Stored]:
        return Slot(f"{self._name} {owner}", "marks", self._record)
