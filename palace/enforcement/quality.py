"""Quality gates: the `ran` and `changed` checks, and the task that an agent has registered."""

import os
import re
import time
from typing import NamedTuple

from palace import files, globs
from palace.checks import engine
from palace.checks.kinds import ran
from palace.checks.subjects import Check, Finish
from palace.enforcement import runs
from palace.enforcement.tracking import lasting, work_in
from palace.git import Git, GitFailed
from palace.journal import Journal
from palace.standards.rulebook import Scope

_TASK_SECONDS = 12 * 3600  # An older task is still listed, but sends nobody back.
_NAMES = {
    "tests": r"test|spec\b|jest|tox|nox",
    "lint": r"lint|ruff|clippy|flake8|rubocop|\bvet\b",
    "types": r"typecheck|mypy|tsc|pyright",
    "build": r"build|compile",
    "docs": r"docs?\b|readme|changelog",
}


class GateState(NamedTuple):
    name: str
    state: str
    evidence: str
    fix: str
    required: bool
    standard: str = ""
    rule: str = ""
    relevant: frozenset[str] | None = None  # The changed files that it is about; None for any.

    def concerns(self, changed: dict[str, float]) -> bool:
        return self.relevant is None or not self.relevant.isdisjoint(changed)


def gate_name(check: Check) -> str:
    subject = " ".join(check.get("command") or check["require"])
    usual = (name for name, pattern in _NAMES.items() if re.search(pattern, subject, re.I))
    return str(check.get("gate") or next(usual, subject))


def evaluate(journal: Journal, scope: Scope, changed: dict[str, float], session: str) -> list[GateState]:
    root = scope.project.root if scope.project else ""
    history = runs.recorded(journal, session, root)
    scope, gates = scope.about(changed), []
    for standard in scope.standards:
        if standard.binding == "optional" or standard.triggers.isdisjoint(engine.GATE_KINDS):
            continue
        covered = {path: at for path, at in changed.items() if scope.covers(standard, path)}
        for rule, check in (pair for kind in engine.GATE_KINDS for pair in standard.detail.triggered.get(kind, ())):
            # What must change too, such as the docs, may lie outside the standard's own files.
            companions = {path: at for path, at in changed.items() if globs.matches(path, check.get("require", ()))}
            finish = Finish(covered | companions, history)
            state = engine.kind_of(check).state(check, finish)
            fix = state[2] and " ".join(filter(None, [state[2], check.get("fix")]))
            required = standard.required and not rule.soft
            gates.append(
                GateState(
                    gate_name(check),
                    state[0],
                    state[1],
                    fix,
                    required,
                    standard.key,
                    rule.id,
                    frozenset(ran.relevant(check, finish)),
                )
            )
    if task := journal.marks.get("task", root):
        left = task["open"]
        evidence = f"still open: {'; '.join(left)[:400]}" if left else "every requirement is covered"
        fix = "Finish them, then call palace_validate_spec with your summary and evidence." * bool(left)
        own = task["session"] in ("", session)  # Another conversation's task is shown, but holds nobody here.
        state_name = "passed" if not left else "failed" if task["judged"] else "not_run"
        gates.append(GateState("spec", state_name, evidence, fix, own and time.time() - task["at"] < _TASK_SECONDS))
    return gates


def uncommitted(root: str) -> dict[str, float]:
    try:
        dirty = Git(root).dirty()
    except GitFailed:
        return {}
    return {path: stamp[0] / 1e9 if (stamp := files.stamp(os.path.join(root, path))) else 0 for path in dirty}


def current_work(journal: Journal, root: str) -> tuple[str, dict[str, float]]:
    """The project's latest conversation and what it changed; with no hook, whatever is uncommitted."""
    session = journal.marks.get("active", root, "")
    changed = work_in(lasting(root, journal.marks.all(f"changed {session}"))) if session else {}
    return session, changed or uncommitted(root)
