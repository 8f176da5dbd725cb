"""Each time that a lesson was seen."""

from typing import Literal, NamedTuple

from palace.journal import slots
from palace.journal.database import Journal

Signal = Literal["explicit", "implicit", "violations", "behaviour", "history", "drawn"]

_COLUMNS = "at, lesson, signal, session, project, rule, quote"


class Sighting(NamedTuple):
    at: float
    lesson: str
    signal: Signal
    session: str
    project: str
    rule: str
    quote: str


def add(journal: Journal, sighting: Sighting) -> None:
    journal.run(f"INSERT INTO sightings ({_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?)", *sighting)


def every(journal: Journal) -> list[Sighting]:
    return [Sighting(*row) for row in journal.run(f"SELECT {_COLUMNS} FROM sightings ORDER BY id")]


def of_lesson(journal: Journal, lesson: str) -> list[Sighting]:
    rows = journal.run(f"SELECT {_COLUMNS} FROM sightings WHERE lesson = ? ORDER BY id", lesson)
    return [Sighting(*row) for row in rows]


def latest_wordings(journal: Journal, limit: int) -> dict[str, list[str]]:
    """What the user said in so many words, by lesson."""
    wordings: dict[str, list[str]] = {}
    sql = "SELECT DISTINCT lesson, rule FROM sightings WHERE signal = 'explicit' ORDER BY id DESC LIMIT ?"
    for lesson, rule in journal.run(sql, limit):
        wordings.setdefault(lesson, []).append(rule)
    return wordings


def merge(journal: Journal, lesson: str, into: str) -> None:
    journal.run("UPDATE sightings SET lesson = ? WHERE lesson = ?", into, lesson)


def replace_history(journal: Journal, project: str, found: list[Sighting]) -> None:
    journal.run("DELETE FROM sightings WHERE signal = 'history' AND project = ?", project)
    journal.run_many(f"INSERT INTO sightings ({_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?)", found)
    journal.insist()


def erase(journal: Journal) -> int:
    """Remove every quote, from the file's free pages too. Returns how many sightings there were."""
    count = journal.run("SELECT count(*) FROM sightings")
    journal.run("PRAGMA secure_delete = ON")
    journal.run("DELETE FROM sightings")
    slots.TALLIES.clear(journal)
    slots.DRAWN.clear(journal)
    slots.DRAWN_FROM.clear(journal)
    slots.INTERRUPTED.clear(journal)
    journal.run("PRAGMA wal_checkpoint(TRUNCATE)")
    journal.insist()
    return int(count[0][0])
