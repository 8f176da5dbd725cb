"""`changed`: if some files changed, so did others."""

from typing import Annotated

from palace import globs
from palace.checks.kinds.base import ListKey, Names, listed
from palace.checks.kinds.gate import GateCheck, GateKind, GateStanding, moments_in_words, relevant_changes
from palace.checks.subjects import File, Finding, Work

_ACTIONS = ListKey(
    commas=True,
    choices={action: action for action in ("create", "modify", "delete")},
    about="create, modify or delete; any by default",
)


class ChangedCheck(GateCheck, total=False):
    require: Names
    actions: Annotated[list[str], _ACTIONS]


def _needs_a_new_file(check: ChangedCheck) -> bool:
    return check.get("actions") == ["create"]


class ChangedKind(GateKind[ChangedCheck]):
    keys = ChangedCheck
    needs = ("require",)
    tried_on = ("commits",)

    def find(self, check: ChangedCheck, subject: Work | File) -> list[Finding]:
        is_what_it_asks_for = isinstance(subject, File) and globs.matches(subject.path, check["require"])
        return [] if is_what_it_asks_for else super().find(check, subject)

    def standing(self, check: ChangedCheck, work: Work) -> GateStanding:
        for path, action in work.actions.items():
            if globs.matches(path, check["require"]) and action in check.get("actions", [action]):
                return GateStanding("passed", f"{path} changed")
        if not (causes := list(relevant_changes(check, work))):
            return GateStanding("passed", "nothing that it covers changed")
        wanted = listed(check["require"])
        if _needs_a_new_file(check):
            return GateStanding(
                "failed", f"{causes[0]} changed, but there is no new {wanted}", f"Add a new file like {wanted}."
            )
        return GateStanding("failed", f"{causes[0]} changed, but {wanted} did not", f"Update {wanted}.")

    def demands(self, check: ChangedCheck) -> list[str]:
        return check["require"]

    def describe(self, check: ChangedCheck) -> str:
        cause, wanted = listed(check["when"]) if "when" in check else "any file", listed(check["require"])
        if _needs_a_new_file(check):
            return f"requires a new {wanted} when {cause} changes{moments_in_words(check)}"
        return f"requires {wanted} to change when {cause} does{moments_in_words(check)}"

    def bare_example(self, text: str) -> Work:
        paths = globs.split_list(text)
        return Work(dict.fromkeys(paths, 0), [], dict.fromkeys(paths, "create"))


KIND = ChangedKind()
