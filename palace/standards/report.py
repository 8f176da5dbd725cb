"""The compliance report. Its types also generate its schema."""

from collections.abc import Callable
from typing import Annotated, Literal, NotRequired

from pydantic import Field
from typing_extensions import TypedDict

from palace import files
from palace.checks.gather import WorkingFolder
from palace.checks.kinds.base import Outcome
from palace.checks.shell.commands import commands_in
from palace.checks.shell.simple import Unparsable
from palace.checks.subjects import Branch, Commit, File, Subject, VaultNote
from palace.errors import PalaceError, Problem, one_of
from palace.standards.judgement import Unchecked, left_to_judgement, naming
from palace.standards.model import Standard
from palace.standards.rulebook import Scope
from palace.standards.validation import Violation, concerns, validate
from palace.vault.note import Note, fold
from palace.vault.properties import as_list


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


def note_subject(note: Note) -> VaultNote:
    filled = [key for key, value in note.properties.items() if as_list(value)]
    if note.tags:
        filled.append("tags")
    lines, head = dict(note.lines), note.text[: note.body_start]
    # Lines that held only a comment stay as empty ones, so that line numbers are the file's.
    numbers = range(head.count("\n") + 1, max(lines, default=0) + 1)
    visible = head + "\n".join(lines.get(number, "") for number in numbers)
    return VaultNote(note.path, filled, note.tags, [heading.text for heading in note.headings], visible)


def _keys_named(name: str, known: list[Standard]) -> set[str]:
    wanted = fold(name).removesuffix(".md")
    keys = {standard.key for standard in known if wanted in (fold(standard.path[:-3]), fold(standard.key[:-3]))}
    if not keys:
        raise one_of("standard", name, [standard.path for standard in known[:30]])
    return keys


def _chosen(scope: Scope, names: list[str], vault: str | None) -> list[Standard]:
    if vault:
        scope.rulebook.config.vault(vault)
    standards = [standard for standard in scope.standards if vault in (None, standard.vault)]
    if not names:
        return standards
    known = [standard for standard in scope.visible if vault in (None, standard.vault)]
    keys = {key for name in names for key in _keys_named(name, known)}
    return [standard for standard in standards if standard.key in keys]


def _broken(violation: Violation) -> Broken:
    return {
        **naming(violation.standard, violation.rule),
        "actual": violation.finding.actual[:300],
        "severity": "error" if violation.blocks else "warning",
        "outcome": violation.outcome,
        "file": violation.file,
        "line": violation.finding.line,
        "fix": violation.fix[:1000],
    }


def _brief(broken: Broken) -> Brief:
    return {"standard": broken["standard"], "message": f"{broken['requirement'][:200]} ({broken['actual'][:100]})"}


def _fault(problem: Problem) -> Fault:
    return {"vault": problem.vault, "path": problem.path, "line": problem.line, "message": problem.message}


class Validation:
    """Subjects are added, and then reported on."""

    def __init__(self, scope: Scope, cwd: str) -> None:
        self.scope = scope
        self.subjects: list[Subject] = []
        self._folder = WorkingFolder(scope.project.root if scope.project else None, cwd)
        self._unparsed = ""

    @property
    def root(self) -> str:
        if not self.scope.project:
            raise PalaceError("No project is known here. Start in its folder, or send X-Palace-Project.")
        return self.scope.project.root

    def add(self, command: str | None, commit_message: str | None, branch: str | None) -> None:
        """Whichever of these are given."""
        if command is not None:
            self._add_command(command)
        if commit_message is not None:
            self.subjects.append(Commit(files.normalise(commit_message)))
        if branch is not None:
            self.add_branch(branch)

    def _add_command(self, line: str) -> None:
        try:
            self.subjects += self._folder.subjects_of(commands_in(line))
        except Unparsable as error:
            self._unparsed = f"The command was not checked: {error}."

    def add_branch(self, name: str, created: bool = True) -> None:
        name = name.strip().removeprefix("refs/heads/")
        if created:
            self.subjects.append(Branch(name, "create"))
        self.subjects.append(Branch(name, "commit"))

    def report(
        self, names: list[str] | None = None, vault: str | None = None, silenced: Callable[[str], bool] | None = None
    ) -> Report:
        changed = [subject for subject in self.subjects if isinstance(subject, File)]
        scope = self.scope.about(file.path for file in changed)
        standards = _chosen(scope, names or [], vault)
        assessment = validate(scope, self.subjects, standards, self._folder.locate)
        if silenced:
            assessment.violations = [found for found in assessment.violations if not silenced(found.rule.id)]
        if self._unparsed:
            assessment.problems.append(Problem.general(self._unparsed))
            assessment.required_missed |= any(standard.required and standard.triggers for standard in standards)
        against = [standard for standard in standards if self._concerns(scope, standard)]
        vault_is_missing = any(problem.vault in scope.vaults and not problem.path for problem in scope.problems())
        due = [naming(reminder.standard, reminder.rule) for reminder in assessment.reminders]
        violations = list(map(_broken, assessment.violations))
        return {
            "success": True,
            "compliant": assessment.compliant,
            "complete": assessment.complete and not vault_is_missing,
            "violations": violations,
            "warnings": [_brief(broken) for broken in violations if broken["severity"] == "warning"],
            "checked_against": [standard.path for standard in against],
            "unchecked": left_to_judgement(against, changed, due),
            "problems": list(map(_fault, dict.fromkeys(assessment.problems + scope.problems()))),
        }

    def _concerns(self, scope: Scope, standard: Standard) -> bool:
        return standard.binding != "optional" and any(concerns(scope, standard, subject) for subject in self.subjects)
