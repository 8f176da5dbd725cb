"""Quality gates: the checks on a session's work, and the task that an agent has registered."""

import os
import re
import time
from typing import cast

from palace import files, globs
from palace.checks.kinds import kind_of
from palace.checks.kinds.gate import GateCheck, GateKind, GateState, relevant_changes
from palace.checks.subjects import Work
from palace.completion import runs
from palace.conversation.work import ChangeTimes, QualityGate, change_times, lasting_changes
from palace.git import Git, GitFailed
from palace.journal import slots
from palace.journal.database import Journal
from palace.journal.records import Task
from palace.standards.model import Rule, Standard
from palace.standards.rulebook import Scope

TASK_GATE = "spec"
_TASK_SECONDS = 12 * 3600  # An older task is still listed, but sends nobody back.
_USUAL_NAMES = {
    "tests": r"test|spec\b|jest|tox|nox",
    "lint": r"lint|ruff|clippy|flake8|rubocop|\bvet\b",
    "types": r"typecheck|mypy|tsc|pyright",
    "build": r"build|compile",
    "docs": r"docs?\b|readme|changelog",
}


def _name_for(demands: list[str]) -> str:
    subject = " ".join(demands)
    return next((name for name, pattern in _USUAL_NAMES.items() if re.search(pattern, subject, re.I)), subject)


def _gate(scope: Scope, standard: Standard, rule: Rule, check: GateCheck, work: Work) -> QualityGate:
    kind = kind_of(check)
    assert isinstance(kind, GateKind)
    changed = {
        path: at
        for path, at in work.changed.items()
        if scope.covers(standard, path) or globs.matches(path, kind.companions(check))
    }
    own_work = Work(changed, work.runs)
    verdict = kind.verdict(check, own_work)
    return QualityGate(
        name=check.get("gate") or _name_for(kind.demands(check)),
        state=verdict.state,
        evidence=verdict.evidence,
        fix=f"{verdict.fix} {check.get('fix', '')}".strip() if verdict.fix else "",
        required=standard.required and not rule.soft,
        standard=standard.key,
        rule=rule.id,
        relevant=frozenset(relevant_changes(check, own_work)),
    )


def _task_gate(task: Task, session: str) -> QualityGate:
    # Another conversation's task is shown, but holds nobody here.
    holds = task["session"] in ("", session) and time.time() - task["at"] < _TASK_SECONDS
    if not task["open"]:
        return QualityGate(TASK_GATE, "passed", "every requirement is covered", "", holds)
    state: GateState = "failed" if task["judged"] else "not_run"
    fix = "Finish them, then call palace_validate_spec with your summary and evidence."
    return QualityGate(TASK_GATE, state, f"still open: {'; '.join(task['open'])[:400]}", fix, holds)


def evaluate(journal: Journal, scope: Scope, changed: ChangeTimes, session: str) -> list[QualityGate]:
    root = scope.project.root if scope.project else ""
    work, scope = Work(changed, runs.recorded(journal, session, root)), scope.about(changed)
    gates = [
        _gate(scope, standard, rule, cast(GateCheck, check), work)
        for standard in scope.standards
        if standard.binding != "optional"
        for rule, check in standard.checks_triggered_by(work.triggers())
    ]
    if task := slots.TASK.get(journal, root):
        gates.append(_task_gate(task, session))
    return gates


def uncommitted(root: str) -> ChangeTimes:
    try:
        dirty = Git(root).dirty()
    except GitFailed:
        return {}
    stamps = {path: files.stamp(os.path.join(root, path)) for path in dirty}
    return {path: stamp[0] / 1e9 if stamp else 0 for path, stamp in stamps.items()}


def current_work(journal: Journal, root: str) -> tuple[str, ChangeTimes]:
    """The project's latest session and what it changed; with no hook, whatever is uncommitted."""
    session = slots.ACTIVE_SESSION.get(journal, root) or ""
    changed = change_times(lasting_changes(journal, session, root)) if session else {}
    return session, changed or uncommitted(root)
