"""Each standard's last text that could be read, by its vault's root and its path."""

from collections.abc import Iterable
from typing import NamedTuple

from palace.journal.database import Journal


class Remembered(NamedTuple):
    digest: str
    binding: str  # The level, or the status of a note that does not bind.


def in_vault(journal: Journal, root: str) -> dict[str, Remembered]:
    rows = journal.run("SELECT path, digest, binding FROM last_good WHERE vault = ?", root)
    return {path: Remembered(digest, binding) for path, digest, binding in rows}


def text_of(journal: Journal, root: str, path: str) -> str | None:
    rows = journal.run("SELECT text FROM last_good WHERE vault = ? AND path = ?", root, path)
    return str(rows[0][0]) if rows else None


def keep(journal: Journal, root: str, notes: dict[str, tuple[Remembered, str]]) -> None:
    rows = [(root, path, remembered.digest, remembered.binding, text) for path, (remembered, text) in notes.items()]
    journal.run_many(
        "INSERT OR REPLACE INTO last_good (vault, path, digest, binding, text) VALUES (?, ?, ?, ?, ?)", rows
    )


def forget(journal: Journal, root: str, paths: Iterable[str]) -> None:
    journal.run_many("DELETE FROM last_good WHERE vault = ? AND path = ?", [(root, path) for path in paths])
