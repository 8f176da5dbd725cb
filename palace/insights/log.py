"""Recent events, for `palace log`."""

from palace.journal import events
from palace.journal.database import Journal
from palace.journal.events import Event, EventKind

_LOGGED: tuple[EventKind, ...] = (
    "acknowledged", "unacknowledged", "refused", "asked", "blocked", "warned", "waived", "paused", "resumed",
    "judged",
)  # fmt: skip


def recent(journal: Journal, project: str, since: float, limit: int) -> list[tuple[Event, list[str]]]:
    """Oldest first. One delivery is an event for each standard, so those come as one, with their keys."""
    deliveries: dict[tuple[str, int], tuple[Event, list[str]]] = {}
    for event in events.read(journal, "delivered", since=since, limit=limit * 200, project=project):
        _, standards = deliveries.setdefault((event["session"], int(event["at"])), (event, []))
        standards.append(event["standard"])
    others = [
        (event, list[str]()) for event in events.read(journal, *_LOGGED, since=since, limit=limit, project=project)
    ]
    return sorted([*deliveries.values(), *others], key=lambda entry: entry[0]["at"])[-limit:]
