"""The topics of palace_insights."""

from collections import Counter
from collections.abc import Callable
from datetime import datetime
from typing import Any

from palace.errors import one_of
from palace.insights import figures
from palace.insights.figures import Filter, Row
from palace.insights.suggestions import suggestions
from palace.standards.library import Library
from palace.standards.rulebook import Scope

TOPICS = ("stats", "effectiveness", "suggestions", "agents", "workflows", "history")
_ACTIVITY = ("delivered", "acknowledged", "unacknowledged", "blocked", "warned", "fixed", "waived", "corrected", "run")
_HISTORY_ROWS = 500


def when(at: float) -> str:
    return datetime.fromtimestamp(at).astimezone().isoformat(timespec="seconds")


def stats(library: Library, scope: Scope, only: Filter) -> list[Row]:
    standards = [each for each in scope.rulebook.standards if each.active]
    totals = Counter(
        pair
        for each in standards
        for pair in (
            ("binding", each.binding),
            ("kind", each.kind or "standard"),
            *(("topic", topic.lower()) for topic in each.domain),
            *(("project", name) for name in each.values_of("project:") or ["(global)"]),
        )
    )
    totals.update(
        {("events", kind): count for kind, count in figures.tally(library.journal, _ACTIVITY, ("kind",), only)}
    )
    return [{"by": by, "name": name, "count": count} for (by, name), count in sorted(totals.items())]


def history(library: Library, scope: Scope, only: Filter) -> list[Row]:
    foreign = {each.key for each in scope.rulebook.standards if scope.is_foreign(each)}
    named = {"standard": only.standard} if only.standard else {}
    return [
        {"at": when(event["at"]), "count": 1}
        | {
            key: event[key]
            for key in ("standard", "change", "binding", "why", "was", "added", "removed")
            if key in event
        }
        for event in library.journal.events("standard", since=only.since, limit=_HISTORY_ROWS, **named)
        if event["standard"] not in foreign
    ]


def insights(library: Library, scope: Scope, topic: str, only: Filter) -> dict[str, Any]:
    journal = library.journal
    makers: dict[str, Callable[[], list[Row]]] = {
        "stats": lambda: stats(library, scope, only),
        "effectiveness": lambda: figures.effectiveness(journal, scope, only),
        "suggestions": lambda: [each.row() for each in suggestions(library, scope, only)],
        "agents": lambda: figures.agents(journal, only),
        "workflows": lambda: figures.workflows(journal, only),
        "history": lambda: history(library, scope, only),
    }
    if topic not in makers:
        raise one_of("topic", topic, TOPICS)
    rows = makers[topic]()
    return {"topic": topic, "rows": rows, "note": "" if rows else "The journal has too little data for this yet."}
