"""`filename`: a new file's name."""

from palace.checks.patterns import any_found, listed
from palace.checks.subjects import Check, File, Finding

CASES = {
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


def find(check: Check, file: File) -> list[Finding]:
    name = file.path.rpartition("/")[2]
    stem = name.partition(".")[0]
    if file.action != "create" or not name:
        return []
    cased = check.get("case") and stem and stem not in _FIXED_STEMS and stem[0] not in "[($+@"
    if cased and not any_found([CASES[case] for case in check["case"]], stem):
        return [Finding(f"{name} is not {' or '.join(check['case'])}")]
    unfit = check.get("match") and not any_found(check["match"], name)
    return [Finding(f"the name {name}")] if unfit or any_found(check.get("forbid", []), name) else []


def describe(check: Check) -> str:
    demands = {"case": "is", "match": "matches", "forbid": "does not match"}
    parts = [f"{verb} {listed(check[key])}" for key, verb in demands.items() if check.get(key)]
    return "a new file's name " + " and ".join(parts)
