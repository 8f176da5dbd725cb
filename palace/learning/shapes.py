"""A command without its files and values, which also keeps secrets out of the journal."""

from palace.checks.shell.commands import Command

_TAKE_FILES = ("python", "node", "rm", "cp", "mv")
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
