"""A vault's git repository: its refs and its objects. Commits are built aside, away from the work tree."""

import os
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from typing import NamedTuple

from palace.errors import PalaceError
from palace.git import Git, GitFailed
from palace.sync.cloning import GIVING_UP_ON_A_STALL, NETWORK_SECONDS, remote_failure
from palace.vault import icloud
from palace.vault.folder import Vault
from palace.vault.write import locked

ANY_SIZE = 2**40
_NO_FILE = "000000"
_BRANCHES = "refs/heads/"
# A push sends what the objects hold, and not what `git replace` shows in their place.
_VARIABLES = {"GIT_NO_REPLACE_OBJECTS": "1"} | GIVING_UP_ON_A_STALL
_BUSY = {
    "MERGE_HEAD": "a merge is in progress",
    "CHERRY_PICK_HEAD": "a cherry-pick is in progress",
    "REVERT_HEAD": "a revert is in progress",
    "rebase-merge": "a rebase is in progress",
    "rebase-apply": "a rebase is in progress",
    "index.lock": "another git program is using it (if none is, delete .git/index.lock)",
}


class TreeEntry(NamedTuple):
    mode: str
    blob: str

    @property
    def is_file(self) -> bool:
        """As opposed to a link or a submodule."""
        return self.mode.startswith("100")


Tree = dict[str, TreeEntry]
TreeEdit = Mapping[str, TreeEntry | None]  # None removes the path.


class Busy(PalaceError):
    """Somebody else is at work in the repository."""


def difference(before: TreeEdit, after: TreeEdit) -> dict[str, TreeEntry | None]:
    """The edit that turns one tree into the other."""
    paths = sorted(before.keys() | after.keys())
    return {path: after.get(path) for path in paths if before.get(path) != after.get(path)}


def edited(tree: Tree, edit: TreeEdit) -> Tree:
    return {path: entry for path, entry in {**tree, **edit}.items() if entry}


def set_entries(index: Git, edit: TreeEdit) -> None:
    """Apply an edit to an index. Removals go first, so that a folder can take a file's place."""
    if removals := [f"{path}\0" for path, entry in edit.items() if not entry]:
        index("update-index", "--force-remove", "-z", "--stdin", stdin=os.fsencode("".join(removals)))
    additions = [f"{entry.mode} {entry.blob}\t{path}\0" for path, entry in edit.items() if entry]
    index("update-index", "-z", "--index-info", stdin=os.fsencode("".join(additions)))


