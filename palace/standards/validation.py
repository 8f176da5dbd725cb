"""Run the standards that apply against subjects."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

from palace import globs
from palace.checks import engine
from palace.checks.kinds import kind_of
from palace.checks.kinds.base import Check, Outcome
from palace.checks.shell.commands import Command
from palace.checks.subjects import CannotCheck, Commit, File, Finding, Subject, VaultNote, Work
from palace.errors import Problem
from palace.standards.model import BROKEN_BLOCK, Rule, Standard
from palace.standards.rulebook import Scope

Locate = Callable[[str], str | None]  # From a path in a command to the path from the project's root.


def outcome_of(standard: Standard, rule: Rule, check: Check) -> Outcome:
    wanted = check.get("outcome", "warn" if rule.soft else "block")
    return wanted if standard.required or wanted == "remind" else "warn"


class Violation:
    def __init__(self, standard: Standard, rule: Rule, check: Check, subject: Subject, finding: Finding) -> None:
        self.standard, self.rule, self.check, self.subject, self.finding = standard, rule, check, subject, finding
        if isinstance(subject, Commit) and subject.name:
            finding.actual = f"commit {subject.name}: {finding.actual}"
        self.file = subject.path if isinstance(subject, File | VaultNote) else None
        self.outcome = outcome_of(standard, rule, check)
        if self.outcome == "block" and not finding.is_certain:
            self.outcome = "warn"
        self.blocks = self.outcome == "block"

    @property
    def fix(self) -> str:
        return kind_of(self.check).fix_for(self.check, self.finding, self.rule.text[:300])

    @property
    def location(self) -> str:
        if self.file and self.finding.line:
            return f"{self.file}:{self.finding.line}"
        return self.file or ""


class Assessment:
    def __init__(self) -> None:
        self.violations: list[Violation] = []
        self.reminders: list[Violation] = []  # Judgement rules whose moment has come.
        self.problems: list[Problem] = []  # Checks that did not run.
        self.required_missed = False

    def missed(self, standard: Standard, line: int | None, message: str) -> None:
        problem = Problem(standard.vault, standard.path, line, message)
        if problem not in self.problems:
            self.problems.append(problem)
        self.required_missed |= standard.required

    @property
    def is_clean(self) -> bool:
        return not (self.violations or self.reminders or self.problems)

    @property
    def complete(self) -> bool:
        return not self.problems

    @property
    def compliant(self) -> bool:
        return not self.required_missed and not any(violation.blocks for violation in self.violations)


def concerns(scope: Scope, standard: Standard, subject: Subject) -> bool:
    if isinstance(subject, File):
        return scope.covers(standard, subject.path)
    if isinstance(subject, VaultNote):
        prefixes = tuple(prefix.lower().lstrip("/") for prefix in standard.values_of("path:"))
        return not prefixes or subject.path.lower().startswith(prefixes)
    return True


def validate(
    scope: Scope, subjects: list[Subject], standards: list[Standard] | None = None, locate: Locate = str
) -> Assessment:
    assessment = Assessment()
    triggers = {subject: subject.triggers() for subject in subjects}
    wanted = {BROKEN_BLOCK}.union(*triggers.values())
    for standard in scope.standards if standards is None else standards:
        if standard.binding == "optional" or standard.triggers.isdisjoint(wanted):
            continue
        if BROKEN_BLOCK in standard.triggers:
            _note_broken_blocks(
                assessment, standard, [subject for subject in subjects if concerns(scope, standard, subject)]
            )
        for subject, names in triggers.items():
            if not standard.triggers.isdisjoint(names) and concerns(scope, standard, subject):
                _run_checks(assessment, scope, standard, subject, names, locate)
    assessment.reminders = [found for found in assessment.violations if found.outcome == "remind"]
    violations = _distinct([found for found in assessment.violations if found.outcome != "remind"])
    if sum(isinstance(subject, File) for subject in subjects) > 1:
        violations = list(_not_just_moved(violations, subjects))
    assessment.violations = sorted(violations, key=lambda violation: not violation.blocks)
    return assessment


def _note_broken_blocks(assessment: Assessment, standard: Standard, subjects: list[Subject]) -> None:
    sorts = {name.partition(" ")[0] for subject in subjects for name in subject.triggers()}
    for rule in standard.rules:
        if rule.fault and (rule.fault_trigger in sorts or (not rule.fault_trigger and sorts - {"tool"})):
            assessment.missed(standard, rule.fault_line, rule.fault)


def findings_of(scope: Scope, standard: Standard, check: Check, subject: Subject, locate: Locate) -> list[Finding]:
    """Within the standard's own files. Raises `CannotCheck`."""
    if isinstance(subject, Command) and not _command_in_scope(standard, check, subject, locate):
        return []
    return engine.run(check, subject.only(partial(scope.covers, standard)) if isinstance(subject, Work) else subject)


def _run_checks(
    assessment: Assessment, scope: Scope, standard: Standard, subject: Subject, names: set[str], locate: Locate
) -> None:
    for rule, check in standard.checks_triggered_by(names):
        try:
            findings = findings_of(scope, standard, check, subject, locate)
        except CannotCheck as error:
            assessment.missed(standard, rule.line, f"Rule {rule.id} was not checked: {error}.")
        else:
            assessment.violations += [Violation(standard, rule, check, subject, finding) for finding in findings]


def _distinct(violations: list[Violation]) -> list[Violation]:
    """Sibling rules can share one check, one command can break a check twice, and two vaults can hold one rule."""
    first: dict[tuple[str, str, str, str], Violation] = {}
    for violation in violations:
        sameness = (violation.standard.key, str(violation.check), violation.location, violation.finding.actual)
        first.setdefault(sameness, violation)
    owners: dict[tuple[str, str, str], str] = {}
    for violation in sorted(first.values(), key=lambda violation: not violation.blocks):
        owners.setdefault((violation.rule.id, violation.location, violation.finding.actual), violation.standard.vault)
    return [
        violation
        for violation in first.values()
        if owners[violation.rule.id, violation.location, violation.finding.actual] == violation.standard.vault
    ]


def _not_just_moved(violations: list[Violation], subjects: list[Subject]) -> Iterator[Violation]:
    """A violation that one change takes from one file to another was there before."""
    changed = [subject for subject in subjects if isinstance(subject, File) and subject.before is not None]
    taken_out: dict[int, Counter[str]] = {}
    for violation in violations:
        check, evidence = violation.check, violation.finding.evidence
        if id(check) not in taken_out:
            taken_out[id(check)] = Counter()
            for file in changed if engine.reads_content(check) else ():
                with suppress(CannotCheck):
                    taken_out[id(check)].update(engine.removed(check, file))
        if taken_out[id(check)][evidence] > 0:
            taken_out[id(check)][evidence] -= 1
        else:
            yield violation


def _folders_of(standard: Standard) -> list[str]:
    """A standard for `web/**` is about commands in web/; one for `**/*.py` names no folder, and holds anywhere."""
    plain = [plain for glob in standard.paths if not glob.startswith("!") for plain in globs.expand_braces(glob)]
    folders = [glob.partition("*")[0].rpartition("/")[0] for glob in plain]
    return [f"/{folder}/" for folder in folders] if all(folders) else []


def _command_in_scope(standard: Standard, check: Check, command: Command, locate: Locate) -> bool:
    """For a command, `paths` go by the folder that it runs in and the files that it names."""
    limits = [limit for limit in (_folders_of(standard), check.get("paths")) if limit]
    inside = all(command.reaches(limit, locate) for limit in limits)
    return inside and not ("except" in check and command.reaches(check["except"], locate))
