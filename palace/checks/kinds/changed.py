"""`changed`: if some files changed, so did others."""

from palace import globs
from palace.checks.kinds.ran import relevant
from palace.checks.patterns import listed
from palace.checks.subjects import Check, Finish


def state(check: Check, finish: Finish) -> tuple[str, str, str]:
    """The gate's state, the evidence, and the fix."""
    if done := [path for path in finish.changed if globs.matches(path, check["require"])]:
        return "passed", f"{done[0]} changed", ""
    if causes := list(relevant(check, finish)):
        wanted = listed(check["require"])
        return "failed", f"{causes[0]} changed, but {wanted} did not", f"Update {wanted}."
    return "passed", "nothing that it covers changed", ""


def describe(check: Check) -> str:
    cause = listed(check["when"]) if check.get("when") else "any file"
    return f"requires {listed(check['require'])} to change when {cause} does"
