"""The files that a session has changed, and how its quality gates stand."""

import os
from collections.abc import Iterable
from typing import NamedTuple

from palace import files
from palace.checks.gather import WorkingFolder
from palace.checks.kinds.gate import GateState
from palace.git import HOOK_SECONDS, Git
from palace.journal import slots
from palace.journal.database import Journal
from palace.journal.records import ChangedFile
from palace.places import Places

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
    folder = WorkingFolder(root, root)
    inside = {
        path: record
        for file, record in slots.CHANGED_FILES.of(session).all(journal).items()
        if (path := folder.locate(file)) and not _is_undone(file, record)
    }
    ignored = Git(root, HOOK_SECONDS).ignored(_outside_submodules(root, inside)) if inside else set()
    return {path: record for path, record in inside.items() if path not in ignored}


def _outside_submodules(root: str, paths: Iterable[str]) -> list[str]:
    """git refuses to say of a submodule's file whether it is ignored."""
    places = Places(None)
    return [path for path in paths if len(places.owners(os.path.join(root, path))) <= len(places.owners(root + os.sep))]


def _is_undone(file: str, record: ChangedFile) -> bool:
    if not record["existed"]:
        return not os.path.lexists(file)
    return record["original"] == files.fingerprint(files.line_hashes(files.utf8_or_none(file)))


def change_times(records: dict[str, ChangedFile]) -> ChangeTimes:
    """What a program, the user or another agent may have changed does not count."""
    return {path: record["at"] for path, record in records.items() if record["sure"]}
