"""Commands of Graphite and Jujutsu, as the commands of git that they stand for."""

from collections.abc import Mapping
from typing import NamedTuple

from palace.checks.shell.simple import UNKNOWN

TOOLS = {"gt": "graphite", "jj": "jujutsu"}


class Equivalent(NamedTuple):
    """In `lines`, NAME stands for the command's next operand, and BRANCH for the branch that it pushes."""

    lines: tuple[str, ...]
    passes_on: tuple[str, ...] = ()  # The options that mean the same to git. They go with the last line.


_COMMITTING = ("--message", "--all", "--no-verify")
_PUSHING = ("--force", "--no-verify", "--dry-run")
_SUBMITTING = Equivalent(("gh pr create --fill", "git push"), _PUSHING)

EQUIVALENTS = {
    "gt create": Equivalent(("git checkout -b NAME", "git commit"), _COMMITTING),
    "gt modify": Equivalent(("git commit --amend",), _COMMITTING),
    "gt absorb": Equivalent(("git commit --amend",), ("--all", "--dry-run")),
    "gt submit": _SUBMITTING,
    "gt ss": _SUBMITTING,
    "jj commit": Equivalent(("git add --all", "git commit"), ("--message",)),
    # It words a commit, and hands nothing in.
    **dict.fromkeys(("jj describe", "jj new"), Equivalent(("git commit-tree",), ("--message",))),
    "jj git push": Equivalent(("git push origin BRANCH",), ("--dry-run",)),
    "jj bookmark create": Equivalent(("git branch NAME",)),
}


def equivalents(family: str, operands: list[str], options: Mapping[str, list[str]]) -> list[list[str]]:
    depth = next((depth for depth in (2, 1) if " ".join([family, *operands[:depth]]) in EQUIVALENTS), 0)
    if not depth or "--help" in options or "-h" in options:
        return []
    name = " ".join([family, *operands[:depth]])
    lines, passes_on = EQUIVALENTS[name]
    if name == "gt modify" and "--commit" in options:
        lines = ("git commit",)
    meanings = {"NAME": operands[depth : depth + 1] or [UNKNOWN], "BRANCH": options.get("--bookmark") or [UNKNOWN]}
    commands = [[meant for word in line.split() for meant in meanings.get(word, [word])] for line in lines]
    for option in filter(options.__contains__, passes_on):
        commands[-1] += [f"{option}={value}" for value in options[option]] or [option]
    return commands[-1:] if "--dry-run" in options else commands
