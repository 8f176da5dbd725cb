"""What the standards caught, missed and cost in each project."""

from collections import Counter, defaultdict
from typing import TypedDict

from palace.journal import totals
from palace.journal.database import Journal
from palace.journal.totals import Filter
from palace.standards.scope import Scope


class StandardInProject(TypedDict):
    project: str
    standard: str
    title: str
    caught: int
    fixed: int
    corrections: int
    deliveries: int
    tokens: int


def by_project(journal: Journal, scope: Scope, only: Filter) -> list[StandardInProject]:
    """This project comes first."""
    counted: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for project, key, kind, number, tokens in totals.by_project(journal, only):
        if key:
            counted[project, key].update({kind: number, "tokens": int(tokens)})
    rows = [
        StandardInProject(
            project=project,
            standard=key,
            title=standard.title if (standard := scope.rulebook.find(key)) else key,
            caught=counts["blocked"] + counts["warned"],
            fixed=counts["fixed"],
            corrections=counts["corrected"],
            deliveries=counts["delivered"],
            tokens=counts["tokens"],
        )
        for (project, key), counts in counted.items()
    ]
    return sorted(rows, key=lambda row: (row["project"] != scope.name, row["project"], -row["caught"], -row["tokens"]))
