"""`ran`: a command succeeded after the last relevant change."""

import re
from contextlib import suppress

from palace import globs
from palace.checks.patterns import listed
from palace.checks.shell.commands import commands_in, parse_pattern
from palace.checks.shell.reader import Unparsable
from palace.checks.subjects import Check, Finish

_BEST_FIRST = ("passed", "failed", "unknown", "stale", "not_run")
# With these, success shows nothing.
_NO_PROOF = {
    "make": "-n -i -t --ignore-errors --just-print",
    "pytest": "--collect-only --co",
    "jest": "--listTests",
    "cargo": "--no-run",
    "ruff": "--exit-zero",
}


def relevant(check: Check, finish: Finish) -> dict[str, float]:
    return {
        path: at
        for path, at in finish.changed.items()
        if all(globs.matches(path, check[key]) for key in ("when", "paths") if check.get(key))
        and not globs.matches(path, check.get("except", ()))
    }


def _outcome(pattern: str, line: str, status: str) -> str | None:
    """What one run says about a command: passed, failed, unknown, or None if it did not really run it."""
    with suppress(Unparsable):
        wanted = parse_pattern(pattern).options.keys()
        runs = [
            each
            for each in commands_in(line)
            if each.fits(pattern)
            and not each.only_asks(pattern)
            and not (each.options.keys() - wanted) & {*_NO_PROOF.get(each.family, "").split()}
        ]
        if runs:
            return status if any(each.decisive for each in runs) else "unknown"
    return None


def _state_of(command: str, changes: dict[str, float], finish: Finish) -> tuple[str, str, str]:
    for line, at, status in sorted(finish.runs, key=lambda run: -run[1]):
        if outcome := _outcome(command, line, status):
            if later := [path for path, changed in changes.items() if changed > at]:
                return "stale", f"{later[0]} changed after `{line}` ran", f"Run `{command}` again."
            if outcome == "unknown":
                return outcome, f"the exit status of `{line}` was hidden", f"Run `palace run -- {command}`."
            fix = f"Mend what fails, then run `{command}` again." if outcome == "failed" else ""
            return outcome, f"`{line}` {outcome}", fix
    return "not_run", f"`{command}` has not run", f"Run `{command}`."


def state(check: Check, finish: Finish) -> tuple[str, str, str]:
    """The gate's state, the evidence, and the fix. Any one of its commands will do, if all its parts passed."""
    changes, alternatives = relevant(check, finish), []
    for command in check["command"]:
        parts = [_state_of(part.strip(), changes, finish) for part in re.sub(r"^cd \S+ *&&", "", command).split("&&")]
        unmet = [part for part in parts if part[0] != "passed"]
        fix = (
            f"Run `{command}`."
            if len(unmet) == len(parts) and unmet[0][0] == "not_run"
            else " ".join(part[2] for part in unmet)
        )
        alternatives.append((*(unmet or parts)[0][:2], fix))
    return min(alternatives, key=lambda each: _BEST_FIRST.index(each[0]))


def describe(check: Check) -> str:
    after = f"a change to {listed(check['when'])}" if check.get("when") else "the last change"
    return f"requires {listed(check['command'])} to succeed after {after}"
