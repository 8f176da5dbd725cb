"""A verdict as the compliance report. Its types also generate its schema."""

from typing import Annotated, Literal, NotRequired

from pydantic import Field
from typing_extensions import TypedDict

from palace.checks.kinds.base import Outcome
from palace.checks.subjects import File
from palace.decision.checking import concerns
from palace.decision.verdict import Verdict, Violation
from palace.errors import Problem
from palace.standards.judgement import Unchecked, left_to_judgement, naming
from palace.standards.model import Standard
from palace.standards.scope import Scope

GUARD_RULE_ID = "guard"
_ACTUAL_CHARACTERS = 300
_FIX_CHARACTERS = 1000
_BRIEF_RULE_CHARACTERS = 200
_BRIEF_ACTUAL_CHARACTERS = 100


class Fault(TypedDict):
    vault: str
    path: str
    line: int | None
    message: str


class Broken(Unchecked):
    actual: str
    severity: Literal["error", "warning"]
    outcome: Outcome
    file: str | None
    line: int | None
    fix: str
    judged: Annotated[bool, Field(description="The judge found it; `fix` is then its reason.")]


class Brief(TypedDict):
    standard: str
    message: str


class Report(TypedDict):
    """The result of palace_standards_validate and of `palace check --json`."""

    success: bool
    compliant: Annotated[bool, Field(description="No error, and every required check ran.")]
    complete: Annotated[bool, Field(description="Every check that applies ran.")]
    violations: list[Broken]
    warnings: list[Brief]
    checked_against: list[str]
    unchecked: Annotated[list[Unchecked], Field(description="Rules that are left to judgement.")]
    problems: list[Fault]
    next_cursor: NotRequired[Annotated[str | None, Field(default=None)]]


def _fault(problem: Problem) -> Fault:
    return {"vault": problem.vault, "path": problem.path, "line": problem.line, "message": problem.message}


def _broken(violation: Violation) -> Broken:
    return {
        **naming(violation.standard, violation.rule),
        "actual": violation.actual[:_ACTUAL_CHARACTERS],
        "severity": "error" if violation.blocks else "warning",
        "outcome": violation.outcome,
        "file": violation.file,
        "line": violation.finding.line,
        "fix": violation.fix[:_FIX_CHARACTERS],
        "judged": False,
    }


def _objected(objection: str) -> Broken:
    """The guard's objection, as a violation of a rule that stands in no note."""
    return {
        "standard": "",
        "vault": "",
        "rule_id": GUARD_RULE_ID,
        "requirement": "Only the user waives or changes the rules that bind an agent.",
        "actual": objection[:_ACTUAL_CHARACTERS],
        "severity": "error",
        "outcome": "block",
        "file": None,
        "line": None,
        "fix": "Leave this to the user.",
        "judged": False,
    }


def brief_of(broken: Broken) -> Brief:
    requirement = broken["requirement"][:_BRIEF_RULE_CHARACTERS]
    actual = broken["actual"][:_BRIEF_ACTUAL_CHARACTERS]
    return {"standard": broken["standard"], "message": f"{requirement} ({actual})"}


def _standards_concerned(verdict: Verdict) -> list[tuple[Scope, Standard]]:
    concerned = {
        standard.key: (scope, standard)
        for scope, subjects in verdict.parts
        for standard in scope.standards
        if standard.binding != "optional" and any(concerns(scope, standard, subject) for subject in subjects)
    }
    return list(concerned.values())


def report_of(verdict: Verdict) -> Report:
    violations = list(map(_broken, verdict.violations))
    if verdict.objection:
        violations.insert(0, _objected(verdict.objection))
    has_gaps = any(scope.gaps() for scope in verdict.scopes)
    missed_a_required = has_gaps or any(miss.is_required for miss in verdict.misses)
    problems = [miss.problem for miss in verdict.misses]
    problems += [problem for scope in verdict.scopes for problem in scope.problems()]
    problems += map(Problem.general, verdict.clashes)
    standards = _standards_concerned(verdict)
    shown_files = [subject for part in verdict.parts for subject in part.subjects if isinstance(subject, File)]
    due = [naming(reminder.standard, reminder.rule) for reminder in verdict.reminders]
    return {
        "success": True,
        "compliant": not verdict.refuses and not missed_a_required,
        "complete": not verdict.misses and not has_gaps,
        "violations": violations,
        "warnings": [brief_of(broken) for broken in violations if broken["severity"] == "warning"],
        "checked_against": [standard.path for _, standard in standards],
        "unchecked": left_to_judgement(standards, shown_files, due),
        "problems": list(map(_fault, dict.fromkeys(problems))),
    }
