"""`branch`: a new branch's name, and the branch committed or pushed to."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, get_args

from palace.checks.kinds.base import Check, Kind, ListKey, Names, Regexes, listed, phrases
from palace.checks.patterns import any_found
from palace.checks.shell.commands import commands_in
from palace.checks.shell.git_effects import git_subjects
from palace.checks.subjects import Branch, BranchAction, Finding
from palace.globs import fits_name
from palace.project import TRUNK_NAMES

if TYPE_CHECKING:
    from palace.checks.examples import Example


_DOING = {"commit": "committing", "push": "pushing"}
_START_AFRESH = "Run `git fetch`, and start from the trunk of `origin`."
_ACTIONS = ListKey(commas=True, choices={action: action for action in _DOING}, about="commit or push; both by default")


class BranchCheck(Check, total=False):
    match: Regexes
    forbid: Regexes
    protect: Names
    fresh: bool  # A new one starts from the trunk as the remote has it.
    actions: Annotated[list[str], _ACTIONS]


class BranchKind(Kind[BranchCheck, Branch]):
    keys = BranchCheck
    needs = ("match", "forbid", "protect", "fresh")
    looks_at = "branch"

    def find(self, check: BranchCheck, branch: Branch) -> list[Finding]:
        name = branch.name
        if branch.action != "create":
            protected = any(fits_name(name, pattern) for pattern in check.get("protect", ()))
            covered = branch.action in check.get("actions", _DOING)
            fix = "Work on a branch of your own: `git switch -c NAME`."
            return [Finding(f"{_DOING[branch.action]} to {name}", fix=fix)] if protected and covered else []
        if check.get("fresh") and branch.why_stale and (why := branch.why_stale()):
            return [Finding(f"starting {name} from a stale base: {why}", fix=_START_AFRESH)]
        unfit = "match" in check and name not in TRUNK_NAMES and not any_found(check["match"], name)
        return [Finding(f"the branch name {name}")] if unfit or any_found(check.get("forbid", []), name) else []

    def describe(self, check: BranchCheck) -> str:
        demands = phrases({"matches": check.get("match"), "does not match": check.get("forbid")})
        parts = [f"a new branch's name {demand}" for demand in demands]
        if check.get("fresh"):
            parts.append("forbids starting a branch from a stale base")
        if "protect" in check:
            doing = " or ".join(_DOING[action] for action in check.get("actions", _DOING))
            parts.append(f"forbids {doing} to {listed(check['protect'])}")
        return " and ".join(parts)

    def advice(self, check: BranchCheck, finding: Finding) -> str:
        return "Give the branch another name."

    def examples(self, check: BranchCheck, example: "Example", default_languages: Sequence[str]) -> list[Branch]:
        if example.text.startswith("git "):
            return [subject for subject in git_subjects(commands_in(example.text)) if isinstance(subject, Branch)]
        return [Branch(example.text, action) for action in get_args(BranchAction)]


KIND = BranchKind()
