"""Merge two trees so that nothing is lost and no conflict marker is ever written."""

from typing import NamedTuple

from palace.git import merge_lines
from palace.sync.repository import Entry, Repository, Tree
from palace.sync.work_tree import conflict_name


class Conflict(NamedTuple):
    path: str
    copy: str | None  # Where our version is kept; None if we had deleted the file.


class Merge(NamedTuple):
    tree: Tree
    conflicts: list[Conflict]


def _merge_file(repository: Repository, path: str, ours: Entry, base: Entry | None, theirs: Entry) -> Entry | None:
    if not (ours.is_file and theirs.is_file):
        return None
    original = repository.content(path, base) if base and base.is_file else b""
    merged = merge_lines(repository.content(path, ours), original, repository.content(path, theirs))
    return None if merged is None else Entry(theirs.mode, repository.store(merged, path).blob)


def merge(repository: Repository, base: Tree, ours: Tree, theirs: Tree) -> Merge:
    """In a conflict, theirs stands."""
    merged = Merge({}, [])
    for path in sorted(base.keys() | ours.keys() | theirs.keys()):
        old, own, other = base.get(path), ours.get(path), theirs.get(path)
        if own in (old, other):
            result = other
        elif other == old:
            result = own
        elif not (own and other and (result := _merge_file(repository, path, own, old, other))):
            result = other
            merged.conflicts.append(Conflict(path, conflict_name(path) if own else None))
        if result:
            merged.tree[path] = result
    return merged
