"""Hold the files that a session changed to the rules, and tell whose each violation is."""

import os
from collections import Counter
from contextlib import suppress
from typing import Literal, NamedTuple

from palace import files
from palace.actions.action import Action
from palace.checks import engine, gather
from palace.checks.subjects import File
from palace.conversation.state import Conversation
from palace.decision.deciding import Actor, decide
from palace.decision.verdict import Violation
from palace.enforcement import open_violations
from palace.enforcement.explaining import tell_of_misses
from palace.errors import Unreadable
from palace.git import GitFailed
from palace.journal.records import ChangedFile
from palace.places import Places
from palace.tracking.change_log import stored_stamp

Author = Literal["wrote", "generated"]
_AUTHORS: tuple[Author, ...] = ("wrote", "generated")


class NewViolation(NamedTuple):
    violation: Violation
    author: Author  # The agent wrote it, or a program that it ran generated it.


def new_violations(conversation: Conversation, records: dict[str, ChangedFile]) -> list[NewViolation]:
    """What the session's changes to one project break. What stood there before, or is the user's, is left out."""
    root = conversation.root
    shown = {path: file for path, record in records.items() if (file := _file_now(root, path, record))}
    _give_old_texts(conversation, records, shown)
    folder = gather.WorkingFolder(root, root, Places(conversation.scope.project, conversation.places.budget))
    actor = Actor(conversation.journal, conversation.session, root)
    verdict = decide(Action(folder, given=list(shown.values())), conversation.scope, actor)
    tell_of_misses(conversation, verdict)
    raised = open_violations.still_open(conversation)
    # An edit tool's call was judged on exactly what it added; a changed line may hold an older violation.
    unjudged = [
        violation
        for violation in open_violations.unsilenced(conversation, verdict.violations)
        if records[violation.file or ""]["by_shell"] or open_violations.identity(violation) in raised
    ]
    authorship = _Authorship(records, shown)
    # Of equal lines, the later one is more often the new one.
    latest_first = [NewViolation(found, author) for found in reversed(unjudged) if (author := authorship.of(found))]
    return latest_first[::-1]


def _file_now(root: str, path: str, record: ChangedFile) -> File | None:
    """None if what has become of the file is not the session's doing."""
    absolute = os.path.join(root, path)
    if not os.path.lexists(absolute):
        return File(path, "delete") if record["existed"] and not record["stamp"] else None
    file = gather.from_disk(root, path, "modify" if record["existed"] else "create", decode=files.decode_utf8)
    if file.is_binary and files.text_or_none(absolute) is not None:
        file.unreadable = files.NOT_UTF8
    is_as_left = stored_stamp(absolute) == record["stamp"]
    return file if file.is_binary or file.unreadable or is_as_left or record["wrote"] else None


def _give_old_texts(conversation: Conversation, records: dict[str, ChangedFile], shown: dict[str, File]) -> None:
    """Give each file its committed text, if that is how the session found it.

    That tells an edit inside an old violation from a new one.
    """
    edited = [
        path for path, file in shown.items() if file.text and records[path]["existed"] and records[path]["by_shell"]
    ]
    git = conversation.places.budget.git(conversation.root)
    with suppress(GitFailed):
        blobs = git.blobs([f"HEAD:{path}" for path in edited], files.MAX_FILE_BYTES)
        for path, blob in zip(edited, blobs, strict=True):
            with suppress(Unreadable):
                text = files.decode_utf8(blob or b"")
                if files.fingerprint(files.line_hashes(text)) == records[path]["original"]:
                    shown[path].before = text


class _Authorship:
    """Says whose a violation is. Each line that was added accounts for one violation of a rule."""

    def __init__(self, records: dict[str, ChangedFile], subjects: dict[str, File]) -> None:
        self._records = records
        self._subjects = subjects
        self._lines: dict[str, list[int]] = {}
        self._unclaimed: dict[tuple[str, str, Author], Counter[int]] = {}

    def of(self, violation: Violation) -> Author | None:
        """None if it was there before, or is the user's."""
        path = violation.file or ""
        finding = violation.finding
        record = self._records[path]
        if finding.line is None:
            if engine.reads_content(violation.check) and record["existed"]:
                return None
            return "wrote" if record["sure"] else "generated"
        if path not in self._lines:
            self._lines[path] = files.line_hashes(self._subjects[path].text) or []
        # With no old text, a change further down in a long match may be an edit inside an old violation.
        last_line = finding.last_line if self._subjects[path].before is not None else finding.line
        for author in _AUTHORS:
            unclaimed = self._unclaimed.setdefault((path, violation.rule.id, author), Counter(record[author]))
            for line in self._lines[path][finding.line - 1 : last_line]:
                if line and unclaimed[line] > 0:
                    unclaimed[line] -= 1
                    return author
        return None
