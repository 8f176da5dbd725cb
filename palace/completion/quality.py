"""Quality gates: the checks on a session's work, and the task that an agent has registered."""

import os
import posixpath
import re
import time
from collections.abc import Iterable
from functools import partial
from typing import NamedTuple, cast, get_args

from palace import files, project
from palace.budget import Budget
from palace.checks.kinds import kind_of
from palace.checks.kinds.base import Check
from palace.checks.kinds.gate import GateCheck, GateKind, GateStanding, GateState, moments_of, relevant_changes
from palace.checks.kinds.ran import RanCheck, gates_met_by
from palace.checks.shell.commands import Command
from palace.checks.shell.sameness import triggers_for_runs_of
from palace.checks.subjects import CannotCheck, FileAction, Moment, Work
from palace.completion import runs
from palace.completion.contents import WorkTreeContents
from palace.git import Git
from palace.journal import slots
from palace.journal.database import Journal
from palace.journal.records import ChangedFile, Task
from palace.places import Places
from palace.standards.model import Rule, Standard, outcome_of
from palace.standards.scope import Scope
from palace.tracking.session import Session
from palace.tracking.work import ChangeTimes, change_times, lasting_changes

TASK_GATE = "spec"
_TASK_SECONDS = 12 * 3600  # An older task is still listed, but sends nobody back.
_TASK_CHARACTERS = 400
_USUAL_NAMES = {
    "tests": r"test|spec\b|jest|tox|nox",
    "lint": r"lint|ruff|clippy|flake8|rubocop|\bvet\b",
    "types": r"typecheck|mypy|tsc|pyright",
    "build": r"build|compile",
    "docs": r"docs?\b|readme|changelog",
}


class QualityGate(NamedTuple):
    name: str
    standing: GateStanding
    required: bool
    standard: str = ""
    rule: str = ""  # Empty for the registered task.
    relevant: frozenset[str] | None = None  # The changed files that it is about; None for any.
    before: tuple[str, ...] = ("finish",)
    check: Check | None = None
    folder: str = ""  # Where its command is run, from the project's root.

    @property
    def state(self) -> GateState:
        return self.standing.state

    @property
    def commands(self) -> list[str]:
        """Any one of them meets it. Empty if it asks for no run."""
        return commands_of(self.check) if self.check else []

    def concerns(self, changed: ChangeTimes) -> bool:
        return self.relevant is None or not self.relevant.isdisjoint(changed)

    @property
    def told(self) -> str:
        return f"“{self.name}” is {self.state}: {self.standing.evidence}. {self.standing.fix}"


def commands_of(check: Check) -> list[str]:
    return cast(RanCheck, check)["command"] if check["check"] == "ran" else []


def folder_of(standard: Standard, check: Check) -> str:
    """Where a gate's command belongs. One that changes folder by itself starts from the root."""
    usual = "" if commands_of(check)[0].startswith("cd ") else standard.folder
    return posixpath.normpath(cast(RanCheck, check).get("folder") or usual or ".")


def gates_run_by(scope: Scope, commands: list[Command]) -> list[tuple[str, Command]]:
    """What the project's gates ask for that these commands run, each with the command that does."""
    names = {name for command in commands for name in triggers_for_runs_of(command)}
    gating = (standard for standard in scope.standards if not standard.triggers.isdisjoint(names))
    return list(
        gates_met_by(commands, (check for standard in gating for _, check in standard.checks_triggered_by(names)))
    )


def name_for(demands: list[str]) -> str:
    subject = " ".join(demands)
    return next((name for name, pattern in _USUAL_NAMES.items() if re.search(pattern, subject, re.I)), subject)


def _gate(scope: Scope, standard: Standard, rule: Rule, check: GateCheck, work: Work) -> QualityGate:
    kind = kind_of(check)
    assert isinstance(kind, GateKind)
    own_work = work.only(partial(scope.covers, standard), standard.folder)
    try:
        standing = kind.standing(check, own_work)
    except CannotCheck as error:
        standing = GateStanding("unknown", f"it was not checked, since {error}", is_unconfirmed=True)
    return QualityGate(
        name=check.get("gate") or name_for(kind.demands(check)),
        standing=standing._replace(fix=f"{standing.fix} {check.get('fix', '')}".strip() if standing.fix else ""),
        required=outcome_of(standard, rule, check) == "block",
        standard=standard.key,
        rule=rule.id,
        relevant=frozenset(relevant_changes(check, own_work)),
        before=tuple(moments_of(check)),
        check=check,
        folder=folder_of(standard, check) if commands_of(check) else "",
    )


def _task_gate(task: Task, session: str) -> QualityGate:
    # Another conversation's task is shown, but holds nobody here.
    holds = task["session"] in ("", session) and time.time() - task["at"] < _TASK_SECONDS
    if not task["open"]:
        return QualityGate(TASK_GATE, GateStanding("passed", "every requirement is covered"), holds)
    state: GateState = "failed" if task["judged"] else "not_run"
    fix = "Finish them, then call palace_validate_spec with your summary and evidence."
    evidence = f"still open: {'; '.join(task['open'])[:_TASK_CHARACTERS]}"
    return QualityGate(TASK_GATE, GateStanding(state, evidence, fix), holds)


def gates_in(scope: Scope, work: Work) -> list[QualityGate]:
    """How each of the project's gates stands, whenever it is due."""
    scope = scope.about(work.changed)
    triggers = set(map(Work.trigger_before, get_args(Moment)))
    return [
        _gate(scope, standard, rule, cast(GateCheck, check), work)
        for standard in scope.standards
        if standard.binding != "optional"
        for rule, check in standard.checks_triggered_by(triggers)
        if check.get("outcome") != "remind"
    ]


def evaluate(journal: Journal, scope: Scope, changed: ChangeTimes, session: str, budget: Budget) -> list[QualityGate]:
    root = scope.project.root if scope.project else ""
    records = slots.CHANGED_FILES.of(session).all(journal)
    done = actions_of(
        {project.relative(root, file) or file: record for file, record in records.items()}
    ) or uncommitted_actions(root)
    actions = {path: done.get(path, "modify") for path in changed}
    contents = WorkTreeContents(budget.git(root), session)
    work = Work(changed, runs.recorded(journal, session, root), actions, contents=contents)
    gates = gates_in(scope, work)
    if task := slots.TASK.get(journal, root):
        gates.append(_task_gate(task, session))
    return gates


def actions_of(records: dict[str, ChangedFile]) -> dict[str, FileAction]:
    def action(record: ChangedFile) -> FileAction:
        if not record["stamp"]:
            return "delete"
        return "modify" if record["existed"] else "create"

    return {path: action(record) for path, record in records.items()}


def uncommitted_actions(root: str) -> dict[str, FileAction]:
    if not root:
        return {}
    return {file.path: file.edit for file in Git(root).uncommitted()}


def modified_times(root: str, paths: Iterable[str]) -> ChangeTimes:
    stamps = {path: files.stamp(os.path.join(root, path)) for path in paths}
    return {path: min(stamp[:2]) / 1e9 if stamp else 0 for path, stamp in stamps.items()}


def uncommitted(root: str) -> ChangeTimes:
    return modified_times(root, uncommitted_actions(root))


def current_work(journal: Journal, root: str) -> tuple[str, ChangeTimes]:
    """The project's latest session and what it changed; with no hook, whatever is uncommitted."""
    session = slots.ACTIVE_SESSION.get(journal, root) or ""
    changed = change_times(lasting_changes(Session(session, journal, Places(None)), root)) if session else {}
    return session, changed or uncommitted(root)
