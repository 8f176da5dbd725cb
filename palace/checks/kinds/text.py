"""`text`: a file's content."""

from palace.checks.kinds.base import Check, ContentKind, Regexes, phrases
from palace.checks.patterns import finding_at, spans
from palace.checks.subjects import File, Finding


class TextCheck(Check, total=False):
    forbid: Regexes
    require: Regexes


def find_patterns(text: str, forbidden: list[str], required: list[str]) -> list[Finding]:
    found = [finding_at(text, *span) for pattern in forbidden for span in spans(pattern, text)]
    missing = [pattern for pattern in required if not spans(pattern, text)]
    return found + [Finding(f"required text is missing: nothing matches {pattern}") for pattern in missing]


def describe_patterns(forbidden: list[str] | None, required: list[str] | None) -> list[str]:
    return phrases({"forbids text matching": forbidden}) + phrases({"requires text matching": required}, "and")


class TextKind(ContentKind[TextCheck]):
    keys = TextCheck
    needs = ("forbid", "require")

    def find(self, check: TextCheck, file: File) -> list[Finding]:
        return find_patterns(file.text or "", check.get("forbid", []), check.get("require", []))

    def advice(self, check: TextCheck, finding: Finding) -> str:
        return f"Change or remove `{finding.actual[:80]}`." if finding.line else "Add the text that is missing."

    def describe(self, check: TextCheck) -> str:
        return " and ".join(describe_patterns(check.get("forbid"), check.get("require")))


KIND = TextKind()
