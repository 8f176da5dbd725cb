"""`command`: each command that a shell line would run."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from palace.checks.kinds.base import Check, Kind, Regexes, Texts, listed
from palace.checks.shell.commands import Command, commands_in, parse_pattern
from palace.checks.subjects import CannotCheck, Finding

if TYPE_CHECKING:
    from palace.checks.examples import Example


class CommandCheck(Check, total=False):
    forbid: Texts
    allow: Texts
    when: Texts
    require: Texts
    args: Regexes
    line: Regexes


def require_programs(key: str, patterns: list[str]) -> None:
    if not all(parse_pattern(pattern).program for pattern in patterns):
        raise CannotCheck(f"`{key}` names no program")


def _fitting(command: Command, patterns: list[str]) -> list[str]:
    if command.names_no_manager:
        # Beside `npm` or `npm run`, a ban on `npm test` is about the manager, and not about the script.
        wholly = {wanted.family for wanted in map(parse_pattern, patterns) if wanted.words[1:] in ([], ["run"])}
        others = wholly - {command.family}
        patterns = [pattern for pattern in patterns if parse_pattern(pattern).family not in others]
    return [pattern for pattern in patterns if command.fits(pattern) and not command.only_asks(pattern)]


def _excuses(allowed: str, ban: str, command: Command) -> bool:
    """An allowed flag does not excuse a banned one beside it."""
    permit, banned = parse_pattern(allowed), parse_pattern(ban)
    is_another_flag = permit.operands == banned.operands and banned.flags().keys() - permit.options.keys()
    if is_another_flag and permit.program == banned.program:
        return False
    return any(outer.fits(allowed) for outer in command.chain())


def _is_excused(check: CommandCheck, command: Command, patterns: list[str]) -> bool:
    if all(any(_excuses(allowed, ban, command) for allowed in check.get("allow", ())) for ban in patterns):
        return True
    if "args" not in check and "line" not in check:
        return False
    from palace.checks.patterns import any_found

    if "args" in check and not any_found(check["args"], " ".join(command.words[1:])):
        return True
    return "line" in check and not any_found(check["line"], command.chain()[-1].line)


class CommandKind(Kind[CommandCheck, Command]):
    keys = CommandCheck
    needs = ("forbid", "require")
    looks_at = "command"

    def triggers(self, check: CommandCheck) -> list[str]:
        programs = (parse_pattern(pattern).program for pattern in [*check.get("forbid", ()), *check.get("when", ())])
        return ["command" if program == "*" else f"command {program}" for program in programs]

    def find(self, check: CommandCheck, command: Command) -> list[Finding]:
        if fitting := _fitting(command, check.get("forbid", [])):
            finding = Finding(str(command))
        elif (fitting := _fitting(command, check.get("when", []))) and (missing := command.lacks(check["require"])):
            finding = Finding(str(command), fix=f"Add {listed(missing, 'and')} to the command.")
        else:
            return []
        return [] if _is_excused(check, command, fitting) else [finding]

    def describe(self, check: CommandCheck) -> str:
        parts = [f"forbids running {listed(check['forbid'])}"] if "forbid" in check else []
        if "when" in check:
            parts.append(f"requires {listed(check['require'], 'and')} with {listed(check['when'])}")
        narrowed = f" where the arguments match {listed(check['args'])}" if "args" in check else ""
        if "line" in check:
            narrowed += f" where the line matches {listed(check['line'])}"
        allowed = f", but allows {listed(check['allow'], 'and')}" if "allow" in check else ""
        return f"{' and '.join(parts)}{narrowed}{allowed}"

    def advice(self, check: CommandCheck, finding: Finding) -> str:
        return "Do the work without this command."

    def verify(self, check: CommandCheck, default_languages: Sequence[str]) -> None:
        if ("when" in check) != ("require" in check):
            raise CannotCheck("`when` and `require` go together: the commands, and what they must carry")
        require_programs("forbid", check.get("forbid", []))
        require_programs("allow", check.get("allow", []))
        require_programs("when", check.get("when", []))

    def examples(self, check: CommandCheck, example: "Example", default_languages: Sequence[str]) -> list[Command]:
        def is_covered(command: Command) -> bool:
            # A bad example that names no folder is taken to run where `paths` hold.
            return "paths" not in check or command.reaches(check["paths"]) or (example.is_bad and not command.folder)

        commands = filter(is_covered, commands_in(example.text))
        return [command for command in commands if not command.reaches(check.get("except", []))]

    def switched_off(self, check: CommandCheck) -> str:
        for pattern in [*check.get("forbid", ()), *check.get("when", ())]:
            if parse_pattern(pattern).reaches(check.get("except", [])):
                return f"`except` is about folders and files, and takes a word of `{pattern}` for one. Use `allow`"
            if any(map(parse_pattern(pattern).fits, check.get("allow", ()))):
                return f"`allow` excuses every `{pattern}`"
        return super().switched_off(check)


KIND = CommandKind()
