"""A tool call, in terms that are the same for every client."""

import os
from collections.abc import Callable
from typing import TYPE_CHECKING

from palace import files
from palace.checks.gather import WorkingFolder, action_on, with_content
from palace.checks.shell.commands import Command, commands_in
from palace.checks.shell.effects import Touch, only_reads
from palace.checks.shell.simple import Unparsable
from palace.checks.subjects import File, Subject
from palace.enforcement.hands import applies_a_patch, inline_script
from palace.languages import language_of
from palace.project import Project

if TYPE_CHECKING:
    from palace.enforcement.patch import FileEdit

# Palace's own commands that change nothing an acknowledgment is about.
_PALACE_READERS = frozenset(["ack", "standards", "search", "check", "lint", "log", "doctor", "report", ""])
_SIGNS_OF_WRITING = ("write", "append", "'w", "'a'", "unlink", "remove", "put_contents")
_MAX_SCRIPT_CHARACTERS = 20_000


def _is_palace_reading(command: Command) -> bool:
    reads = command.subcommand in _PALACE_READERS or command.operands == ["vault", "list"]
    return command.program == "palace" and reads and not command.source.outputs


class Action:
    def __init__(self, folder: WorkingFolder, identity: str, what: str) -> None:
        self.folder = folder
        self.identity = identity  # The same for a second try of the same call.
        self.what = what
        self.line = ""
        self.commands: list[Command] = []
        self.edits: list[FileEdit] = []  # By absolute path.
        self.touched: list[Touch] = []
        self.reads: list[Touch] = []  # By a reading tool.
        self.only_reads = False
        self.unreadable = ""
        self.other_subjects: list[Subject] = []  # Beside its commands and edits.

    @classmethod
    def _unparsed(cls, folder: WorkingFolder, line: str, error: Unparsable) -> "Action":
        action = cls(folder, files.fingerprint(line), line)
        action.line, action.unreadable = line, f"this command was not checked: {error}"
        return action

    @classmethod
    def shell(cls, folder: WorkingFolder, line: str) -> "Action":
        try:
            commands = commands_in(line)
        except Unparsable as error:
            return cls._unparsed(folder, line, error)
        action = cls(folder, files.fingerprint(line), line)
        action.line, action.commands = line, commands
        folder.foresee(action.commands)
        action.touched = folder.touched(action.commands)
        if any(map(applies_a_patch, action.commands)):
            action._read_patches()
        action.only_reads = all(only_reads(command) or _is_palace_reading(command) for command in action.commands)
        return action

    @classmethod
    def powershell(cls, folder: WorkingFolder, line: str) -> "Action":
        from palace.checks.shell.powershell import as_posix

        try:
            translated = as_posix(line)
        except Unparsable as error:
            return cls._unparsed(folder, line, error)
        action = cls.shell(folder, translated.line)
        action.identity, action.what = files.fingerprint(line), line
        if translated.unchecked:
            action.unreadable = f"{translated.unchecked[0][:80]} was not checked"
        return action

    @classmethod
    def editing(cls, folder: WorkingFolder, edits: list["FileEdit"]) -> "Action":
        edits = [edit._replace(path=folder.absolute(edit.path)) for edit in edits]
        identity = files.fingerprint(*(part for edit in edits for part in (edit.path, edit.after)))
        action = cls(folder, identity, "changing " + ", ".join(folder.locate(edit.path) or edit.path for edit in edits))
        action.edits = edits
        action.touched = [Touch(edit.path, edit.how) for edit in edits]
        return action

    def scripted_files(self) -> list[str]:
        """The files that an inline script, such as `python -c`, names, if it writes at all."""
        scripts = " ".join(map(inline_script, self.commands))[:_MAX_SCRIPT_CHARACTERS].replace('"', "'")
        if not any(sign in scripts.lower() for sign in _SIGNS_OF_WRITING):
            return []
        strings = dict.fromkeys(scripts.split("'"))
        names = (text for text in strings if "." in text.strip(".") and "\n" not in text and len(text) < 500)
        return [path for path in map(self.folder.absolute, names) if language_of(path) or os.path.isfile(path)]

    def _read_patches(self) -> None:
        from palace.enforcement.patch import edits_by

        for command in self.commands:
            edits = edits_by(command, self.commands, self.folder.read)
            self.edits += [edit._replace(path=self.folder.absolute(edit.path)) for edit in edits]
        self.touched += [Touch(edit.path, edit.how) for edit in self.edits]

    def projects(self) -> list[Project | None]:
        """Those that it touches, in order. None stands for a command outside any."""
        folder = self.folder
        paths = [path for path, _ in (*self.touched, *self.reads, *folder.read_by(self.commands))]
        owners = [owner for path in paths for owner in folder.places.owners(path)]
        touched = [*map(folder.project_of, self.commands), *owners] or [folder.places.home]
        return list({found and found.root: found for found in touched}.values())

    def seen_from(self, root: str, is_first: bool) -> "Action":
        """What belongs to no project in particular, such as the tool, is judged in the first."""
        part = Action(WorkingFolder(root or None, self.folder.cwd, self.folder.places), self.identity, self.what)
        vars(part).update(vars(self), folder=part.folder, other_subjects=[*self.other_subjects] if is_first else [])
        return part

    def written_paths(self) -> list[str]:
        """From the project's root."""
        return list(filter(None, (self.folder.locate(path) for path, how in self.touched if how == "write")))

    def subjects(self, wants: Callable[[str], bool]) -> list[Subject]:
        edited = {edit.path for edit in self.edits}
        named = [touch for touch in self.touched if touch.path not in edited] + self.reads
        subjects = self.folder.subjects_of(self.commands, named, wants) + self.other_subjects
        for edit in self.edits:
            if not (path := self.folder.locate(edit.path)):
                continue
            action = action_on(edit.path, edit.how)
            if edit.after is not None:
                subjects.append(with_content(path, action, edit.after, edit.before))
            else:
                subjects.append(File(path, action, before=edit.before if action == "delete" else None))
        return subjects
