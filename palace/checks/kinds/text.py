"""`text`: a file's content."""

from palace.checks.patterns import finding_at, listed, spans
from palace.checks.subjects import Check, File, Finding, VaultNote


def find(check: Check, subject: File | VaultNote) -> list[Finding]:
    text = subject.text or ""
    found = [finding_at(text, *span) for pattern in check.get("forbid", ()) for span in spans(pattern, text)]
    missing = [pattern for pattern in check.get("require", ()) if not spans(pattern, text)]
    return found + [Finding(f"nothing matches {pattern}") for pattern in missing]


def describe(check: Check) -> str:
    demands = {"forbid": "forbids", "require": "requires"}
    return " and ".join(f"{verb} text matching {listed(check[key])}" for key, verb in demands.items() if check.get(key))
