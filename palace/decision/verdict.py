"""What a decision comes to."""

from collections.abc import Sequence
from typing import NamedTuple

from palace.checks.kinds import kind_of
from palace.checks.kinds.base import Check, Outcome
from palace.checks.subjects import Commit, File, Finding, Subject, VaultNote
from palace.errors import Problem
from palace.standards.model import Rule, Standard, outcome_of
from palace.standards.scope import Scope

_RULE_CHARACTERS_IN_A_FIX = 300


class Violation(NamedTuple):
    """What one check found in one subject."""

    scope: Scope
    standard: Standard
    rule: Rule
    check: Check
    subject: Subject
    finding: Finding

    @property
    def outcome(self) -> Outcome:
        outcome = outcome_of(self.standard, self.rule, self.check)
        return "warn" if outcome == "block" and not self.finding.is_certain else outcome

    @property
    def blocks(self) -> bool:
        return self.outcome == "block"

    @property
    def actual(self) -> str:
        """What was found, for showing."""
        if isinstance(self.subject, Commit) and self.subject.name:
            return f"commit {self.subject.name}: {self.finding.actual}"
        return self.finding.actual

    @property
    def file(self) -> str | None:
        return self.subject.path if isinstance(self.subject, File | VaultNote) else None

    @property
    def location(self) -> str:
        if self.file and self.finding.line:
            return f"{self.file}:{self.finding.line}"
        return self.file or ""

    @property
    def fix(self) -> str:
        return kind_of(self.check).fix_for(self.check, self.finding, self.rule.text[:_RULE_CHARACTERS_IN_A_FIX])


class Miss(NamedTuple):
    """A check that did not run. That is never a pass."""

    problem: Problem
    is_required: bool
    rule_id: str = ""
    cause: str = ""


class Part(NamedTuple):
    """Some subjects of an action, and the rules of their project."""

    scope: Scope
    subjects: list[Subject]


class Verdict(NamedTuple):
    parts: Sequence[Part] = ()  # There are none where Palace is off or paused.
    objection: str = ""  # Why only the user may do this, whatever the rules say.
    found: Sequence[Violation] = ()  # Each finding of each check, also where two rules find the same.
    misses: Sequence[Miss] = ()
    clashes: Sequence[str] = ()  # In words: a rule that was broken refuses what a project's rule asks for.

    @property
    def scopes(self) -> list[Scope]:
        return list(dict.fromkeys(part.scope for part in self.parts))

    @property
    def violations(self) -> list[Violation]:
        """Each once, and those that block first."""
        broken = [violation for violation in self.found if violation.outcome != "remind"]
        return sorted(_distinct(broken), key=lambda violation: not violation.blocks)

    @property
    def reminders(self) -> list[Violation]:
        """The judgement rules whose moment has come."""
        return [violation for violation in self.found if violation.outcome == "remind"]

    @property
    def refuses(self) -> bool:
        return bool(self.objection) or any(violation.blocks for violation in self.found)


def _distinct(violations: list[Violation]) -> list[Violation]:
    """Drop repeats: sibling rules can share a check, a command can break one twice, and two vaults can hold a rule."""
    first: dict[tuple[str, ...], Violation] = {}
    for violation in violations:
        first.setdefault(
            (violation.standard.key, str(violation.check), violation.location, violation.actual), violation
        )

    def sameness(violation: Violation) -> tuple[str, ...]:
        return violation.rule.id, violation.location, violation.actual

    strictest_vault: dict[tuple[str, ...], str] = {}
    for violation in sorted(first.values(), key=lambda violation: not violation.blocks):
        strictest_vault.setdefault(sameness(violation), violation.standard.vault)
    return [
        violation for violation in first.values() if strictest_vault[sameness(violation)] == violation.standard.vault
    ]
