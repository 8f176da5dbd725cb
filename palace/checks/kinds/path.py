"""`path`: a file written, moved or deleted."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, get_args

from palace import globs
from palace.checks.kinds.base import Check, Kind, ListKey, Names, covers, listed
from palace.checks.subjects import STAGING, File, FileAction, Finding

if TYPE_CHECKING:
    from palace.checks.examples import Example


_CHANGES = ["create", "modify", "delete"]
_DOING = {"create": "creating", "modify": "editing", "delete": "deleting", "stage": "committing", "read": "reading"}
_ACTIONS = ListKey(
    commas=True,
    choices={action: action for action in _DOING},
    about="create, modify, delete, stage or read; the first three by default",
)


class PathCheck(Check, total=False):
    forbid: Names
    actions: Annotated[list[str], _ACTIONS]
    by_hand: bool


class PathKind(Kind[PathCheck, File]):
    keys = PathCheck
    needs = ("forbid",)
    tried_on = ("commits", "commands")
    looks_at = "file"
    takes_paths = True

    def triggers(self, check: PathCheck) -> list[str]:
        sorts = {"read" if action == "read" else "file" for action in check.get("actions", _CHANGES)}
        names = [f"{sort} {globs.fixed_name(glob)}".strip() for sort in sorted(sorts) for glob in check["forbid"]]
        return [*names, STAGING] if "stage" in check.get("actions", ()) else names

    def find(self, check: PathCheck, file: File) -> list[Finding]:
        if file.action and file.action in check.get("actions", _CHANGES) and globs.matches(file.path, check["forbid"]):
            may_be_a_programs = check.get("by_hand", False) and file.is_from_a_diff and file.action in _CHANGES
            doubt = ", if it was by hand" if may_be_a_programs else ""
            return [Finding(f"{_DOING[file.action]} {file.path}{doubt}", is_certain=not may_be_a_programs)]
        return []

    def describe(self, check: PathCheck) -> str:
        doing = " or ".join(_DOING[action] for action in check.get("actions", _CHANGES))
        how = " by hand" if check.get("by_hand") else ""
        return f"forbids {doing} {listed(check['forbid'])}{how}"

    def advice(self, check: PathCheck, finding: Finding) -> str:
        return "Leave this file alone, or ask the user."

    def examples(self, check: PathCheck, example: "Example", default_languages: Sequence[str]) -> list[File]:
        """A path, or a command that touches one."""
        named = [File(example.path or example.text, action) for action in get_args(FileAction)]
        if " " in example.text and not example.path:
            from palace.checks.gather import files_in_example

            named = files_in_example(example.text) or named
        return [file for file in named if covers(check, file.path)]

    def switched_off(self, check: PathCheck) -> str:
        if "except" in check and "paths" not in check:
            return super().switched_off(check | {"paths": check["forbid"]})
        return super().switched_off(check)

    def expected_globs(self, check: PathCheck) -> list[str]:
        # A ban on creating or committing a file is kept just when there is none.
        protected = [] if "actions" in check else check["forbid"]
        return super().expected_globs(check) + protected


KIND = PathKind()
