"""Collect the subjects of a command line, and of a file."""

import os
import posixpath
from collections.abc import Callable
from contextlib import suppress
from itertools import islice
from typing import TYPE_CHECKING

from palace import files, project, spelling
from palace.checks.shell import effects
from palace.checks.shell.commands import Command, commands_in
from palace.checks.shell.effects import How, Touch
from palace.checks.shell.simple import UNKNOWN
from palace.checks.subjects import STAGING, File, FileAction, FileElsewhere, Subject
from palace.errors import NotText, Unreadable
from palace.places import Places
from palace.project import Project

if TYPE_CHECKING:
    from palace.git import Git

MAX_GLOB_MATCHES = 2000


class WorkingFolder:
    """Where a command line starts, seen from one project. What happens in another project is not this one's."""

    def __init__(self, root: str | None, cwd: str, places: Places | None = None) -> None:
        self.root = root
        self.cwd = cwd
        self.places = places or Places(Project(root, "") if root else None)

    def git(self, folder: str, variables: dict[str, str] | None = None) -> "Git":
        return self.places.budget.git(folder, variables)

    def _as_spelled(self, path: str) -> str:
        named = spelling.native(os.path.expanduser(path).replace(UNKNOWN, "?"))
        return os.path.abspath(os.path.join(self.cwd, named))

    def absolute(self, path: str) -> str:
        return spelling.as_on_disk(self._as_spelled(path))

    def locate(self, path: str) -> str | None:
        """The path from the project's root; None outside it."""
        absolute = self.absolute(path)
        resolved = os.path.join(spelling.real(os.path.dirname(absolute)), os.path.basename(absolute))
        if not self.root:
            return None
        if found := project.relative(self.root, resolved):
            return found if any(owner.root == self.root for owner in self.places.owners(resolved)) else None
        return project.relative(self.root, absolute)

    def read(self, path: str) -> str | None:
        return files.utf8_or_none(self.absolute(path))

    def foresee(self, commands: list[Command]) -> None:
        """Learn of the repositories and worktrees that the line makes."""
        for command in commands:
            if (made := effects.repository_made(command)) is not None and UNKNOWN not in made:
                source = self.project_of(command) if command.subcommand == "worktree" else None
                self.places.foresee(self.absolute(made), source)

    def project_of(self, command: Command) -> Project | None:
        """Where its folder cannot be known, it is taken to stay where the line starts."""
        return self.places.around(self._as_spelled("" if UNKNOWN in command.folder else command.folder))

    def holds(self, command: Command) -> bool:
        """Whether the command runs in the project."""
        around = self.project_of(command)
        return (around.root if around else None) == self.root

    def touched(self, commands: list[Command]) -> list[Touch]:
        """The files that the commands name, by absolute path."""
        found = []
        for command in commands:
            for named, how in effects.touched(command, lambda path: os.path.isdir(self.absolute(path))):
                paths = self._expand(named)
                if how == "write" and effects.writes_through_links(command):
                    paths += map(behind_link, list(paths))
                found += [Touch(path, how) for path in dict.fromkeys(paths)]
        return found

    def read_by(self, commands: list[Command]) -> list[Touch]:
        named = (touch for command in commands for touch in effects.read_by(command))
        paths = (path for pattern, _ in named for path in self._expand(pattern))
        return [Touch(read, "read") for path in paths for read in dict.fromkeys((path, behind_link(path)))]

    def _expand(self, named: str) -> list[str]:
        path = self.absolute(named)
        if "*" not in named and "?" not in named:
            return [path]
        from glob import iglob

        if len(found := list(islice(iglob(path), MAX_GLOB_MATCHES + 1))) > MAX_GLOB_MATCHES:
            self.places.budget.leave_unchecked(
                f"only the first {MAX_GLOB_MATCHES:,} files that {named} names are checked."
            )
        return found or [path]

    def subjects_of(self, commands: list[Command], touched: list[Touch]) -> list[Subject]:
        """What a line does that can be told without git: its commands, its files and its pull requests."""
        own = self._own(commands)
        subjects: list[Subject] = [*own]
        for touch in [*touched, *self.read_by(commands)]:
            subjects += self.files_of(touch)
        if any(command.family in ("gh", "glab") for command in own):
            from palace.checks import pull_requests

            base = project.default_branch(self.root or self.cwd)
            subjects += pull_requests.in_commands(own, self.read, base, commands)
        return subjects

    def _own(self, commands: list[Command]) -> list[Command]:
        return [command for command in commands if command.words and self.holds(command)]

    def git_subjects_of(self, commands: list[Command], wants: Callable[[str], bool]) -> list[Subject]:
        """What a line commits, stages and branches. `wants` says whether any check has a trigger, to spare git."""
        runs_git = any(command.family == "git" for command in self._own(commands))
        if not runs_git or all(map(effects.only_reads, commands)):
            return []
        from palace.checks.checkouts import OnDisk, Staging
        from palace.checks.shell.git_effects import git_subjects

        subjects: list[Subject] = [
            *git_subjects(commands, self.read, OnDisk(self) if wants("branch") else None, self.holds)
        ]
        if self.root and wants(STAGING):
            staging = Staging(self, commands)
            added = staging.staged | staging.committed
            subjects += [File(path, "stage") for path, action in added.items() if action != "delete"]
        return subjects

    def files_of(self, touch: Touch) -> list[File]:
        if not (path := self.locate(touch.path)):
            return []
        action = action_on(touch.path, touch.how)
        if os.path.isdir(touch.path):
            return [File(path + "/", action)]
        if action == "delete" and not os.path.lexists(touch.path) and "." not in os.path.basename(path):
            return [File(path + "/", action), File(path, action)]  # It could be either.
        return [File(path, action)]


