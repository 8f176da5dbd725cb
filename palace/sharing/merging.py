"""Merge two trees so that nothing is lost and no conflict marker is ever written."""

import os
import tempfile

from palace.git import GitFailed
from palace.sharing.repository import Entry, Repository, Tree, conflict_name


def _merged_lines(repository: Repository, ours: Entry, base: Entry | None, theirs: Entry) -> Entry | None:
    if not (ours[0].startswith("100") and theirs[0].startswith("100")):
        return None
    with tempfile.TemporaryDirectory(prefix="palace-") as folder:
        paths = [os.path.join(folder, name) for name in ("ours", "base", "theirs")]
        for path, data in zip(paths, repository.read([ours, base, theirs]), strict=True):
            with open(path, "wb") as file:
                file.write(data or b"")
        try:
            return theirs[0], repository.store(repository.git.raw("merge-file", "-p", *paths))[1]
        except GitFailed:
            return None


def merge(repository: Repository, base: Tree, ours: Tree, theirs: Tree) -> tuple[Tree, dict[str, Entry], list[str]]:
    """The merged tree, the conflict copies to keep beside it, and the paths in conflict. Theirs wins."""
    merged: Tree = {}
    copies: Tree = {}
    conflicts = []
    for path in sorted(base.keys() | ours.keys() | theirs.keys()):
        old, own, other = base.get(path), ours.get(path), theirs.get(path)
        if own in (old, other):
            result = other
        elif other == old:
            result = own
        elif not (own and other and (result := _merged_lines(repository, own, old, other))):
            result = other
            conflicts.append(path)
            copies |= {conflict_name(path): own} if own else {}
        merged |= {path: result} if result else {}
    return merged, copies, conflicts
