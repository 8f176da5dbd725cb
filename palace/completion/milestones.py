"""What a commit, a push or a pull request would carry, for the gates that come before it."""

import os

from palace import files
from palace.checks.checkouts import Staging
from palace.checks.gather import WorkingFolder, action_on
from palace.checks.milestones import work_at
from palace.checks.shell.commands import Command
from palace.checks.shell.effects import milestone_of
from palace.checks.subjects import FileAction, Moment, Work
from palace.completion import quality, runs
from palace.conversation.state import Conversation
from palace.conversation.work import change_times, lasting_changes
from palace.git import Git
from palace.journal import clock

_ACTIONS: dict[str, FileAction] = {"A": "create", "D": "delete"}
_TRUNKS = ("origin/HEAD", "origin/main", "origin/master", "main", "master")


def _differences(git: Git, *arguments: str) -> dict[str, FileAction]:
    fields = (git.maybe("diff", "--name-status", "--no-renames", "-z", *arguments, "--") or "").split("\0")
    return {path: _ACTIONS.get(status, "modify") for status, path in zip(fields[::2], fields[1::2], strict=False)}


def _on_the_branch(git: Git) -> dict[str, FileAction]:
    base = next(filter(None, (git.maybe("merge-base", trunk, "HEAD") for trunk in _TRUNKS)), None)
    return _differences(git, base, "HEAD") if base else {}


def _so_far(conversation: Conversation, folder: WorkingFolder, line: list[Command], moment: Moment) -> Work:
    journal, session, root = conversation.journal, conversation.session, conversation.root
    git = conversation.git(root)
    branch = _on_the_branch(git)
    carried = Staging(folder, line).committed if "commit" in map(milestone_of, line) else {}
    if moment == "push" and git.maybe("rev-parse", "--verify", "@{upstream}"):
        carried |= _differences(git, "@{upstream}...HEAD")
    elif moment != "commit":
        carried |= branch
    records = lasting_changes(journal, session, root)
    # The agent's own changes keep their recorded times, so that a formatter's output does not make its run stale.
    as_left = {
        path: record
        for path, record in records.items()
        if list(files.stamp(os.path.join(root, path)) or ()) == (record["stamp"] or [])
    }
    counted = {*carried, *change_times(records)}
    changed = quality.modified_times(root, counted - as_left.keys())
    changed |= {
        path: max(record["at"], record.get("stirred", 0)) for path, record in as_left.items() if path in counted
    }
    actions = quality.actions_of(records) | carried | branch
    return Work(changed, runs.recorded(journal, session, root), actions, moment)


def work_before(conversation: Conversation, folder: WorkingFolder, line: list[Command], moment: Moment) -> list[Work]:
    """One for each such milestone in the line. With no line, an MCP tool makes the pull request."""

    def writes(command: Command) -> list[tuple[str, FileAction]]:
        touches = [touch for touch in folder.touched([command]) if touch.how != "stage"]
        named = {path: action_on(*touch) for touch in touches if (path := folder.locate(touch.path))}
        # A program's log is no change to the work.
        return [(path, action) for path, action in named.items() if not path.endswith((".log", ".out"))]

    milestones = [command for command in line if milestone_of(command) == moment and folder.holds(command)]
    if line and not milestones:
        return []
    so_far = _so_far(conversation, folder, line, moment)
    return [
        work_at(milestone, moment, line, so_far, writes, clock.peek(conversation.journal)) for milestone in milestones
    ] or [so_far]
