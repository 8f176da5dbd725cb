"""The files that a session has changed, and how its quality gates stand."""

import os
from typing import NamedTuple

from palace import files, project
from palace.checks.kinds.gate import GateState
from palace.git import Git, GitFailed
from palace.journal import slots
from palace.journal.database import Journal
from palace.journal.records import ChangedFile
from palace.languages import language_of

ChangeTimes = dict[str, float]  # When each file last changed, by its path in the project.


class QualityGate(NamedTuple):
    name: str
    state: GateState
    evidence: str
    fix: str
    required: bool
    standard: str = ""
    rule: str = ""  # Empty for the registered task.
    relevant: frozenset[str] | None = None  # The changed files that it is about; None for any.
    before: tuple[str, ...] = ("finish",)

    def concerns(self, changed: ChangeTimes) -> bool:
        return self.relevant is None or not self.relevant.isdisjoint(changed)

    def is_unmet(self, changed: ChangeTimes) -> bool:
        return self.state != "passed" and self.concerns(changed)

    @property
    def told(self) -> str:
        return f"“{self.name}” is {self.state}: {self.evidence}. {self.fix}"


def lasting_changes(journal: Journal, session: str, root: str) -> dict[str, ChangedFile]:
    """By their path in the project, without the files that git ignores or that are as they were."""
    inside = {
        path: record
        for file, record in slots.CHANGED_FILES.of(session).all(journal).items()
        if (path := project.relative(root, file)) and not _is_undone(file, record)
    }
    ignored = _ignored(root, list(inside)) if inside else set()
    return {path: record for path, record in inside.items() if path not in ignored}


def _ignored(root: str, paths: list[str]) -> set[str]:
    git = Git(root, timeout=2, GIT_LITERAL_PATHSPECS="0")
    try:
        listed = git.raw("check-ignore", "-z", "--stdin", stdin=os.fsencode("\0".join(paths)), accept=range(2))
    except GitFailed:
        return set()
    return set(os.fsdecode(listed).split("\0"))


def _is_undone(file: str, record: ChangedFile) -> bool:
    if not record["existed"]:
        return not os.path.lexists(file)
    return record["original"] == files.fingerprint(files.line_hashes(files.utf8_or_none(file)))


def change_times(records: dict[str, ChangedFile]) -> ChangeTimes:
    """Logs, caches and reports that a program left behind do not count."""
    return {path: record["at"] for path, record in records.items() if record["sure"] or language_of(path)}
