"""`changed`: if some files changed, so did others."""

import posixpath
from typing import Annotated

from palace import globs
from palace.checks.kinds.base import ListKey, Names, listed
from palace.checks.kinds.gate import (
    GateCheck,
    GateKind,
    GateStanding,
    cause_in_words,
    moments_in_words,
    relevant_changes,
)
from palace.checks.subjects import File, Finding, Work

_NAME = "{name}"  # In `require`, it stands for the name of each changed file, without its ending.
_MOST_NAMED = 5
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


def _is_paired(check: ChangedCheck) -> bool:
    return any(_NAME in glob for glob in check["require"])


def _partners_of(check: ChangedCheck, path: str) -> list[str]:
    name = globs.escape(posixpath.splitext(posixpath.basename(path))[0])
    return [glob.replace(_NAME, name) for glob in check["require"]]


def _is_a_partner(check: ChangedCheck, path: str) -> bool:
    return globs.matches(path, [glob.replace(_NAME, "*") for glob in check["require"]])


def _standing_for(check: ChangedCheck, required: list[str], causes: list[str], work: Work) -> GateStanding:
    for path, action in work.actions.items():
        if globs.matches(path, required) and action in check.get("actions", [action]):
            return GateStanding("passed", f"{path} changed")
    if not causes:
        return GateStanding("passed", "nothing that it covers changed")
    wanted = listed(required)
    if _needs_a_new_file(check):
        evidence = f"{causes[0]} changed, but there is no new {wanted}"
        return GateStanding("failed", evidence, f"Add a new file like {wanted}.")
    return GateStanding("failed", f"{causes[0]} changed, but {wanted} did not", f"Update {wanted}.")


class ChangedKind(GateKind[ChangedCheck]):
    keys = ChangedCheck
    needs = ("require",)
    tried_on = ("commits",)

    def find(self, check: ChangedCheck, subject: Work | File) -> list[Finding]:
        is_what_it_asks_for = isinstance(subject, File) and _is_a_partner(check, subject.path)
        return [] if is_what_it_asks_for else super().find(check, subject)

    def standing(self, check: ChangedCheck, work: Work) -> GateStanding:
        causes = list(relevant_changes(check, work))
        if not _is_paired(check):
            return _standing_for(check, check["require"], causes, work)
        sources = [path for path in causes if work.actions.get(path) != "delete" and not _is_a_partner(check, path)]
        standings = [_standing_for(check, _partners_of(check, path), [path], work) for path in sources]
        unmet = [standing for standing in standings if standing.state != "passed"]
        if not unmet:
            return GateStanding("passed", "each changed file has its partner")
        return unmet[0]._replace(fix=" ".join(standing.fix for standing in unmet[:_MOST_NAMED]))

    def demands(self, check: ChangedCheck) -> list[str]:
        return check["require"]

    def describe(self, check: ChangedCheck) -> str:
        cause = cause_in_words(check)
        wanted = listed(check["require"])
        if _needs_a_new_file(check):
            return f"requires a new {wanted} when {cause} changes{moments_in_words(check)}"
        return f"requires {wanted} to change when {cause} does{moments_in_words(check)}"

    def bare_example(self, text: str) -> Work:
        paths = globs.split_list(text)
        return Work(dict.fromkeys(paths, 0), [], dict.fromkeys(paths, "create"))


KIND = ChangedKind()
