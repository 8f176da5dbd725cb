"""`branch`: a new branch's name, and the branch committed or pushed to."""

from palace.checks.patterns import any_found, listed
from palace.checks.subjects import Branch, Check, Finding
from palace.globs import fits_name

_TRUNKS = ("main", "master", "trunk", "develop")
_DOING = {"commit": "committing", "push": "pushing"}


def find(check: Check, branch: Branch) -> list[Finding]:
    name = branch.name
    if branch.action != "create":
        protected = any(fits_name(name, pattern) for pattern in check.get("protect", ()))
        covered = branch.action in check.get("actions", _DOING)
        return [Finding(f"{_DOING[branch.action]} to {name}")] if protected and covered else []
    unfit = check.get("match") and name not in _TRUNKS and not any_found(check["match"], name)
    return [Finding(f"the branch name {name}")] if unfit or any_found(check.get("forbid", []), name) else []


def describe(check: Check) -> str:
    demands = {"match": "matches", "forbid": "does not match"}
    parts = [f"a new branch's name {verb} {listed(check[key])}" for key, verb in demands.items() if check.get(key)]
    if check.get("protect"):
        doing = " or ".join(_DOING[action] for action in check.get("actions", _DOING))
        parts.append(f"forbids {doing} to {listed(check['protect'])}")
    return " and ".join(parts)
