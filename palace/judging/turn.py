"""Gather what a turn did in one project, from its notes and the record of its changes."""

import os
from collections.abc import Iterator

from palace import files
from palace.checks import gather
from palace.checks.subjects import File
from palace.journal.records import ChangedFile
from palace.judging.work import RanCommand, WorkToJudge
from palace.tracking.session import Session
from palace.tracking.turn_notes import TurnNotes, TurnStart
from palace.tracking.work import lasting_changes


def _changed_since(session: Session, start: TurnStart, paths: list[str]) -> Iterator[File]:
    root = start["root"]
    git = session.budget.git(root)
    committed: list[bytes | None] = [None] * len(paths)
    if start["head"]:
        committed = git.blobs([f"{start['head']}:{path}" for path in paths], files.MAX_FILE_BYTES)
    for path, blob in zip(paths, committed, strict=True):
        before = start["texts"].get(path, gather.with_content(path, None, blob).text if blob is not None else None)
        if not os.path.lexists(os.path.join(root, path)):
            file = File(path, "delete", before=before)
        else:
            file = gather.from_disk(root, path, "create" if before is None else "modify")
            file.before = before
        if path in start["unread"]:
            file.unreadable = "its earlier text was not kept"
        if file.text != before or file.unreadable or file.is_binary:
            yield file


def _own_lines(record: ChangedFile) -> set[int]:
    return {*record["wrote"], *record["generated"]}


def work_of(session: Session, notes: TurnNotes, start: TurnStart, last_message: str) -> WorkToJudge:
    """A file that only a program changed is generated, and is left out."""
    own = {path: record for path, record in lasting_changes(session, start["root"]).items() if record["sure"]}
    touched = sorted(path for path, record in own.items() if record["at"] >= start["at"])
    return WorkToJudge(
        files=list(_changed_since(session, start, touched)),
        request="\n\n".join(notes.requests()),
        commands=[RanCommand(*command) for command in notes.commands()],
        last_message=last_message,
        earlier_paths=sorted(own.keys() - touched),
        own_lines={path: _own_lines(own[path]) for path in touched},
    )
