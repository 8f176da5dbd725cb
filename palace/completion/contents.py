"""The files of a work tree, compared with those that a run saw, and with the last commit."""

import os
from itertools import filterfalse
from typing import NamedTuple

from palace import files, spelling
from palace.checks.shell.simple import UNKNOWN
from palace.checks.subjects import CannotCheck, Contents, Work
from palace.completion.runs import folder_in
from palace.errors import Unreadable
from palace.git import Git, GitFailed
from palace.journal.records import Run, SeenFiles
from palace.tracking.snapshots import MAX_FILES_READ

_GONE = "gone"


def _hash_of(file: str) -> str | None:
    """None for a submodule, and for a file that is too large."""
    if not os.path.lexists(file):
        return _GONE
    content = files.bytes_or_none(file)
    return None if content is None else files.fingerprint(content)


def seen_by_a_run(git: Git, session: str, began: float) -> SeenFiles | None:
    """The files as they stand. It is not known how a run saw one that changed after it `began`, by the clock."""
    try:
        status = git.status()
    except GitFailed:
        return None
    if not status.head or len(status.files) > MAX_FILES_READ:
        return None
    uncommitted = {}
    for path in filterfalse(spelling.is_a_file_managers, (file.path for file in status.files)):
        file = os.path.join(git.folder, path)
        stamp = files.stamp(file)
        uncommitted[path] = None if stamp and files.changed_at(stamp) > began else _hash_of(file)
    return SeenFiles(session=session, head=status.head, uncommitted=uncommitted)


class _Comparison(NamedTuple):
    differing: set[str]
    unknown: set[str]

    def cannot_tell(self, path: str) -> bool:
        """git names a submodule, and not the files in it."""
        return path in self.unknown or any(path.startswith(f"{other}/") for other in self.differing | self.unknown)


class WorkTreeContents(Contents):
    def __init__(self, git: Git, session: str) -> None:
        self._git = git
        self._session = session
        self._changed_since: dict[str, set[str]] = {}  # By commit.

    def versions_of(self, path: str) -> tuple[str, str]:
        try:
            (committed,) = self._git.blobs([f"HEAD:{path}"], files.MAX_FILE_BYTES)
            before = files.decode_utf8(committed or b"")
        except Unreadable:
            return "", ""
        except GitFailed as error:
            raise CannotCheck(f"the committed {path} cannot be read ({error})") from error
        return before, files.utf8_or_none(os.path.join(self._git.folder, path)) or ""

    def from_the_root(self, folder: str) -> str:
        root = self._git.folder
        return folder if UNKNOWN in folder else folder_in(root, os.path.join(root, os.path.expanduser(folder)))

    def is_anothers(self, run: Run) -> bool:
        return run.saw is not None and run.saw["session"] != self._session

    def unseen_by(self, run: Run, work: Work) -> list[str]:
        """By content where that is known, and otherwise by time."""
        later = work.changed_after(run)
        if not (run.saw and (comparison := self._compared_with(run.saw))):
            return later
        if self.is_anothers(run):
            counted = comparison.differing
        else:  # What others change after the agent's run holds up a commit, but is no reason to send it back.
            counted = comparison.differing.intersection(later if work.moment == "finish" else work.changed)
        return sorted(counted | {path for path in later if path in work.foreseen or comparison.cannot_tell(path)})

    def _compared_with(self, saw: SeenFiles) -> _Comparison | None:
        head = saw["head"]
        try:
            if head not in self._changed_since:
                tracked = self._git.fields("diff", "--name-only", "--no-renames", "-z", head, "--")
                untracked = self._git.fields("ls-files", "-z", "--others", "--exclude-standard")
                self._changed_since[head] = {*tracked, *filterfalse(spelling.is_a_file_managers, untracked)}
        except GitFailed:
            return None
        known = {path: seen for path, seen in saw["uncommitted"].items() if seen}
        rewritten = {path for path, seen in known.items() if _hash_of(os.path.join(self._git.folder, path)) != seen}
        differing = (self._changed_since[head] - saw["uncommitted"].keys()) | rewritten
        return _Comparison(differing, saw["uncommitted"].keys() - known.keys())
