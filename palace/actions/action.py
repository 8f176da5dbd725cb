"""An action: a tool call, or anything else that is to be held to the rules."""

import os
from collections.abc import Callable, Sequence
from typing import NamedTuple

from palace import files
from palace.actions.file_edit import FileEdit
from palace.actions.scripts import names_written_by
from palace.checks.gather import WorkingFolder, action_on, behind_link, file_elsewhere, with_content
from palace.checks.shell import effects
from palace.checks.shell.commands import Command, commands_in
from palace.checks.shell.effects import Touch
from palace.checks.shell.simple import Unparsable
from palace.checks.subjects import File, Moment, PullRequest, Subject, ToolUse
from palace.languages import language_of
from palace.project import Project

# Palace's own commands that change nothing an acknowledgment is about.
_PALACE_READERS = frozenset(["ack", "standards", "search", "check", "lint", "log", "doctor", "report", ""])
_QUOTED_CHARACTERS = 80


class Action(NamedTuple):
    folder: WorkingFolder
    identity: str = ""  # The same for a second try of the same call.
    what: str = ""  # In the user's words.
    line: str = ""
    commands: list[Command] = []
    edits: Sequence[FileEdit] = ()  # By absolute path.
    touched: Sequence[Touch] = ()  # By its commands and its edits.
    reads: Sequence[Touch] = ()  # By a reading tool.
    given: Sequence[Subject] = ()  # What else is to be checked, such as the tool, a diff or a message.
    only_reads: bool = False
    unreadable: str = ""  # What could not be made out of it.

    @property
    def may_write(self) -> bool:
        return not self.only_reads and bool(self.line or self.touched)

    def with_given(self, *subjects: Subject) -> "Action":
        return self._replace(given=(*self.given, *subjects))

    def projects(self) -> list[Project | None]:
        """Those that it touches, in order. None stands for a command outside any."""
        folder = self.folder
        touches = [*self.touched, *self.reads, *folder.read_by(self.commands)]
        shows_own_work = any(not isinstance(subject, ToolUse | PullRequest) for subject in self.given)
        found = [folder.places.home] if shows_own_work else []
        found += [folder.project_of(command) for command in self.commands]
        found += [owner for touch in touches for owner in folder.places.owners(touch.path)]
        by_root = {project and project.root: project for project in found}
        return list(by_root.values()) or [folder.places.home]

    def within(self, project: Project | None) -> "Action":
        """The action as one project sees it."""
        root = project.root if project else None
        return self._replace(folder=WorkingFolder(root, self.folder.cwd, self.folder.places))

    def scripted_files(self) -> list[str]:
        """The files that an inline script, such as `python -c`, may write."""
        paths = map(self.folder.absolute, names_written_by(self.commands))
        return [path for path in paths if language_of(path) or os.path.isfile(path)]

    def written_paths(self) -> list[str]:
        """The project's files that it writes or shows, from the project's root."""
        written = (self.folder.locate(touch.path) for touch in self.touched if touch.how == "write")
        shown = [subject.path for subject in self.given if isinstance(subject, File)]
        return [*filter(None, written), *shown]

    def milestones(self) -> set[Moment]:
        """The commits, pushes and pull requests that it makes."""
        if any(isinstance(subject, PullRequest) and subject.is_new for subject in self.given):
            return {"pr"}
        return set(filter(None, map(effects.milestone_of, self.commands)))

    def subjects(self) -> list[Subject]:
        """What checks look at, as far as that can be told without git."""
        edited = {edit.path for edit in self.edits}
        named = [touch for touch in self.touched if touch.path not in edited]
        subjects = self.folder.subjects_of(self.commands, [*named, *self.reads])
        subjects += self.given
        for edit in self.edits:
            if path := self.folder.locate(edit.path):
                subjects.append(_file_after(edit, path))
        return subjects

    def files_by_full_path(self, root: str) -> list[Subject]:
        """The files that it changes or reads, wherever they are. `root` is the project's, or empty."""
        touches = [*self.touched, *self.reads, *self.folder.read_by(self.commands)]
        return [file for touch in touches if (file := file_elsewhere(touch, root)).spellings]

    def git_subjects(self, wants: Callable[[str], bool]) -> list[Subject]:
        return self.folder.git_subjects_of(self.commands, wants)


def _file_after(edit: FileEdit, path: str) -> File:
    action = action_on(edit.path, edit.how)
    if edit.after is not None:
        return with_content(path, action, edit.after, edit.before)
    file = File(path, action, before=edit.before if action == "delete" else None)
    file.unreadable = edit.unreadable
    return file


def shell_action(folder: WorkingFolder, line: str) -> Action:
    """Running a line in a POSIX shell."""
    try:
        commands = commands_in(line)
    except Unparsable as error:
        return _unparsed(folder, line, error)
    folder.foresee(commands)
    edits = _patched_by(commands, folder)
    return Action(
        folder,
        identity=files.fingerprint(line),
        what=line,
        line=line,
        commands=commands,
        edits=edits,
        touched=[*folder.touched(commands), *_touches(edits)],
        only_reads=all(effects.only_reads(command) or _is_palace_reading(command) for command in commands),
        unreadable=_not_checked([what for command in commands for what in command.unchecked]),
    )


def powershell_action(folder: WorkingFolder, line: str) -> Action:
    from palace.checks.shell.powershell import as_posix

    try:
        translated = as_posix(line)
    except Unparsable as error:
        return _unparsed(folder, line, error)
    action = shell_action(folder, translated.line)._replace(identity=files.fingerprint(line), what=line)
    return action._replace(unreadable=_not_checked(translated.unchecked) or action.unreadable)


def _not_checked(parts: list[str]) -> str:
    return f"{parts[0][:_QUOTED_CHARACTERS]} was not checked" if parts else ""


def editing_action(folder: WorkingFolder, edits: list[FileEdit]) -> Action:
    """Changing files with a tool."""
    named = [edit._replace(path=folder.absolute(edit.path)) for edit in edits]
    edits = [edit._replace(path=behind_link(edit.path)) if edit.how == "write" else edit for edit in named]
    names = [folder.locate(edit.path) or edit.path for edit in edits]
    return Action(
        folder,
        identity=files.fingerprint(*(part for edit in edits for part in (edit.path, edit.after))),
        what=f"changing {', '.join(names)}",
        edits=edits,
        touched=list(dict.fromkeys(_touches(named + edits))),
    )


def _unparsed(folder: WorkingFolder, line: str, error: Unparsable) -> Action:
    cause = f"this command was not checked: {error}"
    return Action(folder, identity=files.fingerprint(line), what=line, line=line, unreadable=cause)


def _patched_by(commands: list[Command], folder: WorkingFolder) -> list[FileEdit]:
    if not any(map(effects.applies_a_patch, commands)):
        return []
    from palace.actions.patch import edits_by

    edits = [edit for command in commands for edit in edits_by(command, commands, folder.read)]
    return [edit._replace(path=folder.absolute(edit.path)) for edit in edits]


def _touches(edits: list[FileEdit]) -> list[Touch]:
    return [Touch(edit.path, edit.how) for edit in edits]


def _is_palace_reading(command: Command) -> bool:
    reads = command.subcommand in _PALACE_READERS or command.operands == ["vault", "list"]
    return command.program == "palace" and reads and not command.source.outputs
