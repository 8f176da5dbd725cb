"""`path`: a file written, moved or deleted."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, get_args

from palace import globs
from palace.checks.kinds.base import Check, Kind, ListKey, Names, covers, listed
from palace.checks.subjects import ELSEWHERE, STAGING, File, FileAction, FileElsewhere, Finding

if TYPE_CHECKING:
    from palace.checks.examples import Example


_FULL_PATHS = ("~/", "../", "/")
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


def _fits_elsewhere(check: PathCheck, file: FileElsewhere) -> bool:
    """A bare name, such as `.env`, keeps a file from being read anywhere. For changes it means the project's files."""
    for spelling in file.spellings:
        start = next(start for start in _FULL_PATHS if spelling.startswith(start))
        own = [glob for glob in check["forbid"] if glob.removeprefix("!").startswith(start)]
        if globs.matches(spelling.lstrip("/"), own) and not globs.matches(
            spelling.lstrip("/"), check.get("except", ())
        ):
            return True
    name = file.spellings[0].rpartition("/")[2]
    bare = [glob for glob in check["forbid"] if "/" not in glob.removeprefix("**/")]
    return file.action == "read" and not file.is_in_the_project and globs.matches(name, bare) and covers(check, name)


class PathKind(Kind[PathCheck, File | FileElsewhere]):
    keys = PathCheck
    needs = ("forbid",)
    tried_on = ("commits", "commands")
    looks_at = "file"
    takes_paths = True

    def triggers(self, check: PathCheck) -> list[str]:
        sorts = {"read" if action == "read" else "file" for action in check.get("actions", _CHANGES)}
        names = [f"{sort} {globs.fixed_name(glob)}".strip() for sort in sorted(sorts) for glob in check["forbid"]]
        if "read" in sorts or any(glob.startswith(_FULL_PATHS) for glob in check["forbid"]):
            names.append(ELSEWHERE)
        return [*names, STAGING] if "stage" in check.get("actions", ()) else names

    def find(self, check: PathCheck, file: File | FileElsewhere) -> list[Finding]:
        if isinstance(file, FileElsewhere):
            is_protected = file.action in check.get("actions", _CHANGES) and _fits_elsewhere(check, file)
            return [Finding(f"{_DOING[file.action]} {file.spellings[0]}")] if is_protected else []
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
        return super().expected_globs(check) + [glob for glob in protected if not glob.startswith(("~/", "../"))]


KIND = PathKind()
