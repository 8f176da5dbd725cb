"""Counts over the history. SQLite adds them up, so that a long history costs one pass."""

import time
from typing import Any, NamedTuple

from palace.journal.database import Journal
from palace.journal.events import EventKind


class Filter(NamedTuple):
    """An empty field lets all through."""

    standard: str = ""
    agent: str = ""
    category: str = ""
    since: float = 0
    alone_in: str | None = None  # The only project that may be named; empty for none.


class Incidents(NamedTuple):
    standard: str
    rule: str
    kind: EventKind
    periods_ago: int  # 0, 1, or 2 for all that are older.
    number: int


class Deliveries(NamedTuple):
    number: int = 0
    tokens: float = 0


class Runs(NamedTuple):
    number: int = 0
    gates: float = 0
    gates_passed: float = 0
    seconds: float = 0
    timed: float = 0  # How many of them have a duration.


class Corrections(NamedTuple):
    day: str
    lesson: str
    had_rule: bool
    number: int


class StartUps(NamedTuple):
    number: int = 0
    slow: float = 0
    failed: float = 0


class GateTurns(NamedTuple):
    name: str
    number: int
    unmet: float


class Cost(NamedTuple):
    questions: int = 0
    tokens: int = 0
    seconds: int = 0


class Repeats(NamedTuple):
    what: str
    project: str
    number: int


def _field(name: str) -> str:
    return f"json_extract(data, '$.{name}')"


_DAY = "date(at, 'unixepoch', 'localtime')"
_CATEGORY = _field("category")


def _count(journal: Journal, kinds: tuple[EventKind, ...], by: tuple[str, ...], only: Filter, *sums: str) -> list[Any]:
    """Rows of the `by` expressions, the count, and the total of each of `sums`."""
    tests = {
        "standard = ?": only.standard,
        f"{_CATEGORY} = ?": only.category,
        "(agent || '/') LIKE ? || '/%'": only.agent,
    }
    where = "".join(f" AND {test}" for test, value in tests.items() if value)
    columns = [*by, "count(*)", *(f"total({expression})" for expression in sums)]
    return journal.run(
        f"SELECT {', '.join(columns)} FROM events"
        f" WHERE kind IN ({', '.join('?' * len(kinds))}) AND at >= ?{where} GROUP BY {', '.join(by)}",
        *kinds,
        only.since,
        *filter(None, tests.values()),
    )


def by_kind(journal: Journal, kinds: tuple[EventKind, ...], only: Filter) -> dict[EventKind, int]:
    return dict(_count(journal, kinds, ("kind",), only))


def incidents(journal: Journal, only: Filter, period_seconds: int) -> list[Incidents]:
    periods_ago = f"max(min(CAST(({time.time()} - at) / {period_seconds} AS INT), 2), 0)"
    kinds: tuple[EventKind, ...] = ("blocked", "warned", "fixed", "waived", "corrected")
    return [Incidents(*row) for row in _count(journal, kinds, ("standard", "rule", "kind", periods_ago), only)]


def deliveries(journal: Journal, only: Filter) -> dict[str, Deliveries]:
    rows = _count(journal, ("delivered",), ("standard",), only, _field("tokens"))
    return {standard: Deliveries(*figures) for standard, *figures in rows}


def by_agent_and_category(journal: Journal, kinds: tuple[EventKind, ...], only: Filter) -> dict[tuple[str, str], int]:
    rows = _count(journal, kinds, ("agent", _CATEGORY), only)
    return {(agent, category): number for agent, category, number in rows}


def runs(journal: Journal, only: Filter) -> dict[tuple[str, str], Runs]:
    """By agent and category."""
    sums = (_field("gates"), _field("passed"), _field("seconds"), f"{_field('seconds')} IS NOT NULL")
    rows = _count(journal, ("run",), ("agent", _CATEGORY), only._replace(standard=""), *sums)
    return {(agent, category): Runs(*figures) for agent, category, *figures in rows}


def blocks_by_day(journal: Journal, only: Filter) -> dict[str, int]:
    return dict(_count(journal, ("blocked",), (_DAY,), only))


def corrections_by_day(journal: Journal, only: Filter) -> list[Corrections]:
    rows = _count(journal, ("corrected",), (_DAY, _field("lesson"), "standard != ''"), only)
    return sorted((Corrections(*row) for row in rows), key=lambda corrections: corrections.day)


def tools_used(journal: Journal, only: Filter) -> dict[str, int]:
    """In how many conversations each language and tool was used."""
    return dict(_count(journal, ("used",), (_field("name"),), only._replace(standard="")))


def start_ups(journal: Journal, only: Filter, slow_seconds: float) -> StartUps:
    sums = (f"{_field('seconds')} > {slow_seconds}", _field("failed"))
    rows = _count(journal, ("start",), ("kind",), only._replace(standard=""), *sums)
    return StartUps(*rows[0][1:]) if rows else StartUps()


def gate_turns(journal: Journal, only: Filter) -> list[GateTurns]:
    rows = _count(journal, ("gate",), (_field("name"),), only, f"{_field('state')} != 'passed'")
    return [GateTurns(*row) for row in rows]


def commands_after_edits(journal: Journal, only: Filter) -> list[Repeats]:
    return [Repeats(*row) for row in _count(journal, ("habit",), (_field("command"), "project"), only)]


def behaviour(journal: Journal, only: Filter) -> list[Repeats]:
    """Each failure and fix that agents keep going through, as a rule in words."""
    sql = (
        "SELECT rule, project, count(*) FROM sightings"
        " WHERE signal = 'behaviour' AND rule LIKE 'When %' AND at >= ? GROUP BY rule, project"
    )
    return [Repeats(*row) for row in journal.run(sql, only.since)]


def cost_by_job(journal: Journal, only: Filter) -> dict[str, Cost]:
    sums = (_field("tokens"), _field("seconds"))
    rows = _count(journal, ("consulted",), (_field("job"),), Filter(since=only.since), *sums)
    return {job: Cost(*map(round, figures)) for job, *figures in rows}


def cost_by_standard(journal: Journal, only: Filter) -> dict[str, Cost]:
    """Of the judge's questions that held its rules."""
    rows = _count(journal, ("heard",), ("standard",), only, *map(_field, Cost._fields))
    return {standard: Cost(*map(round, figures)) for standard, _, *figures in rows}


def findings(journal: Journal, only: Filter) -> list[tuple[str, str, str, int]]:
    """A standard's key, a rule's id, what became of the judge's findings, and of how many."""
    return _count(journal, ("judged",), ("standard", "rule", _field("state")), only)


def by_project(journal: Journal, only: Filter) -> list[tuple[str, str, EventKind, int, float]]:
    """A project, a standard's key, a kind of event, how many there were, and their tokens."""
    kinds: tuple[EventKind, ...] = ("delivered", "blocked", "warned", "fixed", "corrected")
    return _count(journal, kinds, ("project", "standard", "kind"), only, _field("tokens"))
