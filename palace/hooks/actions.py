"""From a client's tool call to an action."""

import os

from palace import files, project
from palace.checks.gather import WorkingFolder
from palace.checks.shell.effects import Touch, milestone_of
from palace.checks.subjects import Moment, PullRequest, ToolUse
from palace.clients.event import HookEvent, Payload, text
from palace.enforcement.action import Action


def target_of(event: HookEvent) -> str:
    """The file that a tool names."""
    return text(event.input.get("file_path") or event.input.get("path") or event.input.get("notebook_path"))


def _edited(before: str | None, given: Payload) -> str | None:
    if isinstance(content := given.get("content", given.get("contents")), str):
        return content
    edits = given.get("edits")
    after = before
    for edit in edits if isinstance(edits, list) else [given]:
        if not isinstance(edit, dict) or "new_string" not in edit:
            return None
        old, new = (files.normalise(text(edit.get(key))) for key in ("old_string", "new_string"))
        if not old and not after:
            after = new
        elif after is None or old not in after:
            return None
        else:
            after = after.replace(old, new, -1 if edit.get("replace_all") else 1)
    return after


def _command_line(event: HookEvent) -> str:
    command = event.input.get("command")
    if isinstance(command, list):
        import shlex

        return shlex.join(map(str, command))
    return text(command)


def action_of(event: HookEvent, folder: WorkingFolder) -> Action:
    if event.tool == "shell":
        action = Action.shell(folder, _command_line(event))
    elif event.tool in ("file", "delete", "patch"):
        action = _edit(event, folder)
    else:
        action = _other_call(event, folder)
    action.other_subjects.append(ToolUse(event.tool_name))
    return action


def _other_call(event: HookEvent, folder: WorkingFolder) -> Action:
    action = Action(folder, files.fingerprint(event.tool_name, event.input), event.tool_name)
    action.only_reads = event.tool != "foreign"
    if event.tool == "read" and (path := target_of(event)):
        action.what = f"reading {folder.locate(path) or path}"
        action.other_subjects += folder.files_of(Touch(folder.absolute(path), "read"))
    elif event.tool == "foreign":
        from palace.checks import pull_requests

        action.other_subjects += pull_requests.in_tool_call(
            event.tool_name, event.input, project.default_branch(folder.cwd)
        )
    return action


def milestones_of(action: Action) -> set[Moment]:
    if any(isinstance(subject, PullRequest) and subject.is_new for subject in action.other_subjects):
        return {"pr"}
    return set(filter(None, map(milestone_of, action.commands)))


def _edit(event: HookEvent, folder: WorkingFolder) -> Action:
    from palace.enforcement.patch import FileEdit, edits_in

    if event.tool == "patch":
        return Action.editing(folder, edits_in(text(event.input.get("command")), folder.read))
    if not (path := target_of(event)):
        return Action.editing(folder, [])
    if event.tool == "delete":
        return Action.editing(folder, [FileEdit(path, "delete")])
    before = folder.read(path)
    # Where the old text cannot be read, what the edit adds cannot be told from what was there.
    unreadable = before is None and os.path.isfile(folder.absolute(path))
    return Action.editing(
        folder, [FileEdit(path, "write", before, None if unreadable else _edited(before, event.input))]
    )
