"""The work as it will stand when a line reaches its commit, push or pull request."""

import shlex
from collections.abc import Callable, Iterable, Sequence

from palace.checks.shell.commands import Command, commands_in
from palace.checks.shell.effects import milestone_of, touched
from palace.checks.subjects import FileAction, Moment, Work
from palace.journal.records import Run

# The project's files that a command writes or deletes.
Writes = Callable[[Command], Iterable[tuple[str, FileAction]]]

_TICK = 0.001


def work_at(milestone: Command, moment: Moment, line: list[Command], so_far: Work, writes: Writes, now: float) -> Work:
    """What the line writes on the way counts, and so do the commands that must pass for it to get there."""
    work = Work(dict(so_far.changed), list(so_far.runs), dict(so_far.actions), moment)
    proven = milestone.runs_only_after()
    for order, command in enumerate(line[: line.index(milestone)], 1):
        at = now + order * _TICK
        if command.source in proven:
            work.runs.append(Run(shlex.join(command.words), at, "passed" if command.decisive_within else "unknown"))
        for path, action in writes(command):
            work.add(path, action, at)
    return work


def _named_files(command: Command) -> list[tuple[str, FileAction]]:
    actions: dict[str, FileAction] = {"write": "create", "delete": "delete"}
    return [(path, actions[how]) for path, how in touched(command, lambda path: False) if how in actions]


def replay(steps: Sequence[dict[str, str]]) -> list[Work]:
    """For an example's steps: the work at each milestone, and then at the end. Every command passes."""
    work, found = Work({}, [], {}), []
    for now, step in enumerate(steps):
        if "write" in step:
            work.add(step["write"], "create", now)
            continue
        line = commands_in(step["run"])
        found += [
            work_at(command, moment, line, work, _named_files, now)
            for command in line
            if (moment := milestone_of(command))
        ]
        work.runs.append(Run(step["run"], now, "passed"))
    return [*found, work]
