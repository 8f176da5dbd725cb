"""What the kinds that are quality gates share."""

from typing import Literal, NamedTuple, TypeVar

from palace import globs
from palace.checks.kinds.base import Check, Kind, Names, covers
from palace.checks.subjects import Finding, Work

GateState = Literal["passed", "failed", "unknown", "stale", "not_run"]


class GateCheck(Check, total=False):
    when: Names
    gate: str


class Verdict(NamedTuple):
    state: GateState
    evidence: str
    fix: str = ""


GateKeys = TypeVar("GateKeys", bound=GateCheck)


class GateKind(Kind[GateKeys, Work]):
    looks_at = Work.TRIGGER

    def verdict(self, check: GateKeys, work: Work) -> Verdict:
        raise NotImplementedError

    def demands(self, check: GateKeys) -> list[str]:
        """The commands or globs that it asks for. A gate with no name is named after them."""
        raise NotImplementedError

    def companions(self, check: GateKeys) -> list[str]:
        """Globs of the files whose change meets it. They may lie outside its standard's own files."""
        return []

    def find(self, check: GateKeys, subject: Work) -> list[Finding]:
        verdict = self.verdict(check, subject)
        return [] if verdict.state == "passed" else [Finding(verdict.evidence)]


def relevant_changes(check: GateCheck, work: Work) -> dict[str, float]:
    return {
        path: at
        for path, at in work.changed.items()
        if covers(check, path) and ("when" not in check or globs.matches(path, check["when"]))
    }
