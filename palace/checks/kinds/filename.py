"""`filename`: a new file's name."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

from palace.checks.kinds.base import Check, Kind, ListKey, Regexes, covers, phrases
from palace.checks.patterns import any_found
from palace.checks.subjects import File, Finding

if TYPE_CHECKING:
    from palace.checks.examples import Example


_CASES = {
    "snake_case": r"^_*[a-z0-9]+(?:_+[a-z0-9]+)*_*$",
    "kebab-case": r"^_?[a-z0-9]+(?:-[a-z0-9]+)*$",
    "camelCase": r"^_?[a-z][a-zA-Z0-9]*$",
    "PascalCase": r"^_?[A-Z][a-zA-Z0-9]*$",
    "UPPER_CASE": r"^[A-Z0-9]+(?:_[A-Z0-9]+)*$",
    "lowercase": r"^[^A-Z]*$",
}
# Tools find these by name, whatever a project's style is.
_FIXED_STEMS = frozenset(
    "index main __init__ __main__ README LICENSE CHANGELOG CONTRIBUTING AGENTS CLAUDE GEMINI SKILL SECURITY "
    "Makefile Dockerfile Cargo Gemfile Rakefile".split()
)
_ROUTE_SIGNS = "[($+@"  # Frameworks give names that start with these a meaning.


class FilenameCheck(Check, total=False):
    match: Regexes
    forbid: Regexes
    case: Annotated[list[str], ListKey(commas=True, choices={case: case for case in _CASES})]


class FilenameKind(Kind[FilenameCheck, File]):
    keys = FilenameCheck
    needs = ("match", "forbid", "case")
    tried_on = ("files", "commits")
    looks_at = "file"
    takes_paths = True

    def find(self, check: FilenameCheck, file: File) -> list[Finding]:
        name = file.path.rpartition("/")[2]
        if file.action != "create" or not name:
            return []
        stem = name.partition(".")[0]
        is_free = stem and stem not in _FIXED_STEMS and stem[0] not in _ROUTE_SIGNS
        if is_free and "case" in check and not any_found([_CASES[case] for case in check["case"]], stem):
            cases = " or ".join(check["case"])
            return [Finding(f"{name} is not {cases}", fix=f"Write the file's name in {cases}.")]
        unfit = "match" in check and not any_found(check["match"], name)
        return [Finding(f"the name {name}")] if unfit or any_found(check.get("forbid", []), name) else []

    def describe(self, check: FilenameCheck) -> str:
        demands = {"is": check.get("case"), "matches": check.get("match"), "does not match": check.get("forbid")}
        return "a new file's name " + " and ".join(phrases(demands))

    def advice(self, check: FilenameCheck, finding: Finding) -> str:
        return "Give the file another name, or another place."

    def examples(self, check: FilenameCheck, example: "Example", default_languages: Sequence[str]) -> list[File]:
        path = example.path or example.text
        return [File(path, "create")] if "/" not in path or covers(check, path) else []


KIND = FilenameKind()