def behind_link(absolute: str) -> str:
    """The file that is really written or read."""
    return spelling.real(absolute) if os.path.islink(absolute) else absolute


def file_elsewhere(touch: Touch, root: str) -> FileElsewhere:
    """`/lib/` in a check is the project's own folder, if it has one of that name."""
    real = os.path.join(spelling.real(os.path.dirname(touch.path)), os.path.basename(touch.path))
    home = os.path.expanduser("~")
    is_in_the_project = bool(root) and files.is_within(real, root)
    spellings = []
    for path, base in ((touch.path, home), (real, spelling.real(home))):
        spellings += [f"~/{below}" for below in [project.relative(base, path)] if below]
    if not is_in_the_project:
        from_the_root = spelling.from_folder(root, real) if root else ""
        spellings += [from_the_root] if from_the_root.startswith("../") else []
        absolute = (path.replace(os.sep, "/") for path in (touch.path, real) if path.startswith("/"))
        spellings += [
            path for path in absolute if not os.path.lexists(os.path.join(root, path.split("/")[1])) or not root
        ]
    return FileElsewhere(list(dict.fromkeys(spellings)), action_on(touch.path, touch.how), is_in_the_project)


def action_on(absolute: str, how: How) -> FileAction:
    if how != "write":
        return how
    return "modify" if os.path.lexists(absolute) else "create"


def files_in_example(line: str) -> list[File]:
    """Whether a written file exists is not known, so it is both created and edited."""
    actions: dict[How, list[FileAction]] = {
        "write": ["create", "modify"],
        "delete": ["delete"],
        "stage": ["stage"],
        "read": ["read"],
    }
    commands = commands_in(line)
    touches = [
        touch
        for command in commands
        for touch in (*effects.touched(command, lambda path: False), *effects.read_by(command))
    ]
    return [File(posixpath.normpath(path), action) for path, how in touches for action in actions[how]]


def _unread(path: str, action: FileAction | None, error: Unreadable) -> File:
    file = File(path, action)
    file.is_binary = isinstance(error, NotText)
    file.unreadable = "" if file.is_binary else str(error)  # What is no text has no lines to check.
    return file


def with_content(
    path: str,
    action: FileAction | None,
    content: bytes | str | None,
    before: bytes | str | None = None,
    decode: files.Decoder = files.decode,
) -> File:
    """A file whose content should be checked. None stands for content over the size limit."""

    def text_of(version: bytes | str | None) -> str:
        if version is None or len(version) > files.MAX_FILE_BYTES:
            raise Unreadable(f"it is larger than the limit of {files.MAX_FILE_BYTES:,} bytes")
        return files.normalise(version) if isinstance(version, str) else decode(version)

    try:
        return File(path, action, text_of(content), None if before is None else text_of(before))
    except Unreadable as error:
        return _unread(path, action, error)


def is_binary(path: str) -> bool:
    """As git tells, for a file that is too large to read."""
    with suppress(OSError), open(path, "rb") as file:
        return b"\0" in file.read(8000)
    return False


def from_disk(
    root: str, path: str, action: FileAction | None, before: bytes | None = None, decode: files.Decoder = files.decode
) -> File:
    try:
        return with_content(path, action, files.read_bytes(os.path.join(root, path)), before, decode)
    except Unreadable as error:
        return _unread(
            path,
            action,
            NotText() if os.path.isfile(os.path.join(root, path)) and is_binary(os.path.join(root, path)) else error,
        )