def _entry_after(header: str) -> TreeEntry | None:
    """What a line of a raw diff leaves at its path. A merge's line has a mode and a blob for each parent."""
    columns = header.lstrip(":").split()[:-1]
    mode = columns[len(columns) // 2 - 1]
    return None if mode == _NO_FILE else TreeEntry(mode, columns[-1])


class Repository:
    def __init__(self, vault: Vault) -> None:
        self.vault = vault
        try:
            self.top = os.path.realpath(Git(vault.root)("rev-parse", "--show-toplevel"))
        except GitFailed as error:
            raise PalaceError(
                f"Vault {vault.alias!r} is not a usable git repository ({error}). Clone it, or drop `sync`."
            ) from None
        self.git = Git(self.top, NETWORK_SECONDS, variables=_VARIABLES)
        self.folder = self.git("rev-parse", "--absolute-git-dir")
        inner = os.path.relpath(vault.root, self.top).replace(os.sep, "/")
        self.prefix = "" if inner == "." else inner + "/"
        self.branch = (self.git.maybe("symbolic-ref", "-q", "HEAD") or "").removeprefix(_BRANCHES)
        self.remote = self.git.maybe("config", f"branch.{self.branch}.remote") or "origin"
        self.upstream = self.git.maybe("config", f"branch.{self.branch}.merge") or _BRANCHES + self.branch

    @property
    def tracking(self) -> str:
        """The local ref that stands for the remote's branch."""
        return f"refs/remotes/{self.remote}/{self.upstream.removeprefix(_BRANCHES)}"

    def commit_of(self, name: str) -> str | None:
        return self.git.maybe("rev-parse", "--verify", "-q", f"{name}^{{commit}}")

    def contains(self, commit: str | None, ancestor: str | None) -> bool:
        if not ancestor:
            return True
        return commit is not None and self.git.maybe("merge-base", "--is-ancestor", ancestor, commit) is not None

    def require_idle(self) -> None:
        for name, cause in _BUSY.items():
            if os.path.exists(os.path.join(self.folder, name)):
                raise Busy(f"Vault {self.vault.alias!r} was left alone: {cause}. Finish that, then sync again.")
        if self.git("ls-files", "--unmerged"):
            raise Busy(f"Vault {self.vault.alias!r} was left alone: it has unresolved conflicts. Resolve them first.")

    def network_lock(self, wait: float) -> AbstractContextManager[None]:
        """Held while the remote is used. It is not the vault's lock, so that a slow remote holds up no write."""
        return locked(self.vault.root + "\0network", wait)

    def default_branch(self) -> str | None:
        """The full name of the branch that a clone of the remote would get; None if the remote is empty."""
        try:
            listed = self.git("ls-remote", "--symref", "--", self.remote, "HEAD").split()
        except GitFailed as error:
            raise remote_failure(f"reach the remote of vault {self.vault.alias!r}", error) from None
        return listed[1] if listed[:1] == ["ref:"] else None

    def fetch(self) -> str | None:
        """The remote's newest commit; None if it has no such branch yet. A rewritten history is refused."""
        # Any git program may move the tracking branch, so Palace keeps its own ref for where the remote stood.
        own_ref = self.tracking.replace("refs/remotes/", "refs/palace/", 1)
        last = self.commit_of(own_ref) or self.commit_of(self.tracking)
        try:
            if last:
                self.git("update-ref", own_ref, last)
            only_this = ("--no-tags", "--no-prune", "--no-recurse-submodules", "--no-auto-gc", "--refmap=")
            self.git("fetch", *only_this, "--", self.remote, f"+{self.upstream}:{self.tracking}")
        except GitFailed as error:
            if "couldn't find remote ref" in str(error) and not last:
                return None
            raise remote_failure(f"fetch vault {self.vault.alias!r}", error) from None
        newest = self.commit_of(self.tracking)
        if last and not self.contains(newest, last) and self.contains(self.commit_of("HEAD"), last):
            raise PalaceError(
                f"The remote history of vault {self.vault.alias!r} was rewritten, so the vault is left as it was. "
                f"Ask the team why; to follow it, run `git rebase --onto {self.tracking} {last[:12]}` in {self.top}."
            )
        if newest and newest != last:
            self.git("update-ref", own_ref, newest)
        return newest

    def push(self, commit: str, ref: str) -> None:
        """Send one commit to one ref, and nothing beside it. Raises `GitFailed`."""
        only_this = ("--no-follow-tags", "--no-recurse-submodules")
        self.git("push", "--quiet", *only_this, "--", self.remote, f"{commit}:{ref}")

    def parents_of(self, commit: str) -> list[str]:
        return self.git("rev-parse", f"{commit}^@").split()

    def authors(self, commits: str, paths: list[str]) -> list[str]:
        """Who changed the files in a range of commits."""
        lines = self.git("rev-list", "--format=%an", commits, "--", *paths).splitlines()
        return list(dict.fromkeys(lines[1::2]))  # Each name follows a line with its commit.

    def uncommitted(self, folder: str = "") -> list[str]:
        """The files in a folder that differ from the last commit, or that git neither tracks nor ignores."""
        committed = self.commit_of("HEAD") or self.write_tree({})
        place = ("--", folder or ".")
        staged = self.git.fields("diff-index", "--cached", "--name-only", "-z", committed, *place)
        unstaged = self.git.fields("ls-files", "--modified", "--others", "--exclude-standard", "-z", *place)
        return [path for path in sorted({*staged, *unstaged}) if not icloud.is_evicted(os.path.join(self.top, path))]

    def tree(self, name: str | None) -> Tree:
        """The files of a commit or of a tree object."""
        tree: Tree = {}
        for row in self.git.fields("ls-tree", "-r", "-z", name) if name else ():
            head, _, path = row.partition("\t")
            mode, _, blob = head.split()
            tree[path] = TreeEntry(mode, blob)
        return tree

    def renames(self, before: Tree, after: Tree) -> dict[str, str]:
        """Each old path, and its new one."""
        left, came = (
            {path: tree[path] for path in tree.keys() - other.keys()}
            for tree, other in ((before, after), (after, before))
        )
        if not (left and came):
            return {}
        trees = map(self.write_tree, (left, came))
        fields = self.git.fields("diff-tree", "-r", "-z", "-M", "--diff-filter=R", "--name-status", *trees)
        return dict(zip(fields[1::3], fields[2::3], strict=True))

    def versions_since(self, old: str | None, new: str) -> list[tuple[str, TreeEntry | None]]:
        """Each state that the commits in between gave a file, also in resolving a merge. None is a deletion."""
        commits = self.git.raw("rev-list", f"{old}..{new}" if old else new, "--")
        options = ("-r", "-c", "--root", "--raw", "--no-commit-id", "--no-abbrev", "--no-renames", "-z")
        fields = self.git.fields("diff-tree", "--stdin", *options, stdin=commits)
        return [(path, _entry_after(header)) for header, path in zip(fields[::2], fields[1::2], strict=True)]

    def filtered(self, paths: list[str]) -> set[str]:
        """The paths whose blobs are not their content, as with LFS or encryption."""
        request = os.fsencode("\0".join(paths))
        fields = self.git("check-attr", "-z", "--stdin", "filter", stdin=request).split("\0")
        return {path for path, driver in zip(fields[::3], fields[2::3], strict=False) if driver != "unspecified"}

    def content(self, path: str, entry: TreeEntry) -> bytes:
        """What git would write for the entry at this path."""
        return self.git.raw("cat-file", "--filters", f"--path={path}", entry.blob)

    def contents(self, versions: list[tuple[str, TreeEntry]]) -> list[bytes]:
        """Like `content`, for many. It starts a process only for each file that has a filter."""
        filtered = self.filtered([path for path, entry in versions if entry.is_file])
        blobs = self.git.blobs([entry.blob for _, entry in versions], ANY_SIZE)
        return [
            self.content(path, entry) if path in filtered else blob or b""
            for (path, entry), blob in zip(versions, blobs, strict=True)
        ]

    def store(self, content: bytes, path: str) -> TreeEntry:
        """A blob, made through the filters of `path`."""
        return TreeEntry("100644", self.git("hash-object", "-w", "--stdin", f"--path={path}", stdin=content))

    @contextmanager
    def scratch_index(self) -> Iterator[tuple[Git, str]]:
        """git with an empty index of its own, and that index's path."""
        with tempfile.TemporaryDirectory(prefix="palace-") as folder:
            path = os.path.join(folder, "index")
            yield Git(self.top, NETWORK_SECONDS, variables=_VARIABLES | {"GIT_INDEX_FILE": path}), path

    def write_tree(self, tree: TreeEdit) -> str:
        with self.scratch_index() as (index, _):
            set_entries(index, tree)
            return index("write-tree")
