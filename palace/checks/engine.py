"""Run one check on one subject."""

from collections import Counter

from palace.checks.kinds import kind_of
from palace.checks.kinds.base import Check, ContentKind, Outcome, covers, listed
from palace.checks.subjects import CannotCheck, File, Finding, Subject, VaultNote

_OUTCOMES = {
    "warn": "{} (only warns)",
    "ask": "{} (unless the user agrees)",
    "remind": "only reminds the agent of the rule, wherever this check would fire: {}",
}
_DOES = {"block": "blocks", "warn": "only warns", "ask": "asks you", "remind": "only reminds the agent"}


def reads_content(check: Check) -> bool:
    return isinstance(kind_of(check), ContentKind)


def run(check: Check, subject: Subject) -> list[Finding]:
    """What the check finds. For a changed file, only what the change adds. Raises `CannotCheck`."""
    if reads_content(check) and isinstance(subject, File):
        if (key := repr(check)) not in subject.findings:
            subject.findings[key] = _new_in_content(check, subject)
        return subject.findings[key]
    if isinstance(subject, File | VaultNote) and not covers(check, subject.path):
        return []
    return kind_of(check).find(check, subject)


def _new_in_content(check: Check, file: File) -> list[Finding]:
    kind = kind_of(check)
    if not kind.looks_into(check, file.path):
        return []
    if file.unreadable:
        raise CannotCheck(f"{file.path} was not checked: {file.unreadable}")
    findings = kind.find(check, file)
    if not findings or file.before is None:
        return findings
    try:
        return _added(findings, kind.find(check, file.earlier()), file)
    except CannotCheck as error:
        raise CannotCheck(f"before this change, {error}") from error


def removed(check: Check, file: File) -> Counter[str]:
    """The evidence of the violations that a change takes out of a file."""
    if file.before is None or not covers(check, file.path):
        return Counter()
    kind = kind_of(check)
    before = [finding.evidence for finding in kind.find(check, file.earlier()) if finding.line]
    after = [finding.evidence for finding in kind.find(check, file)] if before and file.text else []
    return Counter(before) - Counter(after)


def _without(findings: list[Finding], others: list[Finding]) -> list[Finding]:
    """Findings are told apart by their evidence, not by their line, since lines move."""
    matching, left = Counter(finding.evidence for finding in others), []
    for finding in findings:
        matching[finding.evidence] -= 1
        if matching[finding.evidence] < 0:
            left.append(finding)
    return left


def _added(findings: list[Finding], before: list[Finding], file: File) -> list[Finding]:
    new, gone = _without(findings, before), _without(before, findings)
    if not (new and gone):
        return new
    from palace.checks.edited_in_place import not_edited_in_place

    return not_edited_in_place(new, gone, file.before or "", file.text or "")


def describe(check: Check) -> str:
    where = f", in {listed(check['paths'])}" if check.get("paths") else ""
    but = f", except {listed(check['except'])}" if check.get("except") else ""
    rest = "; the rest of the rule is left to judgement" if check.get("partial") else ""
    return _OUTCOMES.get(check.get("outcome", ""), "{}").format(f"{kind_of(check).describe(check)}{where}{but}") + rest


def describe_with(outcome: Outcome, check: Check) -> str:
    """For an approval, which must not leave the outcome to be guessed."""
    return f"{_DOES[outcome]}: {describe(check | {'outcome': 'block'})}"


def describe_all(checks: list[Check]) -> str:
    """Where the outcomes differ, each check has its own before it."""
    if len({check.get("outcome", "block") for check in checks}) > 1:
        return "; ".join(describe_with(check.get("outcome", "block"), check) for check in checks)
    return "; ".join(map(describe, checks))
