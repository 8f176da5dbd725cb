"""History: what was delivered, blocked, waived and changed."""

import json
import time
from typing import Any, Literal, Required, TypedDict, cast

from palace.journal.database import Journal

EventKind = Literal[
    "start", "delivered", "acknowledged", "unacknowledged", "refused", "asked", "blocked", "warned", "fixed", "waived",
    "paused", "resumed", "corrected", "run", "gate", "habit", "used", "standard", "consulted", "heard", "judged",
]  # fmt: skip

_COLUMNS = ("session", "agent", "project", "standard", "rule")


class Details(TypedDict, total=False):
    """The first five are columns. The others are kept as JSON, by the kinds that they stand beside."""

    session: str
    agent: str
    project: str
    standard: str
    rule: str
    category: str  # The kind of task, on whatever happens in a turn.
    tokens: int  # delivered, consulted, heard
    standards: int  # acknowledged
    file: str  # blocked, warned, judged
    found: str
    when: Literal["end"]
    refusal: str  # refused, blocked, waived
    what: str
    by: Literal["gate", "guard"]
    how: Literal["allow", "mute"]
    lesson: str  # corrected
    job: str  # consulted
    is_estimate: bool  # Of its tokens.
    seconds: float | None  # start, run, consulted, heard
    failed: bool
    gates: int
    passed: int
    name: str  # gate, used
    state: str  # gate, judged
    questions: int  # heard
    command: str  # habit
    change: Literal["added", "edited", "renamed", "removed"]  # standard
    binding: str
    why: str | None
    was: str
    added: list[str]
    removed: list[str]


class Event(Details, total=False):
    id: Required[int]
    at: Required[float]
    kind: Required[EventKind]


def record(journal: Journal, kind: EventKind, *entries: Details, at: float | None = None) -> None:
    """Add one event for each entry."""
    rows = []
    for entry in entries:
        data = {key: value for key, value in entry.items() if key not in _COLUMNS}
        rows.append((at or time.time(), kind, *(entry.get(column, "") for column in _COLUMNS), json.dumps(data)))
    journal.run_many(
        "INSERT INTO events (at, kind, session, agent, project, standard, rule, data) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        rows,
    )


def read(
    journal: Journal,
    *kinds: EventKind,
    since: float = 0,
    limit: int = -1,
    project: str = "",
    standard: str = "",
    rule: str = "",
) -> list[Event]:
    """Events of these kinds, newest first. An empty filter lets all through."""
    names = ("id", "at", "kind", *_COLUMNS)
    filters = {"project": project, "standard": standard, "rule": rule}
    tests = "".join(f" AND {column} = ?" for column, value in filters.items() if value)
    rows = journal.run(
        f"SELECT data, {', '.join(names)} FROM events WHERE kind IN ({', '.join('?' * len(kinds))})"
        f" AND at >= ?{tests} ORDER BY at DESC, id DESC LIMIT ?",
        *kinds,
        since,
        *filter(None, filters.values()),
        limit,
    )
    found: list[dict[str, Any]] = [json.loads(data) | dict(zip(names, columns, strict=True)) for data, *columns in rows]
    return cast(list[Event], found)


def follow_rename(journal: Journal, old_key: str, new_key: str) -> None:
    journal.run("UPDATE events SET standard = ? WHERE standard = ?", new_key, old_key)
