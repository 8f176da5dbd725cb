"""`changed`: if some files changed, so did others."""

from collections.abc import Sequence

from palace import globs
from palace.checks.kinds.base import Names, listed
from palace.checks.kinds.gate import GateCheck, GateKind, Verdict, relevant_changes
from palace.checks.subjects import Work


class ChangedCheck(GateCheck, total=False):
    require: Names


class ChangedKind(GateKind[ChangedCheck]):
    keys = ChangedCheck
    needs = ("require",)

    def verdict(self, check: ChangedCheck, work: Work) -> Verdict:
        if done := [path for path in work.changed if globs.matches(path, check["require"])]:
            return Verdict("passed", f"{done[0]} changed")
        if causes := list(relevant_changes(check, work)):
            wanted = listed(check["require"])
            return Verdict("failed", f"{causes[0]} changed, but {wanted} did not", f"Update {wanted}.")
        return Verdict("passed", "nothing that it covers changed")

    def demands(self, check: ChangedCheck) -> list[str]:
        return check["require"]

    def companions(self, check: ChangedCheck) -> list[str]:
        return check["require"]

    def describe(self, check: ChangedCheck) -> str:
        cause = listed(check["when"]) if "when" in check else "any file"
        return f"requires {listed(check['require'])} to change when {cause} does"

    def examples(self, check: ChangedCheck, example: str, default_languages: Sequence[str]) -> list[Work]:
        return [Work(dict.fromkeys(globs.split_list(example), 0), [])]


KIND = ChangedKind()
