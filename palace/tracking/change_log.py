"""The lines that a session added to each file, apart from those that only may be its own."""

from collections import Counter
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from palace import files
from palace.journal import clock, slots
from palace.tracking.session import Session

if TYPE_CHECKING:
    from palace.journal.records import ChangedFile

_REWRITE_SECONDS = 120


class Change(NamedTuple):
    path: str
    existed: bool
    before: list[int]  # The hashes of lines that are not new.
    at: float  # When it happened, in logical time.
    is_own_line: Callable[[str], bool]
    is_own: bool  # Whether the agent surely touched the file, even if no new line shows it.
    was_checked: bool = False  # Whether its result was judged beforehand.


def stored_stamp(path: str) -> list[int] | None:
    """A file's stamp, as the journal keeps it."""
    stamp = files.stamp(path)
    return list(stamp) if stamp else None


class ChangeLog:
    def __init__(self, session: Session) -> None:
        self._journal = session.journal
        self._session = session.name
        self._records = slots.CHANGED_FILES.of(session.name)

    def record_of(self, path: str) -> "ChangedFile | None":
        return self._records.get(self._journal, path)

    def is_up_to_date(self, path: str) -> bool:
        """Whether the file is as the session's last recorded change left it."""
        record = self.record_of(path)
        return record is not None and record["stamp"] == stored_stamp(path)

    def lines_last_seen(self, path: str) -> list[int]:
        return slots.UNCOMMITTED_LINES.of(self._session).get(self._journal, path) or []

    def _written_by_another_session(self, path: str, since: float) -> "ChangedFile | None":
        writer = slots.LAST_WRITER.get(self._journal, path)
        if writer is None or writer == self._session:
            return None
        record = slots.CHANGED_FILES.of(writer).get(self._journal, path)
        return record if record and record["noted"] > since else None

    def add(self, change: Change, since: float) -> None:
        """Record how a file stands now. What another session has written to it `since` then is left out."""
        path = change.path
        text = files.utf8_or_none(path)
        hashes = files.line_hashes(text) or []
        added = Counter(hashes) - Counter(change.before)
        if theirs := self._written_by_another_session(path, since):
            added -= Counter(theirs["wrote"])
            is_as_they_left_it = theirs["stamp"] == stored_stamp(path)
            if is_as_they_left_it and not (change.is_own or any(added)):
                return
        line_by_hash = dict(zip(hashes, (text or "").split("\n"), strict=False))
        own_lines = Counter(line for line in added.elements() if change.is_own_line(line_by_hash[line]))
        present = Counter(hashes)
        record = self.record_of(path) or _first_record(change)
        record["wrote"] = list(((Counter(record["wrote"]) + own_lines) & present).elements())
        record["generated"] = list(((Counter(record["generated"]) + added - own_lines) & present).elements())
        record["by_shell"] |= not change.was_checked
        record["stamp"] = stored_stamp(path)
        record["noted"] = clock.tick(self._journal, change.at)
        record["stirred"] = change.at
        if change.is_own or any(own_lines):
            record["sure"] = True
            record["at"] = change.at
            slots.LAST_WRITER.put(self._journal, path, self._session)
        self._records.put(self._journal, path, record)
        slots.UNCOMMITTED_LINES.of(self._session).put(self._journal, path, hashes)

    def follow_git(self, at: float) -> None:
        """Record what the agent's own checkout or stash did to its files: a change, but not the user's rewrite."""
        for path, record in self._records.all(self._journal).items():
            if (stamp := stored_stamp(path)) != record["stamp"]:
                self._records.put(self._journal, path, record | {"stamp": stamp, "at": at})

    def rewritten_by_user(self, now: float) -> dict[str, int]:
        """Files in which the agent's lines were undone within two minutes, each with the count of lines."""
        found = {}
        for path, record in self._records.all(self._journal).items():
            stamp = files.stamp(path)
            if stored_stamp(path) == record["stamp"] or record.get("rewritten") == record["noted"]:
                continue
            lost = Counter(filter(None, record["wrote"])) - Counter(files.line_hashes(files.utf8_or_none(path)))
            changed_at = files.changed_at(stamp) if stamp else now
            if lost and changed_at - record["noted"] <= _REWRITE_SECONDS:
                found[path] = lost.total()
            self._records.put(self._journal, path, record | {"rewritten": record["noted"]})
        return found


def _first_record(change: Change) -> "ChangedFile":
    return {
        "wrote": [],
        "generated": [],
        "existed": change.existed,
        "original": files.fingerprint(change.before) if change.before else None,
        "sure": False,
        "by_shell": False,
        "at": change.at,
        "noted": 0,
        "stamp": None,
    }
