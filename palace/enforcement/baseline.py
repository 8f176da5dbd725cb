"""A repository's uncommitted work at one moment, so that later changes can be told from it."""

import os
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple, TypedDict

from palace import cache, files
from palace.enforcement.pending import baseline_file
from palace.errors import Unreadable
from palace.git import Git

MAX_FILES_READ = 500

Lines = list[int]  # Hashes.


class Baseline(TypedDict):
    root: str
    at: float
    head: str
    files: dict[str, tuple[files.Stamp, Lines | None]]  # By absolute path. The lines of only the newest are kept.


class Before(NamedTuple):
    existed: bool
    lines: Lines | None  # None if they are not known.


def lines_of(path: str) -> Lines:
    return files.line_hashes(files.utf8_or_none(path)) or []


def load(session: str, root: str) -> Baseline | None:
    found: Baseline | None = cache.load(baseline_file(session, root))
    return found


def roots(session: str) -> list[str]:
    folder = baseline_file(session)
    kept = (cache.load(os.path.join(folder, name)) for name in (os.listdir(folder) if os.path.isdir(folder) else ()))
    return [baseline["root"] for baseline in kept if baseline]


def drop(session: str, root: str) -> None:
    with suppress(OSError):
        os.unlink(baseline_file(session, root))


def take(session: str, git: Git, at: float, earlier: Baseline | None) -> Baseline:
    """Raises `GitFailed`."""
    head, dirty = git.state()
    stamps = {path: files.stamp(path) for path in (os.path.normpath(os.path.join(git.folder, name)) for name in dirty)}
    newest = set(sorted(stamps, key=lambda path: stamps[path] or (0,), reverse=True)[:MAX_FILES_READ])
    known = earlier["files"] if earlier else {}

    def as_it_stands(path: str) -> tuple[files.Stamp, Lines | None]:
        if path in known and known[path][0] == stamps[path]:
            return known[path]
        return stamps[path], lines_of(path) if path in newest or not stamps[path] else None

    now = Baseline(root=git.folder, at=at, head=head, files={path: as_it_stands(path) for path in stamps})
    cache.save(baseline_file(session, git.folder), now)
    return now


def differing(git: Git, earlier: Baseline, now: Baseline) -> list[str]:
    """The files that have changed in between, also if they were committed."""
    moved = earlier["head"] != now["head"] and now["head"]
    compared = [earlier["head"], now["head"]] if earlier["head"] else ["--root", "--no-commit-id", now["head"]]
    committed = git.fields("diff-tree", "-r", "--name-only", "-z", *compared) if moved else []
    paths = {
        *now["files"],
        *earlier["files"],
        *(os.path.normpath(os.path.join(git.folder, name)) for name in committed),
    }
    return sorted(
        path for path in paths if path not in earlier["files"] or earlier["files"][path][0] != files.stamp(path)
    )


def as_they_were(git: Git, earlier: Baseline, paths: list[str]) -> Iterator[Before]:
    clean = [path for path in paths if path not in earlier["files"]]
    names = [f"{earlier['head'] or 'none'}:{os.path.relpath(path, git.folder).replace(os.sep, '/')}" for path in clean]
    blobs = dict(zip(clean, git.blobs(names, files.MAX_FILE_BYTES), strict=True))
    for path in paths:
        if path in blobs:
            yield Before(blobs[path] is not None, _hashes_of(blobs[path] or b""))
        else:
            stamp, lines = earlier["files"][path]
            yield Before(stamp is not None, lines)


def _hashes_of(blob: bytes) -> Lines:
    try:
        return files.line_hashes(files.decode_utf8(blob)) or []
    except Unreadable:
        return []
