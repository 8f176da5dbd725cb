"""A repository's uncommitted work at one moment, so that later changes can be told from it."""

import os
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple, TypedDict

from palace import cache, files, folders, spelling
from palace.errors import Unreadable
from palace.tracking.open_calls import FileState

if TYPE_CHECKING:
    from palace.git import Git

MAX_FILES_READ = 500


class Snapshot(TypedDict):
    root: str
    at: float  # In logical time.
    head: str
    files: dict[str, FileState]  # By absolute path. The lines of only the newest are kept.


class EarlierFile(NamedTuple):
    existed: bool
    lines: list[int] | None  # Their hashes; None if they are not known.


def _folder(session: str) -> str:
    return folders.state("calls", f"{files.fingerprint(session)}-trees")


def _file(session: str, root: str) -> str:
    return os.path.join(_folder(session), files.fingerprint(root))


def exists(session: str, root: str) -> bool:
    return os.path.exists(_file(session, root))


def load(session: str, root: str) -> Snapshot | None:
    found: Snapshot | None = cache.load(_file(session, root))
    return found


def roots(session: str) -> list[str]:
    """The repositories that the session has a snapshot of."""
    return [snapshot["root"] for snapshot in cache.load_all(_folder(session))]


def drop(session: str, root: str) -> None:
    with suppress(OSError):
        os.unlink(_file(session, root))


def drop_others(session: str, root: str) -> None:
    with suppress(OSError):
        for entry in os.scandir(_folder(session)):
            if entry.path != _file(session, root):
                os.unlink(entry.path)


def _absolute(git: "Git", path: str) -> str:
    return os.path.normpath(os.path.join(git.folder, path))


def take(session: str, git: "Git", at: float, earlier: Snapshot | None) -> Snapshot:
    """Make a snapshot, and keep it as the session's latest. Raises `GitFailed`."""
    status = git.status()
    paths = [_absolute(git, file.path) for file in status.files if not spelling.is_a_file_managers(file.path)]
    stamps = {path: files.stamp(path) for path in paths}
    newest_first = sorted(paths, key=lambda path: stamps[path] or (0,), reverse=True)
    to_read = set(newest_first[:MAX_FILES_READ])
    known = earlier["files"] if earlier else {}

    def state_of(path: str) -> FileState:
        stamp = stamps[path]
        if path in known and known[path][0] == stamp:
            return known[path]
        if stamp and path not in to_read:
            return stamp, None
        return stamp, files.line_hashes(files.utf8_or_none(path)) or []

    now = Snapshot(root=git.folder, at=at, head=status.head, files={path: state_of(path) for path in paths})
    cache.save(_file(session, git.folder), now)
    return now


def changed_between(git: "Git", earlier: Snapshot, now: Snapshot) -> list[str]:
    """The files that have changed in between, also if they were committed."""
    paths = {*now["files"], *earlier["files"], *_committed_between(git, earlier["head"], now["head"])}
    unchanged = {path for path, (stamp, _) in earlier["files"].items() if stamp == files.stamp(path)}
    return sorted(paths - unchanged)


def _committed_between(git: "Git", old: str, new: str) -> list[str]:
    if not new or new == old:
        return []
    compared = [old, new] if old else ["--root", "--no-commit-id", new]
    return [_absolute(git, path) for path in git.fields("diff-tree", "-r", "--name-only", "-z", *compared)]


def as_they_were(git: "Git", earlier: Snapshot, paths: list[str]) -> Iterator[EarlierFile]:
    """Each file at the time of a snapshot. One that was committed then is read from git."""
    committed = [path for path in paths if path not in earlier["files"]]
    revision = earlier["head"] or "none"
    names = [f"{revision}:{os.path.relpath(path, git.folder).replace(os.sep, '/')}" for path in committed]
    blobs = dict(zip(committed, git.blobs(names, files.MAX_FILE_BYTES), strict=True))
    for path in paths:
        if path in blobs:
            yield EarlierFile(blobs[path] is not None, _hashes_of(blobs[path] or b""))
        else:
            stamp, lines = earlier["files"][path]
            yield EarlierFile(stamp is not None, lines)


def _hashes_of(blob: bytes) -> list[int]:
    try:
        return files.line_hashes(files.decode_utf8(blob)) or []
    except Unreadable:
        return []
