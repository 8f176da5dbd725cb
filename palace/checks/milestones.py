"""The work as it will stand when a line reaches its commit, push or pull request."""

import shlex
from collections.abc import Callable, Iterable, Sequence

from palace.checks.shell.commands import Command, commands_in
from palace.checks.shell.effects import milestone_of, touched
from palace.checks.shell.simple import moved
from palace.checks.subjects import Contents, FileAction, Work
from palace.journal.records import Run, RunStatus

# The project's files that a command writes or deletes.
Writes = Callable[[Command], Iterable[tuple[str, FileAction]]]

_TICK = 0.001


def work_at(
    milestone: Command, line: list[Command], so_far: Work, writes: Writes, now: float, folder: str = ""
) -> Work:
    """What the line writes on the way counts, and so do the commands that must pass for it to get there.

    `folder` is where the line begins, from the project's root.
    """
    work = so_far.at(milestone_of(milestone) or "finish")
    proven = milestone.runs_only_after()
    for order, command in enumerate(line[: line.index(milestone)], 1):
        at = now + order * _TICK
        if command.source in proven:
            status: RunStatus = "passed" if command.decisive_within else "unknown"
            work.runs.append(Run(shlex.join(command.words), at, status, moved(folder, command.source.folder)))
        for path, action in writes(command):
            work.add(path, action, at)
    return work


def _named_files(command: Command) -> list[tuple[str, FileAction]]:
    actions: dict[str, FileAction] = {"write": "create", "delete": "delete"}
    return [(path, actions[how]) for path, how in touched(command, lambda path: False) if how in actions]


def _is_committed(path: str, commands: list[Command]) -> bool:
    """Whether an example's commands take a changed file into a commit."""
    staging = (command for command in commands if command.family == "git" and command.subcommand in ("add", "commit"))
    return any(command.has_option("--all") or not {".", path}.isdisjoint(command.operands) for command in staging)


def replay(steps: Sequence[dict[str, str]]) -> list[Work]:
    """For an example's steps: the work at each milestone, and then at the end. Every command passes."""
    versions: dict[str, tuple[str, str]] = {}
    work = Work({}, [], {}, contents=Contents(versions))
    commands: list[Command] = []
    found = []
    for now, step in enumerate(steps):
        if "write" in step:
            versions[step["write"]] = step.get("before", ""), step.get("text", "")
            work.add(step["write"], "modify" if "before" in step else "create", now)
        elif "run" in step:
            line = commands_in(step["run"])
            commands += line
            left = (earlier["users"] for earlier in steps[:now] if "users" in earlier)
            work.strangers = [path for path in left if _is_committed(path, commands)]
            found += [work_at(command, line, work, _named_files, now) for command in line if milestone_of(command)]
            work.runs.append(Run(step["run"], now, "passed"))
    return [*found, work]
