"""`palace-allow RULE_ID: reason`, in a comment, excuses one line. An agent that writes one needs the user's yes."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from palace.actions.action import Action
from palace.checks.kinds.base import Check
from palace.checks.subjects import File, Finding, Subject
from palace.decision.verdict import Violation
from palace.standards.scope import Scope

_COMMENT = r"(?:#|//|/\*|<!--|--|;|%|^\s*\*)"
_EXCEPTION = r"palace-allow +(?P<id>[0-9a-f]{8})\b(?P<reason>(?::.*?)?)\s*(?:\*/\}?|-->|%>|#\})?\s*$"
_IN_A_COMMENT = re.compile(rf"{_COMMENT}.*?{_EXCEPTION}", re.M)
_ONLY_A_COMMENT = re.compile(rf"\s*\{{?{_COMMENT}")
_ASKING: Check = {
    "check": "path",
    "outcome": "ask",
    "fix": "Keep to the rule, unless the user agrees to this exception.",
}
_REASON_CHARACTERS = 150


class Excuse(NamedTuple):
    rule_id: str
    reason: str  # With none, it excuses nothing.


def excuse_in(line: str) -> Excuse | None:
    found = _IN_A_COMMENT.search(line) if "palace-allow" in line else None
    return Excuse(found["id"], found["reason"].strip(': "\\,')) if found else None


def excuses_line(text: str, line: int, rule_id: str) -> bool:
    """By a comment on the line, or by a comment that has the line above to itself."""
    *earlier, own = text.split("\n")[:line]
    above = [line for line in earlier[-1:] if _ONLY_A_COMMENT.match(line.lstrip(' "'))]
    excuses = filter(None, map(excuse_in, [own, *above]))
    return any(excuse.rule_id == rule_id and excuse.reason for excuse in excuses)


def is_excused(violation: Violation) -> bool:
    if not (isinstance(violation.subject, File) and violation.finding.line):
        return False
    return excuses_line(violation.subject.text or "", violation.finding.line, violation.rule.id)


def _excuses_in(text: str | None) -> Counter[Excuse]:
    return Counter(excuse for excuse in map(excuse_in, (text or "").split("\n")) if excuse and excuse.reason)


def _written_by(action: Action) -> Iterator[tuple[Subject, Excuse]]:
    for edit in action.edits:
        if path := action.folder.locate(edit.path):
            added = _excuses_in(edit.after) - _excuses_in(edit.before)
            yield from ((File(path, "modify"), excuse) for excuse in added)
    written = [touch.path for touch in action.touched if touch.how == "write"] + action.scripted_files()
    paths = list(filter(None, map(action.folder.locate, written)))
    if action.line and paths and not action.edits:
        for found in re.finditer(r"palace-allow +([0-9a-f]{8}): *([^\n'\"]+)", action.line):
            yield File(paths[0], "modify"), Excuse(found[1], found[2])


def new_excuses(scope: Scope, action: Action) -> Iterator[Violation]:
    """A question for each exception that an action adds to a rule that is checked or judged."""
    for file, excuse in _written_by(action):
        for standard in scope.standards:
            held = (rule for rule in standard.rules if rule.checks or scope.is_judged)
            if rule := next((rule for rule in held if rule.id == excuse.rule_id), None):
                finding = Finding(f"an exception to rule {rule.id}: {excuse.reason[:_REASON_CHARACTERS]}")
                yield Violation(scope, standard, rule, _ASKING, file, finding)
