"""Run the standards that apply against subjects."""

import posixpath
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress

from palace import globs
from palace.checks import engine
from palace.checks.engine import Subject
from palace.checks.shell.commands import Command
from palace.checks.subjects import CannotCheck, Check, File, Finding, VaultNote
from palace.errors import Problem
from palace.standards.model import Rule, Standard
from palace.standards.rulebook import Scope


class Violation:
    def __init__(self, standard: Standard, rule: Rule, check: Check, finding: Finding, file: str | None) -> None:
        self.standard, self.rule, self.check, self.finding, self.file = standard, rule, check, finding, file
        self.blocks = standard.required and not rule.soft

    @property
    def fix(self) -> str:
        return self.check.get("fix") or engine.default_fix(self.check)

    @property
    def place(self) -> str:
        return ":".join(str(part) for part in (self.file, self.finding.line) if part) if self.file else ""


class Outcome:
    def __init__(self) -> None:
        self.violations: list[Violation] = []
        self.problems: list[Problem] = []  # Checks that did not run.
        self.required_missed = False

    def missed(self, standard: Standard, line: int | None, message: str) -> None:
        problem = Problem(standard.vault, standard.path, line, message)
        self.problems += [problem] * (problem not in self.problems)
        self.required_missed |= standard.required

    @property
    def complete(self) -> bool:
        return not self.problems

    @property
    def compliant(self) -> bool:
        return not self.required_missed and not any(violation.blocks for violation in self.violations)


def _concerns(scope: Scope, standard: Standard, subject: Subject) -> bool:
    if isinstance(subject, File):
        return scope.covers(standard, subject.path)
    if isinstance(subject, VaultNote):
        prefixes = tuple(prefix.lower().lstrip("/") for prefix in standard.values_of("path:"))
        return not prefixes or subject.path.lower().startswith(prefixes)
    return True


def validate(
    scope: Scope,
    subjects: list[Subject],
    standards: list[Standard] | None = None,
    locate: Callable[[str], str | None] = str,
) -> Outcome:
    """`locate` gives the path from the project's root of a path in a command."""
    outcome = Outcome()
    keyed = [(subject, engine.triggers_of_subject(subject)) for subject in subjects]
    wanted = {"fault"}.union(*(names for _, names in keyed))
    for standard in scope.standards if standards is None else standards:
        if standard.binding == "optional" or standard.triggers.isdisjoint(wanted):
            continue
        faulty = "fault" in standard.triggers
        triggering = (pair for pair in keyed if faulty or not standard.triggers.isdisjoint(pair[1]))
        concerned = [pair for pair in triggering if _concerns(scope, standard, pair[0])]
        for rule in standard.rules if concerned and faulty else ():
            if rule.fault and (not rule.fault_kind or rule.fault_kind in wanted or f"{rule.fault_kind} *" in wanted):
                outcome.missed(standard, rule.fault_line, rule.fault)
        triggered = standard.detail.triggered
        for subject, names in concerned:
            pairs = {id(pair[1]): pair for name in standard.triggers & names for pair in triggered[name]}
            for rule, check in sorted(pairs.values(), key=lambda pair: pair[0].line):
                if isinstance(subject, Command) and not _command_in_scope(standard, check, subject, locate):
                    continue
                try:
                    findings = engine.run(check, subject)
                except CannotCheck as error:
                    outcome.missed(standard, rule.line, f"Rule {rule.id} was not checked: {error}.")
                    continue
                file = subject.path if isinstance(subject, File | VaultNote) else None
                outcome.violations += (Violation(standard, rule, check, finding, file) for finding in findings)
    # Sibling rules can share one check, and one command can break a check twice.
    unique: dict[tuple[str, str, str, str], Violation] = {}
    for each in outcome.violations:
        unique.setdefault((each.standard.key, str(each.check), each.place, each.finding.actual), each)
    changed = [each for each in subjects if isinstance(each, File) and each.before is not None]
    violations = _not_just_moved(list(unique.values()), changed) if len(subjects) > 1 else unique.values()
    outcome.violations = sorted(violations, key=lambda violation: not violation.blocks)
    return outcome


def _not_just_moved(violations: list[Violation], changed: list[File]) -> list[Violation]:
    """A violation that one change takes from one file to another was there before."""
    taken_out: dict[int, Counter[str]] = {}
    kept = []
    for each in violations:
        if each.check["check"] in engine.CONTENT_KINDS and id(each.check) not in taken_out:
            taken_out[id(each.check)] = Counter()
            for file in changed:
                with suppress(CannotCheck):
                    taken_out[id(each.check)].update(engine.removed(each.check, file))
        pool = taken_out.get(id(each.check), Counter())
        pool[each.finding.evidence] -= 1
        kept += [each] * (pool[each.finding.evidence] < 0)
    return kept


def _command_in_scope(standard: Standard, check: Check, command: Command, locate: Callable[[str], str | None]) -> bool:
    """For a command, `paths` go by the folder that it runs in and the files that it names."""
    # A standard for `web/**` is about commands in web/; one for `**/*.py` names no folder, and holds anywhere.
    folders = [
        glob.partition("*")[0].rpartition("/")[0]
        for each in standard.paths
        if each[0] != "!"
        for glob in globs.expand_braces(each)
    ]
    limits = [[f"/{folder}/" for folder in folders] * all(folders), check.get("paths")]
    if not any(limits) and "except" not in check:
        return True
    named = (".", *command.operands, *(value for values in command.options.values() for value in values))
    places = filter(None, (locate(posixpath.join(command.source.folder, each)) for each in named[:50]))
    spellings = [spelling for place in places for spelling in (place, place + "/")]
    inside = all(any(globs.matches(each, limit) for each in spellings) for limit in limits if limit)
    return inside and not any(globs.matches(each, check.get("except", ())) for each in spellings)


def concerned(scope: Scope, subjects: list[Subject], standards: list[Standard]) -> Iterator[Standard]:
    """The standards that have something to say about the subjects."""
    for standard in standards:
        if standard.binding != "optional" and any(_concerns(scope, standard, each) for each in subjects):
            yield standard
