"""A command without its files and values, which also keeps secrets out of the journal."""

from palace.checks.shell import tools
from palace.checks.shell.commands import Command

_TAKE_FILES = ("python", "node", "rm", "cp", "mv")
_ROUTINE = frozenset("mkdir touch cp mv rm chmod export set source palace".split())
_GROUPS = ("run", "compose", "pip", "mod", "pr", "exec")  # Subcommands that have subcommands.


def _is_subcommand(operand: str) -> bool:
    return operand.replace("-", "").replace(":", "").isalpha() and operand.islower() and len(operand) <= 20


def shape(command: Command) -> str:
    words = [command.program]
    for operand in command.operands[:2]:
        if command.family in _TAKE_FILES or not _is_subcommand(operand):
            break
        words.append(operand)
        if operand not in _GROUPS:
            break
    return " ".join(words)


def _is_work(command: Command) -> bool:
    """As opposed to reading and housekeeping."""
    if command.family == "git":
        return command.subcommand not in (*tools.GIT_READERS, "add")
    return bool(command.program) and command.family not in tools.READERS and command.family not in _ROUTINE


def shapes_of_work(commands: list[Command]) -> list[str]:
    wrappers = [command.wrapper for command in commands]
    work = [
        command
        for command in filter(_is_work, commands)
        if command not in wrappers or command.program in ("uv", "poetry")
    ]
    return [step for step in map(shape, work[:10]) if not step.endswith(" run")]
