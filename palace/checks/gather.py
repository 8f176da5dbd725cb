"""Collect the subjects of a command line, and of a file."""

import os
from collections.abc import Callable

from palace import files, project
from palace.checks.shell import effects
from palace.checks.shell.commands import Command, commands_in
from palace.checks.shell.effects import How, Touch
from palace.checks.subjects import File, FileAction, Subject
from palace.errors import NotText, Unreadable

_MAX_GLOB_MATCHES = 200

Decoder = Callable[[bytes], str]


class WorkingFolder:
    """Where a command runs, in which project."""

    def __init__(self, root: str | None, cwd: str) -> None:
        self.root, self.cwd = root, cwd

    def absolute(self, path: str) -> str:
        return os.path.normpath(os.path.join(self.cwd, os.path.expanduser(path).replace("\0", "?")))

    def locate(self, path: str) -> str | None:
        """The path from the project's root; None outside it."""
        if not self.root:
            return None
        absolute = self.absolute(path)
        resolved = os.path.join(os.path.realpath(os.path.dirname(absolute)), os.path.basename(absolute))
        return project.relative(self.root, resolved) or project.relative(self.root, absolute)

    def read(self, path: str) -> str | None:
        return files.utf8_or_none(self.absolute(path))

    def touched(self, commands: list[Command]) -> list[Touch]:
        """The files that the commands name, by absolute path."""
        found = []
        for command in commands:
            for named, how in effects.touched(command, lambda path: os.path.isdir(self.absolute(path))):
                found += [Touch(path, how) for path in self._expand(named)]
        return found

    def _expand(self, named: str) -> list[str]:
        path = self.absolute(named)
        if "*" not in named and "?" not in named:
            return [path]
        from glob import iglob
        from itertools import islice

        return list(islice(iglob(path), _MAX_GLOB_MATCHES)) or [path]

    def subjects_of(self, commands: list[Command], touched: list[Touch] | None = None) -> list[Subject]:
        subjects: list[Subject] = [command for command in commands if command.words]
        for touch in self.touched(commands) if touched is None else touched:
            subjects += self.files_of(touch)
        families = {command.family for command in commands}
        for command in commands:
            for named, how in effects.read_by(command):
                subjects += [file for path in self._expand(named) for file in self.files_of(Touch(path, how))]
        if "git" in families:
            from palace.checks.shell.git_effects import git_subjects

            subjects += git_subjects(commands, self.read, lambda folder: project.current_branch(self.absolute(folder)))
        if families & {"gh", "glab"}:
            from palace.checks import pull_requests

            subjects += pull_requests.in_commands(commands, self.read, project.default_branch(self.cwd))
        return subjects

    def holds(self, command: Command) -> bool:
        """Whether the command runs in the project."""
        return bool(self.locate(command.locate("any file")))

    def files_of(self, touch: Touch) -> list[File]:
        if not (path := self.locate(touch.path)):
            return []
        action = action_on(touch.path, touch.how)
        if os.path.isdir(touch.path):
            return [File(path + "/", action)]
        if action == "delete" and not os.path.lexists(touch.path) and "." not in os.path.basename(path):
            return [File(path + "/", action), File(path, action)]  # It could be either.
        return [File(path, action)]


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
    return [File(os.path.normpath(path), action) for path, how in touches for action in actions[how]]


def _unread(path: str, action: FileAction | None, error: Unreadable) -> File:
    file = File(path, action)
    file.unreadable, file.is_binary = str(error), isinstance(error, NotText)
    return file


def with_content(
    path: str,
    action: FileAction | None,
    content: bytes | str | None,
    before: bytes | str | None = None,
    decode: Decoder = files.decode,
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


def from_disk(
    root: str, path: str, action: FileAction | None, before: bytes | None = None, decode: Decoder = files.decode
) -> File:
    try:
        return with_content(path, action, files.read_bytes(os.path.join(root, path)), before, decode)
    except Unreadable as error:
        return _unread(path, action, error)
