"""Keep the lines that a session added to each file, apart from those that only may be its own."""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from palace import files
from palace.conversation.state import Conversation
from palace.journal import clock, slots
from palace.journal.records import ChangedFile

_REWRITE_SECONDS = 120


class Change(NamedTuple):
    path: str
    existed: bool
    before: list[int]  # The hashes of lines that are not new.
    at: float  # When it happened, as far as gates go.
    is_own_line: Callable[[str], bool]
    is_own: bool  # Whether the agent surely touched the file, even if no new line shows it.
    was_checked: bool = False  # Whether its result was judged beforehand.


def stamp_of(path: str) -> list[int] | None:
    return list(files.stamp(path) or ()) or None


class Ledger:
    def __init__(self, conversation: Conversation) -> None:
        self._journal, self._session = conversation.journal, conversation.session
        self._records = slots.CHANGED_FILES.of(self._session)

    def record_of(self, path: str) -> ChangedFile | None:
        return self._records.get(self._journal, path)

    def last_seen(self, path: str) -> list[int]:
        return slots.UNCOMMITTED_LINES.of(self._session).get(self._journal, path) or []

    def another_agents(self, path: str, since: float) -> ChangedFile | None:
        """What another session has written to the file meanwhile."""
        writer = slots.LAST_WRITER.get(self._journal, path)
        record = (
            slots.CHANGED_FILES.of(writer).get(self._journal, path) if writer not in (None, self._session) else None
        )
        return record if record and record["noted"] > since else None

    def note(self, change: Change, since: float) -> None:
        path, text = change.path, files.utf8_or_none(change.path)
        hashes, theirs = files.line_hashes(text) or [], self.another_agents(path, since)
        added = Counter(hashes) - Counter(change.before) - Counter(theirs["wrote"] if theirs else ())
        if theirs and theirs["stamp"] == stamp_of(path) and not (change.is_own or any(added)):
            return
        texts = dict(zip(hashes, (text or "").split("\n"), strict=False))
        wrote = [line for line in added.elements() if change.is_own_line(texts[line])]
        record = self.record_of(path) or _first_record(change)
        record["wrote"] = list((Counter(record["wrote"] + wrote) & Counter(hashes)).elements())
        record["generated"] = list(
            ((Counter(record["generated"]) + added - Counter(wrote)) & Counter(hashes)).elements()
        )
        record["by_shell"] |= not change.was_checked
        record |= {"stamp": stamp_of(path), "noted": clock.tick(self._journal, change.at), "stirred": change.at}
        if change.is_own or any(wrote):
            record |= {"sure": True, "at": change.at}
            slots.LAST_WRITER.put(self._journal, path, self._session)
        self._records.put(self._journal, path, record)
        slots.UNCOMMITTED_LINES.of(self._session).put(self._journal, path, hashes)

    def follow_git(self, at: float) -> None:
        """What the agent's own checkout or stash did to its files is a change, but not the user's rewrite."""
        for path, record in self._records.all(self._journal).items():
            if (stamp := stamp_of(path)) != record["stamp"]:
                self._records.put(self._journal, path, record | {"stamp": stamp, "at": at})

    def rewritten_by_user(self, now: float) -> dict[str, int]:
        """Files in which the agent's lines were undone within two minutes, each with the count of lines."""
        found = {}
        for path, record in self._records.all(self._journal).items():
            stamp = stamp_of(path)
            if stamp == record["stamp"] or record.get("rewritten") == record["noted"]:
                continue
            lost = Counter(filter(None, record["wrote"])) - Counter(files.line_hashes(files.utf8_or_none(path)))
            changed_at = stamp[1] / 1e9 if stamp else now
            if lost and changed_at - record["noted"] <= _REWRITE_SECONDS:
                found[path] = lost.total()
            self._records.put(self._journal, path, record | {"rewritten": record["noted"]})
        return found


def _first_record(change: Change) -> ChangedFile:
    return ChangedFile(
        wrote=[],
        generated=[],
        existed=change.existed,
        original=files.fingerprint(change.before) if change.before else None,
        sure=False,
        by_shell=False,
        at=change.at,
        noted=0,
        stamp=None,
    )
