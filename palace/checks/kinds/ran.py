"""`ran`: a command succeeded after the last relevant change."""

from contextlib import suppress

from palace import globs
from palace.checks.patterns import listed
from palace.checks.shell.commands import commands_in
from palace.checks.shell.reader import Unparsable
from palace.checks.subjects import Check, Finish


def relevant(check: Check, finish: Finish) -> dict[str, float]:
    return {
        path: at
        for path, at in finish.changed.items()
        if all(globs.matches(path, check[key]) for key in ("when", "paths") if check.get(key))
        and not globs.matches(path, check.get("except", ()))
    }


def _outcome(patterns: list[str], line: str, status: str) -> str | None:
    """What one run says about the gate: passed, failed, unknown, or None if it is another command."""
    with suppress(Unparsable):
        commands = commands_in(line)
        for pattern in patterns:
            # A gate such as `make lint && make test` needs each of its commands.
            wanted = [" ".join(each.words) for each in commands_in(pattern) if not each.wrapper]
            runs = [
                [own for own in commands if own.fits(each) and not own.only_asks(each)] for each in wanted
            ]
            if runs and all(runs):
                proven = all(any(own.decisive for own in each) for each in runs)
                return status if proven else "unknown"
    return None


def state(check: Check, finish: Finish) -> tuple[str, str, str]:
    """The gate's state, the evidence, and the fix."""
    command = check["command"][0]
    changes = relevant(check, finish)
    for line, at, status in sorted(finish.runs, key=lambda run: -run[1]):
        if outcome := _outcome(check["command"], line, status):
            if later := [path for path, changed in changes.items() if changed > at]:
                return "stale", f"{later[0]} changed after `{line}` ran", f"Run `{command}` again."
            if outcome == "unknown":
                return outcome, f"the exit status of `{line}` was hidden", f"Run `palace run -- {command}`."
            fix = f"Mend what fails, then run `{command}` again." if outcome == "failed" else ""
            return outcome, f"`{line}` {outcome}", fix
    return "not_run", f"`{command}` has not run", f"Run `{command}`."


def describe(check: Check) -> str:
    after = f"a change to {listed(check['when'])}" if check.get("when") else "the last change"
    return f"requires {listed(check['command'])} to succeed after {after}"
