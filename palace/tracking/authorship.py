"""Tell what an agent's command writes by its own words from what a program may write."""

import re

from palace.actions.scripts import inline_script
from palace.checks.shell import effects, tools
from palace.checks.shell.commands import Command
from palace.checks.shell.simple import UNKNOWN

_HANDS = frozenset(["", "git", "cp", "mv", "rm", "touch", "tee", "mkdir", "xargs", "set", "export"])


def is_a_program(command: Command) -> bool:
    """As opposed to a reader, or the agent's own hand on a file."""
    is_a_hand = (
        command.family in _HANDS
        or effects.applies_a_patch(command)
        or effects.edits_in_place(command)
        or any(command.launched())
    )
    return not (is_a_hand or effects.only_reads(command) or command.family in tools.READERS)


def _names_every_file(command: Command) -> bool:
    fed = command.wrapper is not None and command.wrapper.family in ("xargs", "find")
    return not fed and UNKNOWN not in "".join([command.folder, *command.operands[-1:], *command.source.outputs])


def writes_unnamed_files(command: Command) -> bool:
    """`xargs sed -i` is the agent's own hand, though it names no file."""
    prints = command.family in ("echo", "printf", "cat") and UNKNOWN in "".join(command.source.outputs)
    edits = effects.edits_in_place(command) or command.family in ("tee", "rm")
    return (
        prints or (edits and not _names_every_file(command)) or "*" in "".join(command.operands[-1:] if edits else ())
    )


def deletes_unnamed_files(command: Command) -> bool:
    return (command.family == "rm" and writes_unnamed_files(command)) or "-delete" in command.options


def brings_work(command: Command) -> bool:
    """What it puts in the work tree is somebody else's work."""
    if command.family != "git":
        return command.family in ("gh", "glab") and command.operands[1:2] == ["checkout"]
    only_branches = len(command.operands) == 1 and command.has_option("-b", "--create")
    return command.subcommand in tools.GIT_BRINGERS and not (only_branches or command.only_asks(""))


def words_in(text: str) -> set[str]:
    return set(re.findall(r"\w+", text))


def written_words(commands: list[Command]) -> set[str]:
    """A line that these commands write by hand has one of these."""
    texts = []
    for command in commands:
        if effects.edits_in_place(command):
            texts += [*command.options.get("--expression", command.options.get("-e", command.operands[:2]))]
        elif command.family in ("echo", "printf"):
            texts += command.words[1:]
        texts += [command.source.stdin or "", inline_script(command)]
    spelled = " ".join(texts)
    return words_in(f"{spelled} " + re.sub(r"\\[nt\d]", " ", spelled))
