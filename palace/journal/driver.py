"""SQLite, without the `sqlite3` package's adapters for dates: importing those costs the hook a tenth of its budget."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import sqlite3
else:
    import _sqlite3 as sqlite3

__all__ = ["sqlite3"]
