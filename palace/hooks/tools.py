"""From a client's tool call to an action."""

import os

from palace import files
from palace.enforcement.action import Action
from palace.hooks.event import Event, Payload, text
from palace.standards.gather import Place


def target_of(event: Event) -> str:
    """The file that an edit tool names."""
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


def action_of(event: Event, place: Place) -> Action:
    command = event.input.get("command")
    if event.tool == "shell":
        if isinstance(command, list):
            import shlex

            command = shlex.join(map(str, command))
        return Action.shell(place, text(command))
    if event.tool == "foreign":
        return Action(place, files.fingerprint(event.tool_name, event.input), event.tool_name)
    from palace.enforcement.patch import Change, changes_in

    def read(path: str) -> str | None:
        return files.text_or_none(place.absolute(path))

    if event.tool == "patch":
        return Action.files(place, changes_in(text(command), read))
    path = target_of(event)
    if event.tool_name == "Delete":
        return Action.files(place, [Change(path, "delete")])
    before = read(path)
    # Where the old text cannot be read, what the edit adds cannot be told from what was there.
    after = None if before is None and os.path.isfile(place.absolute(path)) else _edited(before, event.input)
    return Action.files(place, [Change(path, "write", before, after)] if path else [])
