"""The files that another MCP server's tool would change, going by its name and its arguments."""

import os
import re

from palace.actions.file_edit import FileEdit
from palace.checks.gather import WorkingFolder
from palace.clients.event import HookEvent, text
from palace.hooks.file_edits import edit_of

_REPLACING = frozenset(["write", "create", "edit", "save"])
_WRITING = _REPLACING | {"replace", "insert", "append", "update", "patch"}
_DELETING = frozenset(["delete", "remove"])
_MOVING = frozenset(["move", "rename"])
_IN_THE_PROJECT = ("relative_path", "pathInProject")
_PATHS = ("file_path", "filePath", "path", "source", *_IN_THE_PROJECT)
_SIGNS_OF_ELSEWHERE = ("owner", "repo", "repository", "project_id", "bucket", "url", "host", "branch")


def _verbs(event: HookEvent) -> set[str]:
    name = event.tool_name.rpartition("__")[2]
    return set(re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).lower()))


def _target(event: HookEvent) -> str:
    """A relative path may be in the server's own folder, so it counts only where that is plainly the project."""
    name = next((name for name in _PATHS if text(event.input.get(name))), "")
    path = text(event.input.get(name)).replace("\0", "")
    is_here = name in _IN_THE_PROJECT or os.path.isabs(path) or "filesystem" in event.tool_name.lower()
    return path if is_here and event.input.keys().isdisjoint(_SIGNS_OF_ELSEWHERE) else ""


def edits_files(event: HookEvent) -> bool:
    verbs = _verbs(event)
    only_tries = event.input.get("dryRun") or event.input.get("dry_run") or "directory" in verbs - _DELETING
    return bool(verbs & (_WRITING | _DELETING | _MOVING) and _target(event) and not only_tries)


def edits_of(event: HookEvent, folder: WorkingFolder) -> list[FileEdit]:
    verbs = _verbs(event)
    path = _target(event)
    if verbs & _MOVING and (destination := text(event.input.get("destination"))):
        content = folder.read(path)
        return [FileEdit(path, "delete", content), FileEdit(destination, "write", content, content)]
    if verbs & _DELETING and "file" in verbs:
        return [FileEdit(path, "delete")]
    return [edit_of(path, event.input if verbs & _REPLACING else {}, folder)]
