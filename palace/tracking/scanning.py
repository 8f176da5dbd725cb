"""Ask git what has changed in a repository since the last snapshot, and work out whose change that is."""

import os
from collections.abc import Callable

from palace import files
from palace.checks.shell.commands import Command
from palace.git import Git, GitFailed
from palace.journal import clock, slots
from palace.tracking import authorship, snapshots
from palace.tracking.change_log import Change, ChangeLog
from palace.tracking.session import Session
from palace.tracking.snapshots import EarlierFile, Snapshot

_MAX_CHANGES = 500
_MAX_LOOKED_AT = 5000


def _is_a_repository(folder: str) -> bool:
    return os.path.exists(os.path.join(folder, ".git"))


class Scan:
    def __init__(
        self, session: Session, program_running_at: Callable[[float], float | None], commands: list[Command], at: float
    ) -> None:
        """`commands` are those of a call that began just after the last snapshot, and `at` is its logical time."""
        self._session = session
        self._log = ChangeLog(session)
        self._program_running_at = program_running_at
        self._at = at
        writes_by_hand = any(map(authorship.writes_unnamed_files, commands))
        self._own_words = authorship.written_words(commands) if writes_by_hand else set()
        self._deletes = any(map(authorship.deletes_unnamed_files, commands))
        self._brings_work = any(map(authorship.brings_work, commands))

    def record_changes(self, root: str, assumed: Snapshot | None = None) -> list[str]:
        """Record and return the files that changed. With no snapshot yet, the repository stood as `assumed`."""
        name, journal, _ = self._session
        if not _is_a_repository(root):
            return []
        git = self._session.budget.git(root)
        earlier = snapshots.load(name, root) or assumed
        try:
            now = snapshots.take(name, git, clock.tick(journal), earlier)
            changed = self._record_between(git, earlier, now) if earlier and not self._brings_work else []
        except GitFailed as error:
            snapshots.drop(name, root)
            self._session.budget.leave_unchecked(f"what commands change in {root} is not checked: {error}.")
            return []
        for submodule in filter(_is_a_repository, now["files"]):
            was_clean = earlier is not None and submodule not in earlier["files"]
            clean = Snapshot(root=submodule, at=0, head="HEAD", files={})
            changed += self.record_changes(submodule, clean if was_clean else None)
        if changed:
            slots.WORKED_IN.put(journal, name, root)
        return changed

    def _logical_time_of_change(self, path: str) -> float | None:
        """That of the program that was running when the file changed. With none, the change is the user's."""
        if self._at:
            return self._at
        stamp = files.stamp(path) or files.stamp(os.path.dirname(path))
        return self._program_running_at(files.changed_at(stamp)) if stamp else None

    def _record_between(self, git: Git, earlier: Snapshot, now: Snapshot) -> list[str]:
        differing = snapshots.changed_between(git, earlier, now)
        times = {path: at for path in differing[:_MAX_LOOKED_AT] if (at := self._logical_time_of_change(path))}
        paths = [path for path in times if not os.path.isdir(path) and not self._log.is_up_to_date(path)]
        if len(paths) > _MAX_CHANGES or len(differing) > _MAX_LOOKED_AT:
            self._session.budget.leave_unchecked(
                f"{len(differing):,} files changed in {git.folder}, and only the first {_MAX_CHANGES} are checked. "
                "Add what is generated to .gitignore."
            )
        paths = paths[:_MAX_CHANGES]
        for path, before in zip(paths, snapshots.as_they_were(git, earlier, paths), strict=True):
            self._record(path, before, times[path], earlier["at"])
        return paths

    def _record(self, path: str, before: EarlierFile, at: float, since: float) -> None:
        record = self._log.record_of(path)
        was_seen_since = record is not None and record["noted"] > since
        lines = self._log.lines_last_seen(path) if was_seen_since else before.lines
        if lines is None:
            self._session.budget.leave_unchecked(
                f"a change to {path} is not checked: it is one of over {snapshots.MAX_FILES_READ} uncommitted files."
            )
            return
        change = Change(
            path,
            before.existed,
            lines,
            at,
            is_own_line=lambda line: not self._own_words.isdisjoint(authorship.words_in(line)),
            is_own=self._deletes and not os.path.lexists(path),
        )
        self._log.add(change, since)
