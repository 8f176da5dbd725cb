"""From a client's tool call to an action."""

import os
import shlex

from palace import files, project
from palace.actions.action import Action, editing_action, powershell_action, shell_action
from palace.actions.file_edit import FileEdit
from palace.checks.gather import WorkingFolder
from palace.checks.shell.effects import Touch
from palace.checks.subjects import ToolUse
from palace.clients.event import HookEvent, Payload, mapping, text
from palace.conversation.state import Conversation
from palace.hooks import foreign_edits
from palace.hooks.file_edits import edit_of

_PATH_KEYS = ("file_path", "path", "notebook_path", "filePath")
_NAME_CHARACTERS = 60


def target_of(event: HookEvent) -> str:
    """The file that a tool names; of several, the first."""
    named = (text(event.input.get(key)) for key in _PATH_KEYS)
    return next(filter(None, named), "") or next(iter(_replacements(event)), "")


def _replacements(event: HookEvent) -> dict[str, list[Payload]]:
    """By file, those of VS Code's tool that edits several."""
    by_file: dict[str, list[Payload]] = {}
    listed = event.input.get("replacements")
    for replacement in map(mapping, listed if isinstance(listed, list) else ()):
        by_file.setdefault(text(replacement.get("filePath")), []).append(replacement)
    return by_file


def unread_part(event: HookEvent) -> str:
    """What keeps a call from being checked, where the client words it in a way that Palace does not know."""
    if not event.tool_name:
        return "a call that names no tool"
    if event.tool in ("shell", "patch"):
        is_read = "command" in event.input
    elif event.tool in ("file", "delete"):
        is_read = bool(target_of(event))
    else:
        command = text(event.input.get("command"))
        is_a_shell_line = " " in command and not (command.startswith("/") or "prompt" in event.input)  # Nor a task.
        seems_to_write = is_a_shell_line or (target_of(event) and "content" in event.input)
        is_read = event.tool != "other" or not seems_to_write
    return "" if is_read else f"the tool {event.tool_name[:_NAME_CHARACTERS]!r}"


def may_write(event: HookEvent) -> bool:
    if event.tool == "foreign":
        return foreign_edits.edits_files(event)
    return event.tool in ("shell", "file", "delete", "patch")


def action_of(event: HookEvent, conversation: Conversation) -> Action:
    folder = WorkingFolder(conversation.root or None, event.cwd, conversation.places)
    if event.tool == "shell":
        read = powershell_action if event.in_powershell else shell_action
        action = read(folder, _command_line(event))
    elif may_write(event):
        action = editing_action(folder, _edits(event, folder))
    else:
        action = _other_call(event, folder)
    if (
        event.tool == "foreign" and "palace/review" in str(event.input).lower()
    ):  # Such a tool names notes from a vault's root.
        vaults = conversation.config.vaults.values()
        action = action._replace(
            reads=[Touch(os.path.join(vault.path, "Palace", "Review.md"), "read") for vault in vaults]
        )
    return action.with_given(ToolUse(event.tool_name))


def _command_line(event: HookEvent) -> str:
    command = event.input.get("command")
    return shlex.join(map(str, command)) if isinstance(command, list) else text(command)


def _edits(event: HookEvent, folder: WorkingFolder) -> list[FileEdit]:
    if event.tool == "patch":
        from palace.actions.patch import edits_in

        return edits_in(text(event.input.get("command")), folder.read)
    if event.tool == "foreign":
        return foreign_edits.edits_of(event, folder)
    if by_file := _replacements(event):
        return [edit_of(path, {"edits": edits}, folder) for path, edits in by_file.items()]
    if not (path := target_of(event)):
        return []
    if event.tool == "delete":
        return [FileEdit(path, "delete")]
    return [edit_of(path, event.input, folder)]


def _other_call(event: HookEvent, folder: WorkingFolder) -> Action:
    action = Action(
        folder,
        identity=files.fingerprint(event.tool_name, event.input),
        what=event.tool_name,
        only_reads=event.tool not in ("foreign", "change"),
    )
    if event.tool == "read" and (path := target_of(event)):
        what = f"reading {folder.locate(path) or path}"
        return action._replace(what=what, reads=[Touch(folder.absolute(path), "read")])
    if event.tool == "foreign":
        from palace.checks import pull_requests

        base = project.default_branch(folder.cwd)
        return action.with_given(*pull_requests.in_tool_call(event.tool_name, event.input, base))
    return action
