"""`command`: each command that a shell line would run."""

from collections.abc import Sequence

from palace.checks.kinds.base import Check, Kind, Texts, listed
from palace.checks.shell.commands import Command, commands_in, parse_pattern
from palace.checks.subjects import CannotCheck, Finding


class CommandCheck(Check, total=False):
    forbid: Texts
    allow: Texts


def require_programs(key: str, patterns: list[str]) -> None:
    if not all(parse_pattern(pattern).program for pattern in patterns):
        raise CannotCheck(f"`{key}` names no program")


class CommandKind(Kind[CommandCheck, Command]):
    keys = CommandCheck
    needs = ("forbid",)
    looks_at = "command"
    fix = "Do the work without this command, as the rule says."

    def triggers(self, check: CommandCheck) -> list[str]:
        programs = (parse_pattern(pattern).program for pattern in check["forbid"])
        return ["command" if program == "*" else f"command {program}" for program in programs]

    def find(self, check: CommandCheck, command: Command) -> list[Finding]:
        banned = any(command.fits(pattern) and not command.only_asks(pattern) for pattern in check["forbid"])
        allowed = any(outer.fits(pattern) for outer in command.chain() for pattern in check.get("allow", ()))
        return [Finding(str(command))] if banned and not allowed else []

    def describe(self, check: CommandCheck) -> str:
        allowed = f", but allows {listed(check['allow'], 'and')}" if "allow" in check else ""
        return f"forbids running {listed(check['forbid'])}{allowed}"

    def verify(self, check: CommandCheck, default_languages: Sequence[str]) -> None:
        require_programs("forbid", check["forbid"])
        require_programs("allow", check.get("allow", []))

    def examples(self, check: CommandCheck, example: str, default_languages: Sequence[str]) -> list[Command]:
        return commands_in(example)


KIND = CommandKind()
