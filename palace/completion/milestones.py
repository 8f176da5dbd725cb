"""What a commit, a push or a pull request would carry, for the gates that come before it."""

import os

from palace.actions.action import Action
from palace.checks.checkouts import Staging
from palace.checks.gather import action_on
from palace.checks.milestones import work_at
from palace.checks.shell.commands import Command
from palace.checks.shell.effects import milestone_of
from palace.checks.subjects import FileAction, Moment, Work
from palace.completion import quality, runs
from palace.completion.contents import WorkTreeContents
from palace.git import Git
from palace.journal import clock
from palace.project import find_trunk
from palace.tracking.change_log import stored_stamp
from palace.tracking.session import Session
from palace.tracking.work import change_times, lasting_changes


def _on_the_branch(git: Git) -> dict[str, FileAction]:
    trunk = find_trunk(git)
    return {**git.edits_between(f"{trunk}...HEAD")} if trunk else {}


def _work_so_far(session: Session, root: str, action: Action, moment: Moment) -> Work:
    git = session.budget.git(root)
    branch = _on_the_branch(git)
    carried: dict[str, FileAction] = {}
    if "commit" in map(milestone_of, action.commands):
        carried |= Staging(action.folder, action.commands).committed
    if moment == "push" and git.maybe("rev-parse", "--verify", "@{upstream}"):
        carried |= git.edits_between("@{upstream}...HEAD")
    elif moment != "commit":
        carried |= branch
    records = lasting_changes(session, root)
    counted = {*carried, *change_times(records)}
    changed = quality.modified_times(root, counted)
    for path in counted & records.keys():
        record = records[path]
        # The agent's own changes keep their recorded times, so that a formatter's output does not make its run stale.
        if stored_stamp(os.path.join(root, path)) == record["stamp"]:
            changed[path] = max(record["at"], record.get("stirred", 0))
    actions = quality.actions_of(records) | carried | branch
    recorded = runs.recorded(session.journal, session.name, root)
    work = Work(changed, recorded, actions, moment, WorkTreeContents(git, session.name))
    if records:  # An agent that has changed nothing is committing for the user.
        written = set(action.written_paths())
        work.strangers = [path for path in carried if path not in records and path not in written]
    return work


def work_before(session: Session, root: str, action: Action, moment: Moment) -> list[Work]:
    """The work at each such milestone of an action. With no commands, an MCP tool makes the pull request."""
    folder = action.folder

    def writes(command: Command) -> list[tuple[str, FileAction]]:
        touches = [touch for touch in folder.touched([command]) if touch.how != "stage"]
        named = {path: action_on(*touch) for touch in touches if (path := folder.locate(touch.path))}
        # A program's log is no change to the work.
        return [(path, done) for path, done in named.items() if not path.endswith((".log", ".out"))]

    if not action.commands:
        return [_work_so_far(session, root, action, moment)]
    milestones = [command for command in action.commands if milestone_of(command) == moment and folder.holds(command)]
    if not milestones:
        return []
    so_far = _work_so_far(session, root, action, moment)
    now = clock.peek(session.journal)
    began_in = runs.folder_in(root, folder.cwd)
    return [work_at(milestone, action.commands, so_far, writes, now, began_in) for milestone in milestones]
