"""Run one project's checks on subjects."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from palace import globs
from palace.checks import engine
from palace.checks.gather import WorkingFolder
from palace.checks.kinds.base import Check
from palace.checks.shell import stand_ins
from palace.checks.shell.commands import Command
from palace.checks.subjects import CannotCheck, EditAfterReading, File, FileElsewhere, Finding, Subject, VaultNote, Work
from palace.decision.verdict import Miss, Violation
from palace.errors import Problem
from palace.standards.model import BROKEN_BLOCK, Rule, Standard
from palace.standards.scope import Scope


def concerns(scope: Scope, standard: Standard, subject: Subject) -> bool:
    """Whether a subject is among those that a standard is about."""
    if isinstance(subject, File | EditAfterReading):
        return scope.covers(standard, subject.path)
    if isinstance(subject, FileElsewhere):
        return not standard.folder
    if isinstance(subject, VaultNote):
        prefixes = tuple(prefix.lower().lstrip("/") for prefix in standard.values_of("path:"))
        return not prefixes or subject.path.lower().startswith(prefixes)
    return True


def run_checks(scope: Scope, folder: WorkingFolder, subjects: list[Subject]) -> tuple[list[Violation], list[Miss]]:
    """What the checks find, and those that could not run."""
    found: list[Violation] = []
    misses: list[Miss] = []
    triggers = {subject: subject.triggers() for subject in subjects}
    wanted = {BROKEN_BLOCK}.union(*triggers.values())
    for standard in scope.standards:
        if standard.binding == "optional" or standard.triggers.isdisjoint(wanted):
            continue
        if BROKEN_BLOCK in standard.triggers:
            misses += _broken_blocks(standard, [subject for subject in subjects if concerns(scope, standard, subject)])
        for subject, rule, check in _due_checks(scope, standard, triggers):
            try:
                findings = _findings(scope, folder, standard, check, subject)
            except CannotCheck as error:
                problem = Problem(standard.vault, standard.path, rule.line, f"Rule {rule.id} was not checked: {error}.")
                misses.append(Miss(problem, standard.required, rule.id, str(error)))
            else:
                found += [Violation(scope, standard, rule, check, subject, finding) for finding in findings]
    return _without_moved(found, subjects), misses


def _due_checks(
    scope: Scope, standard: Standard, triggers: dict[Subject, set[str]]
) -> Iterator[tuple[Subject, Rule, Check]]:
    for subject, names in triggers.items():
        if not standard.triggers.isdisjoint(names) and concerns(scope, standard, subject):
            for rule, check in standard.checks_triggered_by(names):
                yield subject, rule, check


def _findings(scope: Scope, folder: WorkingFolder, standard: Standard, check: Check, subject: Subject) -> list[Finding]:
    """What a check finds within its standard's own files. Raises `CannotCheck`."""
    if isinstance(subject, Command) and not _command_in_scope(standard, check, subject, folder):
        return []
    if isinstance(subject, Work):
        subject = subject.only(partial(scope.covers, standard), standard.folder)
        if standard.folder and not subject.changed:
            return []
    # Only a file's content can take long, so every other check runs whatever the time.
    if folder.places.budget.seconds_left <= 0 and engine.reads_content(check):
        raise CannotCheck("no time was left")
    return engine.run(check, subject)


def _broken_blocks(standard: Standard, subjects: list[Subject]) -> Iterator[Miss]:
    """The blocks that cannot run, and would have looked at such subjects."""
    sorts = {name.partition(" ")[0] for subject in subjects for name in subject.triggers()}
    for rule in standard.rules:
        would_look = rule.fault_trigger in sorts if rule.fault_trigger else bool(sorts - {"tool"})
        if rule.fault and would_look:
            yield Miss(Problem(standard.vault, standard.path, rule.fault_line, rule.fault), standard.required, rule.id)


def _without_moved(violations: list[Violation], subjects: list[Subject]) -> list[Violation]:
    """Drop the violations that one change only takes from one file to another."""
    shown_files = [subject for subject in subjects if isinstance(subject, File)]
    changed = [file for file in shown_files if file.before is not None]
    if len(shown_files) < 2 or not changed:
        return violations
    taken_out: dict[int, Counter[str]] = {}
    new = []
    for violation in violations:
        check = violation.check
        if id(check) not in taken_out:
            taken_out[id(check)] = _removed_from(changed, check)
        unclaimed = taken_out[id(check)]
        if unclaimed[violation.finding.evidence] > 0:
            unclaimed[violation.finding.evidence] -= 1
        else:
            new.append(violation)
    return new


def _removed_from(changed: list[File], check: Check) -> Counter[str]:
    removed: Counter[str] = Counter()
    if engine.reads_content(check):
        for file in changed:
            with suppress(CannotCheck):
                removed += engine.removed(check, file)
    return removed


def _folders_of(standard: Standard) -> list[str]:
    """A standard for `web/**` is about commands in web/; one for `**/*.py` names no folder, and holds anywhere."""
    if standard.folder:
        return [f"/{globs.escape(standard.folder)}/"]
    plain = [plain for glob in standard.paths if not glob.startswith("!") for plain in globs.expand_braces(glob)]
    folders = [glob.partition("*")[0].rpartition("/")[0] for glob in plain]
    return [f"/{folder}/" for folder in folders] if all(folders) else []


def is_about_command(standard: Standard, command: Command, folder: WorkingFolder) -> bool:
    """For a command, `paths` go by the folder that it runs in and the files that it names."""
    folders = _folders_of(standard)
    return not folders or command.reaches(folders, folder.locate)


def _command_in_scope(standard: Standard, check: Check, command: Command, folder: WorkingFolder) -> bool:
    if command.stands_for and not _holds_for_a_stand_in(standard, check, command.stands_for):
        return False
    inside = "paths" not in check or command.reaches(check["paths"], folder.locate)
    is_excepted = "except" in check and command.reaches(check["except"], folder.locate)
    return is_about_command(standard, command, folder) and inside and not is_excepted


def _holds_for_a_stand_in(standard: Standard, check: Check, tool: str) -> bool:
    """A standard that speaks of the tool may ban git's commands for its sake. Nor does the tool take git's flags."""
    speaks_of_it = re.search(rf"(?i)\b(?:{tool}|{stand_ins.TOOLS[tool]})\b", standard.content)
    return not speaks_of_it and "require" not in check
