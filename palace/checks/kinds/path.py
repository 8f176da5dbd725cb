"""`path`: a file written, moved or deleted."""

from palace import globs
from palace.checks.patterns import listed
from palace.checks.subjects import Check, File, Finding

_CHANGES = ["create", "modify", "delete"]
_DOING = {"create": "creating", "modify": "editing", "delete": "deleting", "stage": "committing"}


def find(check: Check, file: File) -> list[Finding]:
    if file.action in check.get("actions", _CHANGES) and globs.matches(file.path, check["forbid"]):
        return [Finding(f"{_DOING[file.action or '']} {file.path}")]
    return []


def describe(check: Check) -> str:
    doing = " or ".join(_DOING[action] for action in check.get("actions", _CHANGES))
    return f"forbids {doing} {listed(check['forbid'])}"
