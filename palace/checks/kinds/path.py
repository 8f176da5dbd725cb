"""`path`: a file written, moved or deleted."""

from collections.abc import Sequence
from typing import Annotated, get_args

from palace import globs
from palace.checks.kinds.base import Check, Kind, ListKey, Names, covers, listed
from palace.checks.subjects import File, FileAction, Finding

_CHANGES = ["create", "modify", "delete"]
_DOING = {"create": "creating", "modify": "editing", "delete": "deleting", "stage": "committing"}
_ACTIONS = ListKey(
    commas=True,
    choices={action: action for action in _DOING},
    about="create, modify, delete or stage; the first three by default",
)


class PathCheck(Check, total=False):
    forbid: Names
    actions: Annotated[list[str], _ACTIONS]


class PathKind(Kind[PathCheck, File]):
    keys = PathCheck
    needs = ("forbid",)
    looks_at = "file"
    fix = "Leave this file as it is, or ask the user to change it."

    def triggers(self, check: PathCheck) -> list[str]:
        return [f"file {globs.fixed_name(glob)}".strip() for glob in check["forbid"]]

    def find(self, check: PathCheck, file: File) -> list[Finding]:
        if file.action and file.action in check.get("actions", _CHANGES) and globs.matches(file.path, check["forbid"]):
            return [Finding(f"{_DOING[file.action]} {file.path}")]
        return []

    def describe(self, check: PathCheck) -> str:
        doing = " or ".join(_DOING[action] for action in check.get("actions", _CHANGES))
        return f"forbids {doing} {listed(check['forbid'])}"

    def examples(self, check: PathCheck, example: str, default_languages: Sequence[str]) -> list[File]:
        return [File(example, action) for action in get_args(FileAction)] if covers(check, example) else []

    def expected_globs(self, check: PathCheck) -> list[str]:
        # A ban on creating or committing a file is kept just when there is none.
        protected = [] if "actions" in check else check["forbid"]
        return super().expected_globs(check) + protected


KIND = PathKind()
