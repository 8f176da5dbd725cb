"""`command`: each command that a shell line would run."""

from palace.checks.patterns import listed
from palace.checks.shell.commands import Command
from palace.checks.subjects import Check, Finding


def find(check: Check, command: Command) -> list[Finding]:
    banned = any(command.fits(pattern) and not command.only_asks(pattern) for pattern in check["forbid"])
    if not banned or any(each.fits(pattern) for each in command.chain() for pattern in check.get("allow", ())):
        return []
    return [Finding(str(command))]


def describe(check: Check) -> str:
    allowed = f", but allows {listed(check['allow'], 'and')}" if check.get("allow") else ""
    return f"forbids running {listed(check['forbid'])}{allowed}"
