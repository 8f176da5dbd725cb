"""The repositories on disk, as a shell line finds them: their branches, and what it would stage and commit."""

import os
import time
from typing import TYPE_CHECKING

from palace import files, project
from palace.checks.shell.commands import Command
from palace.checks.shell.git_effects import Checkouts
from palace.checks.shell.simple import UNKNOWN
from palace.checks.subjects import FileAction
from palace.git import WITH_GLOBS, Git

if TYPE_CHECKING:
    from palace.checks.gather import WorkingFolder

_FRESH_SECONDS = 24 * 3600


class OnDisk(Checkouts):
    def __init__(self, folder: "WorkingFolder") -> None:
        self._folder = folder

    def _ask(self, folder: str, *arguments: str) -> str:
        return self._folder.git(self.root_of(folder)).maybe(*arguments) or ""

    def root_of(self, folder: str) -> str:
        absolute = self._folder.absolute(folder)
        around = self._folder.places.around(absolute)
        return around.root if around else absolute

    def branch_at(self, folder: str) -> str | None:
        root = self.root_of(folder)
        return project.current_branch(root) if os.path.exists(os.path.join(root, ".git")) else None

    def branch_named(self, folder: str, name: str) -> str | None:
        if name in ("-", "@{-1}"):
            return self._ask(folder, "rev-parse", "--symbolic-full-name", "@{-1}").partition("refs/heads/")[2] or None
        return name if self._ask(folder, "for-each-ref", f"refs/heads/{name}", f"refs/remotes/*/{name}") else None

    def is_path(self, folder: str, name: str) -> bool:
        if os.path.lexists(self._folder.absolute(os.path.join(folder, name))) or "*" in name:
            return True
        return bool(self._folder.git(self._folder.absolute(folder)).maybe("ls-files", "--", name.replace(UNKNOWN, "?")))

    def local_branches(self, folder: str) -> list[str]:
        return self._ask(folder, "for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads").split()

    def pushed_to(self, folder: str, branch: str) -> str:
        tracking = self._ask(folder, "for-each-ref", "--format=%(push:lstrip=3)", f"refs/heads/{branch}")
        return tracking or branch

    def why_stale(self, folder: str, base: str, has_fetched: bool) -> str:
        root = self.root_of(folder)
        trunk = project.find_trunk(self._folder.git(root)) or ""
        if not trunk.startswith("refs/remotes/"):
            return ""
        if time.time() - project.last_fetched(root) > _FRESH_SECONDS and not has_fetched:
            return "nothing has been fetched for over a day"
        lacking = self._ask(folder, "rev-list", "--count", "--end-of-options", f"{base}..{trunk}")
        return "" if lacking in ("", "0") else f"{base} is {lacking} behind {trunk.removeprefix('refs/remotes/')}"


class Staging:
    """Follows the index through a line."""

    def __init__(self, folder: "WorkingFolder", line: list[Command]) -> None:
        self._folder = folder
        self._written: list[str] = []  # By the line so far, as absolute paths.
        self.staged: dict[str, FileAction] = {}  # By the line itself.
        self.committed: dict[str, FileAction] = {}
        self._unstaged: set[str] = set()
        for command in line:
            if command.family == "git" and folder.holds(command) and not command.only_asks("git restore --staged"):
                self._follow(command)
            self._written += [path for path, how in folder.touched([command]) if how == "write"]
        if self.staged or self.committed:
            theirs = self._brought_by_a_merge()
            self.staged = {path: action for path, action in self.staged.items() if path not in theirs}
            self.committed = {path: action for path, action in self.committed.items() if path not in theirs}

    def _brought_by_a_merge(self) -> set[str]:
        """The files that the other branch of an unfinished merge has committed already."""
        root = self._folder.root or ""
        is_merging = os.path.exists(os.path.join(project.git_folder(root), "MERGE_HEAD"))
        return set(self._folder.git(root).edits_between("HEAD...MERGE_HEAD")) if is_merging else set()

    def _follow(self, command: Command) -> None:
        paths = command.operands[1:]
        if any(UNKNOWN in word for word in (command.folder, *paths)):
            return
        if command.subcommand == "add" and not command.has_option("--patch", "--interactive", "-N"):
            if paths or command.has_option("--all", "--update"):
                self.staged |= self._changes(command, paths, untracked=not command.has_option("--update"))
        elif command.subcommand == "commit":
            self._commit(command, paths)
        elif command.subcommand == "reset" or command.has_option("--staged", "--cached"):
            named = [self._folder.absolute(command.locate(path)) for path in paths if not path.startswith("HEAD")]
            self._unstage(named or [self._folder.root or ""])

    def _unstage(self, named: list[str]) -> None:
        self._unstaged.update(named)
        self.staged = {path: action for path, action in self.staged.items() if not self._is_among(path, named)}

    def _is_among(self, path: str, named: list[str] | set[str]) -> bool:
        return any(files.is_within(os.path.join(self._folder.root or "", path), given) for given in named)

    def _commit(self, command: Command, paths: list[str]) -> None:
        if paths or command.has_option("--all"):
            self.committed |= self._changes(command, paths, untracked=False)
        if not paths or command.has_option("-i", "--include"):
            for file in self._git(command).uncommitted(untracked=False):
                if file.staged and not self._is_among(file.path, self._unstaged):
                    self.committed[file.path] = file.staged
            self.committed |= self.staged

    def _git(self, command: Command) -> Git:
        return self._folder.git(self._folder.absolute(command.folder), WITH_GLOBS)

    def _changes(self, command: Command, pathspecs: list[str], untracked: bool) -> dict[str, FileAction]:
        # Once the line has changed what git ignores, the untracked files are anybody's guess.
        untracked = untracked and not any(path.endswith((".gitignore", "info/exclude")) for path in self._written)
        changed = self._git(command).uncommitted(*pathspecs, untracked=untracked, ignored=command.has_option("--force"))
        found: dict[str, FileAction] = {file.path: file.edit for file in changed}
        return found | dict.fromkeys(self._new_files(command, pathspecs) if untracked else (), "create")

    def _new_files(self, command: Command, pathspecs: list[str]) -> list[str]:
        named = [self._folder.absolute(command.locate(path)) for path in pathspecs] or [self._folder.root or ""]
        paths = (self._folder.locate(path) for path in self._written if not os.path.lexists(path))
        new = [path for path in paths if path and self._is_among(path, named)]
        ignored = self._folder.git(self._folder.root or "").ignored(new) if new else set()
        return [path for path in new if path not in ignored]
