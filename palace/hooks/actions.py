"""From a client's tool call to an action."""

from palace import files, project
from palace.checks.gather import WorkingFolder
from palace.checks.shell.effects import Touch, milestone_of
from palace.checks.subjects import Moment, PullRequest, ToolUse
from palace.clients.event import HookEvent, text
from palace.conversation.state import Conversation
from palace.enforcement.action import Action


def target_of(event: HookEvent) -> str:
    """The file that a tool names."""
    return text(event.input.get("file_path") or event.input.get("path") or event.input.get("notebook_path"))


def _command_line(event: HookEvent) -> str:
    command = event.input.get("command")
    if isinstance(command, list):
        import shlex

        return shlex.join(map(str, command))
    return text(command)


def may_write(event: HookEvent) -> bool:
    if event.tool == "foreign":
        from palace.hooks.foreign_edits import edits_files

        return edits_files(event)
    return event.tool in ("shell", "file", "delete", "patch")


def action_of(event: HookEvent, conversation: Conversation) -> Action:
    folder = WorkingFolder(conversation.root or None, event.cwd, conversation.places)
    if event.tool == "shell":
        action = (Action.powershell if event.in_powershell else Action.shell)(folder, _command_line(event))
    elif may_write(event):
        action = _edit(event, folder)
    else:
        action = _other_call(event, folder)
    action.other_subjects.append(ToolUse(event.tool_name))
    return action


def _other_call(event: HookEvent, folder: WorkingFolder) -> Action:
    action = Action(folder, files.fingerprint(event.tool_name, event.input), event.tool_name)
    action.only_reads = event.tool not in ("foreign", "change")
    if event.tool == "read" and (path := target_of(event)):
        action.what = f"reading {folder.locate(path) or path}"
        action.reads.append(Touch(folder.absolute(path), "read"))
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
    from palace.hooks import foreign_edits
    from palace.hooks.file_edits import edit_of

    if event.tool == "patch":
        return Action.editing(folder, edits_in(text(event.input.get("command")), folder.read))
    if event.tool == "foreign":
        return Action.editing(folder, foreign_edits.edits_of(event, folder))
    if not (path := target_of(event)):
        return Action.editing(folder, [])
    return Action.editing(
        folder, [FileEdit(path, "delete") if event.tool == "delete" else edit_of(path, event.input, folder)]
    )
