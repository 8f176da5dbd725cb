"""Turn a past conversation's steps into what the checks look at, with no word from the disk as it is today."""

import os
import re
from collections.abc import Iterator

from palace import project, spelling
from palace.actions.action import Action, shell_action
from palace.actions.file_edit import FileEdit
from palace.checks import milestones
from palace.checks.gather import WorkingFolder, with_content
from palace.checks.shell import effects
from palace.checks.shell.commands import Command
from palace.checks.shell.git_effects import Checkouts, git_subjects
from palace.checks.subjects import Contents, EditAfterReading, File, FileAction, Subject, ToolUse, Work
from palace.completion import quality, runs
from palace.completion.last_message import Ending, due_by_the_message
from palace.completion.quality import QualityGate
from palace.completion.results import results_of
from palace.journal.records import Run
from palace.places import Places
from palace.standards.scope import Scope
from palace.transcripts.steps import Step

_WORKTREE = re.compile(r".*?/(?:\.claude/|\.)?worktrees/[^/]+")
_RUNS_KEPT = 200


class _Recorded(Checkouts):
    def __init__(self, branch: str) -> None:
        self._branch = branch

    def branch_at(self, folder: str) -> str | None:
        return self._branch if self._branch not in ("", "HEAD") else None

    def why_stale(self, folder: str, base: str, has_fetched: bool) -> str:
        return ""


class _RecordedContents(Contents):
    def __init__(self, root: str, versions: dict[str, tuple[str, str]]) -> None:
        super().__init__(versions)
        self._root = root

    def from_the_root(self, folder: str) -> str:
        return spelling.from_folder(self._root, os.path.join(self._root, spelling.native(folder.replace("\0", ""))))


def _checkout_of(cwd: str, root: str) -> str:
    """The root of the checkout that a step was made in, which may be a worktree that is gone."""
    if worktree := _WORKTREE.match(cwd, len(root) if cwd.startswith(root) else 0):
        return cwd[: worktree.end()]
    found = None if project.relative(root, os.path.join(cwd, "x")) else project.find_project(cwd)
    return found.root if found else root


class Replay:
    """One conversation. Each step is one tick of its time."""

    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._root = scope.root
        self._places = Places(scope.project)
        self._versions: dict[str, tuple[str, str]] = {}
        self._read: set[str] = set()
        self._now = 0
        self._turn_began = 0
        self.work = Work({}, [], {}, contents=_RecordedContents(scope.root, self._versions))

    def moved_here(self, step: Step) -> Step:
        """As if it had been made in this checkout."""
        checkout = _checkout_of(step.cwd, self._root)
        if checkout == self._root:
            return step

        def moved(text: str) -> str:
            return text.replace(checkout, self._root)

        edits = tuple(edit._replace(path=moved(edit.path)) for edit in step.edits)
        return step._replace(cwd=moved(step.cwd), line=moved(step.line), reads=moved(step.reads), edits=edits)

    def action_of(self, step: Step) -> Action:
        """A call's action, in which every subject is given. Afterwards, the call counts as made."""
        self._now += 1
        folder = WorkingFolder(self._root, step.cwd, self._places)
        shell = shell_action(folder, step.line)
        edited = self.edited_by(step)
        read = [File(path, "read") for path in [step.reads and folder.locate(step.reads)] if path]
        subjects = [ToolUse(step.tool), *edited, *read, *shell.subjects(), *self._of_git(shell, step)]
        shown = [subject for subject in subjects if isinstance(subject, File)]
        self._read |= {file.path for file in shown if file.action == "read"}
        written = [file for file in shown if file.action in ("create", "modify")]
        subjects += [EditAfterReading(file.path, self._is_unread) for file in written]
        if step.status != "declined" and not (edited and step.status == "failed"):
            self._take_in(step, shell, shown)
        return Action(folder, what=step.line or step.tool, given=subjects)

    def edited_by(self, step: Step) -> list[File]:
        folder = WorkingFolder(self._root, step.cwd, self._places)
        return list(filter(None, (self._file_after(edit, folder) for edit in step.edits)))

    def _is_unread(self, path: str) -> bool:
        return path not in self._read and os.path.isfile(os.path.join(self._root, path))

    def _file_after(self, edit: FileEdit, folder: WorkingFolder) -> File | None:
        if not (path := folder.locate(edit.path)):
            return None
        if edit.how == "delete":
            return File(path, "delete")
        return with_content(path, "create" if edit.before is None else "modify", edit.after or "", edit.before)

    def _of_git(self, shell: Action, step: Step) -> Iterator[Subject]:
        folder = shell.folder
        yield from git_subjects(shell.commands, known=_Recorded(step.branch), concerns=folder.holds)

        def writes(command: Command) -> list[tuple[str, FileAction]]:
            touched = (touch for touch in folder.touched([command]) if touch.how == "write")
            return [(path, "modify") for touch in touched if (path := folder.locate(touch.path))]

        for command in shell.commands:
            if effects.milestone_of(command) and folder.holds(command) and self.work.changed:
                began_in = runs.folder_in(self._root, step.cwd)
                yield milestones.work_at(command, shell.commands, self.work, writes, self._now, began_in)

    def _take_in(self, step: Step, shell: Action, shown: list[File]) -> None:
        for file in shown:
            if file.action in ("create", "modify", "delete") and not file.path.endswith((".log", ".out", "/")):
                self.work.add(file.path, file.action, self._now)
                committed, _ = self._versions.get(file.path, (file.before or "", ""))
                self._versions[file.path] = committed, file.text or ""
        if "commit" in shell.milestones() and step.status == "passed":
            self._versions.clear()
        if shell.may_write and step.status != "declined":
            whole = Run(step.line, self._now, step.status, runs.folder_in(self._root, step.cwd))
            gated = [command for _, command in quality.gates_run_by(self._scope, shell.commands)]
            told = runs.runs_in(whole, shell.commands, step.output)
            ran = [*told, *results_of(gated, shell.commands, whole, step.output, tells_status=True)]
            if gated or quality.name_for([step.line]) == "tests":
                self.work.runs[:] = [*self.work.runs, *reversed(ran)][-_RUNS_KEPT:]

    def due_gates(self, last_message: str) -> list[QualityGate]:
        """End a turn. Returns the gates that were due then."""
        changed = self.work.changed
        ending = Ending(self._turn_began, last_message or None)
        this_turn = {path: at for path, at in changed.items() if at > self._turn_began}
        self._turn_began = self._now
        if not this_turn:
            return []
        gates = [gate for gate in quality.gates_in(self._scope, self.work) if gate.concerns(changed)]
        latest_runs = [run for run in self.work.runs if run.at >= max(changed.values())]
        reasons = due_by_the_message(gates, ending, latest_runs)
        return [
            gate
            for at, gate in enumerate(gates)
            if at in reasons or ("finish" in gate.before and gate.concerns(this_turn))
        ]
