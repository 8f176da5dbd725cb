"""The files that a session has changed in one project."""

import os
from collections.abc import Iterable

from palace import files
from palace.checks.gather import WorkingFolder
from palace.journal import slots
from palace.journal.records import ChangedFile
from palace.places import Places
from palace.tracking.session import Session

ChangeTimes = dict[str, float]  # When each file last changed, by its path in the project.


def lasting_changes(session: Session, root: str) -> dict[str, ChangedFile]:
    """Each changed file by its path in the project, without those that git ignores or that are as they were."""
    folder = WorkingFolder(root, root)
    inside = {
        path: record
        for file, record in slots.CHANGED_FILES.of(session.name).all(session.journal).items()
        if (path := folder.locate(file)) and not _is_undone(file, record)
    }
    ignored = session.budget.git(root).ignored(_outside_submodules(root, inside)) if inside else set()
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
