"""The topics of palace_insights."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import datetime

from palace.errors import one_of
from palace.insights import figures
from palace.insights.suggestions import suggestions
from palace.journal import events, totals
from palace.journal.events import EventKind
from palace.journal.totals import Filter
from palace.standards.library import Library
from palace.standards.model import Standard
from palace.standards.scope import Scope

_ACTIVITY: tuple[EventKind, ...] = (
    "delivered", "acknowledged", "unacknowledged", "blocked", "warned", "fixed", "waived", "corrected", "run",
)  # fmt: skip
_HISTORY_ROWS = 500
_HISTORY_KEYS = ("standard", "change", "binding", "why", "was", "added", "removed")

Rows = Sequence[Mapping[str, object]]


def when(at: float) -> str:
    return datetime.fromtimestamp(at).astimezone().isoformat(timespec="seconds")


def _facets(standard: Standard) -> Iterator[tuple[str, str]]:
    yield "binding", standard.binding
    yield "kind", standard.kind or "standard"
    yield from (("topic", topic.lower()) for topic in standard.domain)
    yield from (("project", name) for name in standard.values_of("project:") or ["(global)"])


def _stats(library: Library, scope: Scope, only: Filter) -> Rows:
    standards = scope.rulebook.standards if only.alone_in is None else scope.visible
    counts = Counter(facet for standard in standards if standard.active for facet in _facets(standard))
    for by, name in list(counts) if only.alone_in is not None else ():
        if by == "project" and name != "(global)" and not scope.admits([f"project:{name.lower()}"]):
            del counts[by, name]
    for kind, number in totals.by_kind(library.journal, _ACTIVITY, only).items():
        counts["events", kind] = number
    return [{"by": by, "name": name, "count": number} for (by, name), number in sorted(counts.items())]


def _workflows(library: Library, scope: Scope, only: Filter) -> Rows:
    return [
        {"kind": kind, "commands": commands, "project": project, "count": times}
        for kind, commands, project, times in figures.workflows(library.journal, only)
    ]


def _history(library: Library, scope: Scope, only: Filter) -> Rows:
    foreign = {standard.key for standard in scope.rulebook.standards if scope.is_foreign(standard)}
    return [
        {"at": when(event["at"]), "count": 1, **{key: value for key, value in event.items() if key in _HISTORY_KEYS}}
        for event in events.read(
            library.journal, "standard", since=only.since, limit=_HISTORY_ROWS, standard=only.standard
        )
        # Of a standard that is gone, nobody knows whose it was.
        if event["standard"] not in foreign and (only.alone_in is None or scope.rulebook.find(event["standard"]))
    ]


TOPICS: dict[str, Callable[[Library, Scope, Filter], Rows]] = {
    "stats": _stats,
    "effectiveness": lambda library, scope, only: figures.effectiveness(library.journal, scope, only),
    "suggestions": lambda library, scope, only: [found.row() for found in suggestions(library, scope, only)],
    "agents": lambda library, scope, only: figures.agents(library.journal, only),
    "workflows": _workflows,
    "history": _history,
}


def insights(library: Library, scope: Scope, topic: str, only: Filter) -> dict[str, object]:
    if topic not in TOPICS:
        raise one_of("topic", topic, TOPICS)
    rows = TOPICS[topic](library, scope, only)
    return {"topic": topic, "rows": rows, "note": "" if rows else "The journal has too little data for this yet."}
