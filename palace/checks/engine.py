"""Send each subject to the kinds of check that look at it."""

import re
import sys
from collections import Counter
from typing import Any

from palace import globs
from palace.checks.shell.commands import Command, parse_pattern
from palace.checks.subjects import Branch, CannotCheck, Check, Commit, File, Finding, VaultNote
from palace.languages import language_of

Subject = Command | File | Commit | Branch | VaultNote

GATE_KINDS = ("ran", "changed")
CONTENT_KINDS = ("text", "syntax")
_FIXES = {
    "command": "Do the work without this command, as the rule says.",
    "path": "Leave this file as it is, or ask the user to change it.",
    "text": "Change the text so that it keeps the rule.",
    "syntax": "Rewrite this code so that it keeps the rule.",
    "branch": "Use a branch that keeps the rule: `git switch -c NAME`.",
    "note": "Change the note so that it keeps the rule.",
}
_KINDS_OF: dict[type, str] = {Commit: "commit", Branch: "branch", VaultNote: "note"}


def kind_of(check: Check) -> Any:
    """The kind's module, imported only when the hook needs it."""
    name = f"palace.checks.kinds.{check['check']}"
    if name not in sys.modules:
        __import__(name)
    return sys.modules[name]


def triggers_of_check(check: Check) -> list[str]:
    """Names, one of which a subject must have too. They spare unpacking and running rules that cannot fire."""
    kind = check["check"]
    if kind == "command":
        return [f"command {parse_pattern(pattern).program}" for pattern in check["forbid"]]
    if kind == "path":
        return [f"path {globs.fixed_name(glob)}".strip() for glob in check["forbid"]]
    if kind == "syntax":
        return ["syntax unread", *(f"syntax {word}".strip() for word in kind_of(check).needed_words(check))]
    return [kind]


def triggers_of_subject(subject: Subject) -> set[str]:
    if isinstance(subject, Command):
        return {f"command {subject.program}", f"command {subject.family}", "command *"}
    if not isinstance(subject, File):
        return {_KINDS_OF[type(subject)]}
    names = {"path", "filename", *(f"path {name}" for name in subject.path.split("/"))}
    if subject.text is not None or subject.unreadable:
        words = set(re.findall(r"\w+", " ".join(set((subject.text or "unread").split()))))
        names.update(CONTENT_KINDS, (f"syntax {word}" for word in words))
    return names


def covers(check: Check, path: str) -> bool:
    inside = "paths" not in check or globs.matches(path, check["paths"])
    return inside and not ("except" in check and globs.matches(path, check["except"]))


def run(check: Check, subject: Subject) -> list[Finding]:
    """What the check finds. For a changed file, only what the change adds. Raises `CannotCheck`."""
    if isinstance(subject, File | VaultNote) and not covers(check, subject.path):
        return []
    find = kind_of(check).find
    if not (isinstance(subject, File) and check["check"] in CONTENT_KINDS):
        return list(find(check, subject))
    if subject.unreadable:
        if check["check"] == "syntax" and not language_of(subject.path):
            return []
        raise CannotCheck(f"{subject.path} was not checked: {subject.unreadable}")
    findings: list[Finding] = find(check, subject)
    if not findings or subject.before is None:
        return findings
    earlier = subject.parsed.setdefault("before", File(subject.path, None, subject.before))
    return _added(findings, find(check, earlier))


def removed(check: Check, file: File) -> Counter[str]:
    """The evidence of the violations that a change takes out of a file."""
    if file.before is None or not covers(check, file.path):
        return Counter()
    earlier = file.parsed.setdefault("before", File(file.path, None, file.before))
    before = kind_of(check).find(check, earlier)
    after = kind_of(check).find(check, file) if before and file.text else []
    return Counter(each.evidence for each in before if each.line) - Counter(each.evidence for each in after)


def _added(findings: list[Finding], before: list[Finding]) -> list[Finding]:
    """Findings are told apart by their evidence, not by their line, since lines move."""
    old = Counter(finding.evidence for finding in before)
    added = []
    for finding in findings:
        old[finding.evidence] -= 1
        if old[finding.evidence] < 0:
            added.append(finding)
    return added


def default_fix(check: Check) -> str:
    return _FIXES.get(check["check"]) or f"Change it so that {describe(check)}."


def describe(check: Check) -> str:
    from palace.checks.patterns import listed

    where = f", in {listed(check['paths'])}" if check.get("paths") else ""
    but = f", except {listed(check['except'])}" if check.get("except") else ""
    return f"{kind_of(check).describe(check)}{where}{but}"
