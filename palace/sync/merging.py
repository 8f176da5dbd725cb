"""Merge two trees so that nothing is lost and no conflict marker is ever written."""

from typing import NamedTuple

from palace.line_merge import merge_lines
from palace.sync.repository import Repository, Tree, TreeEntry
from palace.sync.work_tree import conflict_name


class Conflict(NamedTuple):
    path: str
    copy: str | None  # Where our version is kept; None if we had deleted the file.


class Merge(NamedTuple):
    tree: Tree
    conflicts: list[Conflict]
    copies: Tree  # Our side of each conflict, under its copy's name.


def merge_file(
    repository: Repository, path: str, ours: TreeEntry, base: TreeEntry | None, theirs: TreeEntry
) -> TreeEntry | None:
    """None if the two sides are in conflict."""
    if not (ours.is_file and theirs.is_file):
        return None
    original = repository.content(path, base) if base and base.is_file else b""
    merged = merge_lines(repository.content(path, ours), original, repository.content(path, theirs))
    return None if merged is None else TreeEntry(theirs.mode, repository.store(merged, path).blob)


def _renamed(tree: Tree, names: dict[str, str]) -> Tree:
    """A name that is taken stays with its own file."""
    return {names[path] if path in names and names[path] not in tree else path: entry for path, entry in tree.items()}


def _under_one_name(repository: Repository, base: Tree, ours: Tree, theirs: Tree) -> tuple[Tree, Tree, Tree]:
    """Give a renamed note its new name on every side, so that the other side's edit follows it."""
    own, other = repository.renames(base, ours), repository.renames(base, theirs)
    both = {own[path]: name for path, name in other.items() if path in own}  # The team's name stands.
    own = {path: name for path, name in own.items() if path not in other and name not in theirs}
    other = {path: name for path, name in other.items() if name not in ours or path not in ours}
    return _renamed(base, own | other), _renamed(ours, other | both), _renamed(theirs, own)


def merge(repository: Repository, base_commit: str | None, ours: Tree, their_commit: str) -> Merge:
    """In a conflict, theirs stands."""
    base, theirs = repository.tree(base_commit), repository.tree(their_commit)
    # What the team has had since, as through a pull request, is no longer a change of ours.
    passed_through = set(repository.versions_since(base_commit, their_commit))
    settled = {path for path in base.keys() | ours.keys() if (path, ours.get(path)) in passed_through}
    base = {path: entry for path, entry in base.items() if path not in settled}
    base |= {path: ours[path] for path in settled & ours.keys()}
    base, ours, theirs = _under_one_name(repository, base, ours, theirs)
    merged = Merge({}, [], {})
    for path in sorted(base.keys() | ours.keys() | theirs.keys()):
        old, own, other = base.get(path), ours.get(path), theirs.get(path)
        if own in (old, other):
            result = other
        elif other == old:
            result = own
        elif not (own and other and (result := merge_file(repository, path, own, old, other))):
            result = other
            merged.conflicts.append(Conflict(path, copy := conflict_name(path) if own else None))
            merged.copies.update({copy: own} if copy and own else {})
        if result:
            merged.tree[path] = result
    return merged
