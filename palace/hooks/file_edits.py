"""Work out what a tool's arguments would make of a file."""

import os

from palace import files
from palace.actions.file_edit import FileEdit
from palace.checks.gather import WorkingFolder
from palace.clients.event import Payload, text
from palace.errors import NotText, Unreadable

# What the clients and the MCP servers call each thing.
_CONTENT = ("content", "contents", "file_text")
_OLD = ("old_string", "old_str", "oldText", "oldString")
_NEW = ("new_string", "new_str", "newText", "newString")
_EVERYWHERE = ("replace_all", "allow_multiple", "replaceAll")


def _given(arguments: Payload, names: tuple[str, ...]) -> object:
    return next((arguments[name] for name in names if name in arguments), None)


def _with_cell(before: str | None, given: Payload) -> str | None:
    """A notebook after Claude Code's NotebookEdit, which names a cell by its id or as `cell-NUMBER`."""
    from palace.checks.embedded import as_saved, read_notebook

    if not (notebook := read_notebook(before)):
        return None
    cells, wanted = notebook["cells"], given.get("cell_id")
    at = next((at for at, cell in enumerate(cells) if wanted in (cell.get("id", ""), f"cell-{at}")), None)
    new = {"source": text(given["new_source"]).splitlines(keepends=True)}
    kind = {"cell_type": given["cell_type"]} if given.get("cell_type") else {}
    if given.get("edit_mode") == "insert":
        cells.insert(0 if at is None else at + 1, {"cell_type": "code"} | kind | new)
    elif at is None:
        return None
    else:
        cells[at : at + 1] = [] if given.get("edit_mode") == "delete" else [cells[at] | kind | new]
    return as_saved(notebook)


def _edited(before: str | None, given: Payload) -> str | None:
    if "new_source" in given:
        return _with_cell(before, given)
    if isinstance(content := _given(given, _CONTENT), str):
        return f"{before or ''}{content}" if given.get("mode") == "append" else content
    edits = given.get("edits")
    after = before
    for edit in edits if isinstance(edits, list) else [given]:
        if not isinstance(edit, dict) or _given(edit, _NEW) is None:
            return None
        old, new = (files.normalise(text(_given(edit, names))) for names in (_OLD, _NEW))
        if not old and not after:
            after = new
        elif after is None or old not in after:
            return None
        else:
            after = after.replace(old, new, -1 if _given(edit, _EVERYWHERE) else 1)
    return after


def edit_of(path: str, given: Payload, folder: WorkingFolder) -> FileEdit:
    """What a tool's arguments do to a file. Where its old text cannot be read, what they add cannot be told."""
    absolute = folder.absolute(path)
    before = None
    if os.path.isfile(absolute):
        try:
            before = files.decode_utf8(files.read_bytes(absolute))
        except NotText:
            return FileEdit(path, "write", unreadable=files.NOT_UTF8)
        except Unreadable as error:
            return FileEdit(path, "write", unreadable=str(error))
    return FileEdit(path, "write", before, _edited(before, given))
