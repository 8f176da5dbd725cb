"""The compliance report. Its model also generates its schema."""

from collections.abc import Callable
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from palace.checks.engine import Subject
from palace.checks.shell.commands import commands_in
from palace.checks.shell.reader import Unparsable
from palace.checks.subjects import Branch, Commit, File, VaultNote
from palace.errors import PalaceError, Problem, one_of
from palace.standards import gather
from palace.standards.model import Standard
from palace.standards.rulebook import Scope
from palace.standards.validation import Violation, concerned, validate
from palace.vault.note import Note, fold
from palace.vault.properties import as_list


class Model(BaseModel):
    model_config = ConfigDict(defer_build=True)


class Fault(Model):
    vault: str
    path: str
    line: int | None
    message: str


class Unchecked(Model):
    standard: str
    vault: str
    rule_id: str
    requirement: str


class Broken(Unchecked):
    actual: str
    severity: Literal["error", "warning"]
    file: str | None
    line: int | None
    fix: str


class Brief(Model):
    standard: str
    message: str


class Report(Model):
    """The result of palace_standards_validate and of `palace check --json`."""

    success: bool
    compliant: bool = Field(description="No error, and every required check ran.")
    complete: bool = Field(description="Every check that applies ran.")
    violations: list[Broken]
    warnings: list[Brief]
    checked_against: list[str]
    unchecked: list[Unchecked] = Field(description="Rules that are left to judgement.")
    problems: list[Fault]
    next_cursor: str | None = None


def note_subject(note: Note) -> VaultNote:
    filled = [key for key, value in note.properties.items() if as_list(value)] + ["tags"] * bool(note.tags)
    lines = dict(note.lines)
    head = note.text[: note.body_start]
    # Lines that held only a comment stay as empty ones, so that line numbers are the file's.
    visible = head + "\n".join(
        lines.get(number, "") for number in range(head.count("\n") + 1, max(lines, default=0) + 1)
    )
    return VaultNote(note.path, filled, note.tags, [heading.text for heading in note.headings], visible)


def _chosen(scope: Scope, names: list[str], vault: str | None) -> list[Standard]:
    if vault:
        scope.rulebook.config.vault(vault)
    if not names:
        return [each for each in scope.standards if vault in (None, each.vault)]
    known = [each for each in scope.rulebook.standards if not scope.is_foreign(each) and vault in (None, each.vault)]
    keys = set()
    for name in names:
        wanted = fold(name).removesuffix(".md")
        fitting = {each.key for each in known if wanted in (fold(each.path[:-3]), fold(each.key[:-3]))}
        if not fitting:
            raise one_of("standard", name, [each.path for each in known[:30]])
        keys |= fitting
    return [each for each in scope.standards if each.key in keys]


def _broken(violation: Violation) -> dict[str, Any]:
    return {
        "standard": violation.standard.path,
        "vault": violation.standard.vault,
        "rule_id": violation.rule.id,
        "requirement": violation.rule.text[:1000],
        "actual": violation.finding.actual[:300],
        "severity": "error" if violation.blocks else "warning",
        "file": violation.file,
        "line": violation.finding.line,
        "fix": violation.fix[:1000],
    }


class Validation:
    """Subjects are added, and then reported on."""

    def __init__(self, scope: Scope, cwd: str) -> None:
        self.scope = scope
        self.subjects: list[Subject] = []
        self._place = gather.Place(scope.project.root if scope.project else None, cwd)
        self._unparsed = ""

    @property
    def root(self) -> str:
        if not self.scope.project:
            raise PalaceError("No project is known here. Start in its folder, or send X-Palace-Project.")
        return self.scope.project.root

    def add_command(self, line: str) -> None:
        try:
            self.subjects += self._place.subjects_of(commands_in(line))
        except Unparsable as error:
            self._unparsed = f"The command was not checked: {error}."

    def add_commit_message(self, message: str) -> None:
        self.subjects.append(Commit(message.replace("\r\n", "\n").lstrip("\ufeff")))

    def add_branch(self, name: str, created: bool = True) -> None:
        name = name.strip().removeprefix("refs/heads/")
        self.subjects += [Branch(name, "create")] * created + [Branch(name, "commit")]

    def report(
        self, names: list[str] | None = None, vault: str | None = None, silenced: Callable[[str], bool] | None = None
    ) -> dict[str, Any]:
        scope = self.scope.about(each.path for each in self.subjects if isinstance(each, File))
        standards = _chosen(scope, names or [], vault)
        outcome = validate(scope, self.subjects, standards, self._place.locate)
        outcome.violations = [each for each in outcome.violations if not (silenced and silenced(each.rule.id))]
        if self._unparsed:
            outcome.problems.append(Problem("", "", None, self._unparsed))
            outcome.required_missed |= any(each.required and each.triggers for each in standards)
        against = list(concerned(scope, self.subjects, standards))
        missing_vaults = [each for each in scope.problems() if each.vault in scope.vaults and not each.path]
        violations = [_broken(violation) for violation in outcome.violations]
        return {
            "success": True,
            "compliant": outcome.compliant,
            "complete": outcome.complete and not missing_vaults,
            "violations": violations,
            "warnings": [
                {"standard": each["standard"], "message": f"{each['requirement'][:200]} ({each['actual'][:100]})"}
                for each in violations
                if each["severity"] == "warning"
            ],
            "checked_against": [standard.path for standard in against],
            "unchecked": [
                {
                    "standard": standard.path,
                    "vault": standard.vault,
                    "rule_id": rule.id,
                    "requirement": rule.text[:1000],
                }
                for standard in against
                for rule in standard.rules
                if not rule.checks
            ],
            "problems": [problem._asdict() for problem in dict.fromkeys(outcome.problems + scope.problems())],
        }
